import assert from 'node:assert/strict';
import test from 'node:test';
import { launchChromium, needsChromium } from './chromium.js';
import { web } from './support.js';

// Runs in the page. The pixels that are covered should be those inside the library's own mesh.
async function drawPuddles(hasFloats) {
  const { loadBillow } = await import('/dist/index.js');
  const { Metaballs } = await import('/dist/metaballs.js');
  const world = (await loadBillow()).createWorld();
  const liquid = world.createLiquid();
  liquid.createGroup({ shape: { kind: 'circle', center: [-0.5, 0.2], radius: 0.2 }, particle: { color: 0xff0000ff } });
  liquid.createGroup({ shape: { kind: 'box', center: [0.4, -0.2], halfSize: [0.3, 0.1] }, particle: { color: 0x0080ffff } });
  world.setGravity([0, 0, 0]);
  world.step(1 / 60);

  const [width, height] = [400, 200];
  const gl = new OffscreenCanvas(width, height).getContext('webgl2');
  if (!hasFloats) gl.getExtension = () => null;
  new Metaballs(gl).draw(liquid, { center: [0, 0], height: 1, opacity: 1, gloss: 0 });
  const pixels = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  const colorAt = (x, y) => [...pixels.subarray(4 * (y * width + x)).subarray(0, 4)];

  const { positions: p } = liquid.readVertices('mesh', { scale: [height, height] });
  let meshArea = 0;
  for (let i = 0; i < p.length; i += 6) {
    meshArea += ((p[i + 2] - p[i]) * (p[i + 5] - p[i + 1]) - (p[i + 4] - p[i]) * (p[i + 3] - p[i + 1])) / 2;
  }
  const drawnArea = pixels.reduce((sum, value, i) => sum + (i % 4 === 3 ? value / 255 : 0), 0);
  return { error: gl.getError(), meshArea, drawnArea, colors: [colorAt(100, 140), colorAt(280, 60), colorAt(100, 60)] };
}

test("metaballs cover the liquid's area in its colours, with or without float textures", needsChromium, async (context) => {
  const browser = await launchChromium();
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.route('**/*', (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill(pathname === '/' ? { contentType: 'text/html', body: '' } : { path: web + pathname });
  });
  await page.goto('http://localhost/');
  for (const hasFloats of [true, false]) {
    const { error, meshArea, drawnArea, colors } = await page.evaluate(drawPuddles, hasFloats);
    assert.equal(error, 0);
    assert.ok(Math.abs(drawnArea / meshArea - 1) < 0.02, `${drawnArea} pixels are drawn, and the mesh has ${meshArea}`);
    const wanted = [[255, 0, 0, 255], [0, 128, 255, 255], [0, 0, 0, 0]].flat();
    assert.ok(colors.flat().every((value, i) => Math.abs(value - wanted[i]) <= 4), `${colors}`);
  }
});
