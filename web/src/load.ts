import { Billow } from './billow.js';
import { BillowError } from './error.js';

export type ModuleSource = string | URL | Response | BufferSource | WebAssembly.Module;

// Node's fetch reads no files. The name is a variable so that bundlers leave the import alone.
async function readFile(url: URL): Promise<BufferSource> {
  const name = 'node:fs/promises';
  const files = (await import(/* @vite-ignore */ /* webpackIgnore: true */ name)) as {
    readFile(path: URL): Promise<BufferSource>;
  };
  return files.readFile(url);
}

async function compile(source: ModuleSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (source instanceof URL && source.protocol === 'file:' && 'process' in globalThis) {
    return WebAssembly.compile(await readFile(source));
  }
  const response = typeof source === 'string' || source instanceof URL ? await fetch(source) : source;
  if (!('ok' in response)) return WebAssembly.compile(response);
  if (!response.ok) throw new BillowError('error_missing', `${response.url} answered ${response.status}`);
  return response.headers.get('content-type') === 'application/wasm'
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/** Starts an instance of the library, from the billow.wasm beside this file unless another is given. */
export async function loadBillow(source: ModuleSource = new URL('./billow.wasm', import.meta.url)): Promise<Billow> {
  return new Billow(await WebAssembly.instantiate(await compile(source)));
}
