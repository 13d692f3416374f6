import { Flock } from './flock.js';
import { Liquid, type Shape2 } from './liquid.js';
import { Pointer } from './resource.js';
import type { Runtime } from './runtime.js';
import type { Options, Struct } from './types.js';
import { World } from './world.js';

/** Three vertices a triangle, seen from both sides. Colours are 0xAARRGGBB, and alpha is how much a boid's tints it. */
export interface Hide {
  positions: Float32Array;
  normals: Float32Array;
  colors: Uint32Array;
}

/** A liquid scene's collider as it stands now. Its colour is 0xRRGGBBAA. */
export interface Prop {
  shape: Omit<Struct<'bw_shape2'>, 'points' | 'pointCount'> & Required<Pick<Shape2, 'points'>>;
  pose: Struct<'bw_pose2'>;
  color: number;
}

/** What a flock scene looks like. A species has a model 1 long for each level of detail, finest first. */
export interface Habitat {
  setting: Struct<'flock_show'>['setting'];
  ground: number;
  obstacles: Hide;
  species: (Omit<Struct<'shown_species'>, 'meshes'> & { meshes: Hide[] })[];
}

function readHide(runtime: Runtime, { vertices, vertexCount }: Struct<'hide_mesh'>): Hide {
  const all = runtime.readList('hide_vertex', vertices, vertexCount);
  const flatten = (key: 'position' | 'normal') => Float32Array.from(all.flatMap(({ [key]: v }) => [v.x, v.y, v.z]));
  return { positions: flatten('position'), normals: flatten('normal'), colors: Uint32Array.from(all, (v) => v.color) };
}

/** A scene of docs/scenes.md, playing: a world with a liquid or a flock, and whatever moves them. */
export class Show extends Pointer {
  readonly world: World;
  readonly liquid?: Liquid;
  readonly flock?: Flock;
  readonly title: string;
  /** The rectangle that the camera holds. */
  readonly view: Struct<'show_view'>;
  /** 0xRRGGBBAA */
  readonly backdrop: number;
  /** What the pointer's tools 0 and 1 do. An empty one is the camera's. */
  readonly tools: readonly string[];

  constructor(runtime: Runtime, address: number) {
    super(runtime, address, runtime.c.show_destroy);
    const { world, kind, state, title, view, backdrop } = runtime.read('show', address);
    const { name, tools } = runtime.read('show_kind', kind);
    this.world = new World(runtime, world, undefined, this);
    this.title = title;
    this.view = view;
    this.backdrop = backdrop;
    this.tools = tools;
    if (name === 'liquid') this.liquid = new Liquid(this.world, runtime.read('liquid_show', state).liquid);
    else this.flock = new Flock(this.world, runtime.read('flock_show', state).flock);
  }

  get time(): number {
    return this.fields.time;
  }

  /** What the pointer's choice stands for, such as the material that it pours. */
  get choiceName(): string {
    return this.fields.choiceName;
  }

  get props(): Prop[] {
    if (!this.liquid) return [];
    const { runtime } = this;
    const { props, propCount } = runtime.read('liquid_show', this.fields.state);
    return runtime.readList('liquid_prop', props, propCount).map(({ shape: { points, pointCount, ...shape }, pose, color }) =>
      ({ shape: { ...shape, points: runtime.view(Float32Array, points, 2 * pointCount).slice() }, pose, color }));
  }

  get habitat(): Habitat | undefined {
    if (!this.flock) return undefined;
    const { runtime } = this;
    const { setting, ground, obstacles, species, speciesCount } = runtime.read('flock_show', this.fields.state);
    return {
      setting, ground,
      obstacles: readHide(runtime, obstacles),
      species: species.slice(0, speciesCount).map((kind) => ({ ...kind, meshes: kind.meshes.map((m) => readHide(runtime, m)) })),
    };
  }

  /** Changes the fields that are given. A `tool` of -1 lets go. */
  setPointer(pointer: Options<'show_pointer'>): void {
    this.runtime.write('show', this.address, { pointer });
  }

  /** Plays for any length of time, and drops no step. */
  play(seconds: number): void {
    this.runtime.check(this.runtime.c.show_play(this.address, seconds, this.runtime.error));
  }

  private get fields(): Struct<'show'> {
    return this.runtime.read('show', this.address);
  }
}
