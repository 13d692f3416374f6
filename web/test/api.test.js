import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { enums } from '../dist/generated/abi.js';
import { loadBillow } from '../dist/index.js';
import { loadBillowTools } from '../dist/tools.js';
import { assetPath, createBanner, failsAs, needsAssets } from './support.js';

const billow = await loadBillow();
const near = (value, wanted, tolerance) => assert.ok(Math.abs(value - wanted) <= tolerance, `${value} is not ${wanted}`);
const play = (world, frames) => Array.from({ length: frames }, () => world.step(1 / 60));

function hangBanner(library = billow) {
  const { model, setup } = createBanner(library);
  const world = library.createWorld({ deterministic: true });
  const outfit = model.cook(setup);
  const character = world.createCharacter(outfit);
  outfit.destroy();
  model.destroy();
  return { world, character, cloth: character.findCloth('banner') };
}

test("each table's names are the ones that TypeScript knows, in the same order", () => {
  for (const table of Object.keys(enums.bw_parameter_table)) {
    assert.deepEqual(billow.parameters(table).map(({ name }) => name), Object.keys(enums[`bw_${table}_parameter`]));
  }
  assert.ok(billow.presets.some(({ name }) => name === 'silk'));
});

test('cloth blows downwind from its pins, meets colliders, and rolls back', () => {
  const { world, character, cloth } = hangBanner();
  character.setPose({ position: { x: 1e5, y: 0, z: 0 } });
  world.setWind([0, 0, 6]);
  play(world, 60);
  const { positions, normals } = cloth.readVertices();
  assert.deepEqual([...positions.subarray(21, 24)].map((x) => Math.round(1e4 * x) + 0), [1e4, 0, 0]);
  assert.ok(positions.at(-1) > 0.3);
  near(Math.hypot(...normals.subarray(0, 3)), 1, 1e-2);
  assert.ok(cloth.readBounds().upper.z >= positions.at(-1));

  const wall = world.createCollider({ shape: 'plane', center: [0, 0, 0.1], normal: [0, 0, -1] });
  const snapshot = world.snapshot();
  play(world, 60);
  assert.ok(cloth.readParticles().at(-1) <= 0.1);
  const hash = world.hash();
  world.restore(snapshot);
  assert.notEqual(world.hash(), hash);
  play(world, 60);
  assert.equal(world.hash(), hash);
  wall.destroy();
});

test('results are views of the memory, which stay right when it grows', async () => {
  const own = await loadBillow();
  const { world, character, cloth } = hangBanner(own);
  play(world, 1);
  const vertices = cloth.readVertices();
  const [view, before, size] = [vertices.positions, vertices.positions.slice(), own.memoryBytes];
  assert.equal(view.buffer.byteLength, size);
  world.createFlock({ capacity: 200000 });
  assert.ok(own.memoryBytes > size && view.length === 0);
  assert.deepEqual(vertices.positions, before);
  assert.deepEqual([...character.pose], [0, 0, 0, 0, 0, 0, 1, 1, 1, 1]);
});

test('destroying gives all the memory back', async () => {
  const own = await loadBillowTools();
  const cycle = () => {
    const { world, cloth } = hangBanner(own);
    world.createLiquid({ capacity: 1000 }).readVertices('quads');
    world.createFlock({ capacity: 1000 }).readInstances();
    cloth.readVertices();
    world.debugDraw(['constraints']);
    assert.throws(() => own.readModel('{"asset": {"version": "2.0"}, "nodes": [{"mesh": 1}]}'));
    world.destroy();
  };
  cycle();
  const largestFree = () => {
    const probe = own.runtime.allocate(1 << 22);
    own.runtime.c.web_free(probe);
    return probe;
  };
  const first = largestFree();
  for (let i = 0; i < 30; i++) cycle();
  assert.equal(largestFree(), first);
});

