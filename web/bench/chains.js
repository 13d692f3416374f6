// The package as a solver of the chains benchmark, with the scene read as a VRM's springs.
// tests/oracles/chains.js describes the pipes.
import { receive, send, sendTimeOf } from '../../tests/oracles/pipes.js';
import { loadBillow, POSE_STRIDE } from '../dist/index.js';

const scene = JSON.parse(process.argv[2]);
const nodes = [{ children: [] }];
const turning = [];

function addSpring(translation) {
  const first = nodes.length;
  nodes[0].children.push(first);
  const joints = Array.from({ length: scene.bones + 1 }, (_, depth) => {
    const children = depth < scene.bones ? [first + depth + 1] : undefined;
    nodes.push({ translation: depth ? [0, -scene.boneLength, 0] : translation, children });
    if (children) turning.push(first + depth);
    return { node: first + depth, ...scene.settings };
  });
  return { joints, colliderGroups: [0] };
}

const springBone = {
  specVersion: '1.0',
  colliders: scene.colliders.map((shape) => ({ node: 0, shape: shape.tail ? { capsule: shape } : { sphere: shape } })),
  colliderGroups: [{ colliders: [...scene.colliders.keys()] }],
  springs: scene.chains.map(addSpring),
};
const billow = await loadBillow();
const gltf = { asset: { version: '2.0' }, nodes, extensions: { VRMC_springBone: springBone } };
const outfit = billow.readModel(JSON.stringify(gltf)).cook();
const world = billow.createWorld();
const roots = new Float32Array(POSE_STRIDE * scene.instances);
const rotations = new Float32Array(4 * turning.length * scene.instances);
const wearers = Array.from({ length: scene.instances }, (_, i) => {
  const transform = roots.subarray(POSE_STRIDE * i, POSE_STRIDE * (i + 1));
  return { character: world.createCharacter(outfit), transform, result: undefined };
});

// The first joint carries the motion, so the whole skeleton is posed in each frame.
function setPoses() {
  for (const { character, transform } of wearers) {
    character.pose.set(transform);
    character.setPose();
  }
}

receive(roots);
setPoses();
for (const { character } of wearers) {
  character.parameters.set('settle_time', 0);
  character.reset();
}
while (receive(roots)) {
  sendTimeOf(() => {
    setPoses();
    world.step(1 / scene.frameRate);
    for (const wearer of wearers) wearer.result = wearer.character.readPose();
  });
  let at = 0;
  for (const { result } of wearers) {
    for (const joint of turning) for (let k = 3; k < 7; k++) rotations[at++] = result[POSE_STRIDE * joint + k];
  }
  send(rotations);
}
