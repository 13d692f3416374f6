// One artist's sitting in the studio, from the built files. Each test goes on from the one before.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { needsChromium } from './chromium.js';
import { openStudio, writeBanner } from './studio-driver.js';
import { assetPath, needsAssets, runNative, temporaryFolder } from './support.js';

const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));
const fixedOf = ({ garments }) => garments[0].fixed.flatMap((rule) => rule.vertices);

test('the studio', needsChromium, async (context) => {
  const folder = temporaryFolder(context);
  const inFolder = (name) => path.join(folder, name);
  const model = needsAssets.skip ? writeBanner(inFolder('banner.gltf'), 'Cape') : assetPath('characters/Knight.glb');
  const studio = await openStudio(context, folder);
  const { page } = studio;
  const fixedCount = async () => Number(await studio.button(/^Fixed/).locator('small').textContent());
  runNative('billow', 'setup', model, '-o', inFolder('automatic.json'));
  const automatic = readJson(inFolder('automatic.json'));
  let saved;

  await context.test('starts on the built-in character', async () => {
    assert.equal(await studio.button(/^Skirt/).count(), 1);
  });

  await context.test("opens a model playing, with the command line's automatic setup", async () => {
    await page.emulateMedia({ reducedMotion: 'no-preference' });
    await studio.open(model);
    await page.getByLabel('Clock').filter({ hasText: /[1-9]/ }).waitFor();
    await page.keyboard.press('Space');
    await page.emulateMedia({ reducedMotion: 'reduce' });
    assert.deepEqual(readJson(await studio.save('setup')), automatic);
  });

  await context.test('paints, undoes and redoes', async () => {
    await studio.tab('Paint');
    const before = await fixedCount();
    await studio.drag([-0.1, 0], [0.1, 0]);
    const painted = await fixedCount();
    assert.ok(painted > before);
    await studio.click('Fill');
    assert.ok((await fixedCount()) > painted);
    await page.keyboard.press('Control+z');
    assert.equal(await fixedCount(), painted);
    await page.keyboard.press('Control+z');
    assert.equal(await fixedCount(), before);
    await page.keyboard.press('Control+Shift+z');
    await studio.choose('Layer', 'Drag');
    await studio.enter('Paint with', 0.5);
    await studio.click('Fill');
    await studio.click('Done');
    const setup = readJson(await studio.save('setup'));
    assert.equal(fixedOf(setup).length, painted);
    assert.ok(fixedOf(automatic).every((vertex) => fixedOf(setup).includes(vertex)));
    assert.deepEqual([...new Set(setup.garments[0].maps.drag.values)], [0.5]);
    saved = setup;
  });

  await context.test('tunes, and keeps paint under a proxy', async () => {
    await studio.enter('Damping', 7.5);
    await studio.click('Use a proxy');
    await studio.enter('Proxy vertices', 40);
    const setup = readJson(await studio.save('setup'));
    assert.equal(setup.garments[0].parameters.damping, 7.5);
    assert.deepEqual(setup.garments[0].proxy, { vertices: 40 });
    assert.deepEqual(fixedOf(setup), fixedOf(saved));
    assert.deepEqual(setup.garments[0].maps.drag, saved.garments[0].maps.drag);
  });

  await context.test('saves what the command line bakes, and cooks to the same bytes', async () => {
    const setup = await studio.save('setup');
    const clip = await page.getByLabel('Clip').locator(':checked').textContent();
    runNative('billow', 'bake', model, '--setup', setup, '--clip', clip, '-o', inFolder('baked.glb'));
    runNative('billow', 'cook', model, '--setup', setup, '-o', inFolder('native.billow'));
    assert.ok(fs.readFileSync(await studio.save('outfit')).equals(fs.readFileSync(inFolder('native.billow'))));
    saved = readJson(setup);
  });

  await context.test("goes to a report's worst frame", async () => {
    await studio.tab('Check');
    await studio.click('Check this clip');
    const figure = studio.button(/^Stretch in/);
    const [, time] = /at (\S+ s)/.exec(await figure.getAttribute('title'));
    await studio.click(/^Stretch in/);
    await page.getByLabel('Clock').filter({ hasText: time }).waitFor();
  });

  await context.test('refuses bad files, and has the same work after them and a reload', async () => {
    fs.writeFileSync(inFolder('cut.glb'), fs.readFileSync(model).subarray(0, 900));
    fs.writeFileSync(inFolder('typo.json'), JSON.stringify({ garments: [{ ...automatic.garments[0], fixd: [] }] }));
    fs.writeFileSync(inFolder('huge.glb'), '');
    fs.truncateSync(inFolder('huge.glb'), 300 * 2 ** 20);
    for (const [name, cause] of [['cut.glb', /cut\.glb: \w/], ['typo.json', /fixd.*fixed/], ['huge.glb', /300 MiB.*256/]]) {
      await studio.open(inFolder(name));
      assert.match(await page.getByRole('alert').textContent(), cause);
    }
    await page.reload();
    await studio.settle();
    assert.deepEqual(readJson(await studio.save('setup')), saved);
  });

  await context.test('gives up opening when asked, and keeps the work', async () => {
    await page.route(/kitchen-worker/, (route) => route.fulfill({ contentType: 'text/javascript', body: '' })); // It never answers.
    await page.setInputFiles('input[type=file]', writeBanner(inFolder('slow.gltf'), 'Cape'));
    await studio.click('Cancel');
    await page.unrouteAll();
    assert.match(await page.getByRole('alert').textContent(), /cancelled/);
    assert.deepEqual(readJson(await studio.save('setup')), saved);
  });

  await context.test("opens the command line's setup, as a step to undo", async () => {
    await studio.open(inFolder('automatic.json'));
    assert.deepEqual(readJson(await studio.save('setup')), automatic);
    await studio.click('Undo');
    assert.deepEqual(readJson(await studio.save('setup')), saved);
  });

  await context.test('shows names as text', async () => {
    const name = 'Cape <b id="made">bold</b>';
    await studio.open(writeBanner(inFolder('marked.gltf'), name));
    assert.ok((await page.locator('#outline').textContent()).includes(name));
    assert.equal(await page.locator('#made').count(), 0);
  });

  await context.test('moves a collider by its handle', async () => {
    const ball = { name: 'ball', shape: 'sphere', center: [0, 1, 0], radius: 0.01 };
    const garments = [{ meshes: 'Flag', fixed: [{ above: 0.6 }] }];
    fs.writeFileSync(inFolder('ball.json'), JSON.stringify({ automatic: false, garments, colliders: [ball] }));
    await studio.open([writeBanner(inFolder('flag.gltf'), 'Flag'), inFolder('ball.json')]);
    await studio.tab('Colliders');
    await studio.click(/^ball/);
    await studio.drag([0, 0], [0.2, -0.2]); // Aslant, so that any of the axes that meet there moves it.
    const [{ center, radius }] = readJson(await studio.save('setup')).colliders;
    assert.ok(Math.hypot(center[0], center[1] - 1, center[2]) > 0.05, `dragging left it at ${center}`);
    assert.equal(radius, ball.radius);
  });

  await context.test('paints a setup that chooses nothing, with a mirror, and smooths it', async () => {
    await studio.tab('Paint');
    assert.equal(await fixedCount(), 72);
    await studio.choose('Layer', 'Damping');
    await studio.click('Mirror');
    await studio.drag([-0.15, 0], [-0.15, 0.1]);
    const painted = async () => readJson(await studio.save('setup')).garments[0].maps.damping.values;
    const values = await painted();
    assert.equal(Math.min(...values), 1 - 0.6); // One stroke, at the first strength.
    assert.ok(values.every((value, vertex) => value === values[vertex + 8 - 2 * (vertex % 9)]));
    await studio.click('Smooth all');
    const steepest = (grid) => Math.max(...grid.slice(9).map((value, vertex) => Math.abs(value - grid[vertex])));
    assert.ok(steepest(await painted()) < 0.7 * steepest(values));
    await studio.click('Done');
  });

  await context.test('moves a slider of whole numbers by the arrows, and scrubs', async () => {
    await page.getByRole('slider', { name: 'Substeps slider' }).press('ArrowRight');
    assert.equal(readJson(await studio.save('setup')).garments[0].parameters.substeps, 1);
    await page.getByRole('slider', { name: 'Time' }).fill('0.5');
    await page.getByLabel('Clock').filter({ hasText: '0.50 s' }).waitFor();
  });

  await context.test('makes the choices for a garment that joins a setup with none, as a VRM has', async () => {
    await studio.click('Remove Flag');
    await studio.choose('Add cloth', 'Flag');
    await studio.button('Remove Flag').waitFor();
    await studio.settle();
    assert.deepEqual(fixedOf(readJson(await studio.save('setup'))), [0, 1, 2, 3, 4, 5, 6, 7, 8]);
  });

  await context.test("wears a garment and reads a proxy from a setup's files, as the command line does", async () => {
    const square = (name, z) => `o ${name}\nv -.5 1.5 ${z}\nv .5 1.5 ${z}\nv .5 .5 ${z}\nv -.5 .5 ${z}\nf 4 3 2 1\n`;
    fs.writeFileSync(inFolder('apron.obj'), square('Apron', 0));
    fs.writeFileSync(inFolder('cage.obj'), square('Cage', 0));
    const garments = [{ meshes: 'Flag', proxy: { file: 'cage.obj' } }, { meshes: 'Apron' }].map((each) => ({ ...each, fixed: [{ above: 1.45 }] }));
    fs.writeFileSync(inFolder('worn.json'), JSON.stringify({ automatic: false, wear: [{ file: 'apron.obj' }], garments }));
    const wearer = writeBanner(inFolder('wearer.gltf'), 'Flag', { isSkinned: true });
    await studio.open([wearer, inFolder('worn.json')]);
    assert.match(await page.getByRole('alert').textContent(), /needs "cage\.obj"/);
    await studio.open([wearer, ...['worn.json', 'apron.obj', 'cage.obj'].map(inFolder)]);
    runNative('billow', 'cook', wearer, '--setup', inFolder('worn.json'), '-o', inFolder('worn.billow'));
    assert.ok(fs.readFileSync(await studio.save('outfit')).equals(fs.readFileSync(inFolder('worn.billow'))));
  });

  await context.test('plays a liquid and a flock', async () => {
    for (const [scene, summary] of [['Dam break', /[1-9][\d,]* particles/], ['Reef', /[1-9][\d,]* boids/]]) {
      await studio.choose('Scene', scene);
      await studio.click('Step');
      await page.locator('#transport').filter({ hasText: summary }).waitFor();
    }
  });

  await context.test('has had no error, and asked for nothing but its own files', () => {
    assert.deepEqual(studio.faults, []);
  });
});
