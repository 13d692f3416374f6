// The objects that belong to one liquid.
import type { Liquid } from './liquid.js';
import { Member } from './member.js';
import type { Options, Struct, Vec2 } from './types.js';

/** A handle that is used with its liquid's. */
abstract class Part extends Member {
  constructor(readonly liquid: Liquid, id: bigint, remove: (world: number, liquid: bigint, id: bigint) => number) {
    super(liquid.world, id, (world) => remove(world, liquid.handle, id), liquid);
  }

  protected point(point: Vec2): number {
    return this.runtime.struct('bw_vec2', point);
  }
}

/** Particles that are made, pushed and destroyed together. It ends with its last particle. */
export class LiquidGroup extends Part {
  get state(): Struct<'bw_liquid_group_state'> {
    return this.ask('bw_liquid_group_state', (world, id, at) => this.runtime.c.bw_liquid_get_group(world, this.liquid.handle, id, at));
  }

  applyImpulse(impulse: Vec2): void {
    this.call((world, id) => this.runtime.c.bw_liquid_group_apply_impulse(world, this.liquid.handle, id, this.point(impulse)));
  }

  /** It acts through the coming frame. */
  applyForce(force: Vec2): void {
    this.call((world, id) => this.runtime.c.bw_liquid_group_apply_force(world, this.liquid.handle, id, this.point(force)));
  }
}

export class LiquidCollider extends Part {
  /** Where it is at the end of the coming frame. It sweeps there. */
  place(pose: Options<'bw_pose2'>): void {
    const { runtime } = this;
    this.call((world, id) => runtime.c.bw_liquid_collider_place(world, this.liquid.handle, id, runtime.struct('bw_pose2', pose)));
  }

  /** Two-way coupling: each frame, set the body, step the world, and give the body its impulse. */
  setBody(body: Options<'bw_liquid_body'>): void {
    const { runtime } = this;
    this.call((world, id) => runtime.c.bw_liquid_collider_set_body(world, this.liquid.handle, id, runtime.struct('bw_liquid_body', body)));
  }

  readImpulse(): Struct<'bw_liquid_impulse'> {
    return this.ask('bw_liquid_impulse', (world, id, at) => this.runtime.c.bw_liquid_collider_read_impulse(world, this.liquid.handle, id, at));
  }
}

export class LiquidEmitter extends Part {
  /** A velocity of zero shuts it off. */
  aim(position: Vec2, velocity: Vec2): void {
    this.call((world, id) => this.runtime.c.bw_liquid_emitter_aim(world, this.liquid.handle, id, this.point(position), this.point(velocity)));
  }
}

/** Removes every particle that enters it. */
export class LiquidDrain extends Part {}
