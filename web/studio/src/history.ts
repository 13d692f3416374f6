// Undo and redo over states that are never changed in place, and so share what they have in common.

const MOST_STEPS = 200;

export interface Step<State> {
  /** What the user did to reach it. */
  readonly label: string;
  readonly state: State;
}

export interface Timeline<State> {
  readonly past: readonly Step<State>[];
  readonly present: Step<State>;
  readonly future: readonly Step<State>[];
}

export function begin<State>(state: State): Timeline<State> {
  return { past: [], present: { label: '', state }, future: [] };
}

export function record<State>({ past, present }: Timeline<State>, label: string, state: State): Timeline<State> {
  return { past: [...past, present].slice(-MOST_STEPS), present: { label, state }, future: [] };
}

export function undo<State>(timeline: Timeline<State>): Timeline<State> {
  const { past, present, future } = timeline;
  const before = past.at(-1);
  return before ? { past: past.slice(0, -1), present: before, future: [present, ...future] } : timeline;
}

export function redo<State>(timeline: Timeline<State>): Timeline<State> {
  const [next, ...future] = timeline.future;
  return next ? { past: [...timeline.past, timeline.present], present: next, future } : timeline;
}
