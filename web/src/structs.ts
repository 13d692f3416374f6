// Moves plain objects in and out of the module's memory, by the layouts that the compiler gave.
import { BillowError } from './error.js';
import { enums, layouts, type Field, type Layout } from './generated/abi.js';

type Numeric = 'Float32' | 'Float64' | 'Uint8' | 'Uint16' | 'Uint32';
const scalars: Record<string, [size: number, type?: Numeric] | undefined> = {
  f32: [4, 'Float32'], f64: [8, 'Float64'], u8: [1, 'Uint8'], u16: [2, 'Uint16'], u32: [4, 'Uint32'],
  u64: [8], bool: [1],
};
const layoutOf: Record<string, Layout | undefined> = layouts;
const enumOf: Record<string, Record<string, number> | undefined> = enums;
const decoder = new TextDecoder();

export const sizeOf = (kind: string): number => layoutOf[kind]?.size ?? scalars[kind]?.[0] ?? 4;

function unknownName(what: string, name: unknown, known: object): BillowError {
  const choices = Object.keys(known).join(', ');
  return new BillowError('error_unknown_name', `there is no ${what} "${String(name)}"; there are ${choices}`);
}

/** An enumerator's number. A number passes, for an enum that has unnamed values. */
export function enumValue(kind: keyof typeof enums, name: unknown): number {
  const values = enumOf[kind] ?? {};
  const value = typeof name === 'string' ? values[name] : name;
  if (typeof value !== 'number') throw unknownName(kind.replace('bw_', '').replaceAll('_', ' '), name, values);
  return value;
}

export function readText(data: DataView, address: number): string {
  const bytes = new Uint8Array(data.buffer, address);
  return address ? decoder.decode(bytes.subarray(0, bytes.indexOf(0))) : '';
}

export function readValue(data: DataView, at: number, kind: string, length?: number): unknown {
  if (kind === 'chars') return readText(data, at);
  if (length !== undefined) {
    return Array.from({ length }, (_, i) => readValue(data, at + i * sizeOf(kind), kind));
  }
  const type = scalars[kind]?.[1];
  if (type) return data[`get${type}`](at, true);
  if (kind === 'bool') return data.getUint8(at) !== 0;
  if (kind === 'u64') return data.getBigUint64(at, true);
  const layout = layoutOf[kind];
  if (layout) {
    const entries = Object.entries(layout.fields)
      .map(([key, [offset, ...rest]]) => [key, readValue(data, at + offset, ...rest)] as const);
    return entries.length === 1 ? entries[0]?.[1] : Object.fromEntries(entries);
  }
  const word = data.getUint32(at, true);
  if (kind === 'text') return readText(data, word);
  return Object.entries(enumOf[kind] ?? {}).find(([, value]) => value === word)?.[0] ?? word;
}

function wrongType(place: string, wanted: string): BillowError {
  return new BillowError('error_wrong_type', `${place} must be ${wanted}`);
}

function writeFields(data: DataView, at: number, fields: Layout['fields'], value: unknown, place: string) {
  const entries = Object.entries(fields);
  const write = ([offset, kind, length]: Field, member: unknown, name: string) =>
    writeValue(data, at + offset, kind, member, name, length);
  if (entries.length === 1) {
    for (const [, field] of entries) write(field, value, place);
  } else if (typeof value !== 'object' || value === null) {
    throw wrongType(place, 'an object');
  } else if ('x' in fields) {
    const vector = value as Record<string, unknown>;
    entries.forEach(([key, field], i) => write(field, vector[key] ?? vector[i], `${place}.${key}`));
  } else {
    for (const [key, member] of Object.entries(value)) {
      const field = fields[key];
      if (!field) throw unknownName('option', key, fields);
      if (member !== undefined) write(field, member, key);
    }
  }
}

/** Text is written as its address. */
export function writeValue(
  data: DataView, at: number, kind: string, value: unknown, place: string, length?: number,
): void {
  const layout = layoutOf[kind];
  if (length !== undefined) {
    const items = Array.from(value as ArrayLike<unknown>);
    if (items.length > length) throw wrongType(place, `at most ${length} numbers`);
    items.forEach((item, i) => writeValue(data, at + i * sizeOf(kind), kind, item, place));
  } else if (layout) {
    writeFields(data, at, layout.fields, value, place);
  } else if (kind in enums) {
    data.setUint32(at, enumValue(kind as keyof typeof enums, value), true);
  } else if (kind === 'bool') {
    data.setUint8(at, value ? 1 : 0);
  } else if (kind === 'u64') {
    data.setBigUint64(at, BigInt(value as bigint | number), true);
  } else if (typeof value === 'number') {
    data[`set${scalars[kind]?.[1] ?? 'Uint32'}`](at, value, true);
  } else {
    throw wrongType(place, 'a number');
  }
}
