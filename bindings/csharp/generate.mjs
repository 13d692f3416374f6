// usage: node bindings/csharp/generate.mjs [FOLDER]
// Asks Clang what the runtime's headers declare, and writes that as C#, by default into
// Billow/Generated. Functions keep their C names. Types become BwWorldDef and the like, which no
// engine's names clash with.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

const here = fileURLToPath(new URL('.', import.meta.url));
const headers = ['character', 'cloth', 'collider', 'debug', 'flock', 'liquid', 'wind'];
const scalars = {
  void: 'void', float: 'float', double: 'double', char: 'byte', uint8_t: 'byte', uint16_t: 'ushort',
  uint32_t: 'uint', uint64_t: 'ulong', size_t: 'UIntPtr', _Bool: 'BwBool', bool: 'BwBool',
};

const pascal = (name) => name.toLowerCase().replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());
const camel = (name) => pascal(name).replace(/^./, (letter) => letter.toLowerCase());
const argument = (name) => camel(name).replace(/^(base|event|fixed|in|lock|object|out|params|ref|string)$/, '@$1');
const children = (node, kind) => (node.inner ?? []).filter((child) => child.kind === kind);
const indent = (lines) => lines.map((line) => line && `    ${line}`);
const block = (head, lines) => [head, '{', ...indent(lines), '}'];
const spaced = (groups) => groups.flatMap((lines) => ['', ...lines]).slice(1);

function askClang(...flags) {
  const input = headers.map((name) => `#include <billow/${name}.h>\n`).join('');
  return execFileSync('clang', ['-xc', '-std=c17', `-I${here}/../../include`, ...flags, '-'],
    { input, encoding: 'utf8', maxBuffer: 1 << 28 });
}

const declarations = JSON.parse(askClang('-fsyntax-only', '-Xclang', '-ast-dump=json')).inner
  .filter((node) => node.name?.startsWith('bw_'))
  .sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
const enums = declarations.filter((node) => node.kind === 'EnumDecl');
const structs = declarations.filter((node) => node.kind === 'RecordDecl' && node.completeDefinition);
const functions = declarations.filter((node) => node.kind === 'FunctionDecl' && node.storageClass === 'extern');

// The plain name of a handle is left for the struct that also knows its world.
const isHandle = (node) => children(node, 'FieldDecl').map((field) => field.name).join() === 'id';
const names = new Map([...enums, ...structs].map((node) => [node.name, pascal(node.name) + (isHandle(node) ? 'Handle' : '')]));

// A function, and whatever C keeps opaque, is an IntPtr.
function typeOf(text) {
  if (text.includes('(')) return 'IntPtr';
  const [, bare, stars] = text.replace(/\b(const|struct|enum)\b| /g, '').match(/^(\w+)(\**)$/);
  const known = scalars[bare] ?? names.get(bare);
  if (known) return known + stars;
  if (stars) return `IntPtr${stars.slice(1)}`;
  const alias = declarations.find((node) => node.kind === 'TypedefDecl' && node.name === bare);
  if (!alias) throw new Error(`no C# type is known for ${text}`);
  return typeOf(alias.type.qualType);
}

function writeConstants() {
  const macros = askClang('-E', '-dM').matchAll(/^#define BW_((?:MAX|ALL|VERSION)_\w+|NONE) (.+)$/gm);
  const valueOf = (text) => text.replace('UINT32_MAX', 'uint.MaxValue').replace(/U$/, '');
  const lines = [...macros].map(([, name, text]) => `public const uint ${pascal(name)} = ${valueOf(text)};`);
  return block('public static partial class Bw', lines.sort());
}

// An enumerator loses the words that all of them start with.
function writeEnum(node) {
  const constants = children(node, 'EnumConstantDecl');
  let prefix = constants[0].name;
  do prefix = prefix.replace(/[^_]*_?$/, '');
  while (!constants.every((constant) => constant.name.startsWith(prefix)));
  const valueOf = (expression) => expression && (expression.value ?? valueOf(expression.inner?.[0]));
  let value = -1;
  const lines = constants.map((constant) => {
    value = Number(valueOf(constant.inner?.[0]) ?? value + 1);
    return `${pascal(constant.name.slice(prefix.length))} = ${value},`;
  });
  return [`[BwPrefix("${prefix}")]`, ...block(`public enum ${names.get(node.name)}`, lines)];
}

function writeField({ name, type }) {
  const [, element, length] = type.qualType.match(/^(.*?)(\[\d+\])?$/);
  return `public ${length ? 'fixed ' : ''}${typeOf(element)} ${pascal(name)}${length ?? ''};`;
}

// A struct that may grow comes from Default(), and a small plain one from its fields.
function writeMaker(node, fields) {
  const name = names.get(node.name);
  if (functions.some((candidate) => candidate.name === `${node.name}_init`)) {
    return block(`public static ${name} Default()`, [
      `${name} value;`, `BwNative.${node.name}_init(&value, (uint)sizeof(${name}));`, 'return value;']);
  }
  if (fields.length < 2 || fields.length > 4 || fields.some(({ name: field, type }) => field === 'size' || type.qualType.endsWith(']'))) {
    return [];
  }
  const parameters = fields.map((field) => `${typeOf(field.type.qualType)} ${argument(field.name)}`);
  return block(`public ${name}(${parameters.join(', ')})`, fields.map((field) => `${pascal(field.name)} = ${argument(field.name)};`));
}

function writeStruct(node) {
  const fields = children(node, 'FieldDecl');
  const members = spaced([fields.map(writeField), writeMaker(node, fields)].filter((lines) => lines.length));
  return ['[StructLayout(LayoutKind.Sequential)]', ...block(`public unsafe partial struct ${names.get(node.name)}`, members)];
}

// C's bool is one byte, and the marshaller's is four unless it is told.
function writeFunction(node) {
  const result = typeOf(node.type.qualType.replace(/\(.*/, ''));
  const parameters = children(node, 'ParmVarDecl').map(({ name, type }) =>
    `${typeOf(type.qualType).replace(/^BwBool$/, '[MarshalAs(UnmanagedType.U1)] bool')} ${argument(name)}`);
  return [
    '[DllImport(Library, CallingConvention = CallingConvention.Cdecl)]',
    ...(result === 'BwBool' ? ['[return: MarshalAs(UnmanagedType.U1)]'] : []),
    `public static extern ${result.replace(/^BwBool$/, 'bool')} ${node.name}(${parameters.join(', ')});`,
  ];
}

const usings = ['using System;', 'using System.Runtime.InteropServices;', ''];
const files = {
  Constants: block('namespace Billow', writeConstants()),
  Enums: block('namespace Billow', spaced(enums.map(writeEnum))),
  Structs: [...usings, ...block('namespace Billow', spaced(structs.map(writeStruct)))],
  Functions: [...usings, ...block('namespace Billow', block('public static unsafe partial class BwNative', spaced(functions.map(writeFunction))))],
};
const folder = process.argv[2] ?? `${here}/Billow/Generated`;
fs.mkdirSync(folder, { recursive: true });
for (const [name, lines] of Object.entries(files)) {
  const notice = '// <auto-generated> By `make bindings`, from include/billow, which documents each name. </auto-generated>';
  fs.writeFileSync(`${folder}/${name}.cs`, `${[notice, ...lines].join('\n')}\n`);
}
