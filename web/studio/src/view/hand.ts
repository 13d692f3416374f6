// Pulling cloth with the pointer.
import type { Cloth } from 'billow';
import { Plane, Quaternion, Raycaster, Vector3 } from 'three';
import type { Player } from '../player';
import type { Figure } from './figure';
import type { Tool } from './stage';

/** A chain is taken by a press within this share of the distance to the eye. */
const CHAIN_REACH = 0.04;

export class Hand implements Tool {
  private hold?: { cloth: Cloth; particle: number; plane: Plane; target: Vector3 };

  constructor(
    private readonly player: Player,
    private readonly figure: Figure,
  ) {}

  press(caster: Raycaster, { button }: PointerEvent): boolean {
    const [hit] = button === 0 ? caster.intersectObjects(this.figure.parts.filter(({ visible }) => visible)) : [];
    if (!hit) return false;
    const mesh = this.figure.children.indexOf(hit.object);
    let nearest = Infinity;
    for (const cloth of this.player.trial.character.cloths) {
      const { meshes, fixed, joints } = cloth.info;
      const drawsIt = meshes.some(({ modelMesh }) => modelMesh === mesh);
      const reach = drawsIt ? Infinity : joints.length > 0 ? CHAIN_REACH * hit.distance : 0;
      const particles = cloth.readParticles();
      fixed.forEach((isFixed, particle) => {
        const target = this.figure.localToWorld(new Vector3().fromArray(particles, 3 * particle));
        if (isFixed || target.distanceTo(hit.point) >= Math.min(nearest, reach)) return;
        nearest = target.distanceTo(hit.point);
        this.hold = { cloth, particle, target, plane: new Plane().setFromNormalAndCoplanarPoint(caster.ray.direction, target) };
      });
    }
    return this.hold !== undefined;
  }

  move({ ray }: Raycaster): void {
    if (this.hold) ray.intersectPlane(this.hold.plane, this.hold.target);
  }

  release(): void {
    if (this.hold?.cloth.destroyed === false) this.hold.cloth.letGo();
    this.hold = undefined;
  }

  /** Before each step, since the root travels while the view does not. */
  pull(): void {
    if (!this.hold || this.hold.cloth.destroyed) return;
    const { position, rotation, scale } = this.player.trial.state.root;
    const local = this.figure.worldToLocal(this.hold.target.clone()).multiply(scale);
    this.hold.cloth.grab(this.hold.particle, local.applyQuaternion(new Quaternion().copy(rotation)).add(position).toArray());
  }
}
