// Opening, saving and moving between screens.
import type { Billow } from 'billow';
import { merged } from './companions';
import { button, select } from './controls';
import { element, titled } from './dom';
import type { Child } from './dom';
import { acceptFiles, download, sortFiles, withProxiesRead } from './files';
import { begin, record } from './history';
import { announce, complain, reasonOf, withdraw } from './messages';
import { Page } from './page';
import { Project } from './project';
import { alterationsOf } from './setup';
import type { Setup } from './setup';
import { Shelf } from './shelf';
import { Playground } from './shows/playground';
import { modelFile, textOf } from './subject';
import type { Source } from './subject';
import { Workshop } from './workshop';

const RUNNER: Source = { name: 'runner', files: [] };
const BUILT_IN: readonly Source[] = [RUNNER, { name: 'flag', files: [] }];

/** A copy in memory, since a dropped file can no longer be read once it changes on the disk. */
const copyOf = async (file: File) => new File([await file.arrayBuffer()], file.name);

export class Studio {
  private readonly page = new Page(() => this.toolbar());
  private readonly shelf = new Shelf(() => this.page.refreshToolbar());
  private readonly pickFiles = acceptFiles((files) => this.queue(async () => this.take(await files)));
  private place = '';
  private openings = 0;
  private opening = new AbortController();
  private lastOpening = Promise.resolve();

