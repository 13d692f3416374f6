// The dam benchmark in LiquidFun, as liquidfun-wasm's SIMD build has it.
//
// The argument is JSON: the block's side in particles, the spacing and the gravity. Each byte on
// standard input asks for a frame. The reply is the step's seconds as a double, and then each
// particle's position as two floats.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { receive, send, sendTimeOf } from './pipes.js';

const require = createRequire(import.meta.url);
const build = 'liquidfun-wasm/dist/umd/Box2D.simd';
const wasmBinary = readFileSync(require.resolve(`${build}.wasm`));
const box2d = await require(`${build}.js`)({ wasmBinary });

const { side, spacing, gravity } = JSON.parse(process.argv[2]);
const particleIterations = 4;
const stride = 0.75; // LiquidFun's spacing at rest, in diameters.
const point = (x, y) => new box2d.b2Vec2(x, y);

function addTank(world, width, height) {
  const body = world.CreateBody(new box2d.b2BodyDef());
  const thickness = 1;
  const walls = [
    [width / 2, -thickness, width, thickness],
    [width / 2, height + thickness, width, thickness],
    [-thickness, height / 2, thickness, height],
    [width + thickness, height / 2, thickness, height],
  ];
  for (const [x, y, halfWidth, halfHeight] of walls) {
    const shape = new box2d.b2PolygonShape();
    shape.SetAsBox(halfWidth, halfHeight, point(x, y), 0);
    body.CreateFixture(shape, 0);
  }
}

function addWater(world) {
  const systemDef = new box2d.b2ParticleSystemDef();
  systemDef.radius = spacing / stride / 2;
  const system = world.CreateParticleSystem(systemDef);
  const def = new box2d.b2ParticleDef();
  def.flags = box2d.b2_waterParticle | box2d.b2_staticPressureParticle;
  for (let i = 0; i < side * side; i++) {
    def.position.Set(((i % side) + 0.5) * spacing, (Math.floor(i / side) + 0.5) * spacing);
    system.CreateParticle(def);
  }
  return system;
}

const world = new box2d.b2World(point(0, -gravity));
addTank(world, 4 * side * spacing, 3 * side * spacing);
const system = addWater(world);

while (receive(new Uint8Array(1))) {
  sendTimeOf(() => world.Step(1 / 60, 8, 3, particleIterations));
  const positions = box2d.getPointer(system.GetPositionBuffer());
  send(box2d.HEAPU8.subarray(positions, positions + 8 * side * side));
}
