// usage: node poses.js FILE...
// Plays each glTF in three.js, and prints a JSON list with an entry for each file:
//   clip_count
//   meshes:  [{ node, primitive, vertex_count, triangles }], by node and then by primitive
//   moments: [{ clip, duration, time, points }], where clip -1 is the rest pose, and points has
//            [mesh, vertex, x, y, z] in the scene's space
// A large file gives a spread of its clips and vertices.
import { AnimationMixer, LoopOnce, Quaternion, Vector3 } from 'three';
import { loadGltf } from './load.js';

const MOST_CLIPS = 10;
const MOST_VERTICES = 100;
const FRACTIONS = [0, 0.137, 0.419, 0.773, 1];

function spread(count, most) {
  const step = Math.ceil(count / most);
  return Array.from({ length: count }, (_, index) => index).filter((index) => index % step === 0);
}

function findMeshes(scene) {
  const primitiveCounts = new Map();
  const meshes = [];
  scene.traverse((object) => {
    if (!object.geometry) return;
    let owner = object;
    while (owner.userData.node === undefined) owner = owner.parent;
    const primitive = primitiveCounts.get(owner) ?? 0;
    primitiveCounts.set(owner, primitive + 1);
    if (object.isMesh) meshes.push({ object, node: owner.userData.node, primitive });
  });
  return meshes.sort((a, b) => a.node - b.node || a.primitive - b.primitive);
}

function describeMesh({ object, node, primitive }) {
  const { index, attributes } = object.geometry;
  const { count } = attributes.position;
  const triangles = index ? Array.from(index.array) : spread(count, count);
  return { node, primitive, vertex_count: count, triangles };
}

// Rotation keys stored in bytes are not quite unit, and three.js would let that scale the mesh. It
// does normalise the result of a spline, whose keys have 12 numbers.
function normaliseRotations({ ValueTypeName, times, values }) {
  if (ValueTypeName !== 'quaternion' || values.length !== 4 * times.length) return;
  for (let at = 0; at < values.length; at += 4) {
    new Quaternion().fromArray(values, at).normalize().toArray(values, at);
  }
}

function measure(scene, meshes) {
  scene.updateMatrixWorld(true);
  return meshes.flatMap(({ object }, mesh) =>
    spread(object.geometry.attributes.position.count, MOST_VERTICES).map((vertex) => {
      const point = object.getVertexPosition(vertex, new Vector3());
      return [mesh, vertex, ...point.applyMatrix4(object.matrixWorld).toArray()];
    }),
  );
}

function play(scene, meshes, animation, clip, fraction) {
  const mixer = new AnimationMixer(scene);
  const action = mixer.clipAction(animation).setLoop(LoopOnce, 1);
  action.clampWhenFinished = true;
  action.play();
  const time = Math.fround(fraction * animation.duration);
  mixer.setTime(time);
  const points = measure(scene, meshes);
  mixer.stopAllAction();
  return { clip, duration: animation.duration, time, points };
}

async function describeFile(path) {
  const { scene, animations } = await loadGltf(path);
  animations.flatMap(({ tracks }) => tracks).forEach(normaliseRotations);
  const meshes = findMeshes(scene);
  const moments = [{ clip: -1, duration: 0, time: 0, points: measure(scene, meshes) }];
  for (const clip of spread(animations.length, MOST_CLIPS)) {
    moments.push(...FRACTIONS.map((part) => play(scene, meshes, animations[clip], clip, part)));
  }
  return { clip_count: animations.length, meshes: meshes.map(describeMesh), moments };
}

const files = [];
for (const path of process.argv.slice(2)) files.push(await describeFile(path));
console.log(JSON.stringify(files));
