// The keys of a setup that the studio edits. Any other key passes through untouched.
//
// The document holds only what the artist has chosen. An edit that builds on an automatic choice
// first copies it from the completed setup, which the library writes.

export type Vector = readonly [number, number, number];
export type Rotation = readonly [number, number, number, number];
export type OneOrMore<Item> = Item | readonly Item[];
export type Rules = readonly { readonly vertices?: readonly number[] }[];
export type Selector = string | { readonly node: string; readonly materials?: readonly string[] };

export interface PlaneMask {
  readonly colliders?: OneOrMore<string>;
  readonly where?: Rules;
  readonly within?: number;
}

export type Lower = string | { readonly garment: string; readonly where?: Rules };

export interface Garment {
  readonly name?: string;
  readonly kind?: string;
  readonly preset?: string;
  readonly meshes?: OneOrMore<Selector>;
  readonly roots?: OneOrMore<string>;
  readonly joints?: OneOrMore<OneOrMore<string>>;
  readonly proxy?: false | OneOrMore<string> | { readonly vertices?: number; readonly file?: string; readonly positions?: readonly number[] };
  readonly refine?: number;
  readonly fitted?: unknown;
  readonly links?: string;
  readonly parameters?: Readonly<Record<string, number | boolean | undefined>>;
  readonly maps?: Readonly<Record<string, object | undefined>>;
  readonly fixed?: Rules;
  readonly riding?: Rules;
  readonly left_out?: Rules;
  readonly colliders?: OneOrMore<string>;
  readonly planes?: boolean | OneOrMore<PlaneMask>;
  readonly over?: OneOrMore<Lower>;
}

export interface Collider {
  readonly shape: string;
  readonly name?: string;
  readonly joint?: string;
  readonly center?: Vector;
  readonly radius?: number;
  readonly end?: Vector;
  readonly end_radius?: number;
  readonly half_size?: Vector;
  readonly rotation?: Rotation;
  readonly normal?: Vector;
  readonly points?: readonly Vector[];
}

export interface Setup {
  readonly automatic?: boolean;
  readonly max_joints?: number;
  readonly wear?: readonly { readonly file?: string }[];
  readonly garments: readonly Garment[];
  readonly colliders?: readonly Collider[];
}

/** Undefined removes a key. */
export type Changes<Whole> = { readonly [Key in keyof Whole]?: Whole[Key] | undefined };

export function changed<Whole extends object>(whole: Whole, changes: Changes<Whole>): Whole {
  const entries = Object.entries({ ...whole, ...changes });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Whole;
}

export function listOf<Item>(items: OneOrMore<Item> | undefined): readonly Item[] {
  if (items === undefined) return [];
  return Array.isArray(items) ? (items as readonly Item[]) : [items as Item];
}

export const lowerName = (lower: Lower) => (typeof lower === 'string' ? lower : lower.garment);

export function planeMasks({ planes }: Garment): readonly PlaneMask[] {
  if (typeof planes === 'boolean') return planes ? [{}] : [];
  return listOf(planes);
}

export function garmentName(garment: Garment): string {
  const first = garment.name ?? listOf(garment.meshes)[0] ?? listOf(listOf(garment.roots ?? garment.joints)[0])[0];
  return typeof first === 'object' ? first.node : (first ?? '');
}

// These two also meet setups that have not been checked yet.
const fileOf = (value: unknown) => (typeof value === 'object' && value && 'file' in value && typeof value.file === 'string' ? [value.file] : []);
export const wornFiles = ({ wear }: Setup) => listOf(wear).flatMap(fileOf);
export const proxyFiles = (garment: Garment) => fileOf(garment.proxy);

/** What a setup does to the model itself, as text to compare. */
export function alterationsOf({ wear = [], garments }: Setup): string {
  return JSON.stringify([wear, garments.filter(({ refine }) => refine).map(({ meshes, refine }) => [listOf(meshes), refine])]);
}

export function withGarment(setup: Setup, index: number, edit: (garment: Garment) => Changes<Garment>): Setup {
  const garments = setup.garments.map((garment, at) => (at === index ? changed(garment, edit(garment)) : garment));
  return { ...setup, garments };
}

export function withoutGarment(setup: Setup, index: number, name: string): Setup {
  const garments = setup.garments
    .filter((_, at) => at !== index)
    .map((kept) => changed(kept, { over: kept.over && listOf(kept.over).filter((lower) => lowerName(lower) !== name) }));
  return { ...setup, garments };
}

/** A parameter that is given has no automatic map, so the one in use is given with it. */
export function withParameter(garment: Garment, completed: Garment, name: string, value?: number): Changes<Garment> {
  const own = garment.maps?.[name];
  const map = value === undefined ? own : (own ?? completed.maps?.[name]);
  return {
    parameters: changed(garment.parameters ?? {}, { [name]: value }),
    maps: map ? { ...garment.maps, [name]: map } : garment.maps,
  };
}

/** A preset only fills in what is absent, so it displaces the numbers. Paint stays. */
export function withPreset(garment: Garment, preset: string | undefined): Changes<Garment> {
  const painted = Object.entries(garment.maps ?? {}).filter(([, map]) => map && 'values' in map);
  return { preset, parameters: undefined, maps: painted.length > 0 ? Object.fromEntries(painted) : undefined };
}

export function withCollider(setup: Setup, completed: Setup, index: number, collider: Collider): Setup {
  const colliders = [...(setup.colliders ?? completed.colliders ?? [])];
  colliders[index] = collider;
  return { ...setup, colliders };
}

export function withoutPairs(masks: readonly PlaneMask[], isGone: (name: string) => boolean): PlaneMask[] {
  return masks.flatMap((mask) => {
    const colliders = listOf(mask.colliders).filter((name) => !isGone(name));
    if (mask.colliders === undefined) return [mask];
    return colliders.length > 0 ? [{ ...mask, colliders }] : [];
  });
}

/** Garments forget the name too, unless another collider has it. */
export function withoutCollider(setup: Setup, completed: Setup, index: number): Setup {
  const colliders = (setup.colliders ?? completed.colliders ?? []).filter((_, at) => at !== index);
  const isGone = (name: string) => !colliders.some((collider) => collider.name === name);
  const garments = setup.garments.map((garment) =>
    changed(garment, {
      colliders: garment.colliders && listOf(garment.colliders).filter((name) => !isGone(name)),
      planes: typeof garment.planes === 'object' ? withoutPairs(planeMasks(garment), isGone) : garment.planes,
    }),
  );
  return { ...setup, garments, colliders };
}
