import type { Billow, Outfit, SetupSource, Textures, World, WorldOptions } from '../index.js';
import { findJoints, readGltf, type LoadedGltf } from './read.js';
import { Wearer } from './wearer.js';

/** With neither a setup nor an outfit, a VRM's springs swing, or whatever looks like cloth and hair. */
export interface DressOptions {
  setup?: SetupSource;
  textures?: Textures;
  /** One that was cooked from the same file, which saves cooking. The caller still owns it. */
  outfit?: Outfit;
}

/** A world, and the three.js models that swing in it. */
export class Stage {
  readonly world: World;
  private readonly wearers = new Set<Wearer>();

  constructor(readonly billow: Billow, options?: WorldOptions) {
    this.world = billow.createWorld(options);
  }

  async dress(gltf: LoadedGltf, { setup, textures, outfit }: DressOptions = {}): Promise<Wearer> {
    const model = await readGltf(this.billow, gltf);
    let cooked: Outfit | undefined;
    try {
      const joints = await findJoints(gltf, model.skeleton.names.length);
      if (setup) model.refine(setup);
      const wearer = new Wearer(this.world, gltf, model, outfit ?? (cooked = model.cook(setup, textures)), joints);
      this.wearers.add(wearer);
      return wearer;
    } finally {
      cooked?.destroy();
      model.destroy();
    }
  }

  /** Call it each frame, after the animation and before rendering. */
  update(seconds: number): void {
    for (const wearer of this.wearers) {
      if (wearer.character.destroyed) this.wearers.delete(wearer);
      else wearer.sendPose();
    }
    this.world.step(seconds);
    for (const wearer of this.wearers) wearer.showResult();
  }

  dispose(): void {
    for (const wearer of this.wearers) wearer.dispose();
    this.wearers.clear();
    this.world.destroy();
  }
}
