// The screen of a model. It keeps what is played and drawn in step with the project.
import type { Figure as Measure, Overlay, ParameterNames, World } from 'billow';
import { Box3, Group, Quaternion, Scene, Vector3 } from 'three';
import { enums } from '../../dist/generated/abi.js';
import { select } from './controls';
import { box, element, titled } from './dom';
import type { Child } from './dom';
import { complain, withdraw } from './messages';
import { Painter } from './painter';
import { checkPanel } from './panels/check';
import { collidersPanel } from './panels/colliders';
import { garmentsPanel } from './panels/garments';
import { paintPanel } from './panels/paint';
import { Scrubber } from './panels/scrubber';
import { tunePanel } from './panels/tune';
import { weatherPanel } from './panels/weather';
import { Player } from './player';
import type { Cooked, Project } from './project';
import type { Report } from './report';
import { FLOCK_OVERLAYS } from './screen';
import type { Host, Screen } from './screen';
import { withCollider } from './setup';
import type { Collider } from './setup';
import { Backdrop } from './view/backdrop';
import { Figure } from './view/figure';
import { Hand } from './view/hand';
import { Handles } from './view/handles';
import { Marks } from './view/marks';
import { discard } from './view/stage';

const PULL_HINT = 'Drag cloth to pull it · drag elsewhere to orbit · F to frame';
const TABS = {
  tune: { panel: tunePanel, hint: PULL_HINT },
  paint: { panel: paintPanel, hint: 'Drag to paint · Shift smooths · Alt orbits · [ and ] size the brush' },
  colliders: { panel: collidersPanel, hint: 'Click a collider · W moves · E turns · R sizes' },
  check: { panel: checkPanel, hint: 'Pink dots are past the limit' },
  scene: { panel: weatherPanel, hint: PULL_HINT },
};

export type Tab = keyof typeof TABS;

const HANDLE_KEYS = { w: 'translate', e: 'rotate', r: 'scale' } as const;
const NO_COLLIDERS: readonly Collider[] = [];
const PINK = [1, 0.35, 0.75];

export class Workshop implements Screen {
  readonly overlays = (Object.keys(enums.bw_overlay) as Overlay[]).filter((name) => !FLOCK_OVERLAYS.includes(name));
  readonly shown = new Set<Overlay>();
  readonly player: Player;
  readonly figure: Figure;
  readonly painter: Painter;
  readonly handles: Handles;
  tab: Tab = 'tune';
  garment = 0;
  collider = -1;
  filter = '';
  report?: Report;

  private readonly scene = new Scene();
  /** The character's space in metres, turned so that the model's up is the camera's. */
  private readonly space = new Group();
  private readonly backdrop = new Backdrop();
  private readonly marks = new Marks();
  private readonly faults = new Marks(12, 0.8);
  private readonly hand: Hand;
  private readonly scrubber: Scrubber;
  private mask: ParameterNames['cloth'] = 'max_distance';
  private offenders: Measure['offenders'] = [];
  private worn?: Cooked;
  private told?: string;

  constructor(
    readonly project: Project,
    readonly host: Host,
  ) {
    this.player = new Player(project.subject);
    this.figure = new Figure(project.subject);
    this.painter = new Painter(project, this.figure, host);
    this.hand = new Hand(this.player, this.figure);
    this.scrubber = new Scrubber(this);
    this.handles = new Handles(host.stage, this.scene, {
      choose: (collider) => this.choose({ collider }),
      change: (collider) => this.editCollider('move a collider', collider),
    });
    this.space.add(this.figure, this.marks, this.faults, this.painter.group, this.handles);
    this.scene.add(this.space, this.backdrop);
    this.wear();
    this.frame(this.firstView());
    void this.figure.loadPictures().then(host.stage.redraw);
  }

  get world(): World {
    return this.player.trial.world;
  }

  get hint(): string {
    return TABS[this.tab].hint;
  }

  get isFrozen(): boolean {
    return this.tab === 'paint';
  }

  get colliders(): readonly Collider[] {
    return this.project.setup.colliders ?? this.project.cooked?.completed.colliders ?? NO_COLLIDERS;
  }

  choose(choice: Partial<Pick<Workshop, 'tab' | 'garment' | 'collider' | 'filter'>>): void {
    const wasPainting = this.painter.isReady;
    Object.assign(this, choice);
    if (wasPainting && this.tab !== 'paint') this.frame();
    this.host.refresh();
  }

  /** The chosen one. */
  editCollider(label: string, collider: Collider): void {
    const { project } = this;
    project.edit(label, withCollider(project.setup, project.cooked?.completed ?? project.setup, this.collider, collider));
  }

  /** Goes to a figure's worst frame. */
  visit(clip: number, { time, offenders }: Measure): void {
    this.player.seek(time, clip);
    this.offenders = this.report?.cooked === this.worn ? offenders : [];
    this.host.pause();
  }

  /** After any move in time. */
  forgetOffenders(): void {
    this.offenders = [];
  }

