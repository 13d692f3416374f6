// The module beside the native build.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { loadBillow } from '../dist/index.js';
import { loadBillowTools } from '../dist/tools.js';
import { readGltf } from '../dist/three/index.js';
import { assetPath, failsAs, loadGltf, needsAssets, runNative, temporaryFolder } from './support.js';

test('deterministic hashes equal the native ones for cloth, liquid and flocks', async () => {
  const billow = await loadBillowTools();
  const playScene = (name) => {
    const { model, setup, wind } = billow.createScene(name);
    const trial = model.createTrial(model.cook(setup), { deterministic: true });
    trial.world.setWind(wind);
    trial.start(0);
    trial.step(0.5);
    return `${name} ${trial.world.hash()}`;
  };
  const playShow = (name) => {
    const show = billow.openShow(name, { deterministic: true });
    show.play(0.5);
    return `${name} ${show.world.hash()}`;
  };
  const [scenes, shows] = [['runner'], ['faucet', 'jelly', 'reef']];
  const native = runNative('tests/print_hashes', ...scenes, ...shows).trim().split('\n');
  assert.deepEqual([...scenes.map(playScene), ...shows.map(playShow)], native);
});

for (const name of ['characters/Knight.glb', 'vrm/ChurroChurro.vrm']) {
  test(`${name} gives the command line's setup and outfit, from its bytes and from three.js`, needsAssets, async (context) => {
    const folder = temporaryFolder(context);
    const cookNatively = (...options) => {
      runNative('billow', 'cook', assetPath(name), ...options, '-o', `${folder}/outfit.billow`);
      return fs.readFileSync(`${folder}/outfit.billow`);
    };
    const billow = await loadBillow();
    const model = billow.readModel(fs.readFileSync(assetPath(name)));
    const fromThree = await readGltf(billow, await loadGltf(name));
    assert.deepEqual(fromThree.skeleton, model.skeleton);
    assert.deepEqual(fromThree.clips, model.clips);
    const describe = (mesh) => [mesh.name, mesh.material, mesh.positions, mesh.triangles, mesh.weights];
    assert.deepEqual(fromThree.meshes.map(describe), model.meshes.map(describe));
    assert.ok(cookNatively().equals(fromThree.cook().save()), 'the automatic outfit differs');

    runNative('billow', 'setup', assetPath(name), '-o', `${folder}/setup.json`);
    const text = fs.readFileSync(`${folder}/setup.json`, 'utf8');
    const setup = billow.parseSetup(text);
    assert.deepEqual(billow.parseSetup(billow.printSetup(model.completeSetup(model.findSetup()))), setup);
    assert.equal(billow.printSetup(setup), text);
    assert.ok(cookNatively('--setup', `${folder}/setup.json`).equals(model.cook(setup).save()), "the setup's outfit differs");
  });
}

test("with a lent decoder, a compressed file gives the command line's cloth, and a damaged one an error", needsAssets, async (context) => {
  const [file, folder] = [assetPath('conformance/meshopt_pirate.glb'), temporaryFolder(context)];
  const billow = await loadBillow();
  const bytes = fs.readFileSync(file);
  await MeshoptDecoder.ready;
  const model = billow.readModel(bytes, { meshoptDecoder: MeshoptDecoder });
  const setup = { automatic: false, garments: [{ meshes: model.meshes[0].name, fixed: [{ above: 0.5 }] }] };
  fs.writeFileSync(`${folder}/setup.json`, JSON.stringify(setup));
  runNative('billow', 'cook', file, '--setup', `${folder}/setup.json`, '-o', `${folder}/outfit.billow`);
  const [native, ours] = [billow.loadOutfit(fs.readFileSync(`${folder}/outfit.billow`)), model.cook(setup)].map((outfit) => {
    const { positions, normals } = billow.createWorld().createCharacter(outfit).cloths[0].readVertices();
    return { positions: positions.slice(), normals: normals.slice() };
  });
  assert.deepEqual(ours.positions, native.positions);
  // Versions of the decoder round a normal of 8 bits differently.
  assert.ok(ours.normals.every((value, at) => Math.abs(value - native.normals[at]) < 2 / 127));
  assert.throws(() => billow.readModel(bytes), failsAs('error_unsupported', /meshoptDecoder/));
  bytes.fill(0, 28 + bytes.readUInt32LE(12));
  assert.throws(() => billow.readModel(bytes, { meshoptDecoder: MeshoptDecoder }), failsAs('error_corrupt', /bufferViews.*damaged/));
});

test('three.js lends its meshopt decoder, which the module lacks', needsAssets, async () => {
  const name = 'conformance/meshopt_pirate.glb';
  const billow = await loadBillow();
  const gltf = await loadGltf(name);
  const counts = [];
  gltf.scene.traverse((object) => object.isMesh && counts.push(object.geometry.attributes.position.count));
  assert.deepEqual((await readGltf(billow, gltf)).meshes.map((mesh) => mesh.vertexCount).sort(), counts.sort());
});
