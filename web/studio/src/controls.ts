// Buttons, lists and sliders.
import type { Parameter } from 'billow';
import { box, element, titled } from './dom';
import type { Child } from './dom';

const SLIDER_STEPS = 1000;
const ARROW_STEPS = 5;
const ARROWS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

export function button(text: string, onclick: () => void, more: Partial<HTMLButtonElement> = {}): HTMLButtonElement {
  return element('button', { onclick, ...more }, text);
}

export function toggle(content: Child[], isOn: boolean, onclick: () => void, className = ''): HTMLButtonElement {
  return element('button', { className, ariaPressed: String(isOn), onclick }, ...content);
}

export function item(name: string, detail: string, isOn: boolean, onclick: () => void): HTMLButtonElement {
  return Object.assign(toggle([name, element('small', {}, detail)], isOn, onclick, 'item'), { title: name });
}

export interface Choice {
  readonly name: string;
  readonly group?: string;
  readonly help?: string;
}

/** With a `prompt`, it shows that while nothing is chosen. */
export function select<Option extends Choice>(
  label: string,
  options: readonly Option[],
  isChosen: (option: Option, index: number) => boolean,
  choose: (option: Option, index: number) => void,
  prompt?: string,
): HTMLSelectElement {
  const list = element('select', { ariaLabel: label });
  if (prompt) list.append(element('option', { value: '-1', hidden: true }, prompt));
  const groups = new Map<string | undefined, HTMLElement>([[undefined, list]]);
  options.forEach(({ name, group, help }, index) => {
    if (!groups.has(group)) groups.set(group, list.appendChild(element('optgroup', { label: group })));
    groups.get(group)?.append(element('option', { value: String(index), title: help ?? '' }, name));
  });
  list.value = String(options.findIndex(isChosen));
  list.onchange = () => {
    const option = options[Number(list.value)];
    if (option) choose(option, Number(list.value));
  };
  return list;
}

export const field = (name: string, control: HTMLElement) => box('field', element('span', {}, name), control);

export type Range = Pick<Parameter, 'minimum' | 'maximum'> &
  Partial<Pick<Parameter, 'type' | 'unit' | 'help' | 'defaultValue'>> & { readonly name: string };

export interface Binding {
  readonly value: number;
  /** As the slider moves. */
  preview?: (value: number) => void;
  /** When it is let go. */
  commit?: (value: number) => void;
  /** Given for a value that the artist has set. */
  reset?: (() => void) | undefined;
}

/** A slider is even below its knee and logarithmic above, since a range can span six decades. */
function kneeOf({ maximum, defaultValue, unit }: Range): number {
  if (defaultValue === undefined) return maximum;
  if (defaultValue > 0 && defaultValue < maximum) return defaultValue;
  return maximum <= 1 && !unit ? maximum : Math.min(maximum / 100, 0.5);
}

const rounded = (value: number, digits: number) => Number(value.toPrecision(digits));

function numberInputs(range: Range, { value, preview, commit }: Binding): HTMLElement[] {
  const { minimum, maximum, type } = range;
  const name = titled(range.name);
  const knee = kneeOf(range);
  const [low, high] = [Math.asinh(minimum / knee), Math.asinh(maximum / knee)];
  const valid = (raw: number) => Math.min(Math.max(type === 'integer' ? Math.round(raw) : raw, minimum), maximum);
  const number = element('input', { type: 'number', step: 'any', ariaLabel: name });
  const track = element('input', { type: 'range', max: String(SLIDER_STEPS), ariaLabel: `${name} slider` });
  const showNumber = () => (number.value = String(type === 'integer' ? value : rounded(value, 4)));
  const showTrack = () => (track.valueAsNumber = (SLIDER_STEPS * (Math.asinh(value / knee) - low)) / (high - low));
  const follow = () => {
    const raw = knee * Math.sinh(low + ((high - low) * track.valueAsNumber) / SLIDER_STEPS);
    value = track.valueAsNumber === SLIDER_STEPS ? maximum : valid(rounded(raw, type === 'integer' ? 9 : 3));
    showNumber();
    preview?.(value);
  };
  track.oninput = follow;
  track.onchange = () => commit?.(value);
  // A step of the track may round to the same value, so an arrow goes on until it does not.
  track.onkeydown = (event) => {
    const [direction, before] = [ARROWS[event.key], value];
    if (direction === undefined) return;
    event.preventDefault();
    for (let place = track.valueAsNumber; value === before && place >= 0 && place <= SLIDER_STEPS; ) {
      track.valueAsNumber = place += direction * ARROW_STEPS;
      follow();
    }
    if (value !== before) commit?.(value);
  };
  number.onchange = () => {
    if (Number.isFinite(number.valueAsNumber)) {
      value = valid(number.valueAsNumber);
      preview?.(value);
      commit?.(value);
    }
    showNumber();
    showTrack();
  };
  showNumber();
  showTrack();
  return [number, track];
}

function checkbox(name: string, { value, preview, commit }: Binding): HTMLElement {
  const input = element('input', { type: 'checkbox', checked: value !== 0, ariaLabel: name });
  input.onchange = () => {
    preview?.(Number(input.checked));
    commit?.(Number(input.checked));
  };
  return input;
}

export function slider(range: Range, binding: Binding): HTMLElement {
  const { reset } = binding;
  const name = titled(range.name);
  return element(
    'div',
    { className: reset ? 'slider given' : 'slider', title: range.help ?? '' },
    element('span', {}, name, element('small', {}, range.unit?.replace('^2', '²').replace('^3', '³'))),
    reset && button('↺', reset, { className: 'quiet', ariaLabel: `Reset ${name}`, title: 'Back to automatic' }),
    ...(range.type === 'boolean' ? [checkbox(name, binding)] : numberInputs(range, binding)),
  );
}

export function switchOf(name: string, help: string, isOn: boolean, set: (isOn: boolean) => void): HTMLElement {
  const range = { name, help, type: 'boolean', minimum: 0, maximum: 1 } as const;
  return slider(range, { value: Number(isOn), commit: (value) => set(value !== 0) });
}

/** A slider for each row of a table, which acts at once. */
export function liveSliders<Name extends string>(
  table: readonly (Range & { name: Name })[],
  target: { get(name: Name): number; set(name: Name, value: number): void },
): HTMLElement[] {
  return table.map((row) => slider(row, { value: target.get(row.name), preview: (value) => target.set(row.name, value) }));
}
