import { Character } from './character.js';
import { Flock, type FlockOptions } from './flock.js';
import { enums, type Enum } from './generated/abi.js';
import { Liquid } from './liquid.js';
import { Outfit } from './outfit.js';
import { Overlays, type Overlay, type OverlayOptions } from './overlays.js';
import { Parameters } from './parameters.js';
import { Pointer } from './resource.js';
import { writeSkeleton, type Skeleton } from './skeleton.js';
import { sizeOf } from './structs.js';
import { Collider, Wind, type ColliderOptions } from './surroundings.js';
import type { Bytes, Options, Struct, Vec3 } from './types.js';

export type WorldOptions = Pick<Options<'bw_world_def'>, 'deterministic'>;

/** Owns characters, liquids, flocks, colliders, the wind and the clock. They go when it does. */
export class World extends Pointer {
  readonly parameters = new Parameters<'world'>(
    'world',
    (index) => this.runtime.c.bw_world_get(this.address, index),
    (index, value) => this.check(this.runtime.c.bw_world_set(this.address, index, value)),
  );

  private overlays?: Overlays;

  /** Figures for the last frame. */
  get stats(): Struct<'bw_world_stats'> {
    return this.runtime.result('bw_world_stats', (at) => this.check(this.runtime.c.bw_world_read_stats(this.address, at)));
  }

  /** Each stage's time in the last frame. They are 0 unless stage_timings is set. */
  get stageSeconds(): Record<Enum<'bw_stage'>, number> {
    const stages = Object.entries(enums.bw_stage)
      .map(([name, stage]) => [name, this.runtime.c.bw_world_stage_seconds(this.address, stage)]);
    return Object.fromEntries(stages) as Record<Enum<'bw_stage'>, number>;
  }

  /** Advances by one frame, in as many fixed steps as fit. */
  step(seconds: number): void {
    this.check(this.runtime.c.bw_world_step(this.address, seconds));
  }

  /** Given an outfit, the character has its skeleton and wears it. */
  createCharacter(source: Skeleton | Outfit): Character {
    const { runtime } = this;
    const skeleton = source instanceof Outfit ? source.skeleton : source;
    const id = this.create(() => runtime.c.bw_character_create(this.address, writeSkeleton(runtime, skeleton), runtime.error));
    const character = new Character(this, id, skeleton, runtime.c.bw_character_destroy);
    try {
      if (source instanceof Outfit) character.wear(source);
    } catch (error) {
      character.destroy();
      throw error;
    }
    return character;
  }

  createCollider({ character, volume, ...rest }: ColliderOptions): Collider {
    const { runtime } = this;
    const def = { ...rest, character: character?.handle, volume: volume?.address };
    const id = this.create(() => runtime.c.bw_collider_create(this.address, runtime.struct('bw_collider_def', def), runtime.error));
    return new Collider(this, id, runtime.c.bw_collider_destroy, character);
  }

  createWind(options: Options<'bw_wind_def'> = {}): Wind {
    const { runtime } = this;
    const id = this.create(() => runtime.c.bw_wind_create(this.address, runtime.struct('bw_wind_def', options), runtime.error));
    return new Wind(this, id, runtime.c.bw_wind_destroy);
  }

  createLiquid(options: Options<'bw_liquid_def'> = {}): Liquid {
    const { runtime } = this;
    const id = this.create(() => runtime.c.bw_liquid_create(this.address, runtime.struct('bw_liquid_def', options), runtime.error));
    return new Liquid(this, id, runtime.c.bw_liquid_destroy);
  }

  createFlock(options: FlockOptions = {}): Flock {
    const { runtime } = this;
    const id = this.create(() => runtime.c.bw_flock_create(this.address, runtime.struct('bw_flock_def', options), runtime.error));
    return new Flock(this, id, runtime.c.bw_flock_destroy);
  }

  setGravity(gravity: Vec3): void {
    this.call((world) => this.runtime.c.bw_world_set_gravity(world, this.runtime.struct('bw_vec3', gravity)));
  }

  /** The steady wind, which zones add to. */
  setWind(velocity: Vec3): void {
    this.call((world) => this.runtime.c.bw_world_set_wind(world, this.runtime.struct('bw_vec3', velocity)));
  }

  readWind(position: Vec3): Struct<'bw_vec3'> {
    const { runtime } = this;
    return runtime.result('bw_vec3', (at) =>
      this.call((world) => runtime.c.bw_world_read_wind(world, runtime.struct('bw_position', position), at)));
  }

  /** The cameras that level of detail is measured from. */
  setViewpoints(viewpoints: readonly Vec3[]): void {
    const { runtime } = this;
    this.call((world) => {
      const size = sizeOf('bw_position');
      const list = runtime.temporary(size * viewpoints.length);
      viewpoints.forEach((point, i) => runtime.write('bw_position', list + size * i, point));
      return runtime.c.bw_world_set_viewpoints(world, list, viewpoints.length);
    });
  }

  /** Forgets the time left over from earlier frames. */
  resetClock(): void {
    this.call(this.runtime.c.bw_world_reset_clock);
  }

  /** Draws the last frame's result. The next call overwrites it. */
  debugDraw(overlays: Iterable<Overlay>, options: OverlayOptions = {}): Overlays {
    return (this.overlays ??= new Overlays(this)).draw(overlays, options);
  }

  /** In a deterministic world, it is the same as a native build's. */
  hash(): bigint {
    const { runtime } = this;
    return runtime.scope(() => {
      const hash = runtime.temporary(8);
      this.check(runtime.c.bw_world_hash(this.address, hash));
      return runtime.data.getBigUint64(hash, true);
    });
  }

  snapshot(): Uint8Array<ArrayBuffer> {
    const { runtime } = this;
    const size = runtime.c.bw_world_snapshot_size(this.address);
    return runtime.scope(() => {
      const bytes = runtime.temporary(size);
      this.check(runtime.c.bw_world_snapshot(this.address, bytes, size));
      return runtime.view(Uint8Array, bytes, size).slice();
    });
  }

  /** The world has the same contents as when the snapshot was taken. */
  restore(snapshot: Bytes): void {
    this.call((world) => {
      const { data, size } = this.runtime.span(snapshot);
      return this.runtime.c.bw_world_restore(world, data, size);
    });
  }

  /** Throws what a call left in the world, if its status says that it failed. */
  check(status: number): void {
    if (status === 0) return;
    this.runtime.check(this.runtime.c.bw_world_take_error(this.address, this.runtime.error));
    this.runtime.checkBare(status);
  }

  private call(work: (world: number) => number): void {
    this.check(this.runtime.scope(() => work(this.address)));
  }

  private create(make: () => bigint): bigint {
    return this.runtime.made(this.runtime.scope(make));
  }
}
