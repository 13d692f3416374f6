// Each clip's figures, measured in the worker one clip at a time.
import type { Figure, Quality } from 'billow';
import { complain, reasonOf } from './messages';
import type { Cooked, Project } from './project';
import type { Conditions } from './subject';

export class Report {
  readonly clips = new Map<number, Record<Quality, Figure>>();
  done = 0;
  isRunning = true;

  constructor(
    readonly cooked: Cooked,
    readonly conditions: Conditions,
    readonly wanted: readonly number[],
  ) {}

  async run({ kitchen }: Project, onProgress: () => void): Promise<void> {
    try {
      for (const clip of this.wanted) {
        if (!this.isRunning) break;
        this.clips.set(clip, await kitchen.ask('check', this.cooked.bytes, this.conditions, clip));
        this.done++;
        onProgress();
      }
    } catch (failure) {
      complain('check', `The check stopped: ${reasonOf(failure)}`);
    }
    this.isRunning = false;
    onProgress();
  }
}
