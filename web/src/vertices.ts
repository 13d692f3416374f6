import { Block, keepStruct, type Resource } from './resource.js';

export interface VertexOptions {
  /** True by default. */
  normals?: boolean;
  tangents?: boolean;
}

/**
 * A mesh's vertices as they were last read. Each property gives a view of the module's memory, so
 * keep this object and not the arrays. An attribute that was not asked for is empty.
 */
export class Vertices {
  private readonly blocks: Record<'positions' | 'normals' | 'tangents', Block<Float32Array>>;
  private readonly layout: number;
  private shape = -1;

  constructor(private readonly owner: Resource) {
    const block = () => new Block(owner, Float32Array);
    this.blocks = { positions: block(), normals: block(), tangents: block() };
    this.layout = keepStruct(owner, 'bw_vertex_layout');
  }

  get positions(): Float32Array {
    return this.blocks.positions.array;
  }

  get normals(): Float32Array {
    return this.blocks.normals.array;
  }

  get tangents(): Float32Array {
    return this.blocks.tangents.array;
  }

  /** The address of a bw_vertex_layout for C to fill these through. */
  prepare(count: number, { normals = true, tangents = false }: VertexOptions = {}): number {
    const shape = 4 * count + (normals ? 2 : 0) + (tangents ? 1 : 0);
    if (shape !== this.shape) {
      const output = (block: Block<Float32Array>, width: number) => {
        const address = block.resize(width * count);
        return { data: width ? address : 0 };
      };
      this.owner.runtime.write('bw_vertex_layout', this.layout, {
        capacity: count,
        positions: output(this.blocks.positions, 3),
        normals: output(this.blocks.normals, normals ? 3 : 0),
        tangents: output(this.blocks.tangents, tangents ? 4 : 0),
      });
      this.shape = shape;
    }
    return this.layout;
  }
}
