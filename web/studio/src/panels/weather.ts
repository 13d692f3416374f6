// The conditions that clips are played and checked in, and what is drawn.
import { liveSliders, slider, switchOf } from '../controls';
import { heading, note } from '../dom';
import type { Child } from '../dom';
import { speedOf } from '../subject';
import type { Workshop } from '../workshop';

const WIND_SPEED = { name: 'Wind speed', unit: 'm/s', minimum: 0, maximum: 40, defaultValue: 4 };
const WIND_ANGLE = { name: 'Wind from', unit: '°', minimum: -180, maximum: 180, type: 'integer', help: '0 is from +z.' } as const;
const DEGREE = Math.PI / 180;

function windFields({ player }: Workshop): Child[] {
  const [x, , z] = player.conditions.wind;
  const wind = { speed: Math.hypot(x, z), angle: x === 0 && z === 0 ? 0 : Math.round(Math.atan2(-x, -z) / DEGREE) };
  const blow = (change: Partial<typeof wind>) => {
    const { speed, angle } = Object.assign(wind, change);
    player.change({ wind: [-speed * Math.sin(angle * DEGREE), 0, -speed * Math.cos(angle * DEGREE)] });
  };
  return [
    slider(WIND_SPEED, { value: wind.speed, preview: (speed) => blow({ speed }) }),
    slider(WIND_ANGLE, { value: wind.angle, preview: (angle) => blow({ angle }) }),
  ];
}

function meshSwitches({ figure: { parts, hidden }, host }: Workshop): Child[] {
  return [...new Set(parts.map(({ name }) => name))].map((name) =>
    switchOf(name, 'Hiding it changes only the picture.', !hidden.has(name), (isOn) => {
      hidden[isOn ? 'delete' : 'add'](name);
      host.stage.redraw();
    }));
}

export function weatherPanel(shop: Workshop): Child[] {
  const { player, project: { subject } } = shop;
  const trial = subject.billow.parameters('trial').map((row) =>
    slider(row, {
      value: row.name === 'speed' ? speedOf(subject, player.conditions, player.clip) : Number(player.conditions.trial[row.name] ?? row.defaultValue),
      preview: (value) => player.change({ trial: { ...player.conditions.trial, [row.name]: value } }),
    }));
  const air = subject.billow.parameters('world').filter(({ name }) => name.includes('air'));
  return [
    note('For playing and checking here. None of this is saved in the setup.'),
    heading('Air'),
    ...windFields(shop),
    ...liveSliders(air, {
      get: (name) => shop.world.parameters.get(name),
      set: (name, value) => player.change({ world: { ...player.conditions.world, [name]: value } }),
    }),
    heading('Clips and limits'),
    ...trial,
    heading('Drawn meshes'),
    ...meshSwitches(shop),
  ];
}
