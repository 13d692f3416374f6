// A model going through a clip, in the outfit that was last cooked.
import type { Cloth, Outfit, Trial } from 'billow';
import { applyConditions, createTrial } from './subject';
import type { Conditions, Subject } from './subject';

/** How long a clip that does not loop holds its last pose, before it starts again. */
const HOLD_SECONDS = 1;

// The clips that show cloth off, best first. A word may be followed by others, as in "Jog_Fwd_Loop".
const LIVELY = [/(^|[^a-z])run(ning)?(_a)?$/i, /(^|[^a-z])(run|jog|sprint)/i, /(^|[^a-z])(walk|danc)/i];

/** Failing those, the longest, since a file often starts with a still pose. */
function firstClip(clips: readonly { name: string; duration: number }[]): number {
  const lively = LIVELY.map((pattern) => clips.findIndex(({ name }) => pattern.test(name))).find((clip) => clip >= 0);
  const durations = clips.map(({ duration }) => duration);
  return lively ?? Math.max(durations.indexOf(Math.max(...durations)), 0);
}

export class Player {
  readonly clips: readonly { name: string; duration: number }[];
  clip: number;
  conditions: Conditions;
  outfit?: Outfit;
  trial: Trial;
  private held = 0;

  constructor(private readonly subject: Subject) {
    this.clips = subject.model.clips;
    this.clip = subject.scene ? 0 : firstClip(this.clips);
    this.conditions = { wind: subject.scene?.wind ?? [0, 0, 0], trial: {}, world: {} };
    this.trial = createTrial(subject, undefined);
    this.seek(0);
  }

  get time(): number {
    return this.trial.state.time;
  }

  get duration(): number {
    return this.trial.state.duration;
  }

  cloth(name: string | undefined): Cloth | undefined {
    return this.trial.character.cloths.find(({ info }) => info.name === name);
  }

  /** The clip goes on from the same moment. */
  wear(bytes: Uint8Array | undefined): void {
    const { time } = this;
    const outfit = bytes && this.subject.billow.loadOutfit(bytes);
    const trial = createTrial(this.subject, outfit);
    this.trial.destroy();
    this.outfit?.destroy();
    this.trial = trial;
    this.outfit = outfit;
    this.seek(time);
  }

  change(changes: Partial<Conditions>): void {
    this.conditions = { ...this.conditions, ...changes };
    applyConditions(this.subject, this.trial, this.conditions, this.clip);
  }

  /** Plays up to the moment from a settled start, as a check does. */
  seek(time: number, clip = this.clip): void {
    this.clip = clip;
    this.held = 0;
    this.change({});
    this.trial.start(clip);
    this.trial.step(time);
  }

  scrub(time: number): void {
    if (time < this.time) this.seek(time);
    else this.trial.step(time - this.time);
  }

  advance(seconds: number): void {
    const { loops, time, duration } = this.trial.state;
    if (!loops && time >= duration) this.held += seconds;
    if (this.held > HOLD_SECONDS) this.seek(0);
    else this.trial.step(seconds);
  }
}
