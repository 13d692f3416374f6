// For the studio alone, so the package does not export it.
import type { Model } from './model.js';
import { takeTree, withTree, type SetupSource, type Textures } from './setup.js';

/** What cooking makes of each drawn vertex. */
export function survey({ runtime, address }: Model, setup: SetupSource, textures: Textures): unknown {
  return withTree(runtime, setup, textures, (tree) => takeTree(runtime, runtime.c.web_survey(address, tree, runtime.error)));
}
