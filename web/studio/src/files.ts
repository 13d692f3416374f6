// Files in and out. They go between the disk and the page, and nowhere else.
import type { Billow } from 'billow';
import { byId, element } from './dom';
import { reasonOf } from './messages';
import type { Setup } from './setup';

// The page and its worker each hold a model, in a memory of at most 2 GiB.
const MOST_MODEL_MEBIBYTES = 256;
const MOST_SETUP_MEBIBYTES = 64;
const MOST_FILES = 1000;

export interface Delivery {
  readonly model?: File;
  readonly setup?: File;
  /** The buffers and pictures that those two may refer to. */
  readonly beside: readonly File[];
}

function checkSize(name: string, files: readonly File[], limit: number): void {
  const size = Math.ceil(files.reduce((sum, file) => sum + file.size, 0) / 2 ** 20);
  if (size > limit) throw new Error(`${name}: it is ${size} MiB, and the studio opens up to ${limit} MiB`);
}

/** Refuses what cannot be opened, before any of it is read. */
export function sortFiles(files: readonly File[]): Delivery {
  const models = files.filter(({ name }) => /\.(glb|gltf|vrm)$/i.test(name));
  const setups = files.filter(({ name }) => /\.json$/i.test(name));
  const beside = files.filter((file) => !models.includes(file) && !setups.includes(file));
  const [[model], [setup]] = [models, setups];
  const name = (model ?? setup ?? files[0])?.name ?? 'the folder';
  if (!model && !setup) throw new Error(`${name}: the studio opens .glb, .gltf and .vrm models, and .json setups`);
  if (models.length > 1 || setups.length > 1) throw new Error('the studio opens one model and one setup at a time');
  checkSize(name, [...models, ...beside], MOST_MODEL_MEBIBYTES);
  checkSize(setup?.name ?? '', setups, MOST_SETUP_MEBIBYTES);
  return { model, setup, beside };
}

/** Checks only what the studio relies on before cooking, which checks the rest. */
export async function readSetup(billow: Billow, file: File): Promise<Setup> {
  try {
    const { garments, wear, ...rest } = billow.parseSetup(await file.arrayBuffer());
    if (!Array.isArray(garments) || garments.length === 0) throw new Error('a setup needs a list of "garments"');
    const setup = { ...rest, garments } as unknown as Setup;
    const hasFile = setup.garments.some(({ proxy }) => typeof proxy === 'object' && 'file' in proxy);
    if (hasFile) throw new Error('it names a file as a proxy, which only the command line reads');
    if (Array.isArray(wear) && wear.length > 0) throw new Error('it has "wear", which only the command line puts on');
    return setup;
  } catch (failure) {
    throw new Error(`${file.name}: ${reasonOf(failure)}`);
  }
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
