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
  const type = response.headers.get('content-type') ?? '';
  if (!response.ok || type.startsWith('text/html')) {
    const answer = response.ok ? 'with a page' : response.status;
    throw new BillowError('error_missing', `${response.url} answered ${answer}; serve "billow/billow.wasm", and give loadBillow its URL`);
  }
  return type === 'application/wasm' ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

/** Vite's development server moves a package's scripts to a folder of its own, and leaves the rest behind. */
export const inPackage = (url: URL) => new URL(url.href.replace('/node_modules/.vite/deps/', '/node_modules/billow/dist/'));

/** Starts an instance of the library, from the billow.wasm beside this file unless another is given. */
export async function loadBillow(source: ModuleSource = inPackage(new URL('./billow.wasm', import.meta.url))): Promise<Billow> {
  return new Billow(await WebAssembly.instantiate(await compile(source)));
}
