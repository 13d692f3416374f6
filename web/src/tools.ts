import type { Billow } from './billow.js';
import { inPackage, loadBillow } from './load.js';

/** The module that editors use, which adds debug drawing, trials, test and retargeted clips, and the built-in scenes and shows. */
export const toolsUrl = inPackage(new URL('./billow-tools.wasm', import.meta.url));

export function loadBillowTools(): Promise<Billow> {
  return loadBillow(toolsUrl);
}
