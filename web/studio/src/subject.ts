// A model, opened in an instance of the library that is its own, so that no file can harm another.
import type { Billow, Look, Model, Outfit, ParameterValues, Trial } from 'billow';
import { loadBillowTools } from 'billow/tools';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { contentsOf, requireFile } from './companions';
import { wornFiles } from './setup';
import type { Setup, Vector } from './setup';

/** The name is that of one of the files, or else a built-in scene's. The others are what it and its setup refer to. */
export interface Source {
  readonly name: string;
  readonly files: readonly File[];
}

export const modelFile = ({ name, files }: Source) => files.find((file) => file.name === name);

export interface Subject {
  readonly billow: Billow;
  readonly model: Model;
  readonly looks: readonly Partial<Look>[];
  /** A built-in scene brings these. */
  readonly scene?: { readonly setup: Setup; readonly speeds: readonly number[]; readonly wind: Vector };
}

/** What clips are played and checked in. None of it is part of the setup. */
export interface Conditions {
  readonly wind: Vector;
  readonly trial: ParameterValues<'trial'>;
  readonly world: ParameterValues<'world'>;
}

/** The package takes a setup as any tree, or as its text. */
export const textOf = (setup: Setup) => JSON.stringify(setup);

function openScene(billow: Billow, name: string): Subject {
  const { model, setup, materials, clipSpeeds, wind } = billow.createScene(name);
  const looks = model.meshes.map((mesh) => ({ color: materials.find(({ name }) => name === mesh.material)?.color }));
  return { billow, model, looks, scene: { setup: setup as unknown as Setup, speeds: clipSpeeds, wind: [wind.x, wind.y, wind.z] } };
}

export async function readModel(billow: Billow, { name, files }: Source): Promise<Model> {
  const { [name]: bytes = '', ...beside } = await contentsOf(files);
  await MeshoptDecoder.ready;
  return billow.readModel(bytes, { name, files: beside, meshoptDecoder: MeshoptDecoder });
}

async function openFiles(billow: Billow, { name, files }: Source, setup?: Setup): Promise<Subject> {
  const model = await readModel(billow, { name, files });
  if (model.meshes.length === 0) throw new Error(`${name}: it has no meshes`);
  if (setup?.wear !== undefined) {
    for (const path of wornFiles(setup)) requireFile(path, files);
    model.wear(textOf(setup), await contentsOf(files.filter((file) => file.name !== name)), MeshoptDecoder);
  }
  if (model.clips.length === 0) model.addTestClip();
  return { billow, model, looks: model.meshes.map((mesh) => mesh.look ?? {}) };
}

export async function openSubject(source: Source, setup?: Setup): Promise<Subject> {
  const billow = await loadBillowTools();
  if (!modelFile(source) && setup && wornFiles(setup).length > 0) throw new Error('the setup has "wear", so drop its model with it');
  const subject = modelFile(source) ? await openFiles(billow, source, setup) : openScene(billow, source.name);
  if (setup?.garments.some((garment) => garment.refine)) subject.model.refine(textOf(setup));
  return subject;
}

/** Deterministic, as the command line's are, so that a report's frame is the one that is shown. */
export function createTrial({ model }: Subject, outfit: Outfit | undefined): Trial {
  return model.createTrial(outfit, { deterministic: true });
}

export function speedOf({ scene }: Subject, conditions: Conditions, clip: number): number {
  return Number(conditions.trial.speed ?? scene?.speeds[clip] ?? 0);
}

export function applyConditions(subject: Subject, trial: Trial, conditions: Conditions, clip: number): void {
  for (const { name, defaultValue } of subject.billow.parameters('trial')) {
    trial.set(name, conditions.trial[name] ?? defaultValue);
  }
  trial.set('speed', speedOf(subject, conditions, clip) * (subject.model.facesBackward ? -1 : 1));
  trial.world.parameters.assign(conditions.world);
  trial.world.setWind(conditions.wind);
}
