// A garment's preset, proxy and parameters.
import type { Cloth, Parameter } from 'billow';
import { field, select, slider, switchOf } from '../controls';
import { box, counted, element, heading, note, titled } from '../dom';
import type { Child } from '../dom';
import { sectionsOf } from '../sections';
import { withGarment, withParameter, withPreset } from '../setup';
import type { Garment, Setup } from '../setup';
import type { Workshop } from '../workshop';

const PROXY_VERTICES = {
  name: 'Proxy vertices', type: 'integer', minimum: 16, maximum: 65535, defaultValue: 16,
  help: 'More fold better, and cost more. A bake needs a joint for each.',
} as const;

/** Live while it moves. Letting go edits the setup, through `edit`. */
export function parameterSlider(shop: Workshop, parameter: Parameter<'cloth'>, edit: (label: string, setup: Setup) => void): Child {
  const { project, player, garment: index } = shop;
  const { name } = parameter;
  const completed = project.completedGarment(index);
  const cloth = player.cloth(completed?.name);
  if (!completed || !cloth) return undefined;
  const given = project.setup.garments[index]?.parameters?.[name];
  const set = (verb: string, value?: number) => {
    const setup = withGarment(project.setup, index, (garment) => withParameter(garment, completed, name, value));
    edit(`${verb} ${titled(name).toLowerCase()}`, setup);
  };
  return slider(parameter, {
    value: Number(given ?? cloth.parameters.get(name)),
    preview: (value) => player.cloth(completed.name)?.parameters.set(name, value),
    commit: (value) => set('set', value),
    reset: given === undefined ? undefined : () => set('reset'),
  });
}

function presetField({ project, garment: index }: Workshop, garment: Garment): HTMLElement {
  const presets = project.subject.billow.presets.map(({ name, help }) => ({ key: name, name: titled(name), help }));
  const options = [{ key: undefined, name: 'Automatic' }, ...presets];
  return field('Preset', select('Preset', options, ({ key }) => key === garment.preset, ({ key }) =>
    project.editGarment('choose a preset', index, (own) => withPreset(own, key))));
}

function proxyFields(shop: Workshop, garment: Garment, completed: Garment, cloth: Cloth): Child[] {
  const { proxy = completed.proxy } = garment;
  const count = typeof proxy === 'object' && 'vertices' in proxy ? proxy.vertices : undefined;
  const set = (label: string, next: Garment['proxy']) => {
    if (next) shop.shown.add('proxy');
    shop.project.editGarment(label, shop.garment, () => ({ proxy: next, fitted: undefined }));
  };
  const show = (isOn: boolean) => {
    shop.shown[isOn ? 'add' : 'delete']('proxy');
    shop.host.refresh();
  };
  const suggested = Math.min(Math.max(cloth.info.particleCount, 64), 150);
  const drawn = cloth.info.meshes.reduce((sum, mesh) => sum + mesh.vertexCount, 0);
  return [
    heading('Proxy'),
    switchOf('Use a proxy', "Simulates an even mesh in the garment's place. Paint is kept.", Boolean(proxy), (isOn) =>
      set(isOn ? 'use a proxy' : 'drop the proxy', isOn && { vertices: suggested })),
    count !== undefined && slider(PROXY_VERTICES, { value: count, commit: (vertices) => set('size the proxy', { vertices }) }),
    switchOf('Show the proxy', 'Draws what is simulated over the garment.', shop.shown.has('proxy'), show),
    note(`${counted(cloth.info.particleCount, 'point')} move ${counted(drawn, 'vertex', 'vertices')}.`),
  ];
}

function parameterFields(shop: Workshop, { kind }: Garment): Child[] {
  const table = shop.project.subject.billow.parameters('cloth');
  const list = box('parameters');
  const search = element('input', { type: 'search', placeholder: 'Find a parameter', ariaLabel: 'Find a parameter', value: shop.filter });
  const fill = () => {
    shop.filter = search.value;
    const found = table.filter(({ name, help }) => `${titled(name)} ${help}`.toLowerCase().includes(shop.filter.toLowerCase()));
    const sliderOf = (row: Parameter<'cloth'>) => parameterSlider(shop, row, (label, setup) => shop.project.edit(label, setup)) || [];
    const sections = sectionsOf(found, kind).flatMap(({ title, rows }) => [heading(title), ...rows.flatMap(sliderOf)]);
    list.replaceChildren(...(sections.length > 0 ? sections : [note('No parameter has those words.')]));
  };
  search.oninput = fill;
  fill();
  return [search, list];
}

export function tunePanel(shop: Workshop): Child[] {
  const garment = shop.project.setup.garments[shop.garment];
  const completed = shop.project.completedGarment(shop.garment);
  const cloth = shop.player.cloth(completed?.name);
  if (!garment) return [note('Add a garment to tune it.')];
  if (!completed || !cloth) return [presetField(shop, garment)];
  return [
    presetField(shop, garment),
    ...(cloth.info.meshes.length > 0 || completed.meshes ? proxyFields(shop, garment, completed, cloth) : []),
    ...parameterFields(shop, completed),
  ];
}
