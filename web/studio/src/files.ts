// Files in and out. They go between the disk and the page, and nowhere else.
import type { Billow } from 'billow';
import { loadBillowTools } from 'billow/tools';
import { isNamed, requireFile } from './companions';
import { byId, element } from './dom';
import { reasonOf } from './messages';
import { changed, proxyFiles, wornFiles } from './setup';
import type { Garment, Setup } from './setup';
import { readModel } from './subject';

// The page and its worker each hold a model, in a memory of at most 2 GiB.
const MOST_MODEL_MEBIBYTES = 256;
const MOST_SETUP_MEBIBYTES = 64;
const MOST_FILES = 1000;

export interface Delivery {
  readonly model?: File;
  readonly setup?: { readonly name: string; readonly contents: Setup };
  /** The buffers, pictures, garments and proxies that those two may refer to. */
  readonly beside: readonly File[];
}

function checkSize(name: string, files: readonly File[], limit: number): void {
  const size = Math.ceil(files.reduce((sum, file) => sum + file.size, 0) / 2 ** 20);
  if (size > limit) throw new Error(`${name}: it is ${size} MiB, and the studio opens up to ${limit} MiB`);
}

/** Checks only what the studio relies on before cooking, which checks the rest. */
async function readSetup(billow: Billow, file: File): Promise<Setup> {
  checkSize(file.name, [file], MOST_SETUP_MEBIBYTES);
  try {
    const setup = billow.parseSetup(await file.arrayBuffer());
    if (!Array.isArray(setup.garments) || setup.garments.length === 0) throw new Error('a setup needs a list of "garments"');
    if (!setup.garments.every((garment) => typeof garment === 'object')) throw new Error('each of its "garments" has to be an object');
    return setup as unknown as Setup;
  } catch (failure) {
    throw new Error(`${file.name}: ${reasonOf(failure)}`);
  }
}

/** Refuses what cannot be opened, before any model is read. A model that the setup names is not the one to open. */
export async function sortFiles(billow: Billow, files: readonly File[]): Promise<Delivery> {
  const [setupFile, another] = files.filter(({ name }) => /\.json$/i.test(name));
  if (another) throw new Error('the studio opens one setup at a time');
  const setup = setupFile && { name: setupFile.name, contents: await readSetup(billow, setupFile) };
  const named = setup ? [...wornFiles(setup.contents), ...setup.contents.garments.flatMap(proxyFiles)] : [];
  const [model, second] = files.filter((file) => /\.(glb|gltf|vrm)$/i.test(file.name) && !named.some((path) => isNamed(file, path)));
  const name = (model ?? setup ?? files[0])?.name ?? 'the folder';
  if (!model && !setup) throw new Error(`${name}: the studio opens .glb, .gltf and .vrm models, and .json setups`);
  if (second) throw new Error('the studio opens one model at a time');
  checkSize(name, files.filter((file) => file !== setupFile), MOST_MODEL_MEBIBYTES);
  return { model, setup, beside: files.filter((file) => file !== model && file !== setupFile) };
}

/** Each proxy's file gives way to its vertices, as in a setup that the command line writes. */
export async function withProxiesRead(setup: Setup, files: readonly File[]): Promise<Setup> {
  const read = async (garment: Garment): Promise<Garment> => {
    const [path] = proxyFiles(garment);
    if (path === undefined) return garment;
    const { name } = requireFile(path, files);
    const sheet = (await readModel(await loadBillowTools(), { name, files })).asProxy();
    return { ...garment, proxy: { ...changed(garment.proxy as { file?: string }, { file: undefined }), ...sheet } };
  };
  return { ...setup, garments: await Promise.all(setup.garments.map(read)) };
}

export function download(name: string, contents: string | Uint8Array<ArrayBuffer>): void {
  const href = URL.createObjectURL(new Blob([contents]));
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function* entriesIn(folder: FileSystemDirectoryEntry): AsyncGenerator<FileSystemEntry> {
  const reader = folder.createReader();
  const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await next(); batch.length > 0; batch = await next()) yield* batch;
}

/** A folder gives all the files below it, as a glTF and its textures often come. */
async function gather({ items, files }: DataTransfer): Promise<File[]> {
  const waiting = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!waiting.some(({ isDirectory }) => isDirectory)) return [...files];
  const found: File[] = [];
  for (const entry of waiting) {
    if (waiting.length > MOST_FILES) throw new Error(`the folder has over ${MOST_FILES} files`);
    if (entry.isFile) found.push(await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)));
    else for await (const child of entriesIn(entry as FileSystemDirectoryEntry)) waiting.push(child);
  }
  return found;
}

/** Takes what is dropped on the page. Returns a function that asks for files in a dialogue. */
export function acceptFiles(take: (files: File[] | Promise<File[]>) => void): () => void {
  const veil = byId('drop');
  const picker = document.body.appendChild(element('input', { type: 'file', multiple: true, hidden: true }));
  picker.onchange = () => {
    if (picker.files?.length) take([...picker.files]);
    picker.value = '';
  };
  addEventListener('dragover', (event) => {
    event.preventDefault();
    veil.hidden = !event.dataTransfer?.types.includes('Files');
  });
  addEventListener('dragleave', ({ relatedTarget }) => (veil.hidden ||= relatedTarget === null));
  addEventListener('drop', (event) => {
    event.preventDefault();
    veil.hidden = true;
    if (event.dataTransfer?.files.length) take(gather(event.dataTransfer));
  });
  return () => picker.click();
}
