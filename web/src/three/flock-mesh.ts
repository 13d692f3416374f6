import {
  Color, ConeGeometry, DynamicDrawUsage, InstancedBufferAttribute, InstancedMesh, Matrix4, MeshLambertMaterial,
  Quaternion, SRGBColorSpace, Vector3, type BufferGeometry, type Camera, type Material,
} from 'three';
import type { Flock, FlockView } from '../index.js';

export interface FlockMeshOptions {
  /** The one species to draw; all by default. */
  species?: number;
  /** Scales the geometry; 1 by default. */
  size?: number;
}

const linearOfByte = Float32Array.from({ length: 256 }, (_, byte) => new Color().setRGB(byte / 255, 0, 0, SRGBColorSpace).r);
const [position, rotation, matrix] = [new Vector3(), new Quaternion(), new Matrix4()];

/**
 * A flock as instances of a geometry that faces +z, with +y up. The geometry gains an attribute,
 * `phase`, which goes from 0 to 1 through each boid's wingbeat.
 */
export class FlockMesh extends InstancedMesh {
  private readonly phases: InstancedBufferAttribute;
  private readonly tints: InstancedBufferAttribute;
  private readonly size: Vector3;
  private readonly view: FlockView;

  constructor(
    readonly flock: Flock,
    geometry: BufferGeometry = new ConeGeometry(0.1, 0.4, 5).rotateX(Math.PI / 2),
    material: Material = new MeshLambertMaterial(),
    { species, size = 1 }: FlockMeshOptions = {},
  ) {
    super(geometry, material, flock.capacity);
    const attribute = (width: number) =>
      new InstancedBufferAttribute(new Float32Array(width * flock.capacity), width).setUsage(DynamicDrawUsage);
    geometry.setAttribute('phase', (this.phases = attribute(1)));
    this.instanceColor = this.tints = attribute(3);
    this.instanceMatrix.setUsage(DynamicDrawUsage);
    this.frustumCulled = false;
    this.size = new Vector3(size, size, size);
    geometry.computeBoundingSphere();
    const { center, radius } = geometry.boundingSphere ?? { center: position, radius: 0 };
    this.view = { margin: size * (center.length() + radius), speciesMask: species === undefined ? undefined : 1 << species };
    this.update();
  }

  /** Call it after the world's step. With a camera, it leaves out the boids that are out of view. */
  update(camera?: Camera): void {
    const { count, positions, rotations, phases, colors } = this.flock.readInstances(camera ? this.viewFrom(camera) : this.view);
    for (let i = 0; i < count; i++) {
      this.setMatrixAt(i, matrix.compose(position.fromArray(positions, 3 * i), rotation.fromArray(rotations, 4 * i), this.size));
      for (let k = 0; k < 3; k++) this.tints.array[3 * i + k] = linearOfByte[colors[4 * i + k] ?? 0] ?? 0;
    }
    this.phases.array.set(phases.subarray(0, count));
    this.count = count;
    this.boundingSphere = this.boundingBox = null;
    this.instanceMatrix.needsUpdate = this.tints.needsUpdate = this.phases.needsUpdate = true;
  }

  private viewFrom(camera: Camera): FlockView {
    camera.updateWorldMatrix(true, false);
    this.updateWorldMatrix(true, false);
    matrix.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).multiply(this.matrixWorld);
    return { ...this.view, cull: true, viewProjection: matrix.elements };
  }
}
