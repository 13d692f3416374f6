// usage: node springs.js FILE...
// Swings each glTF's spring bones in three-vrm at 60 Hz, and prints a JSON list with an entry for
// each file:
//   tips: [{ node, offset, length }], the end of each chain in a node's space, and the chain's length
//   runs: [{ clip, frames }], where clip -1 is the rest pose, and each frame is the scene's position
//         and its turn about y, then each tip's place in the world
//   held: the same runs, with each bone's length held at its true one
// Each clip is played where it stands. A last run carries the whole scene about. Before its first
// frame, each run hangs for two seconds, since a pose may start with a chain inside a collider.
import { VRMSpringBoneLoaderPlugin } from '@pixiv/three-vrm';
import { AnimationMixer, LoopOnce, Vector3 } from 'three';
import { loadGltf } from './load.js';

const RATE = 60;
const HANGING_FRAMES = 120;
const CARRIED_SECONDS = 4;

function findTips(manager) {
  const joints = [...manager.joints];
  const heads = new Set(joints.map(({ bone }) => bone));
  const endOf = ({ bone, child, initialLocalChildPosition }) =>
    child ? { object: child, offset: new Vector3() } : { object: bone, offset: initialLocalChildPosition };
  const place = ({ object, offset }) => object.localToWorld(offset.clone());
  const lengthTo = (joint) => {
    const above = joints.find(({ child }) => child === joint.bone);
    const start = joint.bone.getWorldPosition(new Vector3());
    return start.distanceTo(place(endOf(joint))) + (above ? lengthTo(above) : 0);
  };
  return joints
    .filter(({ child }) => !heads.has(child))
    .map((joint) => ({ ...endOf(joint), length: lengthTo(joint), place: () => place(endOf(joint)) }));
}

function carry(scene, time, reach) {
  const ease = reach > 0 ? Math.min(time, 1) ** 2 : 0;
  scene.position.set(Math.sin(3 * time), 0.3 * Math.sin(5 * time), 0.5 * Math.sin(2 * time));
  scene.position.multiplyScalar(reach * ease);
  scene.rotation.y = 0.8 * ease * Math.sin(2 * time);
}

// Matrices are brought up to date before each step, since three-vrm measures bones from them.
function run({ scene, animations, userData }, tips, clip, reach) {
  const mixer = new AnimationMixer(scene);
  if (clip >= 0) {
    mixer.clipAction(animations[clip]).setLoop(LoopOnce, 1).play().clampWhenFinished = true;
  }
  const seconds = reach > 0 ? CARRIED_SECONDS : animations[clip].duration;
  const frames = [];
  for (let frame = 0; frame <= seconds * RATE; frame++) {
    mixer.update(frame === 0 ? 0 : 1 / RATE);
    carry(scene, frame / RATE, reach);
    if (frame === 0) {
      scene.updateMatrixWorld(true);
      userData.vrmSpringBoneManager.reset();
    }
    for (let step = 0; step < (frame === 0 ? HANGING_FRAMES : 1); step++) {
      scene.updateMatrixWorld(true);
      userData.vrmSpringBoneManager.update(1 / RATE);
    }
    const places = tips.flatMap((tip) => tip.place().toArray());
    frames.push([...scene.position.toArray(), scene.rotation.y, ...places]);
  }
  mixer.stopAllAction();
  return { clip, frames };
}

// three-vrm measures a bone from its head, which the joint above has just moved, to its tail, which
// has not moved yet. So in a fast swing it works with lengths that the bones do not have.
function holdLengths({ scene, userData }) {
  userData.vrmSpringBoneManager.reset();
  scene.updateMatrixWorld(true);
  for (const joint of userData.vrmSpringBoneManager.joints) {
    joint._calcWorldSpaceBoneLength();
    joint._calcWorldSpaceBoneLength = () => {};
  }
}

async function describeFile(path) {
  const gltf = await loadGltf(path, [(parser) => new VRMSpringBoneLoaderPlugin(parser)]);
  const tips = findTips(gltf.userData.vrmSpringBoneManager);
  const reach = 0.5 * Math.max(...tips.map(({ length }) => length));
  const runAll = () => [
    ...gltf.animations.map((_, clip) => run(gltf, tips, clip, 0)),
    run(gltf, tips, gltf.animations.length - 1, reach),
  ];
  const runs = runAll();
  holdLengths(gltf);
  const held = runAll();
  const describe = ({ object, offset, length }) => ({
    node: object.userData.node,
    offset: offset.toArray(),
    length,
  });
  return { tips: tips.map(describe), runs, held };
}

const files = [];
for (const path of process.argv.slice(2)) files.push(await describeFile(path));
console.log(JSON.stringify(files));
