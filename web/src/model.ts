import { I32 } from './callback.js';
import { BillowError } from './error.js';
import { withFiles, type Files } from './files.js';
import { Mesh, writeMesh, type MeshData } from './mesh.js';
import { withDecoder, type MeshoptDecoder } from './meshopt.js';
import { Outfit } from './outfit.js';
import { Block, Pointer } from './resource.js';
import { checkLength, countOf, listOf, NONE, type Runtime } from './runtime.js';
import { readTree, takeTree, withTree, type SetupSource, type Textures } from './setup.js';
import { POSE_STRIDE, readSkeleton, type Skeleton } from './skeleton.js';
import { Trial } from './trial.js';
import type { Options, Setup, Struct } from './types.js';
import type { WorldOptions } from './world.js';

export type Candidate = Struct<'bw_candidate'>;

/** A clip's name or number. Null is the rest pose. */
export type ClipChoice = string | number | null;

export type Channel = Options<'bw_channel', 'keyCount' | 'width' | 'times' | 'values'> & {
  times: ArrayLike<number>;
  values: ArrayLike<number>;
};

/** What an artist's file holds: a skeleton, meshes and clips. Destroying it destroys its trials. */
export class Model extends Pointer {
  readonly skeleton: Skeleton;
  readonly meshes: Mesh[] = [];
  /** What reading worked around, such as a missing image. */
  readonly warnings: readonly string[] = [];
  private readonly pose = new Block(this, Float32Array);
  private readonly trials = new Set<Trial>();

  /** One that was read from a file is part of an `asset`. */
  constructor(runtime: Runtime, address: number, private readonly asset = 0) {
    const { c } = runtime;
    super(runtime, address, asset ? () => c.asset_destroy(asset) : c.bw_model_destroy);
    this.skeleton = readSkeleton(runtime, c.bw_model_skeleton(address));
    if (!asset) {
      this.meshes = listOf(c.bw_model_mesh_count(address), (index) => new Mesh(this, index));
      return;
    }
    const { warnings, warningCount } = runtime.read('asset', asset);
    this.warnings = runtime.readTexts(warnings, warningCount);
    this.listFileMeshes();
  }

  get clips(): { name: string; duration: number }[] {
    const { runtime, address } = this;
    return listOf(runtime.c.bw_model_clip_count(address), (clip) => ({
      name: runtime.readText(runtime.c.bw_model_clip_name(address, clip)),
      duration: runtime.c.bw_model_clip_duration(address, clip),
    }));
  }

  /** Copies of the file's images, still encoded. A missing one is empty. */
  get images(): Uint8Array[] {
    if (!this.source) return [];
    const { images, imageCount } = this.runtime.read('asset', this.source);
    return this.runtime.readList('asset_image', images, imageCount)
      .map(({ bytes }) => this.runtime.view(Uint8Array, bytes.data, bytes.size).slice());
  }

  /** VRM 0.x faces -z, and every other model +z. */
  get facesBackward(): boolean {
    return this.source !== 0 && this.runtime.c.vrm_faces_backward(this.source) !== 0;
  }

  findClip(clip: ClipChoice): number {
    if (typeof clip !== 'string') return clip ?? NONE;
    const { runtime } = this;
    const index = runtime.scope(() => runtime.c.bw_model_find_clip(this.address, runtime.text(clip), runtime.error));
    if (index < 0) throw runtime.failure();
    return index;
  }

  /** The meshes that "NODE" or "NODE:MATERIAL,..." names. */
  findMeshes(selector: string): Mesh[] {
    const { runtime, address } = this;
    return runtime.scope(() => {
      const chosen = runtime.temporary(this.meshes.length);
      runtime.check(runtime.c.bw_model_find_garment(address, runtime.text(selector), chosen, 0, runtime.error));
      return this.meshes.filter((mesh) => runtime.data.getUint8(chosen + mesh.index));
    });
  }

  addMesh(data: MeshData): Mesh {
    const { runtime } = this;
    this.checkEditable();
    runtime.scope(() => runtime.check(runtime.c.bw_model_add_mesh(this.address, writeMesh(runtime, data), runtime.error)));
    const mesh = new Mesh(this, this.meshes.length);
    this.meshes.push(mesh);
    return mesh;
  }

