// What a game puts around its characters and flocks.
import type { Character } from './character.js';
import { Member } from './member.js';
import { Parameters } from './parameters.js';
import { Pointer } from './resource.js';
import type { Options, Placement, Vec3 } from './types.js';

export type VolumeOptions = Options<'bw_volume_def', 'vertexCount' | 'triangleCount' | 'positions' | 'triangles'> & {
  positions: ArrayLike<number>;
  triangles?: ArrayLike<number>;
};

export type ColliderOptions = Options<'bw_collider_def', 'character' | 'volume'> & {
  character?: Character;
  volume?: Volume;
};

/** A convex hull or a distance field. Its colliders keep it alive. */
export class Volume extends Pointer {
  /** Negative inside. */
  distance(point: Vec3): number {
    const { runtime } = this;
    return runtime.scope(() => runtime.c.bw_volume_distance(this.address, runtime.struct('bw_vec3', point), 0));
  }
}

export class Collider extends Member {
  /** Where one in the world is at the end of the coming frame. */
  place(placement: Placement): void {
    this.call((world, id) => this.runtime.c.bw_collider_place(world, id, this.placement(placement)));
  }
}

/** A zone of wind with gusts. */
export class Wind extends Member {
  readonly parameters = new Parameters<'wind'>(
    'wind',
    (index) => this.runtime.c.bw_wind_get(this.world.address, this.handle, index),
    (index, value) => this.call((world, id) => this.runtime.c.bw_wind_set(world, id, index, value)),
  );

  place(placement: Placement): void {
    this.call((world, id) => this.runtime.c.bw_wind_place(world, id, this.placement(placement)));
  }
}
