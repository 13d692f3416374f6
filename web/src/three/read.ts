// Hands what three.js has loaded to billow's own glTF reader, so that the model is the command line's.
import type { Mesh, Object3D } from 'three';
import type { Billow, Model } from '../index.js';

/** What `GLTFLoader` gives. */
export interface LoadedGltf {
  scene: Object3D;
  userData: Record<string, unknown>;
  parser: {
    json: unknown;
    plugins: Record<string, { loadBufferView?: (index: number) => Promise<ArrayBuffer> | null }>;
    loadBufferView(index: number): Promise<ArrayBuffer>;
    getDependency(type: string, index: number): Promise<unknown>;
  };
}

interface ViewUser { bufferView?: number }
interface Document {
  accessors?: (ViewUser & { sparse?: { indices: ViewUser; values: ViewUser } })[];
  bufferViews?: { byteStride?: number }[];
  images?: unknown[];
  extensionsRequired?: string[];
}

// Afresh, since three.js rescales skin weights in the copy that it keeps.
function loadView(parser: LoadedGltf['parser'], index: number): Promise<ArrayBuffer> {
  for (const plugin of Object.values(parser.plugins)) {
    const decoded = plugin.loadBufferView?.(index);
    if (decoded) return decoded;
  }
  return parser.loadBufferView(index);
}

/**
 * Each view that an accessor uses becomes a buffer of its own, as three.js has fetched and
 * decompressed it. Images are left behind.
 */
export async function readGltf(billow: Billow, { parser }: LoadedGltf): Promise<Model> {
  const json = parser.json as Document;
  const used = new Set(json.accessors?.flatMap(({ bufferView, sparse }) =>
    [bufferView, sparse?.indices.bufferView, sparse?.values.bufferView]));
  const views = [...(json.bufferViews ?? []), {}];
  const contents = await Promise.all(views.map(async (_, index) => used.has(index) ? loadView(parser, index) : new ArrayBuffer(4)));
  const document = {
    ...json,
    buffers: contents.map(({ byteLength }, index) => ({ byteLength, uri: `${index}.bin` })),
    bufferViews: contents.map(({ byteLength }, buffer) => ({ buffer, byteLength, byteStride: views[buffer]?.byteStride })),
    images: json.images?.map(() => ({ bufferView: views.length - 1, mimeType: 'image/png' })),
    extensionsRequired: json.extensionsRequired?.filter((name) => !name.endsWith('_meshopt_compression')),
  };
  const files = Object.fromEntries(contents.map((bytes, index) => [`${index}.bin`, bytes]));
  return billow.readModel(JSON.stringify(document), { name: 'the glTF', files });
}

/** Joint i is node i. */
export function findJoints({ parser }: LoadedGltf, count: number): Promise<Object3D[]> {
  return Promise.all(Array.from({ length: count }, (_, node) => parser.getDependency('node', node) as Promise<Object3D>));
}

/** A node's primitives, in order. The loader makes them the node itself, or children that are no nodes. */
export function findPrimitives(node: Object3D, joints: ReadonlySet<Object3D>): Mesh[] {
  const below = node.children.filter((child) => !joints.has(child)).flatMap((child) => findPrimitives(child, joints));
  return 'geometry' in node ? [node as Mesh, ...below] : below;
}