  addClip(name: string): number {
    const { runtime } = this;
    runtime.scope(() => runtime.check(runtime.c.bw_model_add_clip(this.address, runtime.text(name), runtime.error)));
    return this.findClip(name);
  }

  addChannel(clip: ClipChoice, { times, values, ...rest }: Channel): void {
    const { runtime } = this;
    const parts = rest.interpolation === 'cubic' ? 3 : 1;
    runtime.scope(() => {
      const channel = runtime.struct('bw_channel', {
        ...rest,
        keyCount: times.length,
        width: countOf('values', values, parts * times.length),
        times: runtime.array(Float32Array, times),
        values: runtime.array(Float32Array, values),
      });
      runtime.check(runtime.c.bw_model_add_channel(this.address, this.findClip(clip), channel, runtime.error));
    });
  }

  /** Adds a loop to try cloth with: a humanoid walks, turns and jumps, and anything else sways. */
  addTestClip(name = 'test'): number {
    const { runtime, address } = this;
    runtime.scope(() => {
      const humanoid = runtime.struct('bw_humanoid');
      const add = (roles: number) => runtime.c.bw_model_add_test_clip(address, roles, runtime.text(name), runtime.error);
      if (this.findHumanoid(humanoid) !== 0 || add(humanoid) !== 0) runtime.check(add(0));
    });
    return this.findClip(name);
  }

  /** Adds a clip in which this humanoid moves as another does. */
  retargetClip(name: string, source: Model, clip: ClipChoice): number {
    const { runtime } = this;
    runtime.scope(() => {
      const [ours, theirs] = [runtime.struct('bw_humanoid'), runtime.struct('bw_humanoid')];
      runtime.check(this.findHumanoid(ours) || source.findHumanoid(theirs));
      runtime.check(runtime.c.bw_model_retarget_clip(
        this.address, ours, runtime.text(name), source.address, theirs, source.findClip(clip), runtime.error));
    });
    return this.findClip(name);
  }

  /** A view that the next call overwrites. */
  samplePose(clip: ClipChoice, time: number): Float32Array {
    const count = this.skeleton.names.length;
    const pose = this.pose.resize(POSE_STRIDE * count);
    this.runtime.checkBare(this.runtime.c.bw_model_sample_pose(this.address, this.findClip(clip), time, pose, count));
    return this.pose.array;
  }

  /** Each joint's matrix in the model's space, as a new array with 16 numbers a joint. */
  poseJoints(pose: ArrayLike<number> = this.skeleton.rest): Float32Array {
    const { runtime } = this;
    const count = this.skeleton.names.length;
    checkLength('the pose', pose, POSE_STRIDE * count);
    return runtime.scope(() => {
      const local = runtime.array(Float32Array, pose);
      const joints = runtime.temporary(64 * count);
      runtime.checkBare(runtime.c.bw_model_pose_joints(this.address, local, joints, count));
      return runtime.view(Float32Array, joints, 16 * count).slice();
    });
  }

  /**
   * What the command line starts from when nothing is named: a VRM's springs, or else the garments
   * and hair that a search finds. Finding nothing throws `error_missing`.
   */
  findSetup(): Setup {
    const { runtime } = this;
    const setup = takeTree(runtime, runtime.c.web_find_setup(this.address, this.source, runtime.error));
    return { max_joints: runtime.c.web_default_max_joints(), ...setup };
  }

  /** Every part that the search weighs, with why it would choose it or not. */
  findCandidates(): Candidate[] {
    const { runtime } = this;
    const candidates: Candidate[] = [];
    const report = (_: number, at: number) => candidates.push(runtime.read('bw_candidate', at));
    withTree(runtime, {}, {}, (tree) => runtime.withCallback(report, [I32, I32], (slot) => {
      const humanoid = runtime.struct('bw_humanoid');
      runtime.c.bw_setup_choose_garments(tree, this.address, this.findHumanoid(humanoid) ? 0 : humanoid, slot, 0, 0);
    }));
    return candidates;
  }

