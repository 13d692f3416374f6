// Where the tests find the native build and the sample models, and how they load one into three.js.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

export const web = fileURLToPath(new URL('..', import.meta.url));
const build = path.resolve(web, '..', process.env.BUILD ?? 'build');
const assets = process.env.BILLOW_TEST_ASSETS ?? path.resolve(web, '../../shared/assets');

export const assetPath = (name) => path.join(assets, name);
export const needsAssets = { skip: !fs.existsSync(assets) && 'the sample models are absent' };

export function runNative(program, ...args) {
  return execFileSync(path.join(build, program), args, { encoding: 'utf8', stdio: 'pipe' });
}

// It is removed when the test ends.
export function temporaryFolder(context) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'billow-'));
  context.after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

// Node decodes no images, so materials go without them.
export function loadGltf(name, ...plugins) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register((parser) => {
    parser.assignTexture = parser.loadTexture = async () => null;
    return { name: 'no images' };
  });
  plugins.forEach((plugin) => loader.register(plugin));
  return loader.parseAsync(new Uint8Array(fs.readFileSync(assetPath(name))).buffer, '');
}

export const failsAs = (status, message = /./) => ({ name: 'BillowError', status, message });

// A square of 1 m in the xy plane, on one joint, with a setup that fixes its top row.
export function createBanner(billow, side = 8) {
  const model = billow.createModel({ names: ['pole'], parents: [-1], rest: [0, 0, 0, 0, 0, 0, 1, 1, 1, 1] });
  const positions = [];
  const triangles = [];
  for (let i = 0; i < side * side; i++) {
    positions.push((i % side) / (side - 1), -Math.floor(i / side) / (side - 1), 0);
    if (i % side > 0 && i >= side) triangles.push(i, i - side, i - 1, i - 1, i - side, i - side - 1);
  }
  model.addMesh({ name: 'banner', positions, triangles });
  return { model, setup: { automatic: false, garments: [{ meshes: 'banner', fixed: [{ above: -0.01 }] }] } };
}
