// A module's table holds only WebAssembly functions. So each callback is passed through a module of
// a few bytes, which imports it and exports it again.
export const I32 = 0x7f;
export const F32 = 0x7d;
export const F64 = 0x7c;

export function wrapFunction(
  callback: (...values: number[]) => unknown,
  parameters: number[],
  results: number[],
): WebAssembly.ExportValue | undefined {
  const counted = (bytes: number[]) => [bytes.length, ...bytes];
  const name = counted([0x66]);
  const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const types = [1, ...counted([1, 0x60, ...counted(parameters), ...counted(results)])];
  const imports = [2, ...counted([1, ...name, ...name, 0, 0])];
  const exports = [7, ...counted([1, ...name, 0, 0])];
  const module = new WebAssembly.Module(new Uint8Array([...header, ...types, ...imports, ...exports]));
  return new WebAssembly.Instance(module, { f: { f: callback } }).exports.f;
}
