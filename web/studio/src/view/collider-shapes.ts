// A setup's colliders as geometry, and what a handle's motion makes of them.
import { BoxGeometry, BufferGeometry, CircleGeometry, Matrix4, Quaternion, SphereGeometry, Vector3 } from 'three';
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js';
import { changed } from '../setup';
import type { Collider, Rotation, Vector } from '../setup';

const UP = new Vector3(0, 1, 0);
const PLANE_RADIUS = 0.5;
const LEAST_SCALE = 0.02;

/** Along the axes of the collider's joint, in metres. */
export interface Grip {
  readonly position: Vector3;
  readonly quaternion: Quaternion;
  readonly scale: Vector3;
}

const vector = (parts: Vector = [0, 0, 0]) => new Vector3(...parts);
const tidy = (value: number) => Number(value.toFixed(5));
const written = ({ x, y, z }: Vector3): Vector => [tidy(x), tidy(y), tidy(z)];
const matrixOf = ({ position, quaternion, scale }: Grip) => new Matrix4().compose(position, quaternion, scale);

function turnOf({ shape, center, end, normal = [0, 1, 0], rotation = [0, 0, 0, 1] }: Collider): Quaternion {
  const axis = shape === 'capsule' ? vector(end).sub(vector(center)) : shape === 'plane' ? vector(normal) : undefined;
  return axis?.length() ? new Quaternion().setFromUnitVectors(UP, axis.normalize()) : new Quaternion(...rotation).normalize();
}

/** At its middle. A capsule's y runs along it, and a plane's is its normal. */
export function gripOf(collider: Collider): Grip {
  const { center, end = center, points = [] } = collider;
  const quaternion = turnOf(collider);
  const middle = points.reduce((sum, point) => sum.addScaledVector(vector(point), 1 / points.length), new Vector3());
  const position = vector(center).lerp(vector(end), 0.5).add(middle.applyQuaternion(quaternion));
  return { position, quaternion, scale: new Vector3(1, 1, 1) };
}

/** The collider once its grip has been moved, turned and scaled to `to`. */
export function reshaped(collider: Collider, to: Grip): Collider {
  const { shape, center, end, radius, end_radius, half_size, points } = collider;
  const scale = to.scale.clone().clampScalar(LEAST_SCALE, Infinity);
  const motion = matrixOf({ ...to, scale }).multiply(matrixOf(gripOf(collider)).invert());
  const across = shape === 'sphere' ? [scale.x, scale.y, scale.z] : [scale.x, scale.z];
  const girth = across.reduce((a, b) => (Math.abs(b - 1) > Math.abs(a - 1) ? b : a));
  const { x, y, z, w } = to.quaternion;
  const rotation: Rotation = [tidy(x), tidy(y), tidy(z), tidy(w)];
  return changed(collider, {
    center: written(vector(center).applyMatrix4(motion)),
    end: end && written(vector(end).applyMatrix4(motion)),
    radius: radius && tidy(radius * girth),
    end_radius: end_radius && tidy(end_radius * girth),
    half_size: half_size && written(vector(half_size).multiply(scale)),
    points: points?.map((point) => written(vector(point).multiply(scale))),
    normal: shape === 'plane' ? written(UP.clone().applyQuaternion(to.quaternion)) : undefined,
    rotation: ['box', 'hull', 'field'].includes(shape) ? rotation : undefined,
  });
}

// The two halves of a sphere, drawn apart.
function capsule(length: number, radius: number, endRadius: number): BufferGeometry {
  const geometry = new SphereGeometry(1, 16, 11);
  const positions = geometry.getAttribute('position');
  const point = new Vector3();
  for (let vertex = 0; vertex < positions.count; vertex++) {
    const isEnd = point.fromBufferAttribute(positions, vertex).y > 0;
    point.multiplyScalar(isEnd ? endRadius : radius);
    positions.setXYZ(vertex, point.x, point.y + (isEnd ? length : 0), point.z);
  }
  return geometry;
}

function bareShape({ shape, center, end = center, radius = 0, end_radius = radius, half_size, points }: Collider) {
  if (shape === 'sphere' || shape === 'capsule') return capsule(vector(end).distanceTo(vector(center)), radius, end_radius);
  if (shape === 'box') return new BoxGeometry(...vector(half_size).multiplyScalar(2).toArray());
  if (shape === 'plane') return new CircleGeometry(PLANE_RADIUS, 32).rotateX(-Math.PI / 2);
  return new ConvexGeometry(points?.map((point) => vector(point)) ?? []);
}

/** Empty for a shape that is made from meshes, which the overlay of colliders shows. */
export function shapeOf(collider: Collider): BufferGeometry {
  return bareShape(collider).applyQuaternion(turnOf(collider)).translate(...(collider.center ?? [0, 0, 0]));
}
