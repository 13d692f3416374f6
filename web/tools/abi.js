// Asks the compiler what web/native/web.h declares, and writes that as TypeScript. So no layout,
// enumerator or signature is copied by hand, and a change in C is a type error here.
import { execFileSync } from 'node:child_process';

const scalars = {
  float: 'f32', double: 'f64', _Bool: 'bool', bool: 'bool', uint8_t: 'u8', uint16_t: 'u16',
  uint32_t: 'u32', size_t: 'u32', uint64_t: 'u64', char: 'u8',
};
const scalarTypes = { bool: 'boolean', u64: 'bigint', text: 'string', chars: 'string' };
const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

function askClang(root, ...flags) {
  const sysroot = process.env.WASI_SYSROOT ? [`--sysroot=${process.env.WASI_SYSROOT}`] : [];
  const folders = ['-Iinclude', '-Isrc', '-Iweb/native'];
  return execFileSync('clang', ['--target=wasm32-wasi', ...sysroot, ...folders, ...flags,
    'web/native/web.h'], { cwd: root, encoding: 'utf8', maxBuffer: 1 << 28 });
}

// Each enumerator's name is in lower case, less the words that all of them start with.
function readEnums(declarations) {
  const enums = new Map();
  const valueOf = (node) => node && (node.value ?? valueOf(node.inner?.[0]));
  for (const { name, inner } of declarations.filter((d) => d.kind === 'EnumDecl' && d.name && d.inner)) {
    const constants = inner.filter((node) => node.kind === 'EnumConstantDecl');
    let prefix = constants[0].name;
    do prefix = prefix.replace(/[^_]*_?$/, '');
    while (!constants.every((constant) => constant.name.startsWith(prefix)));
    let value = -1;
    enums.set(name, Object.fromEntries(constants.map((constant) => {
      value = Number(valueOf(constant.inner?.[0]) ?? value + 1);
      return [constant.name.slice(prefix.length).toLowerCase(), value];
    })));
  }
  return enums;
}

function kindOf(type) {
  if (type === 'const char *') return 'text';
  if (type.includes('*')) return 'u32';
  const bare = type.replace(/^(const |struct |enum )+/, '');
  return scalars[bare] ?? bare;
}

// A field is [offset, kind], with a length if it is an array. The library's own are left out.
function readStructs(dump) {
  const structs = new Map();
  for (const [, name, body, size] of dump.matchAll(/^ +0 \| struct (\w+)\n([^]*?)\[sizeof=(\d+)/gm)) {
    const fields = {};
    for (const [, offset, type, length, field] of
      body.matchAll(/^ *(\d+) \| {3}(\S.*?)(?:\[(\d+)\])? (\w+)$/gm)) {
      const kind = length && type === 'char' ? 'chars' : kindOf(type);
      const isSize = field === 'size' && offset === '0' && kind === 'u32';
      if (!isSize && !kind.startsWith('bwi_')) {
        fields[camel(field)] = length ? [+offset, kind, +length] : [+offset, kind];
      }
    }
    structs.set(name, { size: +size, fields });
  }
  return structs;
}

function readConstants(macros) {
  const plain = [...macros.matchAll(/^#define (BW_(?:MAX|MIN|ALL)_\w+) (\w+?)U?$/gm)];
  return plain.map(([, name, value]) => `export const ${name} = ${value};`);
}

// WebAssembly passes a struct of one field as that field, and any other by its address. Such a
// result is written to a further first argument.
function signatureOf(declaration, structs) {
  const passed = (kind) => {
    const fields = Object.values(structs.get(kind)?.fields ?? {});
    if (fields.length === 1 && !fields[0][2]) return passed(fields[0][1]);
    return kind === 'u64' ? 'bigint' : structs.has(kind) ? 'address' : 'number';
  };
  const parameters = (declaration.inner ?? []).filter((node) => node.kind === 'ParmVarDecl')
    .map((node) => `${camel(node.name)}_: ${passed(kindOf(node.type.qualType))}`);
  const kind = kindOf(declaration.type.qualType.replace(/ ?\(.*/, ''));
  const isIndirect = passed(kind) === 'address';
  const result = kind === 'void' || isIndirect ? 'void' : passed(kind);
  const all = [...(isIndirect ? ['result: number'] : []), ...parameters];
  return `  ${declaration.name}: (${all.join(', ').replaceAll(': address', ': number')}) => ${result};`;
}

function typeOf([, kind, length], structs, enums) {
  const named = structs.has(kind) ? `Structs['${kind}']` : `Enum<'${kind}'>`;
  const type = structs.has(kind) || enums.has(kind) ? named : scalarTypes[kind] ?? 'number';
  return length && kind !== 'chars' ? `${type}[]` : type;
}

// A struct of one field reads as that field.
function declareStruct(name, structs, enums) {
  const fields = Object.entries(structs.get(name).fields);
  const members = fields.map(([key, field]) => `${key}: ${typeOf(field, structs, enums)}`);
  const type = fields.length === 1 ? typeOf(fields[0][1], structs, enums) : `{ ${members.join('; ')} }`;
  return `  ${name}: ${type};`;
}

// Gives the module's text and the functions to export, for only what `source` mentions.
export function describeAbi(root, source) {
  const declarations = JSON.parse(askClang(root, '-fsyntax-only', '-Xclang', '-ast-dump=json')).inner;
  const enums = readEnums(declarations);
  const structs = readStructs(askClang(root, '-fsyntax-only', '-Xclang', '-fdump-record-layouts-complete'));
  const used = new Set([...source.matchAll(/'(\w+)'/g)].map((match) => match[1]));
  for (const name of used) {
    Object.values(structs.get(name)?.fields ?? {}).forEach(([, kind]) => used.add(kind));
  }
  const called = new Set([...source.matchAll(/\bc\.(\w+)/g)].map((match) => match[1]));
  const keep = (map) => [...map].filter(([name]) => used.has(name));
  keep(structs).forEach(([name]) => called.add(`${name}_init`));
  const functions = new Map(declarations.filter((d) => d.kind === 'FunctionDecl' && called.has(d.name))
    .map((declaration) => [declaration.name, declaration]));
  const rows = (map) => keep(map).map(([name, value]) => `  ${name}: ${JSON.stringify(value)},`);
  const text = [
    '// Written by tools/abi.js from the C headers.',
    ...readConstants(askClang(root, '-E', '-dM')),
    'export const enums = {', ...rows(enums), '} as const;',
    'export type Enum<Name extends keyof typeof enums> = keyof (typeof enums)[Name];',
    'export type Field = [offset: number, kind: string, length?: number];',
    'export interface Layout { size: number; fields: Record<string, Field> }',
    'export const layouts: Record<keyof Structs, Layout> = {', ...rows(structs), '};',
    'export interface Structs {', ...keep(structs).map(([name]) => declareStruct(name, structs, enums)), '}',
    'export interface Functions {', ...[...functions.values()].map((f) => signatureOf(f, structs)), '}',
  ];
  return { text: `${text.join('\n')}\n`, exports: [...functions.keys()] };
}