  constructor(private readonly billow: Billow) {
    addEventListener('keydown', (event) => this.press(event));
    // A button that was clicked gives up the focus, so that Space pauses and does not click it again.
    addEventListener('click', ({ detail }) => {
      if (detail > 0 && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
    });
    this.queue(async () => {
      try {
        await this.openModel(await this.shelf.withCompanions((await this.shelf.load()) ?? RUNNER));
      } finally {
        if (!this.page.screen) this.present(await Project.open(RUNNER));
      }
    });
  }

  private get workshop(): Workshop | undefined {
    return this.page.screen instanceof Workshop ? this.page.screen : undefined;
  }

  private get status(): string {
    const { project, painter } = this.workshop ?? {};
    if (this.openings > 0) return 'Opening…';
    if (project?.isCooking || painter?.isSurveying) return 'Cooking…';
    if (this.shelf.isWriting) return 'Keeping…';
    return project?.failure === undefined ? 'Ready' : 'Does not cook';
  }

  /** One at a time. What fails leaves the screen as it was. */
  private queue(open: () => Promise<void> | void): void {
    this.openings++;
    this.page.refreshToolbar();
    this.lastOpening = this.lastOpening
      .then(() => {
        this.opening = new AbortController();
        withdraw('opening');
      })
      .then(open)
      .catch((failure: unknown) => complain('opening', `Not opened. ${reasonOf(failure)}`))
      .finally(() => {
        this.openings--;
        this.page.refreshToolbar();
      });
  }

  private async take(files: readonly File[]): Promise<void> {
    const { model, setup, beside } = await sortFiles(this.billow, files);
    const base = model ? { name: model.name, files: [await copyOf(model)] } : this.workshop?.project.source;
    if (!base) throw new Error('a setup needs its model: open that first, or drop the two together');
    const source = await this.shelf.withCompanions({ ...base, files: merged(base.files, await Promise.all(beside.map(copyOf))) });
    return setup ? this.openSetup(source, setup.name, setup.contents) : this.openModel(source, true);
  }

  private async openModel(source: Source, tells = false): Promise<void> {
    const timeline = await this.shelf.timelineOf(source);
    const project = await Project.open(source, timeline, this.opening.signal);
    this.present(project);
    if (timeline && tells) announce(`Your earlier work on ${source.name} is back. "Start over" gives the automatic setup.`);
  }

  // The model is read again, since a setup can dress and refine it.
  private async openSetup(source: Source, name: string, given: Setup): Promise<void> {
    const setup = await withProxiesRead(given, source.files);
    const project = await Project.open(source, begin(setup), this.opening.signal);
    if (project.failure !== undefined) {
      project.kitchen.close();
      throw new Error(`${name}: ${project.failure}`);
    }
    project.timeline = record((await this.shelf.timelineOf(source)) ?? begin(project.found.automatic), `open ${name}`, setup);
    this.shelf.keepCompanions(source);
    this.present(project);
  }

  private present(project: Project): void {
    const workshop = new Workshop(project, this.page);
    const alterations = alterationsOf(project.setup);
    project.onChange = () => {
      this.shelf.keepTimeline(project.source, project.timeline);
      if (alterationsOf(project.setup) === alterations) this.page.refresh();
      else this.queue(() => (this.page.screen === workshop ? this.openModel(project.source) : undefined));
    };
    this.place = project.source.name;
    this.shelf.keepSource(project.source);
    this.shelf.keepTimeline(project.source, project.timeline);
    this.page.show(workshop);
  }

  private openShow(name: string): void {
    const playground = new Playground(this.billow, name, this.page, (other) => this.queue(() => this.openShow(other)));
    this.place = name;
    this.page.show(playground);
  }

  private async save(kind: 'setup' | 'outfit'): Promise<void> {
    const project = this.workshop?.project;
    await project?.cook();
    if (!project?.cooked || project.failure !== undefined) {
      complain('saving', `Not saved: ${project?.failure ?? 'there is no garment'}.`);
      return;
    }
    const stem = project.source.name.replace(/\.[^.]*$/, '');
    withdraw('saving');
    if (kind === 'setup') download(`${stem}.json`, this.billow.printSetup(textOf(project.cooked.completed)));
    else download(`${stem}.billow`, project.cooked.bytes);
  }

  private places(): HTMLElement {
    const models = [...BUILT_IN, ...(this.shelf.dropped ? [this.shelf.dropped] : [])].map((source) => ({
      key: source.name,
      name: modelFile(source) ? source.name : titled(source.name),
      group: 'Cloth',
      open: async () => this.openModel(await this.shelf.withCompanions(source)),
    }));
    const shows = this.billow.shows.map(({ kind, name }) => ({ key: name, name: titled(name), group: titled(kind), open: () => this.openShow(name) }));
    return select('Scene', [...models, ...shows], ({ key }) => key === this.place, ({ open }) => this.queue(open));
  }

  private toolbar(): Child[] {
    const project = this.workshop?.project;
    const { past = [], present, future = [] } = project?.timeline ?? {};
    const disabled = !project?.setup.garments.length;
    return [
      this.places(),
      button('Open…', this.pickFiles, { title: 'A GLB, glTF or VRM, or a setup. You can also drop it here.' }),
      button('Undo', () => project?.undo(), { disabled: past.length === 0, title: `Undo ${present?.label ?? ''}` }),
      button('Redo', () => project?.redo(), { disabled: future.length === 0, title: `Redo ${future[0]?.label ?? ''}` }),
      element('span', { role: 'status', id: 'status' }, this.status),
      this.openings > 0 && button('Cancel', () => this.opening.abort(new Error('You cancelled it.'))),
      button('Save outfit', () => void this.save('outfit'), { disabled, title: 'The .billow file that a game loads.' }),
      button('Save setup', () => void this.save('setup'), { disabled, className: 'primary', title: 'For the command line, or to open here again.' }),
    ];
  }

  private press(event: KeyboardEvent): void {
    const { target, shiftKey } = event;
    const key = event.key.toLowerCase();
    const project = this.workshop?.project;
    const types = target instanceof HTMLInputElement && ['number', 'search'].includes(target.type);
    if (!event.ctrlKey && !event.metaKey) {
      const isControls = key === ' ' && target instanceof HTMLElement && target.matches('button, summary, [type=checkbox]');
      if (!types && !isControls && !event.altKey && !(target instanceof HTMLSelectElement)) this.page.type(key);
      return;
    }
    if (key === 'y' || (key === 'z' && shiftKey)) project?.redo();
    else if (key === 'z') project?.undo();
    else if (key === 's') void this.save('setup');
    else if (key === 'o') this.pickFiles();
    else return;
    event.preventDefault();
  }
}
