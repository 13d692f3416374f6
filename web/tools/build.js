// Builds dist/ from the C and the TypeScript. BUILD names the project's build folder.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { describeAbi } from './abi.js';

const web = fileURLToPath(new URL('..', import.meta.url));
const root = path.dirname(web);
const folder = path.resolve(root, process.env.BUILD ?? 'build', 'web');
const run = (program, ...args) => execFileSync(program, args, { cwd: web, stdio: 'inherit' });

// What an editor needs and a game does not download.
const toolsOnly = /^(bw_trial_|scene_|show_|web_survey|web_wear|web_gather_sheet|web_draw_overlays|bw_model_(add_test|retarget)_clip)/;

function writeIfChanged(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  if (!fs.existsSync(file) || fs.readFileSync(file, 'utf8') !== text) fs.writeFileSync(file, text);
}

const source = fs.readdirSync(`${web}/src`).filter((name) => name.endsWith('.ts'))
  .map((name) => fs.readFileSync(`${web}/src/${name}`, 'utf8')).join('\n');
const abi = describeAbi(root, source);
writeIfChanged(`${web}/src/generated/abi.ts`, `${abi.text}export const toolFunctions = ${JSON.stringify(abi.exports.filter((name) => toolsOnly.test(name)))};\n`);
const modules = { 'billow.wasm': abi.exports.filter((name) => !toolsOnly.test(name)), 'billow-tools.wasm': abi.exports };
for (const [module, names] of Object.entries(modules)) {
  writeIfChanged(`${folder}/${module}.exports`, names.map((name) => `-Wl,--export=${name}\n`).join(''));
}

try {
  run(`${root}/scripts/build`, folder, 'all',
    `-DCMAKE_TOOLCHAIN_FILE=${root}/cmake/wasm32.cmake`, ...process.argv.slice(2));
  run(process.execPath, 'node_modules/typescript/bin/tsc');
} catch {
  process.exit(1); // The compiler has said why.
}
for (const module of Object.keys(modules)) fs.copyFileSync(`${folder}/${module}`, `${web}/dist/${module}`);
fs.copyFileSync(`${root}/LICENSE`, `${web}/dist/LICENSE`);
