import { BW_ALL_MATERIALS, enums, type Enum } from './generated/abi.js';
import { LiquidCollider, LiquidDrain, LiquidEmitter, LiquidGroup } from './liquid-parts.js';
import { Member } from './member.js';
import { Parameters } from './parameters.js';
import { Block } from './resource.js';
import { countOf, listOf } from './runtime.js';
import { enumValue } from './structs.js';
import type { Options, Struct, Vec2 } from './types.js';

/** A built-in material's name, or any of the 16 by number. */
export type Material = Exclude<Enum<'bw_material'>, 'count'> | number;

/** It belongs to one liquid, and means nothing to another. */
export type Particle = bigint;

/** `points` has x and y for each point of a polygon, a chain or a loop. */
export type Shape2 = Options<'bw_shape2', 'points' | 'pointCount'> & { points?: ArrayLike<number> };
export type ParticleOptions = Options<'bw_particle_def', 'material'> & { material?: Material };
export type LiquidDrawing = Enum<'bw_liquid_drawing'>;
export type DrawingOptions = Pick<Options<'bw_liquid_vertex_layout'>, 'materialMask' | 'scale' | 'offset'>;

/** Views, which the next read overwrites. Points have 2 floats, and colours 4 bytes from red to alpha. */
export interface LiquidVertices {
  readonly count: number;
  readonly positions: Float32Array;
  /** Each vertex's particle, for points and quads. */
  readonly centers: Float32Array;
  readonly colors: Uint8Array;
}

/** The same for particles, whose order changes from frame to frame. Colours are 0xRRGGBBAA. */
export interface LiquidParticles {
  readonly count: number;
  readonly positions: Float32Array;
  readonly velocities: Float32Array;
  readonly colors: Uint32Array;
  readonly materials: Uint8Array;
}

/** 2D liquid, powder and soft solids, as docs/liquid.md describes them. */
export class Liquid extends Member {
  readonly parameters = new Parameters<'liquid'>(
    'liquid',
    (index) => this.runtime.c.bw_liquid_get(this.world.address, this.handle, index),
    (index, value) => this.call((world, id) => this.runtime.c.bw_liquid_set(world, id, index, value)),
  );

  readonly spacing: number = this.stats.spacing;
  readonly capacity: number = this.stats.capacity;

  private readonly particles = {
    positions: new Block(this, Float32Array), velocities: new Block(this, Float32Array),
    colors: new Block(this, Uint32Array), materials: new Block(this, Uint8Array),
  };

  private readonly vertices = {
    positions: new Block(this, Float32Array), centers: new Block(this, Float32Array), colors: new Block(this, Uint8Array),
  };

  private vertexCapacity = 1;

  get stats(): Struct<'bw_liquid_stats'> {
    return this.ask('bw_liquid_stats', this.runtime.c.bw_liquid_read_stats);
  }

  get origin(): Struct<'bw_position'> {
    return this.ask('bw_position', this.runtime.c.bw_liquid_read_origin);
  }

  /** The last frame's, in order. */
  get events(): Struct<'bw_liquid_event'>[] {
    const { runtime } = this;
    return listOf(this.stats.eventCount, (i) =>
      runtime.read('bw_liquid_event', runtime.c.bw_liquid_read_event(this.world.address, this.handle, i)));
  }

  material(material: Material): Parameters<'material'> {
    const { c } = this.runtime;
    const which = enumValue('bw_material', material);
    return new Parameters(
      'material',
      (index) => c.bw_liquid_get_material(this.world.address, this.handle, which, index),
      (index, value) => this.call((world, id) => c.bw_liquid_set_material(world, id, which, index, value)),
    );
  }

  /** Every point then reads that much less. Nothing moves in the world. */
  shiftOrigin(shift: Vec2): void {
    this.call((world, id) => this.runtime.c.bw_liquid_shift_origin(world, id, this.point(shift)));
  }

