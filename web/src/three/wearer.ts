import { Quaternion, Vector3, type Object3D } from 'three';
import { BillowError, POSE_STRIDE, type Character, type Model, type Outfit, type World } from '../index.js';
import { Garment } from './garment.js';
import { findPrimitives, type LoadedGltf } from './read.js';

/** A joint that billow moves, with its place in a pose and what billow last wrote to it. */
interface Swinging {
  object: Object3D;
  at: number;
  position: Vector3;
  quaternion: Quaternion;
}

/** A loaded glTF or VRM that wears an outfit. Its `scene` is the character's root. */
export class Wearer {
  readonly character: Character;
  readonly garments: Garment[] = [];
  private readonly swinging = new Map<Object3D, Swinging>();
  private readonly root = { position: new Vector3(), rotation: new Quaternion(), scale: new Vector3() };
  private readonly vrm: { springBoneManager?: unknown } | undefined;
  private readonly springBoneManager: unknown;

  constructor(world: World, readonly gltf: LoadedGltf, model: Model, outfit: Outfit, private readonly joints: Object3D[]) {
    this.character = world.createCharacter(model.skeleton);
    this.vrm = gltf.userData.vrm as typeof this.vrm;
    this.springBoneManager = this.vrm?.springBoneManager;
    try {
      this.character.wear(outfit);
      this.findSwinging(model, outfit);
      this.addGarments(model);
      this.sendPose();
      this.character.reset();
      this.showResult();
    } catch (error) {
      this.dispose();
      throw error;
    }
    // three-vrm would swing the same joints.
    if (this.vrm && this.swinging.size > 0) this.vrm.springBoneManager = undefined;
  }

  /** Before the world's step. A joint that still has billow's own result keeps its animated one. */
  sendPose(): void {
    const { pose } = this.character;
    this.joints.forEach((object, joint) => {
      const written = this.swinging.get(object);
      const at = POSE_STRIDE * joint;
      if (!written?.position.equals(object.position)) object.position.toArray(pose, at);
      if (!written?.quaternion.equals(object.quaternion)) object.quaternion.toArray(pose, at + 3);
      object.scale.toArray(pose, at + 7);
    });
    const { scene } = this.gltf;
    scene.updateWorldMatrix(true, false);
    scene.matrixWorld.decompose(this.root.position, this.root.rotation, this.root.scale);
    this.character.setPose(this.root);
  }

  /** After it. */
  showResult(): void {
    this.writeJoints(this.character.readPose());
    for (const garment of this.garments) garment.update();
  }

  /** Leaves the glTF as the animation alone has it. */
  dispose(): void {
    if (!this.character.destroyed) this.writeJoints(this.character.pose);
    for (const garment of this.garments.splice(0)) garment.restore();
    if (this.vrm) this.vrm.springBoneManager = this.springBoneManager;
    this.character.destroy();
  }

  private writeJoints(pose: Float32Array): void {
    for (const { object, at, position, quaternion } of this.swinging.values()) {
      object.position.copy(position.fromArray(pose, at));
      object.quaternion.copy(quaternion.fromArray(pose, at + 3));
      if (!object.matrixAutoUpdate) object.updateMatrix();
    }
  }

  private findSwinging(model: Model, outfit: Outfit): void {
    const byName = new Map(model.skeleton.names.map((name, joint) => [name, joint]));
    for (const inOutfit of outfit.cloths.flatMap(({ joints }) => [...joints])) {
      const joint = byName.get(outfit.skeleton.names[inOutfit] ?? '') ?? -1;
      const object = this.joints[joint];
      const unset = { position: new Vector3(NaN), quaternion: new Quaternion(NaN) };
      if (object) this.swinging.set(object, { object, at: POSE_STRIDE * joint, ...unset });
    }
  }

  private addGarments(model: Model): void {
    const joints = new Set(this.joints);
    for (const cloth of this.character.cloths) {
      cloth.info.meshes.forEach(({ modelMesh, name, vertexCount }, part) => {
        const source = model.meshes[modelMesh];
        const node = source && this.joints[source.node];
        const original = node && findPrimitives(node, joints)[source.primitive];
        if (!original || source.name !== name || source.vertexCount !== vertexCount) {
          throw new BillowError('error_count_mismatch',
            `the outfit's mesh "${name}" of ${vertexCount} vertices is not in this glTF; cook it from this file, and give its setup too if that refines`);
        }
        this.garments.push(new Garment(cloth, part, original, source, this.gltf.scene, this.joints));
      });
    }
  }
}
