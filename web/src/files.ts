// The module has no file system, so it is lent files for the length of a call.
import type { Runtime } from './runtime.js';
import { sizeOf } from './structs.js';
import type { Bytes } from './types.js';

/** Contents, by path or bare name. */
export type Files = Readonly<Record<string, Bytes>>;

/** Of two with one name, the first is found. */
export function withFiles<T>(runtime: Runtime, files: readonly (readonly [string, Bytes | string])[], work: () => T): T {
  return runtime.scope(() => {
    const size = sizeOf('web_file');
    const list = runtime.temporary(size * files.length);
    files.forEach(([path, contents], i) =>
      runtime.write('web_file', list + size * i, { bytes: runtime.span(contents), name: runtime.text(path) }));
    runtime.write('web_host', runtime.c.web_get_host(), { files: list, fileCount: files.length });
    try {
      return work();
    } finally {
      runtime.write('web_host', runtime.c.web_get_host(), { fileCount: 0 });
    }
  });
}
