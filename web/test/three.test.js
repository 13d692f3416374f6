import assert from 'node:assert/strict';
import test from 'node:test';
import { VRMLoaderPlugin } from '@pixiv/three-vrm';
import { AnimationMixer, Matrix4, PerspectiveCamera, Vector3 } from 'three';
import { loadBillow } from '../dist/index.js';
import { FlockMesh, readGltf, Stage } from '../dist/three/index.js';
import { failsAs, loadGltf, needsAssets } from './support.js';

const billow = await loadBillow();

test("the Knight's cape keeps its pins where three.js skins them, and its hem swings", needsAssets, async () => {
  const gltf = await loadGltf('characters/Knight.glb');
  const stage = new Stage(billow);
  const wearer = await stage.dress(gltf);
  const mixer = new AnimationMixer(gltf.scene);
  mixer.clipAction(gltf.animations.find(({ name }) => name.startsWith('Running'))).play();
  gltf.scene.scale.setScalar(2);
  for (let frame = 0; frame < 45; frame++) {
    mixer.update(1 / 60);
    gltf.scene.position.z += 0.1;
    stage.update(1 / 60);
  }
  gltf.scene.updateMatrixWorld(true);
  const [garment] = wearer.garments;
  const placeOf = (mesh, vertex) => mesh.localToWorld(mesh.getVertexPosition(vertex, new Vector3()));
  const gaps = Array.from({ length: garment.geometry.attributes.position.count },
    (_, vertex) => placeOf(garment, vertex).distanceTo(placeOf(garment.original, vertex)));
  assert.equal(garment.original.name, 'Knight_Cape');
  assert.ok(Math.min(...gaps) < 1e-4 && Math.max(...gaps) > 0.05, `${Math.min(...gaps)} to ${Math.max(...gaps)}`);
  assert.equal(garment.original.layers.mask, 0);
  wearer.dispose();
  stage.update(1 / 60);
  assert.deepEqual([garment.parent, garment.original.layers.mask], [null, 1]);
});

for (const name of ['Knight_Cape', 'Knight_Body']) {
  test(`a morph target moves ${name} as three.js would, on top of the cloth`, needsAssets, async () => {
    const gltf = await loadGltf('characters/Knight.glb', ({ json }) => {
      const mesh = json.meshes[json.nodes.find((node) => node.name === name).mesh];
      const [primitive] = mesh.primitives;
      primitive.targets = [{ POSITION: primitive.attributes.POSITION, NORMAL: primitive.attributes.NORMAL }];
      mesh.weights = [0.05];
      return { name: 'a morph target' };
    });
    const stage = new Stage(billow);
    const setup = { automatic: false, garments: [{ meshes: name, fixed: [{ above: 0.8 }] }] };
    const [garment] = (await stage.dress(gltf, { setup })).garments;
    const mixer = new AnimationMixer(gltf.scene);
    mixer.clipAction(gltf.animations.find((clip) => clip.name.startsWith('Running'))).play();
    mixer.update(0.3);
    gltf.scene.rotation.y = 1;
    gltf.scene.scale.setScalar(2);
    stage.update(1 / 60);
    const placesAt = (weight) => {
      garment.original.morphTargetInfluences[0] = weight;
      stage.update(0);
      gltf.scene.updateMatrixWorld(true);
      return [garment, garment.original].map((mesh) => Array.from({ length: mesh.geometry.attributes.position.count },
        (_, vertex) => mesh.localToWorld(mesh.getVertexPosition(vertex, new Vector3()))));
    };
    const [before, after] = [placesAt(0.05), placesAt(0.3)];
    const [ours, theirs] = after.map((places, mesh) => places.map((place, vertex) => place.sub(before[mesh][vertex])));
    assert.ok(theirs.some((offset) => offset.length() > 0.1));
    assert.ok(ours.every((offset, vertex) => offset.distanceTo(theirs[vertex]) < 1e-4));
  });
}

test("a VRM's joints move as a character's do, with nothing fed back, and three-vrm stands aside", needsAssets, async () => {
  const gltf = await loadGltf('vrm/ChurroChurro.vrm', (parser) => new VRMLoaderPlugin(parser));
  const { vrm } = gltf.userData;
  const manager = vrm.springBoneManager;
  const stage = new Stage(billow, { deterministic: true });
  const wearer = await stage.dress(gltf);
  assert.equal(vrm.springBoneManager, undefined);

  const world = billow.createWorld({ deterministic: true });
  const character = world.createCharacter((await readGltf(billow, gltf)).cook());
  character.setPose({}, wearer.character.pose.slice());
  character.reset();
  for (let frame = 0; frame < 40; frame++) {
    gltf.scene.position.x = 0.3 * Math.sin(frame / 5);
    stage.update(1 / 60);
    character.setPose({ position: gltf.scene.position });
    world.step(1 / 60);
  }
  const [pose, joints] = [character.readPose(), await gltf.parser.getDependencies('node')];
  const turnOf = (source, joint) => [...source.subarray(10 * joint + 3, 10 * joint + 7)];
  const isAt = (source) => joints.every(({ quaternion }, joint) =>
    turnOf(source, joint).every((value, k) => Math.abs(value - quaternion.toArray()[k]) < 1e-5));
  assert.ok(isAt(pose) && !isAt(character.pose));
  stage.dispose();
  assert.ok(isAt(character.pose));
  assert.equal(vrm.springBoneManager, manager);
});

test("another model's outfit is refused, and leaves the glTF alone", needsAssets, async () => {
  const outfit = (await readGltf(billow, await loadGltf('characters/Knight.glb'))).cook();
  const gltf = await loadGltf('vrm/ChurroChurro.vrm');
  const stage = new Stage(billow);
  await assert.rejects(stage.dress(gltf, { outfit }), failsAs('error_unknown_name'));
  assert.equal(stage.world.stats.characterCount, 0);
});

test('instances stand where the boids are, face where they fly, and are culled by a camera', () => {
  const flock = billow.createWorld().createFlock({ capacity: 8 });
  flock.add({ position: [0, 0, -10], velocity: [3, 0, 0] });
  flock.add({ position: [0, 0, 10], velocity: [3, 0, 0] });
  const mesh = new FlockMesh(flock);
  assert.equal(mesh.count, 2);
  mesh.update(new PerspectiveCamera());
  assert.equal(mesh.count, 1);
  const matrix = new Matrix4();
  mesh.getMatrixAt(0, matrix);
  assert.ok(new Vector3(0, 0, 1).applyMatrix4(matrix).distanceTo(new Vector3(1, 0, -10)) < 0.01);
});
