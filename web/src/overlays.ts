import type { Enum } from './generated/abi.js';
import { Block } from './resource.js';
import { enumValue } from './structs.js';
import type { Options } from './types.js';
import type { World } from './world.js';

export type Overlay = Enum<'bw_overlay'>;
export type OverlayOptions = Pick<Options<'bw_debug_draw'>, 'parameter' | 'origin'>;

/** Vertices with 3 floats of position and 3 of sRGB colour. The arrays are views. */
export class Stream {
  count = 0;
  private capacity = 0;
  private readonly points: Block<Float32Array>;
  private readonly tints: Block<Float32Array>;

  constructor(world: World) {
    this.points = new Block(world, Float32Array);
    this.tints = new Block(world, Float32Array);
  }

  get positions(): Float32Array {
    return this.points.array.subarray(0, 3 * this.count);
  }

  get colors(): Float32Array {
    return this.tints.array.subarray(0, 3 * this.count);
  }

  /** Makes room for the last count, and describes that room to C. */
  prepare(): Options<'web_stream'> {
    const capacity = (this.capacity = this.count > this.capacity ? 2 * this.count : this.capacity);
    return { capacity, positions: this.points.resize(3 * capacity), colors: this.tints.resize(3 * capacity) };
  }

  get fits(): boolean {
    return this.count <= this.capacity;
  }
}

/** A debug drawing in the world's space: a vertex a point, two a line and three a triangle. */
export class Overlays {
  readonly points: Stream;
  readonly lines: Stream;
  readonly triangles: Stream;

  constructor(private readonly world: World) {
    this.points = new Stream(world);
    this.lines = new Stream(world);
    this.triangles = new Stream(world);
  }

  draw(names: Iterable<Overlay>, options: OverlayOptions): this {
    const { world, points, lines, triangles } = this;
    const { runtime } = world;
    const overlays = [...names].reduce((bits, name) => bits | enumValue('bw_overlay', name), 0);
    do {
      const drawn = runtime.result('web_overlays', (at) => {
        runtime.write('web_overlays', at, { points: points.prepare(), lines: lines.prepare(), triangles: triangles.prepare() });
        world.check(runtime.c.web_draw_overlays(world.address, runtime.struct('bw_debug_draw', { ...options, overlays }), at));
      });
      points.count = drawn.points.count;
      lines.count = drawn.lines.count;
      triangles.count = drawn.triangles.count;
    } while (!points.fits || !lines.fits || !triangles.fits);
    return this;
  }
}
