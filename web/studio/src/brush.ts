// The brush's arithmetic, on a value for each vertex. Vertices at one position keep one value.
import type { GarmentSurvey } from './layers';
import type { Vector } from './setup';

export interface Brush {
  /** In metres. */
  radius: number;
  /** How far one stroke takes a factor toward `value`, from 0 to 1. */
  strength: number;
  value: number;
  smooths: boolean;
  mirrors: boolean;
}

export class Sheet {
  /** Empty for a vertex that is welded to an earlier one. */
  private readonly neighbours: Set<number>[];

  constructor(readonly survey: GarmentSurvey) {
    this.neighbours = survey.welds.map(() => new Set());
    survey.triangles.forEach((vertex, corner) => {
      this.join(vertex, survey.triangles[corner % 3 === 2 ? corner - 2 : corner + 1] ?? vertex);
    });
    survey.bones.forEach((vertex, end) => this.join(vertex, survey.bones[end ^ 1] ?? vertex));
  }

  /** How much of a dab each vertex gets: all of it at the middle, and none at the rim. */
  *under([x, y, z]: Vector, { radius, mirrors }: Brush): Generator<[vertex: number, share: number]> {
    const { positions, welds } = this.survey;
    for (let vertex = 0; vertex < welds.length; vertex++) {
      const weld = welds[vertex] ?? vertex;
      const across = positions[3 * weld] ?? 0;
      const dx = mirrors ? Math.abs(across) - Math.abs(x) : across - x;
      const dy = (positions[3 * weld + 1] ?? 0) - y;
      const dz = (positions[3 * weld + 2] ?? 0) - z;
      const squared = (dx * dx + dy * dy + dz * dz) / (radius * radius);
      if (squared < 1) yield [vertex, Math.min(1.5 * (1 - squared), 1) ** 2];
    }
  }

  /** The mean of a vertex and its neighbours, or of categories the commonest. */
  smoothed(values: readonly number[], vertex: number, isCategory: boolean): number {
    const weld = this.survey.welds[vertex] ?? vertex;
    const around = [weld, ...(this.neighbours[weld] ?? [])].map((other) => values[other] ?? 0);
    if (!isCategory) return around.reduce((sum, value) => sum + value) / around.length;
    const votes = (wanted: number) => around.filter((value) => value === wanted).length;
    return around.reduce((best, value) => (votes(value) > votes(best) ? value : best));
  }

  private join(first: number, second: number): void {
    const [a = first, b = second] = [this.survey.welds[first], this.survey.welds[second]];
    if (a === b) return;
    this.neighbours[a]?.add(b);
    this.neighbours[b]?.add(a);
  }
}

/** One press of the pointer. Going over a place again adds nothing, so speed does not matter. */
export class Stroke {
  readonly values: number[];
  private readonly covered: Float32Array;

  constructor(
    private readonly sheet: Sheet,
    private readonly before: readonly number[],
    private readonly brush: Brush,
    private readonly isCategory: boolean,
  ) {
    this.values = [...before];
    this.covered = new Float32Array(before.length);
  }

  get hasChanged(): boolean {
    return this.values.some((value, vertex) => value !== this.before[vertex]);
  }

  dab(center: Vector, pressure = 1): void {
    for (const [vertex, share] of this.sheet.under(center, this.brush)) {
      this.cover(vertex, share * pressure * this.brush.strength);
    }
  }

  fill(): void {
    for (const vertex of this.before.keys()) this.cover(vertex, 1);
  }

  private cover(vertex: number, amount: number): void {
    if (amount <= (this.covered[vertex] ?? 0)) return;
    this.covered[vertex] = amount;
    const from = this.before[vertex] ?? 0;
    const to = this.brush.smooths ? this.sheet.smoothed(this.before, vertex, this.isCategory) : this.brush.value;
    this.values[vertex] = this.isCategory ? to : from + (to - from) * amount;
  }
}
