import { BW_ALL_SPECIES, type Enum } from './generated/abi.js';
import { Member } from './member.js';
import { Parameters } from './parameters.js';
import { Block } from './resource.js';
import { countOf } from './runtime.js';
import { enumValue, sizeOf } from './structs.js';
import type { Options, Struct, Vec3 } from './types.js';

export type FlockOptions = Options<'bw_flock_def', 'columnSizes' | 'columnCount'>;
export type Guide = Options<'bw_guide_def', 'points' | 'pointCount'> & { points?: ArrayLike<number> };
export type FlockView = Options<'bw_flock_view', 'levelCount'>;
export type BoidHit = Struct<'bw_boid_hit'>;

/** It lasts as long as the boid does, and means nothing to another flock. */
export type Boid = bigint;

/** The boids that were last in view, nearest level first. Each array is a view, as long as the flock's capacity. */
export interface Instances {
  count: number;
  levels: Struct<'bw_instance_range'>[];
  /** 3 floats each. */
  readonly positions: Float32Array;
  /** A quaternion each, for a model that faces +z with +y up. */
  readonly rotations: Float32Array;
  /** From 0 to 1 through a wingbeat. */
  readonly phases: Float32Array;
  /** 4 bytes each, from red to alpha, in sRGB. */
  readonly colors: Uint8Array;
  readonly species: Uint32Array;
  readonly rows: Uint32Array;
}

function createInstances(flock: Flock) {
  const { capacity } = flock;
  const floats = (width: number) => new Block(flock, Float32Array, width * capacity);
  const words = () => new Block(flock, Uint32Array, capacity);
  const blocks = { positions: floats(3), rotations: floats(4), phases: floats(1), colors: new Block(flock, Uint8Array, 4 * capacity), species: words(), rows: words() };
  const instances = { count: 0, levels: [] } as unknown as Instances;
  const layout: Record<string, unknown> = { capacity };
  for (const [name, block] of Object.entries(blocks)) {
    Object.defineProperty(instances, name, { get: () => block.array, enumerable: true });
    layout[name] = name === 'colors' ? block.address : { data: block.address };
  }
  return { instances, layout: layout as Options<'bw_instance_layout'> };
}

/** Birds, fish and swarms, as docs/flocks.md describes them. A mask has a bit for each species. */
export class Flock extends Member {
  readonly parameters = new Parameters<'flock'>(
    'flock',
    (index) => this.runtime.c.bw_flock_get(this.world.address, this.handle, index),
    (index, value) => this.call((world, id) => this.runtime.c.bw_flock_set(world, id, index, value)),
  );

  readonly capacity: number = this.stats.capacity;
  private readonly positions = new Block(this, Float32Array);
  private readonly velocities = new Block(this, Float32Array);
  private drawing?: ReturnType<typeof createInstances>;

  get count(): number {
    return this.runtime.c.bw_flock_boid_count(this.world.address, this.handle);
  }

  get stats(): Struct<'bw_flock_stats'> {
    return this.ask('bw_flock_stats', this.runtime.c.bw_flock_read_stats);
  }

  species(species: number): Parameters<'species'> {
    const { c } = this.runtime;
    return new Parameters(
      'species',
      (index) => c.bw_flock_get_species(this.world.address, this.handle, species, index),
      (index, value) => this.call((world, id) => c.bw_flock_set_species(world, id, species, index, value)),
    );
  }

  setRelation(species: number, other: number, relation: Enum<'bw_relation'>): void {
    this.call((world, id) => this.runtime.c.bw_flock_set_relation(world, id, species, other, enumValue('bw_relation', relation)));
  }

  setBounds(bounds: Enum<'bw_bounds_kind'>, lowest: Vec3, highest: Vec3): void {
    this.call((world, id) => this.runtime.c.bw_flock_set_bounds(
      world, id, enumValue('bw_bounds_kind', bounds), this.point(lowest), this.point(highest)));
  }

  /** Sets or replaces one of the flock's guides. Null removes it. */
  setGuide(index: number, guide: Guide | null): void {
    const { runtime } = this;
    this.call((world, id) => runtime.c.bw_flock_set_guide(world, id, index, guide ? runtime.struct('bw_guide_def', {
      ...guide,
      pointCount: countOf('points', guide.points ?? [], 3),
      points: runtime.array(Float32Array, guide.points),
    }) : 0));
  }

