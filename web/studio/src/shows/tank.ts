// A liquid's show: metaballs, with its colliders drawn flat over them.
import type { Billow, Liquid, Prop, Show } from 'billow';
import { Metaballs } from 'billow/metaballs';
import { Mesh, MeshBasicMaterial, Scene, Shape, ShapeGeometry, Vector2 } from 'three';
import { enums } from '../../../dist/generated/abi.js';
import { button, liveSliders, select } from '../controls';
import { counted, heading, titled } from '../dom';
import type { Child } from '../dom';
import type { Host } from '../screen';
import { cssColor } from './scenery';
import type { Scenery } from './scenery';

const MATERIALS = ['water', 'oil', 'honey', 'slime', 'paint', 'sand', 'jelly', 'wood'] as const;

function stadium(start: Vector2, end: Vector2, radius: number): Shape {
  const side = end.clone().sub(start).angle() + Math.PI / 2;
  return new Shape().absarc(start.x, start.y, radius, side, side + Math.PI).absarc(end.x, end.y, radius, side + Math.PI, side + 2 * Math.PI);
}

function cornersOf({ kind, center, end, halfSize: { x, y }, points }: Prop['shape']): Vector2[] {
  if (kind === 'box') return [new Vector2(-x, -y), new Vector2(x, -y), new Vector2(x, y), new Vector2(-x, y)];
  if (points.length === 0) return [new Vector2().copy(center), new Vector2().copy(end)];
  return Array.from({ length: points.length / 2 }, (_, point) => new Vector2().fromArray(points, 2 * point));
}

function propMesh({ shape, color }: Prop, spacing: number): Mesh {
  const corners = cornersOf(shape);
  const isSolid = shape.kind === 'box' || shape.kind === 'polygon';
  const radius = Math.max(shape.radius, isSolid ? 0 : spacing / 2);
  const sides = corners.map((corner, index) => stadium(corners.at(index - 1) ?? corner, corner, radius));
  const rim = radius > 0 ? sides.slice(isSolid || shape.kind === 'loop' ? 0 : 1) : [];
  const material = new MeshBasicMaterial({ color: color >>> 8, opacity: (color & 0xff) / 0xff, transparent: true, depthWrite: false });
  return new Mesh(new ShapeGeometry(isSolid ? [new Shape(corners), ...rim] : rim), material);
}

export class Tank implements Scenery {
  readonly background: string;
  readonly scene = new Scene();
  readonly hint = 'Drag to pour · right drag to stir · M for the next material';
  private readonly props: Mesh[];
  private readonly metaballs: Metaballs;
  private material: (typeof MATERIALS)[number];
  private choice = 0;

  constructor(
    private readonly show: Show,
    private readonly liquid: Liquid,
    private readonly host: Host,
    private readonly billow: Billow,
  ) {
    const [first] = liquid.readParticles().materials;
    this.material = MATERIALS.find((name) => enums.bw_material[name] === first) ?? 'water';
    this.background = cssColor(show.backdrop);
    this.props = show.props.map((prop) => propMesh(prop, liquid.spacing));
    for (const prop of this.props) this.scene.add(prop);
    this.metaballs = new Metaballs(host.stage.renderer.getContext() as WebGL2RenderingContext);
  }

  get summary(): string {
    return counted(this.liquid.stats.particleCount, 'particle');
  }

  inspector(): Child[] {
    const materials = MATERIALS.map((key) => ({ key, name: titled(key) }));
    const choose = ({ key }: (typeof materials)[number]) => {
      this.material = key;
      this.host.refresh();
    };
    return [
      heading('Hose'),
      button(`Pours ${this.show.choiceName || 'water'} ›`, () => this.type('m'), { title: 'The next material' }),
      heading('Material'),
      select('Material', materials, ({ key }) => key === this.material, choose),
      ...liveSliders(this.billow.parameters('material'), this.liquid.material(this.material)),
      heading('Liquid'),
      ...liveSliders(this.billow.parameters('liquid'), this.liquid.parameters),
    ];
  }

  type(key: string): void {
    if (key !== 'm') return;
    this.show.setPointer({ choice: ++this.choice });
    this.show.play(1e-4);
    this.host.refresh();
  }

  draw(): void {
    const { renderer, camera } = this.host.stage;
    const { x, y, z } = camera.position;
    this.show.props.forEach(({ pose }, index) => {
      this.props[index]?.position.set(pose.position.x, pose.position.y, 0);
      this.props[index]?.rotation.set(0, 0, pose.angle);
    });
    renderer.setRenderTarget(null);
    renderer.clear();
    this.metaballs.draw(this.liquid, { center: [x, y], height: camera.getViewSize(z, new Vector2()).y });
    renderer.resetState();
    renderer.autoClear = false;
    renderer.render(this.scene, camera);
    renderer.autoClear = true;
  }

  close(): void {
    this.metaballs.dispose();
  }
}
