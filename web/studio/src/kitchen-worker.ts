// The slow work, off the page's thread, on a second copy of the model.
import { BillowError } from 'billow';
import type { Texture, Textures } from 'billow';
import { survey } from '../../dist/survey.js';
import { requireFile } from './companions';
import type { Survey } from './layers';
import { changed, garmentName } from './setup';
import type { Garment, Setup } from './setup';
import { applyConditions, createTrial, openSubject, textOf } from './subject';
import type { Conditions, Source, Subject } from './subject';

const MOST_TEXTURE_SIDE = 8192;
const MOST_FITTINGS = 32;

/** Fitting colliders takes most of a cook. It comes before tuning, of which only a spring's weights shape the cloth. */
function fittingKey(setup: Setup): string {
  const untuned = (garment: Garment) => ({ ...garment, parameters: {}, maps: { weight: garment.maps?.weight }, planes: [], over: [] });
  return textOf({ ...setup, garments: setup.garments.map(untuned) });
}

function* textureNames(value: unknown): Generator<string> {
  if (typeof value !== 'object' || value === null || (Array.isArray(value) && typeof value[0] === 'number')) return;
  for (const [key, child] of Object.entries(value) as [string, string | { file?: string } | undefined][]) {
    const name = typeof child === 'string' ? child : child?.file;
    if (key === 'texture' && typeof name === 'string') yield name;
    else yield* textureNames(child);
  }
}

async function readTexture(name: string, files: readonly File[]): Promise<Texture> {
  const picture = await createImageBitmap(requireFile(name, files), { colorSpaceConversion: 'none' }).catch(() => undefined);
  if (!picture || Math.max(picture.width, picture.height) > MOST_TEXTURE_SIDE) {
    throw new Error(`"${name}" is not a PNG, JPEG or BMP of up to ${MOST_TEXTURE_SIDE} pixels a side`);
  }
  const canvas = new OffscreenCanvas(picture.width, picture.height).getContext('2d');
  if (!canvas) throw new Error(`the browser cannot read "${name}"`);
  canvas.drawImage(picture, 0, 0);
  return canvas.getImageData(0, 0, picture.width, picture.height);
}

export class Cook {
  private opened?: Subject;
  private files: readonly File[] = [];
  private readonly fitted = new Map<string, Setup['colliders']>();

  async open(source: Source, setup?: Setup) {
    this.opened = await openSubject(source, setup);
    this.files = source.files;
    return { automatic: changed(this.findSetup(), { wear: setup?.wear }), candidates: this.subject.model.findCandidates() };
  }

  async cook(setup: Setup) {
    const key = fittingKey(setup);
    const colliders = setup.colliders ?? this.fitted.get(key);
    const cooked = await this.cookWith(setup, colliders);
    if (this.fitted.size === MOST_FITTINGS) this.fitted.clear();
    if (!colliders) this.fitted.set(key, cooked.completed.colliders);
    return cooked;
  }

  /** Something to play while colliders are fitted: the setup with those of an earlier one for the same garments. */
  async draft(setup: Setup, earlier: Pick<Setup, 'garments' | 'colliders'>) {
    const names = ({ garments }: Setup) => garments.map(garmentName).join('\n');
    if (setup.colliders || this.fitted.has(fittingKey(setup)) || names(setup) !== names(earlier)) return undefined;
    return this.cookWith(setup, earlier.colliders ?? []).catch(() => undefined);
  }

  async survey(setup: Setup) {
    return survey(this.subject.model, textOf(setup), await this.texturesOf(setup)) as Survey;
  }

  check(bytes: Uint8Array, conditions: Conditions, clip: number) {
    const outfit = this.subject.billow.loadOutfit(bytes);
    const trial = createTrial(this.subject, outfit);
    try {
      applyConditions(this.subject, trial, conditions, clip);
      return trial.check(clip);
    } finally {
      trial.destroy();
      outfit.destroy();
    }
  }

  private get subject(): Subject {
    if (!this.opened) throw new Error('no model is open');
    return this.opened;
  }

  private async cookWith(setup: Setup, colliders: Setup['colliders']) {
    const { model } = this.subject;
    const textures = await this.texturesOf(setup);
    const completed = model.completeSetup(textOf({ ...setup, colliders }), textures) as unknown as Setup;
    const outfit = model.cook(textOf(completed), textures);
    const [bytes, { warnings, cloths }] = [outfit.save(), outfit];
    // A setup that chooses nothing is completed without its kinds.
    const garments = completed.garments.map((garment) => changed(garment, { kind: cloths.find(({ name }) => name === garment.name)?.kind }));
    outfit.destroy();
    return { completed, described: { ...completed, garments }, bytes, warnings };
  }

  private findSetup(): Setup {
    const { billow, model, scene } = this.subject;
    try {
      return scene?.setup ?? (model.findSetup() as unknown as Setup);
    } catch (failure) {
      if (!(failure instanceof BillowError) || failure.status !== 'error_missing') throw failure;
      return { max_joints: billow.runtime.c.web_default_max_joints(), garments: [] };
    }
  }

  private async texturesOf(setup: Setup): Promise<Textures> {
    const read = async (name: string) => [name, await readTexture(name, this.files)] as const;
    return Object.fromEntries(await Promise.all([...new Set(textureNames(setup))].map(read)));
  }
}

export interface Order {
  id: number;
  task: keyof Cook;
  inputs: unknown[];
}

export type Reply = { id: number; result: unknown } | { id: number; failure: unknown };

const cook = new Cook();

async function fulfil({ id, task, inputs }: Order): Promise<Reply> {
  try {
    return { id, result: await (cook[task] as (...inputs: unknown[]) => unknown).apply(cook, inputs) };
  } catch (failure) {
    return { id, failure };
  }
}

onmessage = async ({ data }: MessageEvent<Order>) => postMessage(await fulfil(data));