  add(state: Options<'bw_boid_state'> = {}): Boid {
    const { runtime } = this;
    return this.ask('bw_boid', (world, id, boid) => runtime.c.bw_flock_add_boid(world, id, runtime.struct('bw_boid_state', state), boid));
  }

  remove(boid: Boid): void {
    this.call((world, id) => this.runtime.c.bw_flock_remove_boid(world, id, boid));
  }

  getBoid(boid: Boid): Struct<'bw_boid_state'> {
    return this.ask('bw_boid_state', (world, id, state) => this.runtime.c.bw_flock_get_boid(world, id, boid, state));
  }

  /** Changes the fields that are given. */
  setBoid(boid: Boid, changes: Options<'bw_boid_state'>): void {
    const { runtime } = this;
    const state = { ...this.getBoid(boid), ...changes };
    this.call((world, id) => runtime.c.bw_flock_set_boid(world, id, boid, runtime.struct('bw_boid_state', state)));
  }

  /** -1 for a boid that is gone. */
  rowOf(boid: Boid): number {
    return this.runtime.c.bw_flock_row(this.world.address, this.handle, boid);
  }

  boidAt(row: number): Boid | undefined {
    return BigInt.asUintN(64, this.runtime.c.bw_flock_boid(this.world.address, this.handle, row)) || undefined;
  }

  /** Views of every boid by row, with 3 floats each. */
  readBoids(): { positions: Float32Array; velocities: Float32Array } {
    const { runtime, positions, velocities, count } = this;
    const output = (block: Block<Float32Array>) => runtime.struct('bw_output', { data: block.resize(3 * count) });
    this.call((world, id) => runtime.c.bw_flock_read_boids(world, id, output(positions), output(velocities), count));
    return { positions: positions.array, velocities: velocities.array };
  }

  /** The boids in view at the moment that the frame shows. The next call overwrites them. */
  readInstances(view: FlockView = {}): Instances {
    const { runtime } = this;
    const { instances, layout } = (this.drawing ??= createInstances(this));
    const levelCount = view.levelDistances?.length ?? 1;
    runtime.scope(() => {
      const levels = runtime.temporary(levelCount * sizeOf('bw_instance_range'));
      this.call((world, id) => runtime.c.bw_flock_read_instances(
        world, id, runtime.struct('bw_flock_view', { ...view, levelCount }), runtime.struct('bw_instance_layout', layout), levels));
      instances.levels = runtime.readList('bw_instance_range', levels, levelCount);
    });
    instances.count = instances.levels.reduce((sum, level) => sum + level.count, 0);
    return instances;
  }

  /** Nearest first. */
  findInSphere(center: Vec3, radius: number, speciesMask = BW_ALL_SPECIES, limit = this.count): BoidHit[] {
    return this.find(limit, (world, id, hits) =>
      this.runtime.c.bw_flock_find_in_sphere(world, id, this.point(center), radius, speciesMask, hits, limit));
  }

  findNearest(center: Vec3, limit = 1, speciesMask = BW_ALL_SPECIES): BoidHit[] {
    return this.find(limit, (world, id, hits) =>
      this.runtime.c.bw_flock_find_nearest(world, id, this.point(center), speciesMask, hits, limit));
  }

  castRay(start: Vec3, end: Vec3, radius = 0, speciesMask = BW_ALL_SPECIES): BoidHit | undefined {
    const hit = this.ask('bw_boid_hit', (world, id, at) =>
      this.runtime.c.bw_flock_cast_ray(world, id, this.point(start), this.point(end), radius, speciesMask, at));
    return hit.boid ? hit : undefined;
  }

  private point(point: Vec3): number {
    return this.runtime.struct('bw_vec3', point);
  }

  private find(limit: number, search: (world: number, id: bigint, hits: number) => number) {
    const { runtime } = this;
    return runtime.scope(() => {
      const hits = runtime.temporary(limit * sizeOf('bw_boid_hit'));
      const count = this.query((world, id) => search(world, id, hits));
      return runtime.readList('bw_boid_hit', hits, Math.min(limit, count));
    });
  }
}
