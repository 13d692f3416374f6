// The module has no decoder of compressed glTF, so it is lent one for the length of a call.
import { I32 } from './callback.js';
import type { Runtime } from './runtime.js';

/** As three.js and the meshoptimizer package export it, once its `ready` has settled. */
export interface MeshoptDecoder {
  decodeGltfBuffer(target: Uint8Array, count: number, size: number, source: Uint8Array, mode: string, filter?: string): void;
}

export function withDecoder<T>(runtime: Runtime, decoder: MeshoptDecoder | undefined, work: () => T): T {
  if (!decoder) return work();
  const expand = (address: number) => {
    const { mode, filter, count, stride, stream, output } = runtime.read('web_packed_view', address);
    const source = runtime.view(Uint8Array, stream.data, stream.size);
    try {
      decoder.decodeGltfBuffer(runtime.view(Uint8Array, output, count * stride), count, stride, source, mode, filter);
    } catch {
      return; // The reader says which view is damaged.
    }
    runtime.write('web_packed_view', address, { isExpanded: true });
  };
  return runtime.withCallback(expand, [I32], (slot) => {
    runtime.write('web_host', runtime.c.web_get_host(), { expand: slot });
    try {
      return work();
    } finally {
      runtime.write('web_host', runtime.c.web_get_host(), { expand: 0 });
    }
  });
}
