// Paint mode. Each stroke is an edit of the setup, and nothing is cooked until the mode is left.
import { Color, Group, Raycaster, Vector3 } from 'three';
import { Sheet, Stroke } from './brush';
import type { Brush } from './brush';
import { layersOf } from './layers';
import type { GarmentSurvey, Layer, Survey } from './layers';
import { complain, reasonOf, withdraw } from './messages';
import type { Project } from './project';
import type { Host } from './screen';
import { withGarment } from './setup';
import type { Setup } from './setup';
import { Easel, heat } from './view/easel';
import type { Figure } from './view/figure';
import { discard } from './view/stage';
import type { Tool } from './view/stage';

/** The library's survey of a setup, and the layers that have been painted since, by garment and key. */
interface Canvas {
  readonly survey: Survey;
  readonly completed: Setup;
  readonly painted: ReadonlyMap<string, readonly number[]>;
}

const DABS_IN_RADIUS = 4;
const FIXED = 2;

export class Painter implements Tool {
  readonly group = new Group();
  readonly brush: Brush = { radius: 0, strength: 0.6, value: FIXED, smooths: false, mirrors: false };
  layers: readonly Layer[] = [];
  /** The length of the garment's diagonal. */
  size = 1;
  isSurveying = false;
  private layerKey = 'roles';
  // A half-painted setup may not cook, so undoing into one finds its canvas here.
  private readonly canvases = new WeakMap<Setup, Canvas>();
  private canvas?: Canvas;
  private asked?: Setup;
  private garment = -1;
  private work?: { sheet: Sheet; easel: Easel };
  private stroke?: { paint: Stroke; last?: Vector3 };

  constructor(
    private readonly project: Project,
    private readonly figure: Figure,
    private readonly host: Host,
  ) {}

  get layer(): Layer | undefined {
    return this.layers.find(({ key }) => key === this.layerKey) ?? this.layers[0];
  }

  get isReady(): boolean {
    return this.work !== undefined;
  }

  /** The value of each vertex in the layer. */
  get values(): readonly number[] {
    const { layer, work } = this;
    if (!layer || !work) return [];
    return this.canvas?.painted.get(`${this.garment} ${layer.key}`) ?? layer.read(work.sheet.survey);
  }

  /** The factor at the top of the heat map. */
  get top(): number {
    return this.values.reduce((top, value) => Math.max(top, value), 1);
  }

  /** Catches up with the project. */
  show(garment: number): void {
    const canvas = this.canvases.get(this.project.setup);
    if (!canvas) {
      void this.takeSurvey(this.project.setup);
      if (!this.isSurveying) this.hide();
      return;
    }
    const survey = canvas.survey.garments[garment];
    const isOther = garment !== this.garment || !this.work;
    this.canvas = canvas;
    this.garment = garment;
    if (survey !== this.work?.sheet.survey) this.mount(canvas, survey, isOther);
    this.tint(this.stroke?.paint.values ?? this.values);
  }

  hide(): void {
    if (this.work) discard(this.work.easel);
    this.work = this.stroke = undefined;
    this.layers = [];
  }

  choose(layer: Layer): void {
    this.layerKey = layer.key;
    this.loadBrush();
    this.host.refresh();
  }

  /** For an edit that leaves the paint as it is. */
  editBeside(label: string, setup: Setup): void {
    if (this.canvas) this.canvases.set(setup, this.canvas);
    this.project.edit(label, setup);
  }

  fill(smooths: boolean): void {
    this.start(smooths)?.fill();
    this.release(smooths ? 'smooth' : 'fill');
  }

  press(ray: Raycaster, event: PointerEvent): boolean {
    if (event.button !== 0 || !this.work?.easel.touch(ray, this.brush.radius)) return false;
    this.start(this.brush.smooths || event.shiftKey);
    this.move(ray, event);
    return true;
  }