test('bad input throws an error that names the cause, and changes nothing', () => {
  const { world, character, cloth } = hangBanner();
  const damping = cloth.parameters.get('damping');
  assert.throws(() => cloth.parameters.set('damping', -1), failsAs('error_out_of_range', /damping/));
  assert.equal(cloth.parameters.get('damping'), damping);
  assert.throws(() => cloth.parameters.set('dampin', 1), failsAs('error_unknown_name', /"dampin".*damping/));
  assert.throws(() => world.createLiquid({ spaceing: 1 }), failsAs('error_unknown_name', /spaceing/));
  assert.throws(() => world.setWind([1, 2]), failsAs('error_wrong_type', /z/));
  assert.throws(() => world.step(NaN), failsAs('error_not_finite'));
  assert.throws(() => character.setPose({}, [1, 2]), failsAs('error_count_mismatch'));
  assert.throws(() => billow.loadOutfit(new Uint8Array(64)), failsAs('error_corrupt'));
  assert.throws(() => billow.readModel(new Uint8Array(), { name: 'a.glb' }), failsAs('error_truncated', /a\.glb/));
  assert.throws(() => createBanner(billow).model.cook({ garments: [{ meshes: 'baner' }] }), /banner/);
  assert.throws(() => billow.createScene(), failsAs('error_unsupported', /loadBillowTools/));
  world.destroy();
  world.destroy();
  assert.throws(() => cloth.readVertices(), failsAs('error_stale_handle'));
  assert.throws(() => character.pose, failsAs('error_stale_handle'));
});

test("the module's JSON parser agrees with JavaScript's", () => {
  const text = '{"a": [1, -2.5e-3, 1E22, 0.1, true, false, [], {}], "é\\u00e9\\ud83d\\ude00\\n\\"\\/": "\\u20ac", "": 0}';
  assert.deepEqual(billow.parseSetup(`\ufeff${text}\r\n`), JSON.parse(text));
  for (let end = 0; end < text.length; end++) assert.throws(() => billow.parseSetup(text.slice(0, end)), { name: 'BillowError' });
  for (const value of ['01', '1.', '.5', '+1', '1e', 'tru', '"\\x"', '"\\ud83d"', '"\t"', '[1 2]', '1}', '1e999']) {
    assert.throws(() => billow.parseSetup(`{"a": ${value}}`), { name: 'BillowError' }, value);
  }
  assert.throws(() => billow.parseSetup('{\n "a": [1,\n ]}'), failsAs('error_corrupt', /line 3, column 2.*remove the comma/));
  assert.throws(() => billow.parseSetup('{"a": 1, "a": 2}'), failsAs('error_duplicate_name'));
  const many = Object.fromEntries(Array.from({ length: 300 }, (_, i) => [`key${i}`, i]));
  assert.deepEqual(billow.parseSetup(JSON.stringify(many)), many);
});

test('a .gltf reads its buffers from the files that are given, and says which is missing', needsAssets, () => {
  const read = (name) => fs.readFileSync(assetPath(`conformance/generator/Animation_Skin_00.${name}`));
  assert.throws(() => billow.readModel(read('gltf')), failsAs('error_missing', /Animation_Skin_00\.bin/));
  assert.ok(billow.readModel(read('gltf'), { files: { 'folder/animation_skin_00.BIN': read('bin') } }).meshes[0].weights);
});

test('a proxy keeps to its budget and lies on the garment', () => {
  const proxy = billow.createProxy(createBanner(billow, 30).model.meshes[0], 64);
  near(proxy.positions.length / 3, 63, 1);
  assert.deepEqual([proxy.pieceCount, proxy.borderCount], [1, 1]);
  assert.ok(proxy.positions.every((value, i) => Math.abs(value) <= (i % 3 === 2 ? 1e-5 : 1.01)));
});

test('water keeps its area in a tank, and can be searched, drawn and drained', () => {
  const world = billow.createWorld();
  const liquid = world.createLiquid({ spacing: 0.02, capacity: 1000 });
  liquid.createCollider({ shape: { kind: 'loop', points: [0, 0, 0.5, 0, 0.5, 1, 0, 1] } });
  const group = liquid.createGroup({
    shape: { kind: 'box', center: [0.2, 0.2], halfSize: [0.2, 0.2] },
    particle: { material: 'water', color: 0x102030ff },
  });
  play(world, 240);
  near(group.state.center.y, 0.16 / 0.5 / 2, 0.015);
  const { count, positions } = liquid.readParticles();
  assert.equal(count, 400);
  assert.equal(liquid.findInBox([-1, -1], [0.25, 2]).length, positions.filter((x, i) => i % 2 === 0 && x <= 0.25).length);
  near(liquid.castRay([0.25, 0.9], [0.25, 0]).position.y, 0.32, 0.04);
  const quads = liquid.readVertices('quads');
  assert.deepEqual([quads.count, ...quads.colors.subarray(0, 4)], [1600, 0x10, 0x20, 0x30, 0xff]);
  const [drop] = liquid.addParticles([0.25, 0.8], { user: 7n });
  assert.equal(liquid.getParticle(drop).user, 7n);
  liquid.createDrain({ kind: 'circle', center: [0.25, 0.8], radius: 0.1 });
  play(world, 1);
  assert.deepEqual(liquid.events.map(({ kind, particle }) => [kind, particle]), [['drained', drop]]);
});

