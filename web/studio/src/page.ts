// The frame around a screen: its panels, its clock and its drawing, which happens only on demand.
import { button, select } from './controls';
import { byId, Region } from './dom';
import type { Child } from './dom';
import { complain, reasonOf } from './messages';
import { OverlayCard, TimingCard } from './panels/readouts';
import type { Host, Screen } from './screen';
import { Stage } from './view/stage';

const STEP_SECONDS = 1 / 60;
/** A slower machine plays in slow motion. */
const LONGEST_FRAME_SECONDS = 1 / 15;
const RATES = [{ name: '1×', rate: 1 }, { name: '¼×', rate: 1 / 4 }, { name: '¹⁄₁₆×', rate: 1 / 16 }];

export class Page implements Host {
  screen?: Screen;
  private isPlaying = false;
  private rate = 1;
  private isFrameDue = false;
  private lastFrame?: number;
  private readonly overlays = new OverlayCard();
  private readonly timings = new TimingCard(byId('timings'));
  private readonly regions: Region[];
  readonly stage = new Stage(byId('viewport'), () => this.redraw());

  constructor(toolbar: () => Child[]) {
    const panel = (id: string, build: (screen: Screen) => Child[]) =>
      new Region(byId(id), () => (this.screen ? build(this.screen) : []));
    this.regions = [
      new Region(byId('toolbar'), toolbar),
      panel('outline', (screen) => screen.outline()),
      panel('inspector', (screen) => screen.inspector()),
      panel('transport', (screen) => [...this.clockControls(screen), ...screen.transport()]),
      panel('overlays', (screen) => this.overlays.build(screen, () => this.refresh())),
    ];
  }

  /** It plays at once, unless the user has asked the browser for less motion. */
  show(screen: Screen): void {
    this.screen?.close();
    this.screen = screen;
    this.timings.forget();
    this.isPlaying = !matchMedia('(prefers-reduced-motion: reduce)').matches;
    this.refresh();
  }

  refresh(): void {
    this.screen?.sync?.();
    for (const region of this.regions) region.refresh();
    byId('hint').textContent = this.screen?.hint ?? '';
    this.redraw();
  }

  refreshToolbar(): void {
    this.regions[0]?.refresh();
  }

  pause(): void {
    this.isPlaying = false;
    this.refresh();
  }

  type(key: string): void {
    if (key === ' ') this.togglePlay();
    else if (key === '.') this.stepOnce();
    else this.screen?.type?.(key);
  }

  private togglePlay(): void {
    this.isPlaying = !this.isPlaying;
    this.refresh();
  }

  private stepOnce(): void {
    if (this.screen?.isFrozen === false) this.screen.advance(STEP_SECONDS);
    this.pause();
  }

  private clockControls(screen: Screen): Child[] {
    const control = (symbol: string, name: string, action: () => void, className = '') =>
      button(symbol, action, { ariaLabel: name, title: name, className, disabled: screen.isFrozen });
    const restart = () => {
      screen.restart();
      this.refresh();
    };
    return [
      control('↺', 'Restart', restart),
      control(this.isPlaying ? '❚❚' : '►', this.isPlaying ? 'Pause' : 'Play', () => this.togglePlay(), 'primary play'),
      control('›', 'Step', () => this.stepOnce()),
      select('Speed', RATES, ({ rate }) => rate === this.rate, ({ rate }) => (this.rate = rate)),
    ];
  }

  private redraw(): void {
    if (this.isFrameDue) return;
    this.isFrameDue = true;
    requestAnimationFrame((now) => {
      this.isFrameDue = false;
      if (this.screen) this.frame(this.screen, now);
    });
  }

  private frame(screen: Screen, now: number): void {
    const seconds = this.rate * Math.min((now - (this.lastFrame ?? now)) / 1000, LONGEST_FRAME_SECONDS);
    const moves = this.isPlaying && !screen.isFrozen;
    this.lastFrame = moves ? now : undefined;
    if (!moves) {
      screen.draw();
      return;
    }
    try {
      this.timings.measure(screen.world, () => screen.advance(seconds), () => screen.draw());
      this.redraw();
    } catch (failure) {
      complain('playing', `Playing has stopped: ${reasonOf(failure)}`);
      this.pause();
    }
  }
}
