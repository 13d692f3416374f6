import { Pointer } from './resource.js';
import { listOf, type Runtime } from './runtime.js';
import { readSkeleton, type Skeleton } from './skeleton.js';
import type { Struct } from './types.js';

export type ClothMesh = Struct<'bw_cloth_mesh_info'>;

/** One cloth of an outfit, as `bw_cloth_info` describes it. The arrays are copies. */
export interface ClothInfo {
  name: string;
  kind: Struct<'bw_cloth_info'>['kind'];
  particleCount: number;
  meshes: ClothMesh[];
  restPositions: Float32Array;
  fixed: Uint8Array;
  triangles: Uint32Array;
  /** For each particle of the two bone kinds, and otherwise empty. A root's parent is -1. */
  joints: Uint32Array;
  parents: Int32Array;
}

export function readClothInfo(runtime: Runtime, address: number, meshAt: (mesh: number) => number): ClothInfo {
  const info = runtime.read('bw_cloth_info', address);
  const { name, kind, particleCount } = info;
  const boneCount = info.joints ? particleCount : 0;
  return {
    name, kind, particleCount,
    meshes: listOf(info.meshCount, (mesh) => runtime.read('bw_cloth_mesh_info', meshAt(mesh))),
    restPositions: runtime.view(Float32Array, info.restPositions, 3 * particleCount).slice(),
    fixed: runtime.view(Uint8Array, info.fixed, particleCount).slice(),
    triangles: runtime.view(Uint32Array, info.triangles, 3 * info.triangleCount).slice(),
    joints: runtime.view(Uint32Array, info.joints, boneCount).slice(),
    parents: Int32Array.from(runtime.view(Uint32Array, info.parents, boneCount)),
  };
}

/** A model and a setup, cooked. Its wearers keep it alive, so it may be destroyed once it is worn. */
export class Outfit extends Pointer {
  readonly skeleton: Skeleton;
  readonly cloths: readonly ClothInfo[];
  /** What cooking worked around. One with the status "ok" tells of a proxy that was made. */
  readonly warnings: readonly Struct<'bw_error'>[];
  /** Metres in one unit of the model. */
  readonly unit: number;
  readonly up: Struct<'bw_vec3'>;

  constructor(runtime: Runtime, address: number) {
    const { c } = runtime;
    super(runtime, address, c.bw_outfit_release);
    this.skeleton = readSkeleton(runtime, c.bw_outfit_skeleton(address));
    this.cloths = listOf(c.bw_outfit_cloth_count(address), (cloth) =>
      readClothInfo(runtime, c.bw_outfit_cloth(address, cloth), (mesh) => c.bw_outfit_cloth_mesh(address, cloth, mesh)));
    this.warnings = listOf(c.bw_outfit_warning_count(address), (i) =>
      runtime.read('bw_error', c.bw_outfit_warning(address, i)));
    this.unit = c.bw_outfit_unit(address);
    this.up = runtime.result('bw_vec3', (up) => c.bw_outfit_up(up, address));
  }

  /** The contents of a .billow file. */
  save(): Uint8Array<ArrayBuffer> {
    const { runtime, address } = this;
    const size = runtime.c.bw_outfit_save_size(address);
    return runtime.scope(() => {
      const bytes = runtime.temporary(size);
      runtime.check(runtime.c.bw_outfit_save(address, bytes, size, runtime.error));
      return runtime.view(Uint8Array, bytes, size).slice();
    });
  }
}
