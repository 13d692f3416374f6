// The layer that is painted, and the brush.
import type { Parameter } from 'billow';
import { button, select, slider, switchOf, toggle } from '../controls';
import { box, element, heading, note } from '../dom';
import type { Child } from '../dom';
import type { Layer, Swatch } from '../layers';
import { HEAT } from '../view/easel';
import type { Workshop } from '../workshop';
import { parameterSlider } from './tune';

function swatchButtons({ painter, host }: Workshop, swatches: readonly Swatch[]): HTMLElement {
  const { brush, values } = painter;
  const buttons = swatches.map(({ name, color }, index) => {
    const dot = element('span', { className: 'dot' });
    const count = element('small', {}, ` ${values.filter((value) => value === index).length}`);
    dot.style.background = color;
    return toggle([dot, name, count], brush.value === index, () => {
      Object.assign(brush, { value: index, smooths: false });
      host.refresh();
    });
  });
  return box('grid', ...buttons);
}

/** A limit, which has a unit, is off at its maximum. */
function isIdle({ project, player, garment }: Workshop, { name, unit, maximum, defaultValue }: Parameter<'cloth'>): boolean {
  const cloth = player.cloth(project.completedGarment(garment)?.name);
  const value = Number(project.setup.garments[garment]?.parameters?.[name] ?? cloth?.parameters.get(name));
  return value === 0 || (unit !== '' && defaultValue === maximum && Math.fround(value) >= maximum);
}

function factorFields(shop: Workshop, layer: Layer): Child[] {
  const { painter } = shop;
  const parameter = shop.project.subject.billow.parameters('cloth').find(({ name }) => name === layer.parameter);
  const ramp = box('ramp');
  ramp.style.background = `linear-gradient(to right, ${HEAT.join()})`;
  const range = { name: 'Paint with', unit: '×', minimum: 0, maximum: painter.top, help: 'The factor that the brush lays on.' };
  return [
    parameter && parameterSlider(shop, parameter, (label, setup) => painter.editBeside(label, setup)),
    parameter && isIdle(shop, parameter)
      ? element('p', { className: 'note warning' }, 'At this value it is off, and paint does nothing. Give it another.')
      : note('Each vertex gets that value, times the factor that is painted on it.'),
    slider(range, { value: painter.brush.value, preview: (value) => (painter.brush.value = value) }),
    ramp,
  ];
}

function brushFields({ painter, host }: Workshop, layer: Layer): Child[] {
  const { brush, size } = painter;
  const mode = (name: string, smooths: boolean) =>
    toggle([name], brush.smooths === smooths, () => {
      brush.smooths = smooths;
      host.refresh();
    });
  const radius = { name: 'Radius', unit: 'm', minimum: size / 200, maximum: size, defaultValue: size / 20 };
  const strength = { name: 'Strength', minimum: 0.01, maximum: 1, help: 'How far one stroke goes toward the value.' };
  return [
    heading('Brush'),
    box('grid', mode('Paint', false), mode('Smooth', true)),
    slider(radius, { value: brush.radius, preview: (value) => (brush.radius = value) }),
    !layer.swatches && slider(strength, { value: brush.strength, preview: (value) => (brush.strength = value) }),
    switchOf('Mirror', "Paints both sides of the model's x axis.", brush.mirrors, (isOn) => (brush.mirrors = isOn)),
    box('grid', button('Fill', () => painter.fill(false)), button('Smooth all', () => painter.fill(true))),
  ];
}

export function paintPanel(shop: Workshop): Child[] {
  const { painter, project } = shop;
  const { layer } = painter;
  if (project.setup.garments.length === 0) return [note('Add a garment to paint it.')];
  if (!layer) return [note(project.failure === undefined ? 'Laying the garment out…' : 'Painting starts from a setup that cooks.')];
  return [
    select('Layer', painter.layers, (each) => each === layer, (each) => painter.choose(each)),
    note(layer.help),
    ...(layer.swatches ? [swatchButtons(shop, layer.swatches)] : factorFields(shop, layer)),
    ...brushFields(shop, layer),
    button('Done', () => shop.choose({ tab: 'tune' }), { className: 'primary', title: 'Rebuilds the cloth, and plays it.' }),
  ];
}