  /** A copy of the setup with every choice that it leaves open filled in, as cooking would make it. */
  completeSetup(setup: SetupSource, textures: Textures = {}): Setup {
    const { runtime } = this;
    return withTree(runtime, setup, textures, (tree) => {
      runtime.check(runtime.c.bw_setup_complete(tree, this.address, runtime.error));
      return readTree(runtime, tree);
    });
  }

  /** Puts on each garment of a setup's "wear", from `files`. Do it once, before refining. After a failure, destroy the model. */
  wear(setup: SetupSource, files: Files, meshoptDecoder?: MeshoptDecoder): void {
    const { runtime, source } = this;
    this.checkEditable();
    if (!source) throw new BillowError('error_unsupported', 'only a model that was read from a file can "wear" another');
    withTree(runtime, setup, {}, (tree) => withFiles(runtime, Object.entries(files), () =>
      withDecoder(runtime, meshoptDecoder, () => runtime.check(runtime.c.web_wear(source, tree, runtime.error)))));
    this.listFileMeshes();
  }

  /** All the meshes of a model's file, as the "proxy" of another model's garment. */
  asProxy(): { positions: number[]; triangles: number[] } {
    const { runtime, source } = this;
    if (!source) throw new BillowError('error_unsupported', 'only a model that was read from a file can be a proxy');
    const sheet = runtime.result('web_sheet', (at) => runtime.check(runtime.c.web_gather_sheet(source, at, runtime.error)));
    return {
      positions: Array.from(runtime.view(Float32Array, sheet.positions, 3 * sheet.vertexCount)),
      triangles: Array.from(runtime.view(Uint32Array, sheet.triangles, 3 * sheet.triangleCount)),
    };
  }

  /** Cuts finer each garment that has a "refine" key. Do it once, before cooking. */
  refine(setup: SetupSource): void {
    const { runtime } = this;
    this.checkEditable();
    withTree(runtime, setup, {}, (tree) => runtime.check(runtime.c.bw_model_refine(this.address, tree, runtime.error)));
  }

  /** The two earlier vertices that refining put this one between, if it did. */
  halvedEdge(mesh: number, vertex: number): number[] | undefined {
    const { runtime } = this;
    return runtime.scope(() => {
      const ends = runtime.temporary(8);
      const isNew = runtime.c.bw_model_halved_edge(this.address, mesh, vertex, ends);
      return isNew ? Array.from(runtime.view(Uint32Array, ends, 2)) : undefined;
    });
  }

  /** The outfit does not need the model afterwards. */
  cook(setup: SetupSource = this.findSetup(), textures: Textures = {}): Outfit {
    const { runtime } = this;
    return withTree(runtime, setup, textures, (tree) =>
      new Outfit(runtime, runtime.made(runtime.c.bw_outfit_cook(this.address, tree, 0, runtime.error))));
  }

  /** The outfit was cooked from this model. With none, the trial plays the animation alone. */
  createTrial(outfit?: Outfit, options: WorldOptions = {}): Trial {
    const { runtime } = this;
    const address = runtime.scope(() => runtime.made(runtime.c.bw_trial_create(
      this.address, outfit?.address ?? 0, runtime.struct('bw_world_def', options), runtime.error)));
    const trial: Trial = new Trial(this, address, () => this.trials.delete(trial));
    this.trials.add(trial);
    return trial;
  }

  private get source(): number {
    this.checkAlive();
    return this.asset;
  }

  private listFileMeshes(): void {
    const { runtime } = this;
    const all = runtime.readList('asset_mesh', runtime.read('asset', this.asset).meshes, runtime.c.bw_model_mesh_count(this.address));
    all.forEach(({ material, node, primitive }, index) => {
      this.meshes[index] ??= new Mesh(this, index, { ...material, image: material.image | 0 }, node | 0, primitive | 0);
    });
  }

  private findHumanoid(humanoid: number): number {
    const { c, error } = this.runtime;
    return this.source
      ? c.asset_find_humanoid(this.source, humanoid, error)
      : c.bw_model_find_humanoid(this.address, humanoid, error);
  }

  private checkEditable(): void {
    if (this.trials.size > 0) {
      throw new BillowError('error_busy', "a model's meshes cannot change while it has a trial; destroy that first");
    }
  }
}
