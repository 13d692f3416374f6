import { BillowError } from './error.js';
import { withFiles, type Files } from './files.js';
import { withDecoder, type MeshoptDecoder } from './meshopt.js';
import { Model } from './model.js';
import { Outfit } from './outfit.js';
import { readParameters } from './parameters.js';
import { countOf, listOf, Runtime } from './runtime.js';
import { readTree, takeTree, withTree, type SetupSource } from './setup.js';
import { Show } from './show.js';
import { writeSkeleton, type Skeleton } from './skeleton.js';
import { Volume, type VolumeOptions } from './surroundings.js';
import type { Bytes, Parameter, ParameterTable, Setup, Struct } from './types.js';
import { World, type WorldOptions } from './world.js';

export interface ModelOptions {
  /** For messages. */
  name?: string;
  /** The buffers and images that a .gltf refers to, by path or bare name. Nothing is ever fetched. */
  files?: Files;
  /** For a file with meshopt compression. */
  meshoptDecoder?: MeshoptDecoder;
}

/** A model that is made in code. Its clips play on the spot, and each stands for a speed along +z. */
export interface Scene {
  model: Model;
  setup: Setup;
  materials: Struct<'scene_material'>[];
  clipSpeeds: number[];
  wind: Struct<'bw_vec3'>;
}

/** As `bw_proxy_info` describes it. The arrays are the caller's own. */
export interface Proxy {
  pieceCount: number;
  borderCount: number;
  positions: Float32Array;
  triangles: Uint32Array;
  sourceTriangles: Uint32Array;
  sourceWeights: Float32Array;
}

/** One instance of the library, with a memory of its own. Objects of two instances do not mix. */
export class Billow {
  /** The layer below this API: the module's functions and memory. It may change in any release. */
  readonly runtime: Runtime;

  /** For a host that makes the instance itself. Others call `loadBillow`. */
  constructor(instance: WebAssembly.Instance) {
    this.runtime = new Runtime(instance);
  }

  get version(): string {
    return this.runtime.readText(this.runtime.c.bw_version());
  }

  /** The size of the module's memory, which never shrinks. */
  get memoryBytes(): number {
    return this.runtime.data.byteLength;
  }

  /** What a garment's "preset" can name. */
  get presets(): Struct<'bw_preset'>[] {
    const { runtime } = this;
    return listOf(runtime.c.bw_preset_count(), (i) => runtime.read('bw_preset', runtime.c.bw_preset_at(i)));
  }

  /** The built-in liquid and flock scenes. */
  get shows(): { kind: string; name: string }[] {
    const shows = [];
    for (let at; (at = this.runtime.c.scene_file_at(shows.length)); ) {
      const { kind, name } = this.runtime.read('scene_file', at);
      shows.push({ kind, name });
    }
    return shows;
  }

  /** Every tunable of a table, with its unit, range, default and help. */
  parameters<Table extends ParameterTable>(table: Table): Parameter<Table>[] {
    return readParameters(this.runtime, table);
  }

  createWorld(options: WorldOptions = {}): World {
    const { runtime } = this;
    const address = runtime.scope(() => runtime.c.bw_world_create(runtime.struct('bw_world_def', options), runtime.error));
    return new World(runtime, runtime.made(address), runtime.c.bw_world_destroy);
  }

  /** Reads a GLB, glTF or VRM, and in the tools an OBJ, with the command line's own reader. */
  readModel(bytes: Bytes | string, { name = 'model', files = {}, meshoptDecoder }: ModelOptions = {}): Model {
    const { runtime } = this;
    const asset = runtime.made(withFiles(runtime, [[name, bytes], ...Object.entries(files)], () =>
      withDecoder(runtime, meshoptDecoder, () => runtime.c.asset_read(runtime.text(name), 0, runtime.error))));
    return new Model(runtime, runtime.read('asset', asset).model, asset);
  }

  /** An empty model, to add an engine's own meshes and clips to. */
  createModel(skeleton: Skeleton): Model {
    const { runtime } = this;
    return new Model(runtime, runtime.made(runtime.scope(() =>
      runtime.c.bw_model_create(writeSkeleton(runtime, skeleton), 0, runtime.error))));
  }