// A default world meets each pair once, and a deterministic one from both sides. A step here is one
// substep, since between searches a new contact may be known to only one of its particles.
test('the two ways of pressing a liquid agree, as particles come, coincide and go', () => {
  const run = (deterministic) => {
    const world = billow.createWorld({ deterministic });
    world.parameters.set('step_rate', 480);
    world.parameters.set('max_steps', 8);
    const liquid = world.createLiquid({ spacing: 0.02, capacity: 1300 });
    const row = (count, y) => Array.from({ length: count }, (_, i) => [0.013 + 0.019 * (i % 80), y + 0.019 * Math.floor(i / 80)]).flat();
    liquid.createCollider({ shape: { kind: 'loop', points: [0, 0, 1.54, 0, 1.54, 1, 0, 1] } });
    const particles = [...liquid.addParticles(row(1203, 0.012))];
    play(world, 4);
    particles.push(...liquid.addParticles([...row(19, 0.32), 0.2, 0.6, 0.2, 0.6]));
    play(world, 2);
    liquid.removeParticles(particles.splice(0, 5));
    play(world, 2);
    return particles.map((particle) => liquid.getParticle(particle).position);
  };
  const [once, twice] = [run(false), run(true)];
  const gap = Math.max(...once.map(({ x, y }, i) => Math.hypot(x - twice[i].x, y - twice[i].y)));
  assert.ok(gap > 0 && gap < 2e-5, `they are ${gap} m apart`);
});

test('boids fly to a goal, and can be found, changed and removed', () => {
  const world = billow.createWorld();
  const flock = world.createFlock({ capacity: 50 });
  const boids = Array.from({ length: 20 }, (_, i) => flock.add({ position: [i, 0, 0], velocity: [0, 0, 1] }));
  assert.deepEqual(flock.findInSphere([0.1, 0, 0], 2.5).map(({ boid }) => boid), boids.slice(0, 3));
  assert.equal(flock.castRay([7, 5, 0], [7, -5, 0]).boid, boids[7]);
  flock.setBoid(boids[1], { position: [1, 2, 3] });
  assert.deepEqual(flock.getBoid(boids[1]).position, { x: 1, y: 2, z: 3 });
  flock.remove(boids[0]);
  assert.deepEqual([flock.count, flock.rowOf(boids[0]), flock.boidAt(0)], [19, -1, boids[19]]);
  flock.setGuide(0, { kind: 'goal', position: [-500, 0, 0], strength: 20 });
  play(world, 300);
  assert.ok(flock.readBoids().velocities.every((value, i) => i % 3 !== 0 || value < 0));
  assert.equal(flock.readInstances().count, 19);
  assert.equal(flock.readInstances({ levelDistances: [0.001] }).count, 0);
});

test('a trial reports progress and figures, and goes with its model', async () => {
  const { model, setup } = createBanner(await loadBillowTools());
  const clip = model.addTestClip();
  const trial = model.createTrial(model.cook(setup));
  const heard = [];
  const { stretch } = trial.check(clip, (done) => heard.push(done));
  assert.ok(heard.length > 10 && heard.every((done, i) => done >= (heard[i - 1] ?? 0) && done <= 1));
  assert.ok(stretch.value >= 0 && stretch.value < stretch.limit);
  assert.throws(() => trial.check(clip, () => assert.fail('from the callback')), /from the callback/);
  assert.equal(trial.readMesh(0).positions.length, 3 * 64);
  assert.equal(trial.world.debugDraw(['particles']).points.count, 64);
  model.destroy();
  assert.throws(() => trial.step(0.1), failsAs('error_stale_handle'));
});
