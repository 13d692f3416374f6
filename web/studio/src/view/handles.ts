// Colliders as glass on their joints, and a handle on the one that is chosen.
import { DoubleSide, Group, Matrix4, Mesh, MeshLambertMaterial, Object3D, Raycaster, Scene, Vector3 } from 'three';
import { TransformControls } from 'three/addons/controls/TransformControls.js';
import type { TransformControlsMode } from 'three/addons/controls/TransformControls.js';
import type { Collider } from '../setup';
import { gripOf, reshaped, shapeOf } from './collider-shapes';
import { discard } from './stage';
import type { Stage, Tool } from './stage';

export interface HandleEvents {
  choose(index: number): void;
  change(collider: Collider): void;
}

function glass(isChosen: boolean): MeshLambertMaterial {
  return new MeshLambertMaterial({
    color: isChosen ? 0xff8a5c : 0x5fc8ff,
    opacity: isChosen ? 0.45 : 0.1,
    transparent: true,
    depthTest: false,
    ...(isChosen && { side: DoubleSide }),
  });
}

export class Handles extends Group implements Tool {
  private readonly gizmo: TransformControls;
  private readonly grip = new Object3D();
  private colliders: readonly Collider[] = [];
  private chosen = -1;
  private shapes: Mesh[] = [];
  private dragged?: Collider;

  constructor(stage: Stage, scene: Scene, private readonly events: HandleEvents) {
    super();
    this.gizmo = new TransformControls(stage.camera, stage.canvas);
    this.gizmo.setSpace('local');
    this.gizmo.addEventListener('change', stage.redraw);
    this.gizmo.addEventListener('objectChange', () => this.preview());
    this.gizmo.addEventListener('dragging-changed', ({ value }) => {
      stage.orbit.enabled = !value;
      const { dragged } = this;
      this.dragged = undefined;
      if (dragged) events.change(dragged);
    });
    scene.add(this.gizmo.getHelper());
  }

  get isDragging(): boolean {
    return this.gizmo.dragging;
  }

  get mode(): TransformControlsMode {
    return this.gizmo.mode;
  }

  set mode(mode: TransformControlsMode) {
    this.gizmo.setMode(mode);
  }

  show(colliders: readonly Collider[], chosen: number): void {
    if (this.isDragging || (colliders === this.colliders && chosen === this.chosen)) return;
    this.colliders = colliders;
    this.chosen = chosen;
    this.gizmo.detach();
    for (const shape of this.shapes) discard(shape);
    this.shapes = colliders.map((collider, index) => new Mesh(shapeOf(collider), glass(index === chosen)));
    for (const shape of this.shapes) this.add(Object.assign(shape, { matrixAutoUpdate: false }));
    const collider = colliders[chosen];
    if (!collider) return;
    const { position, quaternion, scale } = gripOf(collider);
    this.grip.position.copy(position);
    this.grip.quaternion.copy(quaternion);
    this.grip.scale.copy(scale);
    const shape = this.shapes[chosen];
    if (shape) shape.add(this.grip).renderOrder = 1;
    this.gizmo.attach(this.grip);
  }

  /** `joints` are in the model's units, and a collider is measured in metres along their axes. */
  pose(names: readonly string[], joints: Float32Array, unit: number): void {
    const matrix = new Matrix4();
    this.shapes.forEach((shape, index) => {
      const name = this.colliders[index]?.joint;
      const joint = name === undefined ? -1 : names.indexOf(name);
      if (joint < 0) return;
      matrix.fromArray(joints, 16 * joint);
      shape.matrix.extractRotation(matrix).setPosition(new Vector3().setFromMatrixPosition(matrix).multiplyScalar(unit));
      shape.matrixWorldNeedsUpdate = true;
    });
    this.grip.updateWorldMatrix(true, false);
  }

  /** Choosing leaves the press to the camera. */
  press(ray: Raycaster, { button }: PointerEvent): boolean {
    const [hit] = button === 0 && this.gizmo.axis === null ? ray.intersectObjects(this.shapes, false) : [];
    if (hit) this.events.choose(this.shapes.findIndex((shape) => shape === hit.object));
    return false;
  }

  close(): void {
    this.gizmo.detach().disconnect();
  }

  private preview(): void {
    const [collider, shape] = [this.colliders[this.chosen], this.shapes[this.chosen]];
    if (!collider || !shape) return;
    this.dragged = reshaped(collider, this.grip);
    shape.geometry.dispose();
    shape.geometry = shapeOf(this.dragged);
  }
}
