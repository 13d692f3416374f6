// usage: node skirt.js SETTINGS_JSON
// Runs the skirt benchmark in the jolt-physics package, as bench/jolt_skirt.cpp does natively.
// bench/node_skirt.h describes what passes through the pipes.
import { Matrix4, Quaternion, Vector3 } from 'three';
import { receive, send, sendTimeOf } from './pipes.js';

const scene = JSON.parse(process.argv[2]);
const [LEGS, SKIRT] = [0, 1];
const seconds = 1 / scene.frameRate;

// Only the package's build for threads has SIMD. It is given no worker.
const Jolt = await (await import(scene.simd ? 'jolt-physics/wasm-compat-multithread' : 'jolt-physics')).default();

const rest = new Float32Array(3 * scene.vertices);
const triangles = new Uint32Array(3 * scene.triangles);
const pose = new Float32Array(30);
[rest, triangles, pose].forEach(receive);

function createPhysics() {
  const pairs = new Jolt.ObjectLayerPairFilterTable(2);
  pairs.EnableCollision(LEGS, SKIRT);
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [LEGS, SKIRT]) layers.MapObjectToBroadPhaseLayer(layer, new Jolt.BroadPhaseLayer(layer));
  return new Jolt.JoltInterface(Object.assign(new Jolt.JoltSettings(), {
    mMaxWorkerThreads: 0,
    mObjectLayerPairFilter: pairs,
    mBroadPhaseLayerInterface: layers,
    mObjectVsBroadPhaseLayerFilter: new Jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2),
  }));
}

function createCloth() {
  const cloth = new Jolt.SoftBodySharedSettings();
  const vertex = new Jolt.SoftBodySharedSettingsVertex();
  for (let i = 0; i < scene.vertices; i++) {
    vertex.mPosition = new Jolt.Float3(...rest.subarray(3 * i, 3 * i + 3));
    vertex.mInvMass = i < scene.pins ? 0 : 1;
    cloth.mVertices.push_back(vertex);
  }
  for (let i = 0; i < triangles.length; i += 3) {
    cloth.AddFace(new Jolt.SoftBodySharedSettingsFace(...triangles.subarray(i, i + 3), 0));
  }
  const attributes = Object.assign(new Jolt.SoftBodySharedSettingsVertexAttributes(), {
    mCompliance: 0,
    mShearCompliance: 0,
    mBendCompliance: 1e-5,
    mLRAType: Jolt.SoftBodySharedSettings_ELRAType_GeodesicDistance,
  });
  cloth.CreateConstraints(attributes, 1, Jolt.SoftBodySharedSettings_EBendType_Distance);
  cloth.Optimize();
  return cloth;
}

const [point, turn, unit] = [new Vector3(), new Quaternion(), new Vector3(1, 1, 1)];
const [joltPoint, joltTurn] = [new Jolt.RVec3(), new Jolt.Quat(0, 0, 0, 1)];
const matrixAt = (at) => new Matrix4().compose(point.fromArray(pose, at), turn.fromArray(pose, at + 3), unit);

// Jolt's capsules are centred on their bodies.
function placeLeg(leg) {
  const matrix = matrixAt(0).multiply(matrixAt(10 * (1 + leg)));
  joltPoint.Set(...point.set(0, -scene.legLength / 2, 0).applyMatrix4(matrix));
  joltTurn.Set(...turn.setFromRotationMatrix(matrix).normalize());
  return [joltPoint, joltTurn];
}

const physics = createPhysics();
const bodies = physics.GetPhysicsSystem().GetBodyInterfaceNoLock();
const skirt = bodies.CreateSoftBody(Object.assign(
  new Jolt.SoftBodyCreationSettings(createCloth(), new Jolt.RVec3(0, 0, 0), joltTurn, SKIRT),
  { mNumIterations: scene.substeps, mLinearDamping: scene.damping, mFriction: scene.friction },
  { mVertexRadius: 0.005, mUpdatePosition: false, mAllowSleeping: false },
));
const legs = [0, 1].map((leg) => bodies.CreateBody(Object.assign(
  new Jolt.BodyCreationSettings(
    new Jolt.CapsuleShape(scene.legLength / 2, scene.legRadius), ...placeLeg(leg), Jolt.EMotionType_Kinematic, LEGS),
  { mFriction: scene.friction, mAllowSleeping: false },
)));
for (const body of [skirt, ...legs]) bodies.AddBody(body.GetID(), Jolt.EActivation_Activate);

// Vertices are reached in the heap, as indices of floats, so that no call is made for each.
const motion = Jolt.castObject(skirt.GetMotionProperties(), Jolt.SoftBodyMotionProperties);
const [first, second] = [0, 1].map((i) => Jolt.getPointer(motion.GetVertex(i)));
const { mPositionOffset, mVelocityOffset } = Jolt.SoftBodyVertexTraits.prototype;
const floatOf = (vertex, offset) => (first + (second - first) * vertex + offset) / 4;
const vertices = new Float32Array(rest.length);
const now = new Vector3();

function step() {
  const hip = matrixAt(0);
  for (let i = 0; i < scene.pins; i++) {
    now.fromArray(Jolt.HEAPF32, floatOf(i, mPositionOffset));
    point.fromArray(rest, 3 * i).applyMatrix4(hip).sub(now).divideScalar(seconds);
    point.toArray(Jolt.HEAPF32, floatOf(i, mVelocityOffset));
  }
  legs.forEach((body, leg) => body.MoveKinematic(...placeLeg(leg), seconds));
  physics.Step(seconds, 1);
}

// The hip is at the origin in frame 0, so the skirt starts where it rests.
while (receive(pose)) {
  sendTimeOf(step);
  const toHip = matrixAt(0).invert();
  for (let i = 0; i < scene.vertices; i++) {
    point.fromArray(Jolt.HEAPF32, floatOf(i, mPositionOffset)).applyMatrix4(toHip).toArray(vertices, 3 * i);
  }
  send(vertices);
}
process.exit(); // The build keeps a pool of idle threads.