  sync(): void {
    const { project, painter, tab } = this;
    this.garment = Math.max(Math.min(this.garment, project.setup.garments.length - 1), 0);
    if (tab === 'paint') {
      painter.show(this.garment);
    } else {
      painter.hide();
      void project.cook();
    }
    if (project.cooked !== this.worn) this.wear();
    this.handles.show(tab === 'colliders' ? this.colliders : NO_COLLIDERS, this.collider);
    this.host.stage.tool = tab === 'paint' ? painter : tab === 'colliders' ? this.handles : this.hand;
    this.tellFailure();
  }

  outline(): Child[] {
    return garmentsPanel(this);
  }

  inspector(): Child[] {
    const tabs = (Object.keys(TABS) as Tab[]).map((tab) =>
      element('button', { role: 'tab', ariaSelected: String(tab === this.tab), onclick: () => this.choose({ tab }) }, titled(tab)));
    return [Object.assign(box('tabs', ...tabs), { role: 'tablist' }), ...TABS[this.tab].panel(this)];
  }

  transport(): Child[] {
    return this.scrubber.build();
  }

  overlayOptions(): Child[] {
    const mapped = this.project.subject.billow.parameters('cloth').filter(({ perVertex }) => perVertex);
    const options = mapped.map(({ name }) => ({ key: name, name: titled(name) }));
    const choose = ({ key }: (typeof options)[number]) => {
      this.mask = key;
      this.host.refresh();
    };
    return [this.shown.has('mask') && select('Mask of', options, ({ key }) => key === this.mask, choose)];
  }

  advance(seconds: number): void {
    if (this.handles.isDragging) return;
    this.forgetOffenders();
    this.hand.pull();
    this.player.advance(seconds);
  }

  restart(): void {
    this.forgetOffenders();
    this.player.seek(0);
  }

  draw(): void {
    const { stage } = this.host;
    this.scrubber.update();
    this.marks.visible = this.faults.visible = !this.painter.isReady;
    if (!this.painter.isReady) this.pose();
    stage.renderer.render(this.scene, stage.camera);
  }

  type(key: string): void {
    const { brush, size } = this.painter;
    if (key === 'f' && this.painter.isReady) this.painter.frame();
    else if (key === 'f') this.frame();
    else if (key === 'p') this.choose({ tab: this.tab === 'paint' ? 'tune' : 'paint' });
    else if (key === '[' || key === ']') brush.radius = Math.min(Math.max(brush.radius * (key === '[' ? 0.8 : 1.25), size / 200), size);
    else if (key in HANDLE_KEYS) this.handles.mode = HANDLE_KEYS[key as keyof typeof HANDLE_KEYS];
    else return;
    this.host.refresh();
  }

  close(): void {
    for (const topic of ['cooking', 'adding', 'survey', 'check', 'saving']) withdraw(topic);
    this.handles.close();
    this.figure.pose(this.player.trial);
    discard(this.scene);
    this.project.kitchen.close();
  }

  private wear(): void {
    const before = this.player.outfit?.unit ?? 1;
    this.worn = this.project.cooked;
    this.player.wear(this.worn?.bytes);
    this.forgetOffenders();
    const { unit = 1, up = { x: 0, y: 1, z: 0 } } = this.player.outfit ?? {};
    this.space.quaternion.setFromUnitVectors(new Vector3().copy(up).normalize(), new Vector3(0, 1, 0));
    if (unit !== before) this.frame();
  }

  /** From the front quarter, unless the cloth hangs behind. */
  private firstView(): Vector3 {
    const { scene, model } = this.project.subject;
    const front = model.facesBackward ? -1 : 1;
    const depths = this.player.outfit?.cloths.flatMap(({ restPositions }) => [...restPositions.filter((_, at) => at % 3 === 2)]);
    const isBehind = !scene && depths !== undefined && depths.filter((z) => z * front < 0).length > 0.8 * depths.length;
    return new Vector3(1, 0.25, front * (isBehind ? -1.3 : 0.7));
  }

  private frame(from?: Vector3): void {
    this.figure.pose(this.player.trial);
    this.space.updateMatrixWorld(true);
    const bounds = new Box3().setFromObject(this.figure);
    this.backdrop.surround(bounds);
    this.host.stage.frame(bounds, from);
  }

  private pose(): void {
    const { trial } = this.player;
    const { position, rotation, scale } = trial.state.root;
    this.figure.pose(trial);
    this.handles.pose(this.project.subject.model.skeleton.names, trial.state.joints, scale.x);
    this.backdrop.follow(new Vector3().copy(position).applyQuaternion(this.space.quaternion));
    this.marks.quaternion.copy(new Quaternion().copy(rotation).invert());
    this.marks.show(this.shown.size > 0 ? trial.world.debugDraw(this.shown, { parameter: this.mask, origin: position }) : {});
    const positions = this.offenders.flatMap(({ cloth, particle }) =>
      [...(trial.character.cloths[cloth]?.readParticles().subarray(3 * particle, 3 * particle + 3) ?? [])]);
    this.faults.scale.copy(scale);
    this.faults.show({ points: { positions, colors: this.offenders.flatMap(() => PINK) } });
  }

  private tellFailure(): void {
    const { failure } = this.project;
    if (failure === this.told) return;
    this.told = failure;
    if (failure === undefined) withdraw('cooking');
    else complain('cooking', `This setup does not cook: ${failure}. Undo, or mend it.`);
  }
}