  /** Fills a shape with particles. */
  createGroup(options: Options<'bw_liquid_group_def', 'shape' | 'particle'> & { shape: Shape2; particle?: ParticleOptions }): LiquidGroup {
    const { runtime } = this;
    const id = this.create(runtime.c.bw_liquid_group_create, () => runtime.struct('bw_liquid_group_def', {
      ...options, shape: this.shape(options.shape), particle: this.particle(options.particle),
    }));
    return new LiquidGroup(this, id, runtime.c.bw_liquid_group_destroy);
  }

  createCollider(options: Options<'bw_liquid_collider_def', 'shape'> & { shape: Shape2 }): LiquidCollider {
    const { runtime } = this;
    const id = this.create(runtime.c.bw_liquid_collider_create, () =>
      runtime.struct('bw_liquid_collider_def', { ...options, shape: this.shape(options.shape) }));
    return new LiquidCollider(this, id, runtime.c.bw_liquid_collider_destroy);
  }

  /** The particle's velocity is the stream's. */
  createEmitter(options: Options<'bw_liquid_emitter_def', 'particle'> & { particle?: ParticleOptions }): LiquidEmitter {
    const { runtime } = this;
    const id = this.create(runtime.c.bw_liquid_emitter_create, () =>
      runtime.struct('bw_liquid_emitter_def', { ...options, particle: this.particle(options.particle) }));
    return new LiquidEmitter(this, id, runtime.c.bw_liquid_emitter_destroy);
  }

  createDrain(shape: Shape2): LiquidDrain {
    const { runtime } = this;
    const id = this.create(runtime.c.bw_liquid_drain_create, () => runtime.struct('bw_shape2', this.shape(shape)));
    return new LiquidDrain(this, id, runtime.c.bw_liquid_drain_destroy);
  }

  /** `positions` has x and y for each. */
  addParticles(positions: ArrayLike<number>, options?: ParticleOptions): BigUint64Array {
    const { runtime } = this;
    const count = countOf('positions', positions, 2);
    return runtime.scope(() => {
      const points = runtime.array(Float32Array, positions);
      const handles = runtime.temporary(8 * count);
      this.call((world, id) => runtime.c.bw_liquid_add_particles(world, id, this.particle(options), points, count, handles));
      return new BigUint64Array(runtime.data.buffer, handles, count).slice();
    });
  }

  removeParticles(particles: ArrayLike<Particle>): void {
    this.call((world, id) => this.runtime.c.bw_liquid_remove_particles(world, id, this.list(particles), particles.length));
  }

  getParticle(particle: Particle): Struct<'bw_particle_state'> {
    return this.ask('bw_particle_state', (world, id, at) => this.runtime.c.bw_liquid_get_particle(world, id, particle, at));
  }

  /** Changes the fields that are given. */
  setParticle(particle: Particle, changes: Options<'bw_particle_state', 'group'>): void {
    const { runtime } = this;
    const state = { ...this.getParticle(particle), ...changes };
    this.call((world, id) => runtime.c.bw_liquid_set_particle(world, id, particle, runtime.struct('bw_particle_state', state)));
  }

  applyImpulse(particles: ArrayLike<Particle>, impulse: Vec2): void {
    this.call((world, id) => this.runtime.c.bw_liquid_apply_impulse(world, id, this.list(particles), particles.length, this.point(impulse)));
  }

  applyForce(particles: ArrayLike<Particle>, force: Vec2): void {
    this.call((world, id) => this.runtime.c.bw_liquid_apply_force(world, id, this.list(particles), particles.length, this.point(force)));
  }

  /** Adds a velocity, and a speed away from `center`. Both fade to nothing at `radius`. */
  push(center: Vec2, radius: number, velocity: Vec2, outwardSpeed = 0): void {
    this.call((world, id) => this.runtime.c.bw_liquid_push(world, id, this.point(center), radius, this.point(velocity), outwardSpeed));
  }

