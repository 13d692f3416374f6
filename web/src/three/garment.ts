import { Box3, BufferAttribute, BufferGeometry, DynamicDrawUsage, Mesh, Sphere, type Object3D } from 'three';
import type { Cloth, Mesh as ModelMesh } from '../index.js';
import { Morphs } from './morphs.js';

function createGeometry(original: BufferGeometry, source: ModelMesh): BufferGeometry {
  const geometry = new BufferGeometry();
  const triangles = source.triangles.slice();
  geometry.setIndex(new BufferAttribute(triangles, 1));
  for (const { materialIndex } of original.groups) geometry.addGroup(0, triangles.length, materialIndex);
  if (original.getAttribute('position').count === source.vertexCount) {
    for (const [name, attribute] of Object.entries(original.attributes)) {
      if (!name.startsWith('skin')) geometry.setAttribute(name, attribute);
    }
  } else {
    // It was refined here, or trimmed since it was loaded.
    const { uvs, colors } = source;
    if (uvs) geometry.setAttribute('uv', new BufferAttribute(uvs.slice(), 2));
    if (colors) geometry.setAttribute('color', new BufferAttribute(colors.slice(), 4));
  }
  geometry.boundingBox = new Box3();
  geometry.boundingSphere = new Sphere();
  return geometry;
}

/** Draws one mesh of a cloth in the place of the loaded one, with the same material. */
export class Garment extends Mesh {
  private readonly hasTangents: boolean;
  private readonly shownLayers: number;
  private readonly morphs: Morphs | undefined;

  constructor(
    readonly cloth: Cloth,
    private readonly part: number,
    readonly original: Mesh,
    source: ModelMesh,
    root: Object3D,
    joints: readonly Object3D[],
  ) {
    super(createGeometry(original.geometry, source), original.material);
    this.hasTangents = source.tangents !== undefined;
    this.morphs = source.morphCount > 0 ? new Morphs(source, joints, root) : undefined;
    this.name = `${original.name} (cloth)`;
    this.castShadow = original.castShadow;
    this.receiveShadow = original.receiveShadow;
    this.renderOrder = original.renderOrder;
    for (const name of ['position', 'normal', ...(this.hasTangents ? ['tangent'] : [])]) {
      const width = name === 'tangent' ? 4 : 3;
      const attribute = new BufferAttribute(new Float32Array(width * source.vertexCount), width);
      this.geometry.setAttribute(name, attribute.setUsage(DynamicDrawUsage));
    }
    // Making it invisible would hide its children too.
    this.layers.mask = this.shownLayers = original.layers.mask;
    original.layers.disableAll();
    root.add(this);
  }

  // three.js may read an attribute at any time, when a view could have been emptied. So it has copies.
  update(): void {
    const { geometry } = this;
    const { positions, normals, tangents } = this.cloth.readVertices(this.part, { tangents: this.hasTangents });
    this.upload('position', positions);
    this.upload('normal', normals);
    if (this.hasTangents) this.upload('tangent', tangents);
    const { lower, upper } = this.cloth.readBounds();
    geometry.boundingBox?.min.copy(lower);
    geometry.boundingBox?.max.copy(upper);
    this.morphs?.apply(this.original.morphTargetInfluences ?? [], geometry);
    geometry.boundingBox?.getBoundingSphere((geometry.boundingSphere ??= new Sphere()));
    this.visible = this.original.visible;
  }

  /** Shows the loaded mesh again. */
  restore(): void {
    this.original.layers.mask = this.shownLayers;
    this.removeFromParent();
    this.geometry.dispose();
  }

  private upload(name: string, values: Float32Array): void {
    const attribute = this.geometry.getAttribute(name);
    attribute.array.set(values);
    attribute.needsUpdate = true;
  }
}
