// The lights and the floor around a figure.
import { Box3, CircleGeometry, DirectionalLight, DoubleSide, Group, HemisphereLight, Mesh } from 'three';
import { ShaderMaterial, ShadowMaterial, Sphere, Vector2, Vector3 } from 'three';

const FLOOR_RADII = 2.2;
const SQUARES_IN_RADIUS = 3;

function gridMaterial(travel: Vector2): ShaderMaterial {
  return new ShaderMaterial({
    uniforms: { travel: { value: travel } },
    transparent: true,
    depthWrite: false,
    side: DoubleSide,
    vertexShader: `
      varying vec2 place;
      void main() {
        place = position.xz;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
      }`,
    fragmentShader: `
      uniform vec2 travel;
      varying vec2 place;
      void main() {
        vec2 cell = (place + travel) * ${SQUARES_IN_RADIUS.toFixed(1)};
        vec2 pixels = abs(fract(cell) - 0.5) / fwidth(cell);
        float line = 1.0 - min(min(pixels.x, pixels.y), 1.0);
        float fade = 1.0 - smoothstep(0.2, 1.0, length(place) / ${FLOOR_RADII.toFixed(1)});
        gl_FragColor = vec4(0.8, 0.85, 1.0, fade * (0.07 + 0.16 * line));
      }`,
  });
}

export class Backdrop extends Group {
  private readonly sun = new DirectionalLight(0xfff3e4, 2);
  private readonly travel = new Vector2();

  constructor() {
    super();
    const disc = new CircleGeometry(FLOOR_RADII, 32).rotateX(-Math.PI / 2);
    const shadow = new Mesh(disc, new ShadowMaterial({ opacity: 0.3, depthWrite: false }));
    const back = new DirectionalLight(0xc4d6ff, 1.3);
    shadow.receiveShadow = this.sun.castShadow = true;
    this.sun.position.set(1.6, 4, 2);
    this.sun.shadow.mapSize.set(1024, 1024);
    this.sun.shadow.radius = 4;
    back.position.set(-1, 1.5, -3);
    this.add(new HemisphereLight(0xffffff, 0x77708a, 1.5), this.sun, this.sun.target, back, back.target);
    this.add(new Mesh(disc, gridMaterial(this.travel)), shadow);
  }

  surround(bounds: Box3): void {
    const { center, radius } = bounds.getBoundingSphere(new Sphere());
    const reach = 1.5 * radius;
    this.position.set(center.x, Math.min(bounds.min.y, 0), center.z);
    this.scale.setScalar(radius);
    Object.assign(this.sun.shadow.camera, { left: -reach, right: reach, bottom: -reach, top: 1.5 * reach, near: 0, far: 10 * radius });
    this.sun.shadow.camera.updateProjectionMatrix();
  }

  /** The figure stays on the spot, and the floor goes by. */
  follow(root: Vector3): void {
    this.travel.set(root.x, root.z).divideScalar(this.scale.x);
    this.travel.set(this.travel.x % 1, this.travel.y % 1);
  }
}
