import { checkLength, NONE, type Runtime } from './runtime.js';
import { sizeOf } from './structs.js';

/** A pose has this many numbers a joint: translation (3), rotation (x, y, z, w) and scale (3). */
export const POSE_STRIDE = sizeOf('bw_transform') / 4;

export interface Skeleton {
  readonly names: readonly string[];
  /** -1 for a root. */
  readonly parents: readonly number[];
  /** The pose when no clip plays. */
  readonly rest: ArrayLike<number>;
}

export function readSkeleton(runtime: Runtime, address: number): Skeleton {
  const { jointCount, names, parents, rest } = runtime.read('bw_skeleton', address);
  return {
    names: runtime.readTexts(names, jointCount),
    parents: Array.from(runtime.view(Uint32Array, parents, jointCount), (p) => (p === NONE ? -1 : p)),
    rest: runtime.view(Float32Array, rest, POSE_STRIDE * jointCount).slice(),
  };
}

/** It lasts as long as the scope. */
export function writeSkeleton(runtime: Runtime, { names, parents, rest }: Skeleton): number {
  checkLength('parents', parents, names.length);
  checkLength('rest', rest, POSE_STRIDE * names.length);
  return runtime.struct('bw_skeleton', {
    jointCount: names.length,
    rest: runtime.array(Float32Array, rest),
    names: runtime.array(Uint32Array, names.map((name) => runtime.text(name))),
    parents: runtime.array(Uint32Array, parents),
  });
}
