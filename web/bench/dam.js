// The package as a solver of the dam benchmark. tests/oracles/dam.js describes the pipes.
import { receive, send, sendTimeOf } from '../../tests/oracles/pipes.js';
import { loadBillow } from '../dist/index.js';

const { side, spacing, gravity } = JSON.parse(process.argv[2]);
const block = side * spacing;
const world = (await loadBillow()).createWorld();
const liquid = world.createLiquid({ spacing, capacity: side * side });
world.setGravity([0, -gravity, 0]);
liquid.parameters.set('sleep_speed', 0);
liquid.createCollider({
  shape: { kind: 'loop', points: [0, 0, 4 * block, 0, 4 * block, 3 * block, 0, 3 * block] },
  friction: 0,
});
liquid.createGroup({ shape: { kind: 'box', center: [block / 2, block / 2], halfSize: [block / 2, block / 2] } });

while (receive(new Uint8Array(1))) {
  let positions;
  sendTimeOf(() => {
    world.step(1 / 60);
    ({ positions } = liquid.readParticles());
  });
  send(positions);
}
