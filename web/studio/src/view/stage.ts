// The canvas, the camera and the pointer.
import { Box3, BufferGeometry, DirectionalLight, Mesh, MeshBasicMaterial, Object3D, PCFShadowMap } from 'three';
import { PerspectiveCamera, Raycaster, Sphere, Vector2, Vector3, WebGLRenderer } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

/** Has the pointer before the camera does. */
export interface Tool {
  /** Whether it takes this press. */
  press(ray: Raycaster, event: PointerEvent): boolean;
  move?(ray: Raycaster, event: PointerEvent): void;
  release?(): void;
}

/** Removes it, and frees what the device holds for it. */
export function discard(root: Object3D): void {
  root.removeFromParent();
  root.traverse((object) => {
    const { geometry, material } = object as Partial<Mesh<BufferGeometry, MeshBasicMaterial>>;
    if (object instanceof DirectionalLight) object.dispose();
    geometry?.dispose();
    material?.dispose();
    material?.map?.dispose();
  });
}

export class Stage {
  readonly renderer = new WebGLRenderer({ antialias: true, alpha: true });
  readonly canvas = this.renderer.domElement;
  readonly camera = new PerspectiveCamera(32);
  readonly orbit = new OrbitControls(this.camera, this.canvas);
  tool?: Tool;
  private pressed?: Tool;

  constructor(
    readonly viewport: HTMLElement,
    readonly redraw: () => void,
  ) {
    this.renderer.shadowMap.enabled = true;
    this.renderer.shadowMap.type = PCFShadowMap;
    viewport.prepend(this.canvas);
    this.orbit.addEventListener('change', redraw);
    this.resize();
    new ResizeObserver(() => this.resize()).observe(viewport);
    viewport.addEventListener('pointerdown', (event) => this.press(event), { capture: true });
    this.canvas.addEventListener('pointermove', (event) => this.tool?.move?.(this.rayAt(event), event));
    this.canvas.addEventListener('lostpointercapture', () => {
      this.pressed?.release?.();
      this.pressed = undefined;
    });
    this.canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    this.canvas.addEventListener('webglcontextrestored', redraw);
  }

  /** Holds the box in view, from the direction that is given or else the present one. */
  frame(bounds: Box3, from = this.camera.getWorldDirection(new Vector3()).negate()): void {
    const { center, radius } = bounds.getBoundingSphere(new Sphere());
    this.lookAt(center, from, 2 * radius, 2 * radius);
  }

  /** Holds a rectangle that faces the camera. */
  lookAt(center: Vector3, from: Vector3, width: number, height: number): void {
    const { camera, orbit } = this;
    const distance = Math.max(height, width / camera.aspect, 1e-6) / 2 / Math.tan((camera.fov * Math.PI) / 360);
    camera.position.copy(from).setLength(distance).add(center);
    camera.near = distance / 100;
    camera.far = distance * 100;
    camera.updateProjectionMatrix();
    orbit.target.copy(center);
    orbit.minDistance = distance / 30;
    orbit.maxDistance = distance * 20;
    orbit.update();
  }

  private rayAt({ clientX, clientY }: PointerEvent): Raycaster {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const ray = new Raycaster();
    this.camera.updateMatrixWorld();
    ray.setFromCamera(new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height), this.camera);
    return ray;
  }

  private press(event: PointerEvent): void {
    if (event.target !== this.canvas || event.altKey || !this.tool?.press(this.rayAt(event), event)) return;
    event.stopPropagation();
    this.pressed = this.tool;
    this.canvas.setPointerCapture(event.pointerId);
  }

  private resize(): void {
    const [width, height] = [Math.max(this.viewport.clientWidth, 1), Math.max(this.viewport.clientHeight, 1)];
    this.renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
    this.redraw();
  }
}
