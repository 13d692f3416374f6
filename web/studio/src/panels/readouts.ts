// The two cards over the viewport: debug overlays, and timings.
import type { World } from 'billow';
import { box, element, titled } from '../dom';
import type { Child } from '../dom';
import type { Screen } from '../screen';

const AVERAGED_MILLISECONDS = 500;

export class OverlayCard {
  private isOpen = false;

  build(screen: Screen, refresh: () => void): Child[] {
    const switches = screen.overlays.map((name) => {
      const onchange = () => {
        if (!screen.shown.delete(name)) screen.shown.add(name);
        refresh();
      };
      return element('label', {}, element('input', { type: 'checkbox', checked: screen.shown.has(name), ariaLabel: titled(name), onchange }), titled(name));
    });
    const summary = element('summary', { onclick: () => (this.isOpen = !this.isOpen) }, 'Overlays');
    return [element('details', { open: this.isOpen }, summary, ...switches, ...(screen.overlayOptions?.() ?? []))];
  }
}

/** A browser's clock is coarse, so each figure is a mean over many frames. */
export class TimingCard {
  private readonly rows = box('rows');
  private readonly card = element('details', {}, element('summary', {}, 'Timings'), this.rows);
  private readonly totals = new Map<string, number>();
  private frames = 0;
  private since = 0;

  constructor(parent: HTMLElement) {
    this.rows.append('Play to measure.');
    parent.append(this.card);
  }

  /** Runs a frame's simulation and then its drawing. */
  measure(world: World, simulate: () => void, draw: () => void): void {
    world.parameters.set('stage_timings', this.card.open);
    const timed = (work: () => void) => {
      const start = performance.now();
      work();
      return (performance.now() - start) / 1000;
    };
    const seconds = { simulation: timed(simulate), ...world.stageSeconds, drawing: timed(draw) };
    if (!this.card.open) return;
    for (const [name, value] of Object.entries(seconds)) this.totals.set(name, (this.totals.get(name) ?? 0) + value);
    this.frames++;
    if (performance.now() - this.since > AVERAGED_MILLISECONDS) this.show();
  }

  private show(): void {
    const row = ([name, total]: [string, number]) =>
      box('ends', element('span', {}, titled(name)), `${((1000 * total) / this.frames).toFixed(2)} ms`);
    this.rows.replaceChildren(...[...this.totals].filter(([, total]) => total > 0).map(row));
    this.totals.clear();
    this.frames = 0;
    this.since = performance.now();
  }
}