  readParticles(): LiquidParticles {
    const { runtime, capacity } = this;
    const { positions, velocities, colors, materials } = this.particles;
    const count = runtime.scope(() => {
      const total = runtime.temporary(4);
      this.call((world, id) => runtime.c.bw_liquid_read_particles(world, id, runtime.struct('bw_particle_layout', {
        capacity,
        positions: { data: positions.resize(2 * capacity) },
        velocities: { data: velocities.resize(2 * capacity) },
        colors: colors.resize(capacity),
        materials: materials.resize(capacity),
      }), total));
      return runtime.readWord(total);
    });
    return {
      count,
      get positions() { return positions.array.subarray(0, 2 * count); },
      get velocities() { return velocities.array.subarray(0, 2 * count); },
      get colors() { return colors.array.subarray(0, count); },
      get materials() { return materials.array.subarray(0, count); },
    };
  }

  /** Points, quads, the outline's segments or triangles, for any batch to draw. */
  readVertices(drawing: LiquidDrawing, options: DrawingOptions = {}): LiquidVertices {
    const { positions, centers, colors } = this.vertices;
    const count = this.draw(enumValue('bw_liquid_drawing', drawing), options);
    return {
      count,
      get positions() { return positions.array.subarray(0, 2 * count); },
      get centers() { return centers.array.subarray(0, 2 * count); },
      get colors() { return colors.array.subarray(0, 4 * count); },
    };
  }

  findInBox(lowest: Vec2, highest: Vec2, materialMask = BW_ALL_MATERIALS): BigUint64Array {
    return this.find((world, id, found, room) =>
      this.runtime.c.bw_liquid_find_in_box(world, id, this.point(lowest), this.point(highest), materialMask, found, room));
  }

  findInCircle(center: Vec2, radius: number, materialMask = BW_ALL_MATERIALS): BigUint64Array {
    return this.find((world, id, found, room) =>
      this.runtime.c.bw_liquid_find_in_circle(world, id, this.point(center), radius, materialMask, found, room));
  }

  castRay(start: Vec2, end: Vec2, materialMask = BW_ALL_MATERIALS): Struct<'bw_liquid_hit'> | undefined {
    const hit = this.ask('bw_liquid_hit', (world, id, at) =>
      this.runtime.c.bw_liquid_cast_ray(world, id, this.point(start), this.point(end), materialMask, at));
    return hit.particle ? hit : undefined;
  }

  private draw(drawing: number, options: DrawingOptions): number {
    const { runtime, world, vertexCapacity: capacity } = this;
    const { positions, centers, colors } = this.vertices;
    return runtime.scope(() => {
      const total = runtime.temporary(4);
      const status = runtime.c.bw_liquid_read_vertices(world.address, this.handle, drawing, runtime.struct('bw_liquid_vertex_layout', {
        ...options,
        capacity,
        positions: { data: positions.resize(2 * capacity) },
        centers: { data: centers.resize(2 * capacity) },
        colors: colors.resize(4 * capacity),
      }), total);
      if (status === enums.bw_status.error_buffer_size) {
        this.vertexCapacity = 2 * runtime.readWord(total);
        return this.draw(drawing, options);
      }
      world.check(status);
      return runtime.readWord(total);
    });
  }

  private find(search: (world: number, id: bigint, found: number, room: number) => number): BigUint64Array {
    const { runtime } = this;
    const count = this.query((world, id) => search(world, id, 0, 0));
    return runtime.scope(() => {
      const found = runtime.temporary(8 * count);
      this.query((world, id) => search(world, id, found, count));
      return new BigUint64Array(runtime.data.buffer, found, count).slice();
    });
  }

  private create(make: (world: number, id: bigint, def: number, error: number) => bigint, def: () => number): bigint {
    const { runtime } = this;
    return runtime.made(runtime.scope(() => make(this.world.address, this.handle, def(), runtime.error)));
  }

  private point(point: Vec2): number {
    return this.runtime.struct('bw_vec2', point);
  }

  private list(particles: ArrayLike<Particle>): number {
    return this.runtime.span(BigUint64Array.from(particles)).data;
  }

  private particle(options: ParticleOptions | undefined): number {
    return options ? this.runtime.struct('bw_particle_def', options) : 0;
  }

  private shape({ points, ...rest }: Shape2): Options<'bw_shape2'> {
    return { ...rest, pointCount: countOf('points', points ?? [], 2), points: this.runtime.array(Float32Array, points) };
  }
}
