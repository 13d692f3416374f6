// A cloth is simulated without its morph targets. Their offsets are skinned, and added to the result.
import { Matrix3, Matrix4, Vector3, type BufferGeometry, type Object3D } from 'three';
import type { Mesh as ModelMesh } from '../index.js';

interface Bone {
  readonly joint: Object3D | undefined;
  readonly inverseBind: Matrix4;
  /** From the mesh's axes to the root's. */
  readonly map: Matrix3;
}

export class Morphs {
  private readonly positions: Float32Array;
  private readonly normals: Float32Array | undefined;
  private readonly restWeights: readonly number[];
  private readonly bones: readonly Bone[];
  private readonly influences: Uint16Array;
  private readonly skinWeights: Float32Array;
  private readonly sum: Float32Array;

  /** It keeps copies, and so outlasts the model. */
  constructor(source: ModelMesh, joints: readonly Object3D[], private readonly root: Object3D) {
    const { vertexCount, inverseBinds, skinJoints = [source.joint] } = source;
    this.positions = source.morphPositions?.slice() ?? new Float32Array();
    this.normals = source.morphNormals?.slice();
    this.restWeights = [...(source.morphWeights ?? [])];
    this.influences = source.influences?.slice() ?? new Uint16Array(vertexCount);
    this.skinWeights = source.weights?.slice() ?? new Float32Array(vertexCount).fill(1);
    this.sum = new Float32Array(3 * vertexCount);
    this.bones = Array.from(skinJoints, (joint, bone) => ({
      joint: joints[joint],
      inverseBind: inverseBinds ? new Matrix4().fromArray(inverseBinds, 16 * bone) : new Matrix4(),
      map: new Matrix3(),
    }));
  }

  /** The geometry has the cloth's vertices, and their box. */
  apply(weights: readonly number[], geometry: BufferGeometry): void {
    const changes = this.restWeights.map((rest, target) => (weights[target] ?? rest) - rest);
    if (changes.every((change) => change === 0)) return;
    const [positions, normals] = [geometry.getAttribute('position'), geometry.getAttribute('normal')];
    const value = new Vector3();
    this.poseBones();
    this.forEachOffset(this.positions, changes, (vertex, offset) => {
      value.fromBufferAttribute(positions, vertex).add(offset).toArray(positions.array, 3 * vertex);
      geometry.boundingBox?.expandByPoint(value);
    });
    if (!this.normals) return;
    this.forEachOffset(this.normals, changes, (vertex, offset, length) =>
      value.fromBufferAttribute(normals, vertex).add(offset.setLength(length)).normalize().toArray(normals.array, 3 * vertex));
  }

  private poseBones(): void {
    this.root.updateWorldMatrix(true, true);
    const toRoot = this.root.matrixWorld.clone().invert();
    const matrix = new Matrix4();
    for (const { joint, inverseBind, map } of this.bones) {
      if (joint) map.setFromMatrix4(matrix.multiplyMatrices(toRoot, joint.matrixWorld).multiply(inverseBind));
    }
  }

  /** Visits each vertex that the targets move, with its skinned offset and the length that it had before. */
  private forEachOffset(targets: Float32Array, changes: number[], visit: (vertex: number, offset: Vector3, length: number) => void): void {
    const { sum, influences, skinWeights } = this;
    sum.fill(0);
    changes.forEach((change, target) => {
      const first = target * sum.length;
      for (let i = 0; change !== 0 && i < sum.length; i++) sum[i] = (sum[i] ?? 0) + change * (targets[first + i] ?? 0);
    });
    const width = (3 * influences.length) / sum.length;
    const [bare, part, skinned] = [new Vector3(), new Vector3(), new Vector3()];
    for (let vertex = 0; 3 * vertex < sum.length; vertex++) {
      if (bare.fromArray(sum, 3 * vertex).lengthSq() === 0) continue;
      skinned.setScalar(0);
      for (let at = width * vertex; at < width * (vertex + 1); at++) {
        const bone = this.bones[influences[at] ?? 0];
        if (bone) skinned.addScaledVector(part.copy(bare).applyMatrix3(bone.map), skinWeights[at] ?? 0);
      }
      visit(vertex, skinned, bare.length());
    }
  }
}
