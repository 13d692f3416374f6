// The work that is kept between visits: each model's history with the files that it needs, and the last model dropped.
import { merged } from './companions';
import { complain, reasonOf } from './messages';
import type { Timeline } from './project';
import { Storage } from './storage';
import { modelFile } from './subject';
import type { Source } from './subject';

/** Of each of the past and the future. A step of paint can be megabytes. */
const KEPT_STEPS = 30;

/** A file that has been exported again may number its vertices afresh, so its size is in its key. */
const keyOf = (source: Source) => `work ${source.name} ${modelFile(source)?.size ?? ''}`;

export class Shelf {
  /** The model that was dropped last. */
  dropped?: Source;
  private readonly storage = new Storage();
  private readonly timelines = new Map<string, Timeline>();
  private writes = 0;

  constructor(private readonly onSettled: () => void) {}

  get isWriting(): boolean {
    return this.writes > 0;
  }

  /** Returns the model that was open last. */
  async load(): Promise<Source | undefined> {
    this.dropped = await this.storage.read<Source>('dropped');
    const name = await this.storage.read<string>('open');
    return name === undefined ? undefined : name === this.dropped?.name ? this.dropped : { name, files: [] };
  }

  async timelineOf(source: Source): Promise<Timeline | undefined> {
    return this.timelines.get(keyOf(source)) ?? (await this.storage.read<Timeline>(keyOf(source)));
  }

  /** With the files that came with its earlier setups, which its history may still need. */
  async withCompanions(source: Source): Promise<Source> {
    const kept = await this.storage.read<File[]>(`beside ${keyOf(source)}`);
    const isNew = kept?.some(({ name }) => !source.files.some((file) => file.name === name));
    return kept && isNew ? { ...source, files: merged(kept, source.files) } : source;
  }

  keepCompanions(source: Source): void {
    this.write(`beside ${keyOf(source)}`, source.files.filter(({ name }) => name !== source.name));
  }

  keepSource(source: Source): void {
    if (modelFile(source) && source !== this.dropped) this.write('dropped', (this.dropped = source));
    this.write('open', source.name);
  }

  keepTimeline(source: Source, timeline: Timeline): void {
    const { past, present, future } = timeline;
    if (this.timelines.get(keyOf(source)) === timeline || past.length + future.length === 0) return;
    this.timelines.set(keyOf(source), timeline);
    this.write(keyOf(source), { past: past.slice(-KEPT_STEPS), present, future: future.slice(0, KEPT_STEPS) });
  }

  private write(key: string, value: unknown): void {
    this.writes++;
    this.storage
      .write(key, value)
      .catch((failure: unknown) => complain('storage', `The browser will not keep your work, so save it before you leave: ${reasonOf(failure)}`))
      .finally(() => {
        this.writes--;
        this.onSettled();
      });
  }
}
