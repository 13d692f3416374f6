// The screen of a built-in liquid or flock.
import type { Billow, Overlay, Show, World } from 'billow';
import { Plane, Raycaster, Vector3 } from 'three';
import { toggle } from '../controls';
import { element, heading, note, titled } from '../dom';
import type { Child } from '../dom';
import { FLOCK_OVERLAYS } from '../screen';
import type { Host, Screen } from '../screen';
import { Marks } from '../view/marks';
import { discard } from '../view/stage';
import type { Tool } from '../view/stage';
import { Habitat } from './habitat';
import type { Scenery } from './scenery';
import { Tank } from './tank';

/** The show's tool for each of the pointer's buttons. */
const TOOL_OF_BUTTON = [0, undefined, 1];

/** The page waits while a flock warms up, so here it gathers in view. */
function openShow(billow: Billow, name: string): Show {
  const description = billow.describeShow(name);
  if (typeof description.flock === 'object') Object.assign(description.flock, { warm_up: 0 });
  return billow.openShow(description);
}

export class Playground implements Screen, Tool {
  readonly shown = new Set<Overlay>();
  readonly isFrozen = false;
  private show: Show;
  private scenery: Scenery;
  private readonly marks = new Marks(4);
  private readonly summary = element('output', { ariaLive: 'off' });
  private readonly hand = { position: new Vector3(), before: new Vector3() };

  constructor(
    private readonly billow: Billow,
    private readonly name: string,
    private readonly host: Host,
    private readonly visit: (name: string) => void,
  ) {
    this.show = openShow(billow, name);
    this.scenery = this.buildScenery();
    this.frame();
  }

  get world(): World {
    return this.show.world;
  }

  get overlays(): readonly Overlay[] {
    return this.show.liquid ? ['particles', 'constraints', 'colliders'] : [...FLOCK_OVERLAYS, 'colliders'];
  }

  get hint(): string {
    return this.scenery.hint;
  }

  sync(): void {
    const { stage } = this.host;
    stage.tool = this;
    stage.orbit.enableRotate = !this.show.liquid;
    stage.viewport.style.background = this.scenery.background;
  }

  outline(): Child[] {
    const { shows } = this.billow;
    const listOf = (kind: string) => shows.filter((show) => show.kind === kind)
      .map(({ name }) => toggle([titled(name)], name === this.name, () => this.visit(name), 'item'));
    return [
      heading(this.show.title),
      note('A scene to play with. Its sliders act at once, and nothing here is kept.'),
      ...[...new Set(shows.map(({ kind }) => kind))].flatMap((kind) => [heading(kind), ...listOf(kind)]),
    ];
  }

  inspector(): Child[] {
    return this.scenery.inspector();
  }

  transport(): Child[] {
    return [this.summary];
  }

  advance(seconds: number): void {
    const { position, before } = this.hand;
    if (seconds === 0) return;
    this.show.setPointer({ position: position.toArray(), velocity: position.clone().sub(before).divideScalar(seconds).toArray() });
    before.copy(position);
    this.show.play(seconds);
  }

  restart(): void {
    this.dropShow();
    this.show = openShow(this.billow, this.name);
    this.scenery = this.buildScenery();
  }

  draw(): void {
    this.marks.show(this.shown.size > 0 ? this.world.debugDraw(this.shown) : {});
    this.summary.value = this.scenery.summary;
    this.scenery.draw();
  }

  type(key: string): void {
    if (key === 'f') this.frame();
    else this.scenery.type?.(key);
  }

  press(ray: Raycaster, { button }: PointerEvent): boolean {
    const tool = TOOL_OF_BUTTON[button];
    if (tool === undefined || !this.show.tools[tool]) return false;
    this.move(ray);
    this.hand.before.copy(this.hand.position);
    this.show.setPointer({ tool });
    return true;
  }

  move({ ray }: Raycaster): void {
    const facing = this.host.stage.camera.getWorldDirection(new Vector3());
    ray.intersectPlane(new Plane().setFromNormalAndCoplanarPoint(facing, new Vector3().copy(this.show.view.center)), this.hand.position);
  }

  release(): void {
    if (!this.show.destroyed) this.show.setPointer({ tool: -1 });
  }

  close(): void {
    this.host.stage.orbit.enableRotate = true;
    this.host.stage.viewport.style.background = '';
    this.dropShow();
  }

  private buildScenery(): Scenery {
    const { show, host, billow } = this;
    const { liquid, flock, habitat } = show;
    const scenery = liquid ? new Tank(show, liquid, host, billow) : flock && habitat && new Habitat(show, flock, habitat, host, billow);
    if (!scenery) throw new Error(`${this.name} is of a kind that the studio cannot draw`);
    scenery.scene.add(this.marks);
    return scenery;
  }

  private dropShow(): void {
    this.scenery.close();
    discard(this.scenery.scene);
    this.show.destroy();
  }

  private frame(): void {
    const { center, size: [width = 1, height = 1], yaw, pitch } = this.show.view;
    const from = new Vector3().setFromSphericalCoords(1, Math.PI / 2 - pitch, yaw);
    this.host.stage.lookAt(new Vector3().copy(center), from, width, height);
  }
}
