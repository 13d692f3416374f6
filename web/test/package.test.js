import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import test from 'node:test';
import { gzipSync } from 'node:zlib';
import { createServer } from 'vite';
import { loadBillow } from '../dist/index.js';
import { launchChromium, needsChromium } from './chromium.js';
import { failsAs, temporaryFolder, web } from './support.js';

test('the module imports nothing, and is at most 350 KB gzipped', () => {
  for (const name of ['billow.wasm', 'billow-tools.wasm']) {
    assert.deepEqual(WebAssembly.Module.imports(new WebAssembly.Module(fs.readFileSync(`${web}/dist/${name}`))), []);
  }
  const size = gzipSync(fs.readFileSync(`${web}/dist/billow.wasm`), { level: 9 }).length;
  assert.ok(size <= 350000, `it is ${size} bytes`);
});

test('the packed tarball installs in an empty project, where its types check and it runs', async (context) => {
  const cwd = temporaryFolder(context);
  const run = (program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8' }).trim();
  fs.writeFileSync(`${cwd}/package.json`, '{"type": "module"}');
  const tarball = run('npm', 'pack', '--silent', web);
  run('npm', 'install', '--silent', '--offline', '--no-audit', '--no-fund', `./${tarball}`);
  fs.writeFileSync(`${cwd}/game.ts`, `
    import { loadBillow } from 'billow';
    import { Metaballs } from 'billow/metaballs';
    import { loadBillowTools } from 'billow/tools';
    const world = (await loadBillow()).createWorld();
    const liquid = world.createLiquid();
    liquid.addParticles([0, 0]);
    for (let frame = 0; frame < 30; frame++) world.step(1 / 60);
    // @ts-expect-error: parameters are known by name.
    const misspell = () => liquid.parameters.get('gravty');
    const { model } = (await loadBillowTools()).createScene('flag');
    console.log(JSON.stringify([liquid.readParticles().positions[1], typeof Metaballs, model.meshes.length > 0]));
  `);
  run(process.execPath, `${web}/node_modules/typescript/bin/tsc`, '--strict', '--skipDefaultLibCheck',
    '--module', 'nodenext', '--target', 'es2022', 'game.ts');
  const [height, ...rest] = JSON.parse(run(process.execPath, 'game.js'));
  assert.ok(Math.abs(height + 9.81 * 0.5 ** 2 / 2) < 0.1, `a drop fell ${-height} m in half a second`);
  assert.deepEqual(rest, ['function', true]);

  await context.test("and under Vite's development server", needsChromium, async () => {
    fs.writeFileSync(`${cwd}/index.html`, '<script type="module" src="./game.js"></script>');
    const server = await createServer({ root: cwd, logLevel: 'error', server: { host: '127.0.0.1', port: 0 } });
    context.after(() => server.close());
    const browser = await launchChromium();
    context.after(() => browser.close());
    const page = await browser.newPage();
    const printed = new Promise((resolve, reject) =>
      page.on('pageerror', reject).on('console', (message) => message.type() === 'log' && resolve(message.text())));
    await page.goto((await server.listen()).resolvedUrls.local[0]);
    assert.deepEqual(JSON.parse(await printed), [height, ...rest]);
  });
});

test("a server's page, in place of the module, gets an error that says what to do", async () => {
  const page = new Response('<!doctype html>', { headers: { 'content-type': 'text/html' } });
  await assert.rejects(loadBillow(page), failsAs('error_missing', /a page.*its URL/));
});