  /** "runner", "flag" or "skirt". The caller destroys the model. */
  createScene(name = 'runner'): Scene {
    const { runtime } = this;
    const scene = runtime.result('scene', (at) => runtime.check(runtime.c.scene_create(at, runtime.text(name), runtime.error)));
    const model = new Model(runtime, scene.model);
    return {
      model,
      setup: takeTree(runtime, scene.setup),
      materials: runtime.readList('scene_material', scene.materials, scene.materialCount),
      clipSpeeds: Array.from(runtime.view(Float32Array, scene.clipSpeeds, model.clips.length)),
      wind: scene.wind,
    };
  }

  /** The description of one of `shows`, to change and then open. */
  describeShow(name: string): Setup {
    const { runtime, shows } = this;
    if (!shows.some((show) => show.name === name)) {
      throw new BillowError('error_unknown_name', `there is no show "${name}"; there are ${shows.map((s) => s.name).join(', ')}`);
    }
    return takeTree(runtime, runtime.scope(() => runtime.c.scene_file_read(runtime.text(name), runtime.error)));
  }

  /** Starts a built-in show by its name, or one that is described. */
  openShow(show: string | Setup, options: WorldOptions = {}): Show {
    const { runtime } = this;
    return withTree(runtime, typeof show === 'string' ? this.describeShow(show) : show, {}, (tree) =>
      new Show(runtime, runtime.made(runtime.c.show_create(tree, runtime.struct('bw_world_def', options), runtime.error))));
  }

  /** Reads a .billow file. */
  loadOutfit(bytes: Bytes): Outfit {
    const { runtime } = this;
    return new Outfit(runtime, runtime.made(runtime.scope(() => {
      const { data, size } = runtime.span(bytes);
      return runtime.c.bw_outfit_load(data, size, 0, runtime.error);
    })));
  }

  /** Reads a setup file as the command line does. A fault's message has its line and column. */
  parseSetup(file: string | Bytes): Setup {
    return withTree(this.runtime, file, {}, (tree) => readTree(this.runtime, tree));
  }

  /** Lays a setup out as `billow setup` does. */
  printSetup(setup: SetupSource): string {
    const { runtime } = this;
    return withTree(runtime, setup, {}, (tree) => {
      const address = runtime.made(runtime.c.web_print_setup(tree, runtime.error));
      const text = runtime.readText(address);
      runtime.c.web_free(address);
      return text;
    });
  }

  /** One even sheet of at most `budget` vertices, to simulate in place of any list of triangles. */
  createProxy(garment: { positions: ArrayLike<number>; triangles: ArrayLike<number> }, budget: number): Proxy {
    const { runtime } = this;
    const proxy = runtime.made(runtime.scope(() =>
      runtime.c.bw_proxy_create(runtime.struct('bw_proxy_def', { budget, ...this.surface(garment) }), 0, runtime.error)));
    const info = runtime.read('bw_proxy_info', runtime.c.bw_proxy_describe(proxy));
    const made = {
      pieceCount: info.pieceCount,
      borderCount: info.borderCount,
      positions: runtime.view(Float32Array, info.positions, 3 * info.vertexCount).slice(),
      triangles: runtime.view(Uint32Array, info.triangles, 3 * info.triangleCount).slice(),
      sourceTriangles: runtime.view(Uint32Array, info.sourceTriangles, info.vertexCount).slice(),
      sourceWeights: runtime.view(Float32Array, info.sourceWeights, 3 * info.vertexCount).slice(),
    };
    runtime.c.bw_proxy_destroy(proxy);
    return made;
  }

  createVolume(options: VolumeOptions): Volume {
    const { runtime } = this;
    const address = runtime.scope(() =>
      runtime.c.bw_volume_create(runtime.struct('bw_volume_def', { ...options, ...this.surface(options) }), 0, runtime.error));
    return new Volume(runtime, runtime.made(address), runtime.c.bw_volume_release);
  }

  // Each array is read only as it is copied, since a mesh's are views that growth would empty.
  private surface(mesh: { positions: ArrayLike<number>; triangles?: ArrayLike<number> }) {
    return {
      vertexCount: countOf('positions', mesh.positions, 3),
      triangleCount: countOf('triangles', mesh.triangles ?? [], 3),
      positions: { data: this.runtime.array(Float32Array, mesh.positions) },
      triangles: this.runtime.array(Uint32Array, mesh.triangles),
    };
  }
}
