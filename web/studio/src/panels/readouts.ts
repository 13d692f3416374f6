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
  private readonly totals = new Map<string, number | undefined>();
  private frames = 0;
  private since = 0;

  constructor(parent: HTMLElement) {
    parent.append(this.card);
  }

  forget(): void {
    this.rows.replaceChildren('Play to measure.');
    this.totals.clear();
    this.frames = 0;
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
    for (const [name, value] of Object.entries(seconds)) {
      // A stage keeps its row once it has been seen to take any time.
      const total = this.totals.get(name);
      this.totals.set(name, value > 0 ? (total ?? 0) + value : total);
    }
    this.frames++;
    if (performance.now() - this.since > AVERAGED_MILLISECONDS) this.show();
  }

  private show(): void {
    this.rows.replaceChildren();
    for (const [name, total] of this.totals) {
      if (total === undefined) continue;
      this.rows.append(box('ends', element('span', {}, titled(name)), `${((1000 * total) / this.frames).toFixed(2)} ms`));
      this.totals.set(name, 0);
    }
    this.frames = 0;
    this.since = performance.now();
  }
}
