// usage: node tests/packages/api.mjs [--record] [INCLUDE_FOLDER]
// Holds the headers to api.txt, which lists what a built program relies on: each function's type,
// each enumerator's value and each struct's layout. --record adds what is new, if nothing breaks.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const here = fileURLToPath(new URL('.', import.meta.url));
const { values, positionals } = parseArgs({ options: { record: { type: 'boolean' } }, allowPositionals: true });
const include = positionals[0] ?? `${here}../../include`;
const list = `${here}api.txt`;

// Sizes and offsets are given for 64-bit and for 32-bit pointers, as "16/8".
const targets = ['x86_64-linux-gnu', 'wasm32'];
const numbersOf = (fact) => fact.split(' ')[0].split('/').map(Number);

function askClang(target, question) {
  const flags = [`--target=${target}`, '-ffreestanding', '-fsyntax-only', '-Xclang', question];
  return execFileSync('clang', ['-xc', '-std=c17', `-I${include}`, ...flags, `${include}/billow/billow.h`],
    { encoding: 'utf8', maxBuffer: 1 << 28 });
}

const spelt = (type) => type.replaceAll('_Bool', 'bool').replace(/\b(struct|enum) /g, '');

function* declared() {
  const valueOf = (node) => node && (node.value ?? valueOf(node.inner?.[0]));
  for (const node of JSON.parse(askClang(targets[0], '-ast-dump=json')).inner) {
    if (node.kind === 'FunctionDecl' && node.storageClass === 'extern') {
      yield [`function ${node.name}`, spelt(node.type.qualType)];
    } else if (node.kind === 'TypedefDecl' && node.type.qualType.includes('(') && node.name.startsWith('bw_')) {
      yield [`callback ${node.name}`, spelt(node.type.qualType)];
    } else if (node.kind === 'EnumDecl') {
      let value = -1;
      for (const constant of node.inner.filter(({ kind }) => kind === 'EnumConstantDecl')) {
        value = Number(valueOf(constant.inner?.[0]) ?? value + 1);
        yield [`enumerator ${constant.name}`, `${value}`];
      }
    }
  }
}

function* laidOut(target) {
  const dump = askClang(target, '-fdump-record-layouts-complete');
  for (const [, name, body, size] of dump.matchAll(/^ +0 \| struct (bw_\w+)\n([^]*?)\[sizeof=(\d+)/gm)) {
    yield [`struct ${name}`, size];
    for (const [, offset, type, field] of body.matchAll(/^ *(\d+) \| {3}(\S.*) (\w+)$/gm)) {
      yield [`field ${name}.${field}`, offset, spelt(type)];
    }
  }
}

function readHeaders() {
  const [wide, narrow] = targets.map((target) => [...laidOut(target)]);
  const layouts = wide.map(([key, bytes, ...type], i) => [key, [`${bytes}/${narrow[i][1]}`, ...type].join(' ')]);
  return new Map([...declared(), ...layouts]);
}

const before = new Map(fs.readFileSync(list, 'utf8').split(/\r?\n/).filter(Boolean).map((line) => line.split(': ')));
const now = readHeaders();

function faultOfOld(key, fact) {
  if (!now.has(key)) return 'is gone';
  return now.get(key) === fact || key.startsWith('struct ') ? '' : `was ${fact}, and is now ${now.get(key)}`;
}

// A program that was built before a field existed may pass anything in the padding at a struct's end.
function faultOfNew(key, fact) {
  const [, struct] = key.match(/^field (\w+)\./) ?? [];
  const size = before.get(`struct ${struct}`);
  if (!size) return '';
  if (before.get(`field ${struct}.size`) !== '0/0 uint32_t') return 'is in a struct that cannot grow';
  const isPast = numbersOf(fact).every((offset, i) => offset >= numbersOf(size)[i]);
  return isPast ? '' : `starts at ${fact.split(' ')[0]}, within the ${size} bytes that the struct had`;
}

const added = [...now].filter(([key]) => !before.has(key));
const faults = [
  ...[...before].map(([key, fact]) => [key, faultOfOld(key, fact)]),
  ...added.map(([key, fact]) => [key, faultOfNew(key, fact)]),
].filter(([, fault]) => fault);
const lines = (pairs) => pairs.map(([key, text]) => `${key}: ${text}\n`).join('');

if (faults.length > 0) {
  process.stderr.write(`These would break programs that were built against ${list}:\n${lines(faults)}`);
  process.exitCode = 1;
} else if (values.record) {
  fs.writeFileSync(list, lines([...now]));
} else if (added.length > 0) {
  process.stderr.write(`These are new. If they are public for good, run make api:\n${lines(added)}`);
  process.exitCode = 1;
}
