// What can be painted. A layer reads a value for each vertex from a survey, and writes them back as
// keys of the setup. Vertices are the drawn ones, so paint does not depend on the proxy.
import type { Parameter } from 'billow';
import { titled } from './dom';
import { sectionsOf } from './sections';
import { listOf, lowerName, planeMasks, withoutPairs, withParameter } from './setup';
import type { Changes, Garment, Rules, Setup } from './setup';

/** A garment as cooking sees it, from web/native/survey.c. A chain's vertices are its particles. */
export interface GarmentSurvey {
  readonly meshes: readonly number[];
  /** In the bind pose, in metres. */
  readonly positions: readonly number[];
  readonly triangles: readonly number[];
  /** Pairs of vertices: the bones of chains. */
  readonly bones: readonly number[];
  /** For each vertex, the first at its position. */
  readonly welds: readonly number[];
  readonly roles: readonly number[];
  readonly maps: Readonly<Record<string, readonly number[] | undefined>>;
  /** A mask for each item of the garment's key of that name. */
  readonly planes: readonly (readonly number[])[];
  readonly over: readonly (readonly number[])[];
}

export interface Survey {
  /** For each mesh, the matrix that puts it in the bind pose. */
  readonly stance: readonly (readonly number[])[];
  readonly garments: readonly GarmentSurvey[];
}

export interface Swatch {
  readonly name: string;
  readonly color: string;
}

export interface Layer {
  readonly key: string;
  readonly group: string;
  readonly name: string;
  /** The values are indices of these. Without them they are factors of `parameter`. */
  readonly swatches?: readonly Swatch[];
  readonly parameter?: string;
  readonly help: string;
  read(survey: GarmentSurvey): readonly number[];
  write(garment: Garment, values: readonly number[]): Changes<Garment>;
}

// In the order of bwi_role.
const ROLES = [
  { name: 'Moving', color: '#4fd07d' },
  { name: 'Riding', color: '#58a6ff' },
  { name: 'Fixed', color: '#f0524f' },
  { name: 'Left out', color: '#6d7280' },
];

const maskSwatches = (off: string, on: string) => [
  { name: off, color: '#566078' },
  { name: on, color: '#ffb347' },
];

function rulesFor(values: readonly number[], wanted: number): Rules {
  const vertices = values.flatMap((value, vertex) => (value === wanted ? [vertex] : []));
  return vertices.length > 0 ? [{ vertices }] : [];
}

function union(survey: GarmentSurvey, masks: readonly (readonly number[])[]): number[] {
  return survey.welds.map((_, vertex) => Number(masks.some((mask) => mask[vertex])));
}

const roleLayer: Layer = {
  key: 'roles',
  group: 'Vertices',
  name: 'Moving and fixed',
  swatches: ROLES,
  help: 'Fixed vertices hold the cloth. Riding ones follow it, as a button does. Those left out cost nothing.',
  read: (survey) => survey.roles,
  write: (_, values) => ({ riding: rulesFor(values, 1), fixed: rulesFor(values, 2), left_out: rulesFor(values, 3) }),
};

function mapLayer(completed: Garment, group: string, { name, help }: Parameter<'cloth'>): Layer {
  return {
    key: `map ${name}`,
    group,
    name: titled(name),
    parameter: name,
    help,
    read: (survey) => survey.maps[name] ?? survey.welds.map(() => 1),
    write(garment, values) {
      const value = garment.parameters?.[name] ?? completed.parameters?.[name];
      const pinned = value === undefined ? {} : withParameter(garment, completed, name, Number(value));
      return { ...pinned, maps: { ...garment.maps, [name]: { values: values.map((v) => Number(v.toFixed(3))) } } };
    },
  };
}

function lowerLayer(completed: Garment, name: string): Layer {
  return {
    key: `over ${name}`,
    group: 'Layer masks',
    name: `Over ${name}`,
    swatches: maskSwatches('Free', 'Over'),
    help: 'Painted vertices stay outside that garment, and ride on it.',
    read(survey) {
      const lowers = listOf(completed.over).map(lowerName);
      return union(survey, survey.over.filter((_, index) => lowers[index] === name));
    },
    write(garment, values) {
      const others = listOf(garment.over ?? completed.over).filter((lower) => lowerName(lower) !== name);
      const where = rulesFor(values, 1);
      return { over: where.length > 0 ? [...others, { garment: name, where }] : others };
    },
  };
}

function pairLayer(completed: Garment, name: string): Layer {
  const names = planeMasks(completed).map((mask) => listOf(mask.colliders));
  return {
    key: `pair ${name}`,
    group: 'Collider pairs',
    name: `Paired with ${name}`,
    swatches: maskSwatches('Free', 'Paired'),
    help: 'Painted vertices stay in front of a plane on that collider, however fast it moves. Paint only those near it.',
    read: (survey) => union(survey, survey.planes.filter((_, index) => names[index]?.includes(name))),
    write(garment, values) {
      const own = planeMasks(garment).find((mask) => listOf(mask.colliders).includes(name));
      const others = withoutPairs(planeMasks(garment), (other) => other === name);
      const where = rulesFor(values, 1);
      return { planes: where.length > 0 ? [...others, { ...own, colliders: name, where }] : others };
    },
  };
}

const isSheet = ({ kind, links }: Garment) => kind === 'mesh_cloth' || (kind === 'bone_cloth' && links !== 'none');

export function layersOf(completed: Setup, index: number, mapped: readonly Parameter<'cloth'>[]): Layer[] {
  const garment = completed.garments[index];
  if (!garment) return [];
  const lowers = completed.garments.filter((other) => other !== garment && isSheet(other));
  const colliders = new Set(completed.colliders?.flatMap((collider) => collider.name || []));
  return [
    ...(garment.kind === 'mesh_cloth' ? [roleLayer] : []),
    ...sectionsOf(mapped, garment.kind).flatMap(({ title, rows }) => rows.map((row) => mapLayer(garment, title, row))),
    ...lowers.map((lower) => lowerLayer(garment, lower.name ?? '')),
    ...[...colliders].map((name) => pairLayer(garment, name)),
  ];
}
