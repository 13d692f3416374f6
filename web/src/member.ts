import type { Structs } from './generated/abi.js';
import { Resource } from './resource.js';
import type { Placement } from './types.js';
import type { World } from './world.js';

const identity = { rotation: [0, 0, 0, 1], scale: [1, 1, 1] };

/** What a world knows by a handle. */
export abstract class Member extends Resource {
  /** With no `free`, something else owns what the handle names. */
  constructor(
    readonly world: World,
    private readonly id: bigint,
    private readonly free?: (world: number, id: bigint) => unknown,
    owner: Resource = world,
  ) {
    super(world.runtime, owner);
  }

  get handle(): bigint {
    this.checkAlive();
    return this.id;
  }

  protected release(): void {
    this.free?.(this.world.address, this.id);
  }

  /** Makes a call on this object, in a scope, and throws what it leaves in the world. */
  protected call(work: (world: number, id: bigint) => number): void {
    this.world.check(this.runtime.scope(() => work(this.world.address, this.handle)));
  }

  /** The same, for a call that fills a struct. */
  protected ask<Name extends keyof Structs>(name: Name, work: (world: number, id: bigint, result: number) => number) {
    return this.runtime.result(name, (result) => this.call((world, id) => work(world, id, result)));
  }

  /** The same, for a call that gives a count in place of a status. */
  protected query(work: (world: number, id: bigint) => number): number {
    const { runtime, world, handle } = this;
    runtime.c.bw_world_take_error(world.address, 0);
    const count = runtime.scope(() => work(world.address, handle));
    runtime.check(runtime.c.bw_world_take_error(world.address, runtime.error));
    return count;
  }

  protected placement({ position, rotation = identity.rotation, scale = identity.scale }: Placement): number {
    return this.runtime.struct('bw_placement', { position, rotation, scale });
  }
}
