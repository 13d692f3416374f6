// The package as a solver of the skirt benchmark. bench/node_skirt.h describes the pipes.
import { receive, send, sendTimeOf } from '../../tests/oracles/pipes.js';
import { loadBillow, POSE_STRIDE } from '../dist/index.js';
import { loadBillowTools } from '../dist/tools.js';

const scene = JSON.parse(process.argv[2]);
const rest = new Float32Array(3 * scene.vertices);
const pose = new Float32Array(3 * POSE_STRIDE);
[rest, new Uint32Array(3 * scene.triangles), pose].forEach(receive);

const { model, setup } = (await loadBillowTools()).createScene('skirt');
const billow = await loadBillow();
const world = billow.createWorld();
const character = world.createCharacter(billow.loadOutfit(model.cook(setup).save()));
const [cloth] = character.cloths;
world.parameters.set('air_density', 0);
character.parameters.set('settle_time', 0);

// The hip is the character's root, so its joint stays at rest.
function setPose() {
  character.pose.set(pose.subarray(POSE_STRIDE), POSE_STRIDE);
  character.setPose({ position: pose.subarray(0, 3), rotation: pose.subarray(3, 7) });
}

function particleOf(vertex) {
  const { restPositions } = cloth.info;
  const isHere = (particle) => [0, 1, 2].every((k) => Math.abs(restPositions[3 * particle + k] - rest[3 * vertex + k]) < 1e-5);
  let particle = 0;
  while (particle < scene.vertices && !isHere(particle)) particle++;
  return particle;
}

const order = Array.from({ length: scene.vertices }, (_, vertex) => particleOf(vertex));
const vertices = new Float32Array(rest.length);
setPose();
character.reset();
while (receive(pose)) {
  let particles;
  sendTimeOf(() => {
    setPose();
    world.step(1 / scene.frameRate);
    particles = cloth.readParticles();
  });
  order.forEach((particle, vertex) => vertices.set(particles.subarray(3 * particle, 3 * particle + 3), 3 * vertex));
  send(vertices);
}
