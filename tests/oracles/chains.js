// usage: node chains.js SCENE_JSON
// Runs the chains benchmark in three-vrm, for bench/node_chains.c. Numbers pass in binary.
//   In, to start with and then for each frame: a bw_transform for each instance's root.
//   Out, for each frame: its seconds as a double, and a bw_quat for each turning joint.
import {
  VRMSpringBoneCollider,
  VRMSpringBoneColliderShapeCapsule,
  VRMSpringBoneColliderShapeSphere,
  VRMSpringBoneJoint,
  VRMSpringBoneManager,
} from '@pixiv/three-vrm';
import { Bone, Vector3 } from 'three';
import { receive, send } from './pipes.js';

const TRANSFORM_FLOATS = 10;
const scene = JSON.parse(process.argv[2]);

function createCollider({ radius, offset, tail }) {
  const sphere = { radius, offset: new Vector3(...offset) };
  return new VRMSpringBoneCollider(
    tail
      ? new VRMSpringBoneColliderShapeCapsule({ ...sphere, tail: new Vector3(...tail) })
      : new VRMSpringBoneColliderShapeSphere(sphere),
  );
}

function addBone(parent, position) {
  const bone = new Bone();
  bone.position.fromArray(position);
  parent.add(bone);
  return bone;
}

function createCharacter() {
  const root = new Bone();
  const colliders = scene.colliders.map(createCollider);
  root.add(...colliders);
  const groups = [{ colliders }];
  const manager = new VRMSpringBoneManager();
  for (const position of scene.chains) {
    let bone = addBone(root, position);
    for (let depth = 0; depth < scene.bones; depth++) {
      const tail = addBone(bone, [0, -scene.boneLength, 0]);
      bone.updateMatrix();
      manager.addJoint(new VRMSpringBoneJoint(bone, tail, scene.settings, groups));
      bone = tail;
    }
  }
  return { root, manager };
}

function place(root, transforms, instance) {
  root.position.fromArray(transforms, TRANSFORM_FLOATS * instance);
  root.quaternion.fromArray(transforms, TRANSFORM_FLOATS * instance + 3);
}

const characters = Array.from({ length: scene.instances }, createCharacter);
const joints = characters.flatMap(({ manager }) => [...manager.joints]);
const roots = new Float32Array(TRANSFORM_FLOATS * characters.length);
const rotations = new Float32Array(4 * joints.length);

receive(roots);
characters.forEach(({ root, manager }, instance) => {
  place(root, roots, instance);
  root.updateWorldMatrix(false, true);
  manager.setInitState();
});
while (receive(roots)) {
  const start = performance.now();
  characters.forEach(({ root, manager }, instance) => {
    place(root, roots, instance);
    manager.update(1 / scene.frameRate);
  });
  send(Float64Array.of((performance.now() - start) / 1000));
  joints.forEach(({ bone }, index) => bone.quaternion.toArray(rotations, 4 * index));
  send(rotations);
}
