import type { Scene } from 'three';
import type { Child } from '../dom';

/** What differs between a liquid's show and a flock's. */
export interface Scenery {
  /** CSS, for what is behind the canvas. */
  readonly background: string;
  readonly scene: Scene;
  readonly hint: string;
  readonly summary: string;
  inspector(): Child[];
  draw(): void;
  type?(key: string): void;
  close(): void;
}

/** 0xRRGGBBAA as CSS. */
export const cssColor = (rgba: number) => `#${(rgba >>> 8).toString(16).padStart(6, '0')}`;
