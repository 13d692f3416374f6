import { F32, I32 } from './callback.js';
import { Character } from './character.js';
import { BillowError } from './error.js';
import { enums, type Enum } from './generated/abi.js';
import type { ClipChoice, Model } from './model.js';
import { parameterIndex } from './parameters.js';
import { Pointer } from './resource.js';
import type { ParameterNames, Struct } from './types.js';
import { Vertices, type VertexOptions } from './vertices.js';
import { World } from './world.js';

export type Quality = Enum<'bw_quality'>;

/** One quality of a clip at its worst. To see that moment, start the clip and step by `time`. */
export type Figure = Omit<Struct<'bw_figure'>, 'offenders' | 'offenderCount'> & {
  offenders: Struct<'bw_offender'>[];
};

/** `clip` is -1 in the rest pose. The joints are views, with a matrix of 16 numbers for each. */
export type TrialState = Omit<Struct<'bw_trial_state'>, 'joints' | 'simulatedJoints'> & {
  joints: Float32Array;
  simulatedJoints: Float32Array;
};

/** Runs a model's character through its clips, in a world of its own. */
export class Trial extends Pointer {
  /** For the wind, live parameters, grabbing and debug drawing. The trial poses and steps them. */
  readonly world: World;
  readonly character: Character;
  private readonly meshes = new Map<number, { vertices: Vertices; count: number }>();

  constructor(readonly model: Model, address: number, onDestroy: () => void) {
    const { c } = model.runtime;
    super(model.runtime, address, () => {
      c.bw_trial_destroy(address);
      onDestroy();
    }, model);
    this.world = new World(model.runtime, c.bw_trial_world(address), undefined, this);
    this.character = new Character(this.world, c.bw_trial_character(address), model.skeleton);
  }

  get state(): TrialState {
    const { runtime } = this;
    const state = runtime.read('bw_trial_state', runtime.c.bw_trial_describe(this.address));
    const view = (at: number) => runtime.view(Float32Array, at, 16 * this.model.skeleton.names.length);
    return { ...state, clip: state.clip | 0, joints: view(state.joints), simulatedJoints: view(state.simulatedJoints) };
  }

  set(name: ParameterNames['trial'], value: number | boolean): void {
    const { c, error } = this.runtime;
    this.runtime.check(c.bw_trial_set(this.address, parameterIndex('trial', name), Number(value), error));
  }

  /** Goes to the start of a clip, with the cloth settled. */
  start(clip: ClipChoice): void {
    const { c, error } = this.runtime;
    this.runtime.check(c.bw_trial_start(this.address, this.model.findClip(clip), error));
  }

  step(seconds: number): void {
    this.runtime.check(this.runtime.c.bw_trial_step(this.address, seconds, this.runtime.error));
  }

  /** Any mesh of the model as it is now, in the character's space. */
  readMesh(mesh: number, options?: VertexOptions): Vertices {
    const { runtime, address } = this;
    let kept = this.meshes.get(mesh);
    if (!kept) {
      const count = this.model.meshes[mesh]?.vertexCount;
      if (count === undefined) throw new BillowError('error_bad_index', `the model has no mesh ${mesh}`);
      this.meshes.set(mesh, (kept = { vertices: new Vertices(this), count }));
    }
    runtime.check(runtime.c.bw_trial_read_mesh(address, mesh, kept.vertices.prepare(kept.count, options), runtime.error));
    return kept.vertices;
  }

  /** Plays a clip once and measures it. `progress` hears how much is done, from 0 to 1. */
  check(clip: ClipChoice, progress?: (done: number) => void): Record<Quality, Figure> {
    const { runtime, address } = this;
    const { c } = runtime;
    const index = this.model.findClip(clip);
    runtime.withCallback((_, done) => progress?.(done), [I32, F32], (slot) => {
      c.bw_trial_watch(address, slot, 0);
      const status = c.bw_trial_check(address, index, runtime.error);
      c.bw_trial_watch(address, 0, 0);
      runtime.check(status);
    });
    const figures = Object.entries(enums.bw_quality).map(([name, quality]) => {
      const { offenders, offenderCount, ...figure } = runtime.read('bw_figure', c.bw_trial_figure(address, quality));
      return [name, { ...figure, offenders: runtime.readList('bw_offender', offenders, offenderCount) }];
    });
    return Object.fromEntries(figures) as Record<Quality, Figure>;
  }
}
