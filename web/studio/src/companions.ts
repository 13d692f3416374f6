// The files that a setup names. Dropped files have lost their folders, so they go by their bare names.

export const isNamed = (file: File, path: string) => file.name.toLowerCase() === path.split(/[/\\]/).pop()?.toLowerCase();

export function requireFile(path: string, files: readonly File[]): File {
  const file = files.find((each) => isNamed(each, path));
  if (!file) throw new Error(`the setup needs "${path}": drop the two together`);
  return file;
}

export async function contentsOf(files: readonly File[]): Promise<Record<string, ArrayBuffer>> {
  return Object.fromEntries(await Promise.all(files.map(async (file) => [file.name, await file.arrayBuffer()] as const)));
}

/** Of two with one name, the later stays. */
export const merged = (...lists: (readonly File[])[]) => [...new Map(lists.flat().map((file) => [file.name, file])).values()];
