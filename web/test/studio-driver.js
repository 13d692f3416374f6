// Builds the studio, serves it on this machine, and works it as a user does.
import fs from 'node:fs';
import path from 'node:path';
import { build, preview } from 'vite';
import { launchChromium } from './chromium.js';
import { web } from './support.js';

// Nothing waits for a length of time. This only ends a test that would never finish.
const PATIENCE_MILLISECONDS = 120_000;

async function serve(context, folder) {
  const quickly = { minify: false, rollupOptions: { treeshake: false } };
  const config = { root: path.join(web, 'studio'), logLevel: 'error', build: { outDir: path.join(folder, 'site'), ...quickly } };
  await build(config);
  const server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0 } });
  context.after(() => server.close());
  return server.resolvedUrls.local[0];
}

function watchForFaults(page, address) {
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (request) => {
    if (!request.url().includes(address) || request.method() !== 'GET') faults.push(request.url());
  });
  return faults;
}

// With reduced motion it opens paused, and so draws only when something changes.
export async function openStudio(context, folder) {
  const address = await serve(context, folder);
  const browser = await launchChromium();
  context.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 760, height: 400 }, deviceScaleFactor: 0.5, reducedMotion: 'reduce' });
  const faults = watchForFaults(page, address);
  const button = (name) => page.getByRole('button', { name, exact: true }).or(page.getByRole('checkbox', { name, exact: true }));

  // A panel is built again in the task after a release.
  async function settle() {
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
    await page.locator('#status', { hasText: 'Ready' }).waitFor();
  }

  const settled = (action) => async (...inputs) => {
    await action(...inputs);
    await settle();
  };

  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  await page.goto(address);
  await settle();
  return {
    page,
    faults,
    button,
    settle,
    click: settled((name) => button(name).click()),
    tab: settled((name) => page.getByRole('tab', { name }).click()),
    open: settled((file) => page.setInputFiles('input[type=file]', file)),
    choose: settled((name, label) => page.getByRole('combobox', { name }).selectOption({ label })),
    enter: settled(async (name, value) => {
      await page.getByRole('spinbutton', { name, exact: true }).fill(String(value));
      await page.keyboard.press('Enter');
    }),

    // Points are from the middle of the canvas, in its heights.
    drag: settled(async (from, to) => {
      await page.evaluate(() => new Promise(requestAnimationFrame));
      const { x, y, width, height } = await page.locator('canvas').boundingBox();
      const moveTo = ([across, down]) => page.mouse.move(x + width / 2 + across * height, y + height / 2 + down * height);
      await moveTo(from);
      await page.mouse.down();
      await moveTo(to);
      await page.mouse.up();
    }),

    async save(kind) {
      const [download] = await Promise.all([page.waitForEvent('download'), button(`Save ${kind}`).click()]);
      const file = path.join(folder, download.suggestedFilename());
      await download.saveAs(file);
      return file;
    },
  };
}

// A glTF of an upright square of cloth, which the search takes for a garment by its name.
export function writeBanner(file, name, { isSkinned = false } = {}) {
  const side = 9;
  const positions = [];
  const triangles = [];
  for (let i = 0; i < side * side; i++) {
    positions.push((i % side) / (side - 1) - 0.5, 1.5 - Math.floor(i / side) / (side - 1), 0);
    if (i % side > 0 && i >= side) triangles.push(i, i - side, i - 1, i - 1, i - side, i - side - 1);
  }
  const weights = Float32Array.from({ length: 4 * side * side }, (_, at) => Number(at % 4 === 0));
  const parts = [Float32Array.from(positions), Uint32Array.from(triangles), new Uint8Array(weights.length), weights]
    .map(({ buffer }) => Buffer.from(buffer));
  fs.writeFileSync(file, JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: isSkinned ? [0, 1] : [0] }],
    ...(isSkinned ? { nodes: [{ name, mesh: 0, skin: 0 }, { name: 'Pole' }], skins: [{ joints: [1] }] } : { nodes: [{ name, mesh: 0 }] }),
    meshes: [{ primitives: [{ attributes: { POSITION: 0, ...(isSkinned && { JOINTS_0: 2, WEIGHTS_0: 3 }) }, indices: 1 }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: side * side, type: 'VEC3', min: [-0.5, 0.5, 0], max: [0.5, 1.5, 0] },
      { bufferView: 1, componentType: 5125, count: triangles.length, type: 'SCALAR' },
      { bufferView: 2, componentType: 5121, count: side * side, type: 'VEC4' },
      { bufferView: 3, componentType: 5126, count: side * side, type: 'VEC4' },
    ],
    bufferViews: parts.map(({ byteLength }, buffer) => ({ buffer, byteLength })),
    buffers: parts.map((part) => ({ byteLength: part.byteLength, uri: `data:application/octet-stream;base64,${part.toString('base64')}` })),
  }));
  return file;
}
