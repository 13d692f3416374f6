import { BillowError } from './error.js';
import { Member } from './member.js';
import { readClothInfo, type ClothInfo } from './outfit.js';
import { Parameters } from './parameters.js';
import { Block, keepStruct } from './resource.js';
import { POSE_STRIDE } from './skeleton.js';
import type { Status, Struct, Vec3 } from './types.js';
import { Vertices, type VertexOptions } from './vertices.js';

/** One simulated piece of a worn outfit. Results are in the character's space and the model's units. */
export class Cloth extends Member {
  readonly info: ClothInfo = readClothInfo(
    this.runtime,
    this.runtime.c.bw_cloth_describe(this.world.address, this.handle),
    (mesh) => this.runtime.c.bw_cloth_describe_mesh(this.world.address, this.handle, mesh),
  );

  readonly parameters = new Parameters<'cloth'>(
    'cloth',
    (index) => this.runtime.c.bw_cloth_get(this.world.address, this.handle, index),
    (index, value) => this.call((world, id) => this.runtime.c.bw_cloth_set(world, id, index, value)),
  );

  private readonly vertices = this.info.meshes.map(() => new Vertices(this));
  private readonly particles = new Block(this, Float32Array);
  private readonly frames = new Block(this, Float32Array);
  private output = 0;

  /** "ok", or what the last frame had to work around. */
  get status(): Status {
    const status = this.runtime.c.bw_cloth_status(this.world.address, this.handle);
    return this.runtime.result('bw_error', (at) => this.runtime.write('bw_error', at, { status })).status;
  }

  get substeps(): number {
    return this.runtime.c.bw_cloth_substeps(this.world.address, this.handle);
  }

  /** Deforms one of `info.meshes`, in the mesh's own vertex order. */
  readVertices(mesh = 0, options?: VertexOptions): Vertices {
    const { world, handle } = this;
    const vertices = this.vertices[mesh];
    if (!vertices) throw new BillowError('error_bad_index', `"${this.info.name}" has no mesh ${mesh}`);
    const layout = vertices.prepare(this.info.meshes[mesh]?.vertexCount ?? 0, options);
    world.check(this.runtime.c.bw_cloth_read_vertices(world.address, handle, mesh, layout));
    return vertices;
  }

  /** A box that holds every vertex of every mesh, without deforming them. */
  readBounds(): { lower: Struct<'bw_vec3'>; upper: Struct<'bw_vec3'> } {
    const { runtime } = this;
    return runtime.scope(() => {
      const [lower, upper] = [runtime.struct('bw_vec3'), runtime.struct('bw_vec3')];
      this.call((world, id) => runtime.c.bw_cloth_read_bounds(world, id, lower, upper));
      return { lower: runtime.read('bw_vec3', lower), upper: runtime.read('bw_vec3', upper) };
    });
  }

  /** A view of each particle's position. */
  readParticles(): Float32Array {
    const { runtime, world, handle, info: { particleCount } } = this;
    this.output ||= runtime.write('bw_output', keepStruct(this, 'bw_output'), { data: this.particles.resize(3 * particleCount) });
    world.check(runtime.c.bw_cloth_read_particles(world.address, handle, this.output, particleCount));
    return this.particles.array;
  }

  /** A view of each particle as a joint, laid out as a pose is. */
  readFrames(): Float32Array {
    const { particleCount } = this.info;
    const frames = this.frames.resize(POSE_STRIDE * particleCount);
    this.call((world, id) => this.runtime.c.bw_cloth_read_frames(world, id, frames, particleCount));
    return this.frames.array;
  }

  /** Adds a velocity, which fades to nothing at `radius` from a point in the world. */
  push(center: Vec3, radius: number, velocity: Vec3): void {
    const { runtime } = this;
    this.call((world, id) => runtime.c.bw_cloth_push(
      world, id, runtime.struct('bw_position', center), radius, runtime.struct('bw_vec3', velocity)));
  }

  /** Pulls a moving particle to a point in the world, until it is let go. */
  grab(particle: number, target: Vec3): void {
    const { runtime } = this;
    this.call((world, id) => runtime.c.bw_cloth_grab(world, id, particle, runtime.struct('bw_position', target)));
  }

  letGo(): void {
    this.call(this.runtime.c.bw_cloth_let_go);
  }
}
