// Loads a glTF into three.js with no browser. Each node's object has its index as userData.node.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

function readBytes(folder, uri) {
  const bytes = uri.startsWith('data:')
    ? Buffer.from(uri.slice(uri.indexOf(',') + 1), 'base64')
    : readFileSync(join(folder, decodeURIComponent(uri)));
  return new Uint8Array(bytes).buffer;
}

// The loader expects a browser for files and images, and forgets which node an object came from.
function adaptParser(parser, folder) {
  const loadChunk = parser.loadBuffer.bind(parser);
  parser.loadBuffer = async (index) => {
    const { uri } = parser.json.buffers[index];
    return uri ? readBytes(folder, uri) : loadChunk(index);
  };
  parser.assignTexture = async () => null;
  parser.json.nodes.forEach((node, index) => {
    node.name = `node_${index}`;
    node.extras = { node: index };
  });
  return { name: 'adapter' };
}

export function loadGltf(path, plugins = []) {
  const loader = new GLTFLoader()
    .setMeshoptDecoder(MeshoptDecoder)
    .register((parser) => adaptParser(parser, dirname(path)));
  plugins.forEach((plugin) => loader.register(plugin));
  return loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, '');
}
