// One instance of the module: its memory, its errors, and arguments that last for one call.
import { F64, wrapFunction } from './callback.js';
import { BillowError } from './error.js';
import { toolFunctions, type Functions, type Structs } from './generated/abi.js';
import { readText, readValue, sizeOf, writeValue } from './structs.js';
import type { Bytes, Loose } from './types.js';

export const NONE = 0xffffffff;

export type NumberArray = Float32Array | Uint32Array | Uint16Array | Uint8Array;
export interface ArrayType<T extends NumberArray> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** A struct to write, where text is given as its address. */
type Written<T> = T extends object ? Loose<T> | { [Key in keyof T]?: Loose<T[Key]> | number } : T;

const encoder = new TextEncoder();

export function toBytes(bytes: Bytes | string): Uint8Array {
  if (typeof bytes === 'string') return encoder.encode(bytes);
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (typeof bytes.byteLength === 'number') return new Uint8Array(bytes);
  throw new BillowError('error_wrong_type', 'bytes must be an ArrayBuffer or a view of one');
}

function refuseTool(): never {
  throw new BillowError('error_unsupported', 'this is only in the larger module; start it with loadBillowTools from "billow/tools"');
}

export class Runtime {
  readonly c: Functions;
  /** The address of the one bw_error. */
  readonly error: number;
  private readonly memory: WebAssembly.Memory;
  private readonly table: WebAssembly.Table;
  private readonly temporaries: number[] = [];
  private readonly freeSlots: number[] = [];
  private bytes = new Uint8Array();
  private dataView = new DataView(this.bytes.buffer);

  constructor({ exports }: WebAssembly.Instance) {
    (exports.__wasm_call_ctors as () => void)();
    const absent = Object.fromEntries(toolFunctions.map((name) => [name, refuseTool]));
    this.c = { ...absent, ...exports } as unknown as Functions;
    this.memory = exports.memory as WebAssembly.Memory;
    this.table = exports.__indirect_function_table as WebAssembly.Table;
    this.error = this.allocate(sizeOf('bw_error'));
    const clock = this.addFunction(wrapFunction(() => performance.now() / 1000, [], [F64]));
    this.write('web_host', this.c.web_get_host(), { seconds: clock });
  }

  /** Growing the memory empties every view of it, which is how this one knows to renew itself. */
  get data(): DataView<ArrayBuffer> {
    if (this.bytes.length === 0) {
      this.bytes = new Uint8Array(this.memory.buffer);
      this.dataView = new DataView(this.memory.buffer);
    }
    return this.dataView;
  }

  allocate(size: number): number {
    const address = size < 2 ** 31 ? this.c.web_allocate(size) : 0;
    if (!address) throw new BillowError('error_out_of_memory', `there is no room for ${size} more bytes`);
    return address;
  }

  view<T extends NumberArray>(type: ArrayType<T>, address: number, length: number): T {
    return new type(this.data.buffer, address, length);
  }

  read<Name extends keyof Structs>(name: Name, address: number): Structs[Name] {
    return readValue(this.data, address, name) as Structs[Name];
  }

  readList<Name extends keyof Structs>(name: Name, address: number, count: number): Structs[Name][] {
    return readValue(this.data, address, name, count) as Structs[Name][];
  }

  readText(address: number): string {
    return readText(this.data, address);
  }

  readTexts(address: number, count: number): string[] {
    return readValue(this.data, address, 'text', count) as string[];
  }

  readWord(address: number): number {
    return this.data.getUint32(address, true);
  }

  write<Name extends keyof Structs>(name: Name, address: number, value: Written<Structs[Name]>): number {
    writeValue(this.data, address, name, value, name.replace('bw_', ''));
    return address;
  }

  /** Gives a struct that may grow its size and its defaults. */
  initialize(name: keyof Structs, address: number): number {
    const functions = this.c as unknown as Record<string, ((at: number, size: number) => void) | undefined>;
    functions[`${name}_init`]?.(address, sizeOf(name));
    return address;
  }

