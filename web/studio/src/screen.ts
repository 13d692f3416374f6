import type { Overlay, World } from 'billow';
import type { Child } from './dom';
import type { Stage } from './view/stage';

export const FLOCK_OVERLAYS: readonly Overlay[] = ['boids', 'guides'];

/** What the page gives the screen that it shows. */
export interface Host {
  readonly stage: Stage;
  /** Builds the panels again, and draws. */
  refresh(): void;
  /** Stops the clock. */
  pause(): void;
}

/** What fills the window: a model, or a liquid or a flock. */
export interface Screen {
  readonly world: World;
  /** The overlays that show something of it, and those that are on. */
  readonly overlays: readonly Overlay[];
  readonly shown: Set<Overlay>;
  readonly hint: string;
  /** It is holding still, whatever the clock does. */
  readonly isFrozen: boolean;
  /** Catches up with its state, before the panels are built. */
  sync?(): void;
  outline(): Child[];
  inspector(): Child[];
  transport(): Child[];
  overlayOptions?(): Child[];
  advance(seconds: number): void;
  restart(): void;
  draw(): void;
  type?(key: string): void;
  close(): void;
}
