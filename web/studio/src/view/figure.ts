// A model's meshes, which the library poses.
import type { Look, Mesh as ModelMesh, Trial } from 'billow';
import { BufferAttribute, BufferGeometry, ClampToEdgeWrapping, Color, DoubleSide, FrontSide, Group } from 'three';
import { LinearFilter, Mesh, MeshLambertMaterial, MirroredRepeatWrapping, NearestFilter, RepeatWrapping } from 'three';
import { SRGBColorSpace, Texture } from 'three';
import type { Survey } from '../layers';
import type { Subject } from '../subject';

const WRAPS = { repeat: RepeatWrapping, clamp: ClampToEdgeWrapping, mirror: MirroredRepeatWrapping };

type Part = Mesh<BufferGeometry, MeshLambertMaterial>;

function geometryOf({ triangles, positions, uvs, colors }: ModelMesh): BufferGeometry {
  const geometry = new BufferGeometry().setIndex(new BufferAttribute(triangles.slice(), 1));
  geometry.setAttribute('position', new BufferAttribute(positions.slice(), 3));
  geometry.setAttribute('normal', new BufferAttribute(new Float32Array(positions.length), 3));
  if (uvs) geometry.setAttribute('uv', new BufferAttribute(uvs.slice(), 2));
  if (colors) geometry.setAttribute('color', new BufferAttribute(colors.slice(), 4));
  return geometry;
}

function materialOf(mesh: ModelMesh, { color = [0.8, 0.8, 0.8, 1], alpha, alphaCutoff }: Partial<Look>) {
  return new MeshLambertMaterial({
    color: new Color().fromArray(color),
    opacity: color[3] ?? 1,
    vertexColors: mesh.colors !== undefined,
    transparent: alpha === 'blend',
    alphaTest: alpha === 'mask' ? (alphaCutoff ?? 0) : 0,
    side: DoubleSide,
  });
}

function textureOf(picture: ImageBitmap, { wrap = [], nearest }: Partial<Look>): Texture {
  const texture = new Texture(picture, undefined, WRAPS[wrap[0] ?? 'repeat'], WRAPS[wrap[1] ?? 'repeat']);
  const magFilter = nearest ? NearestFilter : LinearFilter;
  return Object.assign(texture, { magFilter, flipY: false, colorSpace: SRGBColorSpace, needsUpdate: true });
}

function upload(geometry: BufferGeometry, name: string, values: Float32Array): void {
  const attribute = geometry.getAttribute(name) as BufferAttribute;
  attribute.copyArray(values).needsUpdate = true;
  geometry.boundingSphere = geometry.boundingBox = null;
}

export class Figure extends Group {
  readonly parts: Part[];
  /** The names of nodes that are not drawn. */
  readonly hidden = new Set<string>();
  private readonly materials: MeshLambertMaterial[];
  private readonly ghost = new MeshLambertMaterial({
    color: 0xaab3c8, opacity: 0.16, transparent: true, depthWrite: false, side: FrontSide,
  });

  constructor(private readonly subject: Subject) {
    super();
    this.parts = subject.model.meshes.map((mesh, index) => {
      const part = new Mesh(geometryOf(mesh), materialOf(mesh, subject.looks[index] ?? {}));
      return Object.assign(part, { name: mesh.name, castShadow: true, frustumCulled: false, matrixAutoUpdate: false });
    });
    this.materials = this.parts.map((part) => part.material);
    for (const part of this.parts) this.add(part);
  }

  /** A mesh whose picture is missing or damaged keeps its plain colour. */
  async loadPictures(): Promise<void> {
    const decode = (bytes: Uint8Array) =>
      createImageBitmap(new Blob([bytes.slice()]), { premultiplyAlpha: 'none' }).catch(() => undefined);
    const pictures = await Promise.all(this.subject.model.images.map(decode));
    this.materials.forEach((material, index) => {
      const look = this.subject.looks[index] ?? {};
      const picture = pictures[look.image ?? -1];
      if (picture) Object.assign(material, { map: textureOf(picture, look), needsUpdate: true });
    });
  }

  pose(trial: Trial): void {
    this.scale.setScalar(trial.state.root.scale.x);
    this.parts.forEach((part, index) => {
      part.visible = !this.hidden.has(part.name);
      if (!part.visible) return;
      const { positions, normals } = trial.readMesh(index);
      upload(part.geometry, 'position', positions);
      upload(part.geometry, 'normal', normals);
      Object.assign(part, { material: this.materials[index], castShadow: true }).matrix.identity();
    });
  }

  /** Stands in the bind pose as a ghost, less the meshes that are drawn by something else. */
  standBy({ stance }: Survey, replaced: readonly number[]): void {
    this.scale.setScalar(1);
    this.subject.model.meshes.forEach(({ positions }, index) => {
      const [part, matrix] = [this.parts[index], stance[index]];
      if (!part || !matrix) return;
      upload(part.geometry, 'position', positions);
      part.geometry.computeVertexNormals();
      part.visible = !replaced.includes(index) && !this.hidden.has(part.name);
      Object.assign(part, { material: this.ghost, castShadow: false }).matrix.fromArray(matrix);
    });
  }
}
