// A model's meshes, in and out.
import type { Pointer } from './resource.js';
import { checkLength, countOf, type ArrayType, type NumberArray, type Runtime } from './runtime.js';
import type { Struct } from './types.js';

/** Attributes are tightly packed, and as `bw_mesh` describes them. */
export interface MeshData {
  name: string;
  material?: string;
  /** The joint that carries a rigid mesh; 0 by default. */
  joint?: number;
  triangles: ArrayLike<number>;
  positions: ArrayLike<number>;
  normals?: ArrayLike<number>;
  tangents?: ArrayLike<number>;
  uvs?: ArrayLike<number>;
  colors?: ArrayLike<number>;
  skinJoints?: ArrayLike<number>;
  /** 16 numbers for each skin joint, column-major. */
  inverseBinds?: ArrayLike<number>;
  /** The same number of each for every vertex. Influences index `skinJoints`. */
  influences?: ArrayLike<number>;
  weights?: ArrayLike<number>;
}

/** How a mesh is drawn. `image` indexes the model's images, and is -1 for none. */
export type Look = Struct<'asset_material'>;

export function writeMesh(runtime: Runtime, mesh: MeshData): number {
  const vertexCount = countOf('positions', mesh.positions, 3);
  const skinJointCount = mesh.skinJoints?.length ?? 0;
  const influenceCount = mesh.influences ? countOf('influences', mesh.influences, vertexCount) : 0;
  const floats = (key: keyof MeshData, length: number) => {
    const values = mesh[key] as ArrayLike<number> | undefined;
    checkLength(key, values, length);
    return runtime.array(Float32Array, values);
  };
  return runtime.struct('bw_mesh', {
    vertexCount, skinJointCount, influenceCount,
    joint: mesh.joint ?? 0,
    name: runtime.text(mesh.name),
    material: runtime.text(mesh.material ?? ''),
    triangleCount: countOf('triangles', mesh.triangles, 3),
    triangles: runtime.array(Uint32Array, mesh.triangles),
    positions: { data: floats('positions', 3 * vertexCount) },
    normals: { data: floats('normals', 3 * vertexCount) },
    tangents: { data: floats('tangents', 4 * vertexCount) },
    uvs: { data: floats('uvs', 2 * vertexCount) },
    colors: { data: floats('colors', 4 * vertexCount) },
    skinJoints: runtime.array(Uint32Array, mesh.skinJoints),
    inverseBinds: floats('inverseBinds', 16 * skinJointCount),
    influences: runtime.array(Uint16Array, mesh.influences),
    weights: floats('weights', influenceCount * vertexCount),
  });
}

/** One of a model's meshes. Each array is a view of the module's memory, made when it is asked for. */
export class Mesh implements MeshData {
  readonly name: string;
  readonly material: string;
  readonly joint: number;

  /** `node` and `primitive` say where a glTF has it, and are -1 for a mesh from elsewhere. */
  constructor(
    private readonly model: Pointer,
    readonly index: number,
    readonly look?: Look,
    readonly node = -1,
    readonly primitive = -1,
  ) {
    ({ name: this.name, material: this.material, joint: this.joint } = this.fields);
  }

  get vertexCount(): number { return this.fields.vertexCount; }
  get morphCount(): number { return this.fields.morphCount; }

  get triangles(): Uint32Array {
    const { triangles, triangleCount } = this.fields;
    return this.model.runtime.view(Uint32Array, triangles, 3 * triangleCount);
  }

  get positions(): Float32Array { return this.attribute('positions', 3) ?? new Float32Array(); }
  get normals(): Float32Array | undefined { return this.attribute('normals', 3); }
  get tangents(): Float32Array | undefined { return this.attribute('tangents', 4); }
  get uvs(): Float32Array | undefined { return this.attribute('uvs', 2); }
  get colors(): Float32Array | undefined { return this.attribute('colors', 4); }

  get skinJoints(): Uint32Array | undefined {
    const { skinJoints, skinJointCount } = this.fields;
    return this.optional(Uint32Array, skinJoints, skinJointCount);
  }

  get inverseBinds(): Float32Array | undefined {
    const { inverseBinds, skinJointCount } = this.fields;
    return this.optional(Float32Array, inverseBinds, 16 * skinJointCount);
  }

  get influences(): Uint16Array | undefined {
    const { influences, influenceCount, vertexCount } = this.fields;
    return this.optional(Uint16Array, influences, influenceCount * vertexCount);
  }

  get weights(): Float32Array | undefined {
    const { weights, influenceCount, vertexCount } = this.fields;
    return this.optional(Float32Array, weights, influenceCount * vertexCount);
  }

  /** Offsets: for each target, 3 numbers a vertex. */
  get morphPositions(): Float32Array | undefined {
    const { morphPositions, morphCount, vertexCount } = this.fields;
    return this.optional(Float32Array, morphPositions, 3 * morphCount * vertexCount);
  }

  get morphNormals(): Float32Array | undefined {
    const { morphNormals, morphCount, vertexCount } = this.fields;
    return this.optional(Float32Array, morphNormals, 3 * morphCount * vertexCount);
  }

  /** Each target's weight when no clip plays, which a cloth's rest shape has. */
  get morphWeights(): Float32Array | undefined {
    const { morphWeights, morphCount } = this.fields;
    return this.optional(Float32Array, morphWeights, morphCount);
  }

  private get fields(): Struct<'bw_mesh'> {
    const { runtime, address } = this.model;
    return runtime.read('bw_mesh', runtime.c.bw_model_mesh(address, this.index));
  }

  private attribute(name: 'positions' | 'normals' | 'tangents' | 'uvs' | 'colors', width: number) {
    const { [name]: input, vertexCount } = this.fields;
    return this.optional(Float32Array, input.data, width * vertexCount);
  }

  private optional<T extends NumberArray>(type: ArrayType<T>, address: number, length: number) {
    return address && length ? this.model.runtime.view(type, address, length) : undefined;
  }
}
