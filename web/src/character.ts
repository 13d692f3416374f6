import { Cloth } from './cloth.js';
import { BillowError } from './error.js';
import { layouts, type Enum } from './generated/abi.js';
import { Member } from './member.js';
import type { Outfit } from './outfit.js';
import { Parameters } from './parameters.js';
import { Block, keepStruct } from './resource.js';
import { checkLength, listOf } from './runtime.js';
import type { Skeleton } from './skeleton.js';
import { enumValue } from './structs.js';
import type { Placement, Vec3 } from './types.js';
import type { World } from './world.js';

const offsetOf = (field: string) => layouts['bw_placement'].fields[field]?.[0] ?? 0;
const [POSITION, ROTATION, SCALE] = [offsetOf('position'), offsetOf('rotation'), offsetOf('scale')];
const AXES = ['x', 'y', 'z', 'w'];

function component(vector: Vec3 | undefined, axis: number, fallback: number): number {
  if (!vector) return fallback;
  return ('length' in vector && typeof vector.length === 'number'
    ? vector[axis]
    : (vector as Record<string, number>)[AXES[axis] ?? '']) ?? NaN;
}

/** One skeleton in a world. It wears outfits, which find their joints by name. */
export class Character extends Member {
  readonly parameters = new Parameters<'character'>(
    'character',
    (index) => this.runtime.c.bw_character_get(this.world.address, this.handle, index),
    (index, value) => this.call((world, id) => this.runtime.c.bw_character_set(world, id, index, value)),
  );

  private readonly root = keepStruct(this, 'bw_placement');
  private readonly animated: Block<Float32Array>;
  private readonly simulated: Block<Float32Array>;
  private worn: Cloth[] = [];

  constructor(world: World, id: bigint, readonly skeleton: Skeleton, remove?: (world: number, id: bigint) => number) {
    super(world, id, remove);
    this.animated = new Block(this, Float32Array, skeleton.rest.length);
    this.simulated = new Block(this, Float32Array, skeleton.rest.length);
    this.animated.array.set(skeleton.rest);
    this.listCloths();
  }

  /** By outfit, in the order worn. */
  get cloths(): readonly Cloth[] {
    return this.worn;
  }

  /** A view of the animated pose, which starts at rest. Write into it, and then call `setPose`. */
  get pose(): Float32Array {
    return this.animated.array;
  }

  wear(outfit: Outfit): void {
    const { c, error } = this.runtime;
    this.runtime.check(c.bw_character_wear(this.world.address, this.handle, outfit.address, error));
    this.listCloths();
  }

  takeOff(outfit: Outfit): void {
    this.call((world, id) => this.runtime.c.bw_character_take_off(world, id, outfit.address));
    this.listCloths();
  }

  findCloth(name: string): Cloth {
    const cloth = this.worn.find(({ info }) => info.name === name);
    if (cloth) return cloth;
    const names = this.worn.map(({ info }) => info.name).join(', ') || 'none';
    throw new BillowError('error_unknown_name', `there is no cloth "${name}"; the character has ${names}`);
  }

  /** The animation at the end of the coming frame. With no root it stays where it was. */
  setPose(root?: Placement, pose?: ArrayLike<number>): void {
    const { handle, animated } = this;
    if (pose) {
      checkLength('the pose', pose, animated.array.length);
      animated.array.set(pose);
    }
    if (root) this.writeRoot(root);
    this.world.check(this.runtime.c.bw_character_set_pose(
      this.world.address, handle, root ? this.root : 0, animated.address, this.skeleton.names.length));
  }

  /** A view of the pose with chains and springs at work. Never feed it back as input. */
  readPose(): Float32Array {
    const { world, handle, simulated } = this;
    world.check(this.runtime.c.bw_character_read_pose(world.address, handle, simulated.address, this.skeleton.names.length));
    return simulated.array;
  }

  /** The lift or train that it rides, at the end of the coming frame. Null steps off. */
  setReference(reference: Placement | null): void {
    this.call((world, id) => this.runtime.c.bw_character_set_reference(world, id, reference ? this.placement(reference) : 0));
  }

  /** Puts every cloth back on the pose, to settle. */
  reset(): void {
    this.call(this.runtime.c.bw_character_reset);
  }

  /** Says that the root jumps in the coming frame. */
  teleport(mode: Enum<'bw_teleport'> = 'keep'): void {
    this.call((world, id) => this.runtime.c.bw_character_teleport(world, id, enumValue('bw_teleport', mode)));
  }

  // A crowd does this for each character in each frame, so it takes no general route.
  private writeRoot({ position, rotation, scale }: Placement): void {
    const { data } = this.runtime;
    for (let axis = 0; axis < 3; axis++) {
      data.setFloat64(this.root + POSITION + 8 * axis, component(position, axis, 0), true);
      data.setFloat32(this.root + ROTATION + 4 * axis, component(rotation, axis, 0), true);
      data.setFloat32(this.root + SCALE + 4 * axis, component(scale, axis, 1), true);
    }
    data.setFloat32(this.root + ROTATION + 12, component(rotation, 3, 1), true);
  }

  private listCloths(): void {
    const { c } = this.runtime;
    const before = new Map(this.worn.map((cloth) => [cloth.destroyed ? 0n : cloth.handle, cloth]));
    this.worn = listOf(c.bw_character_cloth_count(this.world.address, this.handle), (index) => {
      const id = c.bw_character_cloth(this.world.address, this.handle, index);
      return before.get(id) ?? new Cloth(this.world, id, undefined, this);
    });
    for (const cloth of before.values()) if (!this.worn.includes(cloth)) cloth.destroy();
  }
}
