// A flock's show: each species as instances, among the scene's obstacles.
import type { Billow, Flock, Habitat as Description, Hide, Show } from 'billow';
import { FlockMesh } from 'billow/three';
import { BufferAttribute, BufferGeometry, CircleGeometry, Color, DirectionalLight, DoubleSide, Fog } from 'three';
import { HemisphereLight, Mesh, MeshLambertMaterial, Scene } from 'three';
import { liveSliders, select } from '../controls';
import { counted, heading, titled } from '../dom';
import type { Child } from '../dom';
import type { Host } from '../screen';
import type { Scenery } from './scenery';

// The haze is how far one sees, in heights of the view.
const SETTINGS = {
  plain: { sky: '#4b5265', horizon: '#363b49', ground: '#363b49', haze: 20 },
  dusk: { sky: '#4a5b96', horizon: '#f4b183', ground: '#2b2c33', haze: 14 },
  sea: { sky: '#2e9cc0', horizon: '#146083', ground: '#8f9580', haze: 4.5 },
};

// Each bends `transformed`, a point of a model 1 long, by `beat`.
const FLAP = 'transformed.y += max(abs(position.x) - 0.11, 0.0) * 0.7 * sin(beat - abs(position.x));';
const SWIM = 'transformed.x += 0.12 * (0.6 - position.z) * (0.6 - position.z) * sin(beat + 4.5 * position.z);';

/** Past this many of a species, its model is a coarser one. */
const CROWDS = [500, 5000];

function geometryOf({ positions, colors }: Hide): BufferGeometry {
  const linear = Float32Array.from([...colors].flatMap((color) => new Color(color & 0xffffff).toArray()));
  return new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3)).setAttribute('color', new BufferAttribute(linear, 3));
}

const hideMaterial = () => new MeshLambertMaterial({ vertexColors: true, flatShading: true, side: DoubleSide });

function movingMaterial(gait: string): MeshLambertMaterial {
  const material = hideMaterial();
  material.customProgramCacheKey = () => gait;
  material.onBeforeCompile = (shader) => {
    const body = shader.vertexShader.replace('#include <begin_vertex>', `$&\nfloat beat = PI2 * phase;\n${gait}`);
    shader.vertexShader = `attribute float phase;\n${body}`;
  };
  return material;
}

export class Habitat implements Scenery {
  readonly background: string;
  readonly scene = new Scene();
  readonly hint = 'Drag to orbit · right drag to scare them';
  private readonly herds: FlockMesh[];
  private species = 0;

  constructor(
    show: Show,
    private readonly flock: Flock,
    private readonly description: Description,
    private readonly host: Host,
    private readonly billow: Billow,
  ) {
    const { sky, horizon, ground, haze } = SETTINGS[description.setting];
    const far = haze * (show.view.size[1] ?? 1);
    const floor = new Mesh(new CircleGeometry(2 * far, 24).rotateX(-Math.PI / 2), new MeshLambertMaterial({ color: ground }));
    const sun = new DirectionalLight(0xffffff, 2.4);
    this.background = `linear-gradient(${sky}, ${horizon} ${description.setting === 'dusk' ? 70 : 40}%)`;
    this.herds = description.species.map(({ meshes, count, model, length }, species) => {
      const hide = meshes[CROWDS.filter((crowd) => count > crowd).length];
      const material = movingMaterial(model === 'fish' || model === 'shark' ? SWIM : FLAP);
      return new FlockMesh(flock, hide && geometryOf(hide), material, { species, size: length });
    });
    floor.position.y = description.ground;
    floor.visible = description.setting !== 'plain';
    sun.position.set(-0.3, 1, 0.5);
    this.scene.fog = new Fog(horizon, far / 3, far);
    this.scene.add(new HemisphereLight(0xffffff, horizon, 2), sun, floor, ...this.herds);
    this.scene.add(new Mesh(geometryOf(description.obstacles), hideMaterial()));
  }

  get summary(): string {
    return counted(this.flock.count, 'boid');
  }

  inspector(): Child[] {
    const names = this.description.species.map(({ name }) => ({ name: titled(name) }));
    const choose = (_: unknown, species: number) => {
      this.species = species;
      this.host.refresh();
    };
    const table = this.billow.parameters('species').filter(({ name }) => name !== 'color');
    return [
      heading('Species'),
      select('Species', names, (_, species) => species === this.species, choose),
      ...liveSliders(table, this.flock.species(this.species)),
      heading('Flock'),
      ...liveSliders(this.billow.parameters('flock'), this.flock.parameters),
    ];
  }

  draw(): void {
    const { renderer, camera } = this.host.stage;
    for (const herd of this.herds) herd.update(camera);
    renderer.render(this.scene, camera);
  }

  close(): void {
    for (const herd of this.herds) herd.dispose();
  }
}
