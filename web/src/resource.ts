// Lifetimes. Nothing in the module's memory is collected, so each object has `destroy`.
import { BillowError } from './error.js';
import type { Structs } from './generated/abi.js';
import type { ArrayType, NumberArray, Runtime } from './runtime.js';
import { sizeOf } from './structs.js';

export abstract class Resource {
  private readonly parts = new Set<Resource>();
  private isDestroyed = false;

  /** An object goes with its owner. */
  protected constructor(readonly runtime: Runtime, private readonly owner?: Resource) {
    owner?.checkAlive();
    owner?.parts.add(this);
  }

  get destroyed(): boolean {
    return this.isDestroyed;
  }

  /** Frees it and all that it owns. A second call does nothing, and any other use throws. */
  destroy(): void {
    if (this.isDestroyed) return;
    for (const part of this.parts) part.destroy();
    this.release();
    this.isDestroyed = true;
    this.owner?.parts.delete(this);
  }

  protected abstract release(): void;

  protected checkAlive(): void {
    if (this.isDestroyed) throw new BillowError('error_stale_handle', 'the object was destroyed');
  }
}

/** What C knows by its address. */
export class Pointer extends Resource {
  constructor(
    runtime: Runtime,
    private readonly at: number,
    private readonly free?: (address: number) => void,
    owner?: Resource,
  ) {
    super(runtime, owner);
  }

  get address(): number {
    this.checkAlive();
    return this.at;
  }

  protected release(): void {
    this.free?.(this.at);
  }
}

/** Numbers in the module's memory. `array` is always a live view, however the memory has grown. */
export class Block<T extends NumberArray> extends Resource {
  address = 0;
  private capacity = 0;
  private length = 0;
  private view?: T;

  constructor(owner: Resource, private readonly type: ArrayType<T>, length = 0) {
    super(owner.runtime, owner);
    this.resize(length);
  }

  get array(): T {
    if (this.view?.length !== this.length || this.length === 0) {
      this.checkAlive();
      this.view = this.runtime.view(this.type, this.address, this.length);
    }
    return this.view;
  }

  /** Returns the address. Growing loses the contents. */
  resize(length: number): number {
    this.checkAlive();
    if (length > this.capacity) {
      const address = this.runtime.allocate(length * this.type.BYTES_PER_ELEMENT);
      this.release();
      this.address = address;
      this.capacity = length;
    }
    this.length = length;
    return this.address;
  }

  protected release(): void {
    this.runtime.c.web_free(this.address);
    this.view = undefined;
  }
}

/** The address of a struct that lasts as long as its owner, for calls that are made each frame. */
export function keepStruct(owner: Resource, name: keyof Structs): number {
  return owner.runtime.initialize(name, new Block(owner, Uint8Array, sizeOf(name)).address);
}
