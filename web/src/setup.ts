// Setups cross as JSON text one way, and are walked the other, so no digit is lost.
import { enums } from './generated/abi.js';
import { checkLength, listOf, type Runtime } from './runtime.js';
import type { Bytes, Setup, SetupValue, Texture } from './types.js';

export type Textures = Readonly<Record<string, Texture>>;

/** An object, or the text or bytes of a file. */
export type SetupSource = Setup | string | Bytes;

function walk(runtime: Runtime, tree: number, value: number): SetupValue {
  const { c } = runtime;
  const types = enums['bw_value_type'];
  const children = () => listOf(c.bw_setup_count(tree, value), (i) => c.bw_setup_at(tree, value, i));
  switch (c.bw_setup_type(tree, value)) {
    case types.number:
      return c.bw_setup_number(tree, value);
    case types.text:
      return runtime.readText(c.bw_setup_text(tree, value));
    case types.boolean:
      return c.bw_setup_boolean(tree, value) !== 0;
    case types.list:
      return children().map((child) => walk(runtime, tree, child));
    default:
      return Object.fromEntries(
        children().map((child) => [runtime.readText(c.bw_setup_key(tree, child)), walk(runtime, tree, child)]),
      );
  }
}

export function readTree(runtime: Runtime, tree: number): Setup {
  return walk(runtime, tree, runtime.c.bw_setup_root(tree)) as Setup;
}

/** Reads a tree that C has just made, and destroys it. */
export function takeTree(runtime: Runtime, tree: number): Setup {
  const setup = readTree(runtime, runtime.made(tree));
  runtime.c.bw_setup_destroy(tree);
  return setup;
}

function textOf(source: SetupSource): string | Bytes {
  if (typeof source === 'string' || source instanceof ArrayBuffer || ArrayBuffer.isView(source)) return source;
  return JSON.stringify(source, (_, value: unknown) =>
    ArrayBuffer.isView(value) ? Array.from(value as Float32Array) : value);
}

export function withTree<T>(
  runtime: Runtime, source: SetupSource, textures: Textures, work: (tree: number) => T,
): T {
  const { c, error } = runtime;
  return runtime.scope(() => {
    const text = runtime.struct('byte_span', runtime.span(textOf(source)));
    const tree = runtime.made(c.setup_file_parse(text, error));
    try {
      for (const [name, { width, height, data }] of Object.entries(textures)) {
        checkLength(`the texture "${name}"`, data, 4 * width * height);
        const pixels = runtime.array(Uint8Array, data);
        runtime.check(c.bw_setup_add_texture(tree, runtime.text(name), width, height, pixels, error));
      }
      return work(tree);
    } finally {
      c.bw_setup_destroy(tree);
    }
  });
}
