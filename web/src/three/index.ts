export { FlockMesh, type FlockMeshOptions } from './flock-mesh.js';
export { readGltf, type LoadedGltf } from './read.js';
export { Stage, type DressOptions } from './stage.js';
export type { Garment } from './garment.js';
export type { Wearer } from './wearer.js';