  move(ray: Raycaster, { pointerType, pressure }: PointerEvent): void {
    const { work, stroke, brush } = this;
    const center = work?.easel.touch(ray, brush.radius);
    work?.easel.showBrush(center, brush, ray.ray.origin);
    if (stroke && center) {
      const from = stroke.last ?? center;
      const count = Math.max(Math.ceil((DABS_IN_RADIUS * from.distanceTo(center)) / brush.radius), 1);
      for (let dab = 1; dab <= count; dab++) {
        stroke.paint.dab(from.clone().lerp(center, dab / count).toArray(), pointerType === 'pen' ? pressure : 1);
      }
      this.tint(stroke.paint.values);
    }
    if (stroke) stroke.last = center;
    this.host.stage.redraw();
  }

  release(verb = 'paint'): void {
    const { layer, canvas, garment, project } = this;
    const paint = this.stroke?.paint;
    this.stroke = undefined;
    if (!layer || !canvas || !paint?.hasChanged) return;
    const setup = withGarment(project.setup, garment, (own) => layer.write(own, paint.values));
    this.canvases.set(setup, { ...canvas, painted: new Map(canvas.painted).set(`${garment} ${layer.key}`, paint.values) });
    project.edit(`${verb} ${layer.name.toLowerCase()}`, setup);
  }

  /** Looks at the garment from the side of the body that it hangs on. */
  frame(): void {
    if (!this.work) return;
    this.group.updateWorldMatrix(true, true);
    const bounds = this.work.easel.bounds.applyMatrix4(this.group.matrixWorld);
    const side = bounds.getCenter(new Vector3()).setY(0);
    const from = side.length() > this.size / 10 ? side.normalize().setY(0.15) : undefined;
    this.host.stage.frame(bounds.expandByScalar(this.size / 20), from);
  }

  /** With something that the layer lacks, so that the first stroke shows. */
  private loadBrush(): void {
    const isFull = this.values.every((value) => value === 1);
    this.brush.value = this.layer?.key === 'roles' ? FIXED : isFull ? 0 : 1;
  }

  private start(smooths: boolean): Stroke | undefined {
    const { layer, work, canvas } = this;
    if (!layer || !work || canvas !== this.canvases.get(this.project.setup)) return undefined;
    this.stroke = { paint: new Stroke(work.sheet, this.values, { ...this.brush, smooths }, layer.swatches !== undefined) };
    return this.stroke.paint;
  }

  private async takeSurvey(setup: Setup): Promise<void> {
    const { project } = this;
    if (this.isSurveying || setup === this.asked) return;
    this.asked = setup;
    this.isSurveying = true;
    await project.cook();
    const { cooked, failure } = project;
    try {
      withdraw('survey');
      if (cooked && failure === undefined) {
        const survey = await project.kitchen.ask('survey', cooked.completed);
        this.canvases.set(cooked.setup, { survey, completed: cooked.described, painted: new Map() });
        this.asked = undefined;
      }
    } catch (reason) {
      complain('survey', `This cannot be painted: ${reasonOf(reason)}`);
    }
    this.isSurveying = false;
    this.host.refresh();
  }

  private mount(canvas: Canvas, survey: GarmentSurvey | undefined, isOther: boolean): void {
    this.hide();
    if (!survey) return;
    const mapped = this.project.subject.billow.parameters('cloth').filter(({ perVertex }) => perVertex);
    this.work = { sheet: new Sheet(survey), easel: new Easel(survey) };
    this.layers = layersOf(canvas.completed, this.garment, mapped);
    this.group.add(this.work.easel);
    this.figure.standBy(canvas.survey, survey.meshes);
    const size = this.work.easel.bounds.getSize(new Vector3()).length() || 1;
    if (size !== this.size || this.brush.radius === 0) this.brush.radius = size / 10;
    if (this.layer?.key !== this.layerKey) this.loadBrush();
    this.size = size;
    this.layerKey = this.layer?.key ?? '';
    if (isOther) this.frame();
  }

  private tint(values: readonly number[]): void {
    const { top } = this;
    const swatches = this.layer?.swatches?.map(({ color }) => new Color(color));
    this.work?.easel.tint(values.map((value) => swatches?.[value] ?? heat(value / top)));
  }
}