  /** Frees what `work` takes with the five methods below. */
  scope<T>(work: () => T): T {
    const mark = this.temporaries.length;
    try {
      return work();
    } finally {
      while (this.temporaries.length > mark) this.c.web_free(this.temporaries.pop() ?? 0);
    }
  }

  temporary(size: number): number {
    const address = this.allocate(size);
    this.temporaries.push(address);
    return address;
  }

  struct<Name extends keyof Structs>(name: Name, value?: Written<Structs[Name]>): number {
    const address = this.initialize(name, this.temporary(sizeOf(name)));
    return value === undefined ? address : this.write(name, address, value);
  }

  /** Null for no values. They may be a view of the module's own memory, which this could grow. */
  array<T extends NumberArray>(type: ArrayType<T>, values: ArrayLike<number> | undefined): number {
    if (!values) return 0;
    const isOurs = ArrayBuffer.isView(values) && values.buffer === this.data.buffer;
    const kept = isOurs ? (values as NumberArray).slice() : values;
    const address = this.temporary(kept.length * type.BYTES_PER_ELEMENT + 1);
    this.view(type, address, kept.length).set(kept);
    return address;
  }

  text(text: string): number {
    return this.array(Uint8Array, encoder.encode(text));
  }

  span(bytes: Bytes | string): Structs['byte_span'] {
    const array = toBytes(bytes);
    const size = array.length;
    return { data: this.array(Uint8Array, array), size };
  }

  /** Calls `fill` with room for a struct, and reads it. */
  result<Name extends keyof Structs>(name: Name, fill: (address: number) => unknown): Structs[Name] {
    return this.scope(() => {
      const address = this.struct(name);
      fill(address);
      return this.read(name, address);
    });
  }

  failure(): BillowError {
    const { status, message } = this.read('bw_error', this.error);
    return new BillowError(status, message);
  }

  /** For a call that was given `error`, and returns a status. */
  check(status: number): void {
    if (status !== 0) throw this.failure();
  }

  /** For one that returns an address or a handle. */
  made<T extends number | bigint>(value: T): T {
    if (!value) throw this.failure();
    return value;
  }

  /** For a call that gives a status and no message. */
  checkBare(status: number): void {
    if (status === 0) return;
    this.write('bw_error', this.error, { status });
    throw new BillowError(this.failure().status, this.readText(this.c.bw_status_meaning(status)));
  }

  /** Lends C a function. What it throws waits until C has returned, so that C can clean up. */
  withCallback<T>(callback: (...values: number[]) => void, types: number[], work: (slot: number) => T): T {
    const thrown: unknown[] = [];
    const guarded = (...values: number[]) => {
      try {
        if (thrown.length === 0) callback(...values);
      } catch (error) {
        thrown.push(error);
      }
    };
    const slot = this.addFunction(wrapFunction(guarded, types, []));
    try {
      const result = work(slot);
      if (thrown.length > 0) throw thrown[0];
      return result;
    } finally {
      this.table.set(slot, null);
      this.freeSlots.push(slot);
    }
  }

  private addFunction(wrapped: unknown): number {
    const slot = this.freeSlots.pop() ?? this.table.grow(1);
    this.table.set(slot, wrapped);
    return slot;
  }
}

export function checkLength(what: string, values: ArrayLike<unknown> | undefined, wanted: number): void {
  if (values && values.length !== wanted) {
    throw new BillowError('error_count_mismatch', `${what} has ${values.length} items, and needs ${wanted}`);
  }
}

/** How many items of `width` numbers an array holds. */
export function countOf(what: string, values: ArrayLike<number>, width: number): number {
  checkLength(what, values, Math.ceil(values.length / width) * width);
  return values.length / width;
}

export function listOf<T>(length: number, item: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => item(index));
}
