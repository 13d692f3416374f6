// The artist's work on one model: the setup with its history, and what it last cooked to.
import * as history from './history';
import { Kitchen } from './kitchen';
import type { Result } from './kitchen';
import { reasonOf } from './messages';
import { garmentName, withGarment } from './setup';
import type { Changes, Garment, Setup } from './setup';
import { openSubject } from './subject';
import type { Source, Subject } from './subject';

export type Cooked = Result<'cook'> & { readonly setup: Setup };
export type Timeline = history.Timeline<Setup>;

export class Project {
  cooked?: Cooked;
  /** Why the setup does not cook. The last one that did stays in use. */
  failure?: string;
  onChange?: () => void;
  private attempted?: Setup;
  private cooking?: Promise<void>;

  private constructor(
    readonly source: Source,
    readonly subject: Subject,
    readonly kitchen: Kitchen,
    readonly found: Result<'open'>,
    public timeline: Timeline,
  ) {}

  /** With no timeline it starts from the automatic setup. The worker meets a bad file first. */
  static async open(source: Source, timeline?: Timeline, signal?: AbortSignal): Promise<Project> {
    signal?.throwIfAborted();
    const kitchen = new Kitchen();
    const giveUp = () => kitchen.refuseAll(signal?.reason);
    signal?.addEventListener('abort', giveUp);
    try {
      const found = await kitchen.ask('open', source, timeline?.present.state);
      const subject = await openSubject(source, timeline?.present.state);
      const project = new Project(source, subject, kitchen, found, timeline ?? history.begin(found.automatic));
      signal?.throwIfAborted();
      await project.cook();
      signal?.throwIfAborted();
      return project;
    } catch (failure) {
      kitchen.close();
      throw failure;
    } finally {
      signal?.removeEventListener('abort', giveUp);
    }
  }

  get setup(): Setup {
    return this.timeline.present.state;
  }

  get isCooking(): boolean {
    return this.cooking !== undefined;
  }

  /** Where a garment of the setup is in `cooked`, which may lag behind. It is -1 for a new one. */
  cookedIndex(index: number): number {
    const garment = this.setup.garments[index];
    return (garment && this.cooked?.setup.garments.findIndex((each) => garmentName(each) === garmentName(garment))) ?? -1;
  }

  completedGarment(index: number): Garment | undefined {
    return this.cooked?.described.garments[this.cookedIndex(index)];
  }

  edit(label: string, setup: Setup): void {
    this.travel(history.record(this.timeline, label, setup));
  }

  editGarment(label: string, index: number, edit: (garment: Garment) => Changes<Garment>): void {
    this.edit(label, withGarment(this.setup, index, edit));
  }

  /** A setup that chooses nothing, as a VRM's, gets the garment with its choices already made. */
  async addGarment(garment: Garment): Promise<void> {
    const label = `add ${garmentName(garment)}`;
    if (this.setup.automatic !== false) {
      this.edit(label, { ...this.setup, garments: [...this.setup.garments, garment] });
      return;
    }
    const { completed } = await this.kitchen.ask('cook', { ...this.setup, automatic: true, colliders: undefined, garments: [garment] });
    const { garments, colliders = [] } = this.setup;
    const fitted = (completed.colliders ?? []).filter(({ name }) => !colliders.some((own) => own.name === name));
    const names = [...new Set(completed.colliders?.flatMap(({ name }) => name ?? []))];
    const added = completed.garments.map((each) => ({ ...each, colliders: names }));
    this.edit(label, { ...this.setup, garments: [...garments, ...added], colliders: [...colliders, ...fitted] });
  }

  undo(): void {
    this.travel(history.undo(this.timeline));
  }

  redo(): void {
    this.travel(history.redo(this.timeline));
  }

  /** Settles once the present setup has been tried, however it changes meanwhile. */
  cook(): Promise<void> {
    if (this.attempted !== this.setup && !this.cooking) {
      this.cooking = this.catchUp().then(() => {
        this.cooking = undefined;
        this.onChange?.();
      });
    }
    return this.cooking ?? Promise.resolve();
  }

  private async catchUp(): Promise<void> {
    while (this.attempted !== this.setup) {
      const setup = (this.attempted = this.setup);
      try {
        await this.showDraft(setup);
        if (setup !== this.setup) continue;
        this.cooked = setup.garments.length > 0 ? { setup, ...(await this.kitchen.ask('cook', setup)) } : undefined;
        this.failure = undefined;
      } catch (failure) {
        this.failure = reasonOf(failure);
      }
    }
  }

  // "Fit again" is all about the new colliders, so colliders that the artist gave make no draft.
  private async showDraft(setup: Setup): Promise<void> {
    const { cooked } = this;
    if (!cooked || cooked.setup.colliders || setup.automatic === false) return;
    const draft = await this.kitchen.ask('draft', setup, { garments: cooked.setup.garments, colliders: cooked.completed.colliders });
    if (!draft) return;
    this.cooked = { setup, ...draft };
    this.failure = undefined;
    this.onChange?.();
  }

  private travel(timeline: Timeline): void {
    this.timeline = timeline;
    this.onChange?.();
  }
}
