// The setup's garments, and the parts of the model that could be added.
import { button, item, select } from '../controls';
import type { Choice } from '../controls';
import { box, element, heading, note, titled } from '../dom';
import type { Child } from '../dom';
import { complain, reasonOf, withdraw } from '../messages';
import type { Project } from '../project';
import { garmentName, withoutGarment } from '../setup';
import type { Garment } from '../setup';
import type { Workshop } from '../workshop';

type Addition = Choice & { readonly garment: Garment };

function meshChoices({ subject: { model } }: Project, taken: Set<number>): Addition[] {
  const nodes = new Map<string, Set<string>>();
  for (const { name, material, index } of model.meshes) {
    if (!taken.has(index)) nodes.set(name, (nodes.get(name) ?? new Set<string>()).add(material));
  }
  const inUse = new Set([...taken].map((index) => model.meshes[index]?.name));
  return [...nodes].flatMap(([node, materials]) => {
    const isWhole = !inUse.has(node);
    const parts = isWhole && materials.size === 1 ? [] : [...materials].map((material) => `${node}:${material}`);
    return [...(isWhole ? [node] : []), ...parts].map((name) => ({ name, group: 'Meshes', garment: { meshes: name } }));
  });
}

function jointChoices({ subject: { model } }: Project, taken: Set<string | undefined>): Addition[] {
  const skinned = new Set(model.meshes.flatMap((mesh) => [...(mesh.skinJoints ?? [])]));
  return model.skeleton.names
    .filter((name, joint) => !taken.has(name) && (skinned.size === 0 || skinned.has(joint)))
    .map((name) => ({ name, group: 'Joints', garment: { roots: name } }));
}

function adder(shop: Workshop, label: string, isChain: boolean, all: Addition[]): HTMLElement {
  const { project } = shop;
  const likely = project.found.candidates.filter((candidate) => candidate.isChain === isChain && candidate.chosen);
  const suggested = all.filter(({ name }) => likely.some((candidate) => candidate.name === name));
  const options = [...suggested.map((each) => ({ ...each, group: 'Suggested' })), ...all.filter((each) => !suggested.includes(each))];
  const add = async ({ garment, name }: Addition) => {
    try {
      withdraw('adding');
      await project.addGarment(garment);
      shop.choose({ garment: project.setup.garments.length - 1, tab: 'tune' });
    } catch (failure) {
      complain('adding', `${name} cannot be added: ${reasonOf(failure)}`);
    }
  };
  return Object.assign(select(label, options, () => false, (option) => void add(option), `＋ ${label}`), { disabled: options.length === 0 });
}

function garmentRow(shop: Workshop, garment: Garment, index: number): HTMLElement {
  const { project } = shop;
  const name = project.completedGarment(index)?.name ?? garmentName(garment);
  const info = shop.player.cloth(name)?.info;
  const detail = info ? `${titled(info.kind)} · ${info.particleCount}` : 'Not cooked';
  const remove = () => project.edit(`remove ${name}`, withoutGarment(project.setup, index, name));
  return box(
    'row',
    item(name, detail, index === shop.garment, () => shop.choose({ garment: index })),
    button('×', remove, { className: 'quiet', ariaLabel: `Remove ${name}`, title: 'Remove' }),
  );
}

export function garmentsPanel(shop: Workshop): Child[] {
  const { project } = shop;
  const { cloths = [], skeleton } = shop.player.outfit ?? {};
  const meshes = new Set(cloths.flatMap((cloth) => cloth.meshes.map(({ modelMesh }) => modelMesh)));
  const joints = new Set(cloths.flatMap((cloth) => [...cloth.joints].map((joint) => skeleton?.names[joint])));
  const notes = project.cooked?.warnings ?? [];
  const warning = (text: string) => element('p', { className: 'note warning' }, text);
  return [
    heading('Garments'),
    ...project.setup.garments.map((garment, index) => garmentRow(shop, garment, index)),
    project.setup.garments.length === 0 && note('Nothing swings yet. Add a mesh as cloth, or a joint as hair.'),
    adder(shop, 'Add cloth', false, meshChoices(project, meshes)),
    adder(shop, 'Add a chain', true, jointChoices(project, joints)),
    button('Start over', () => project.edit('start over', project.found.automatic), {
      title: 'Back to the automatic setup. You can undo this.',
      disabled: project.setup === project.found.automatic,
    }),
    notes.length + project.subject.model.warnings.length > 0 && heading('Notes'),
    ...notes.map(({ status, message }) => (status === 'ok' ? note(message) : warning(message))),
    ...project.subject.model.warnings.map(warning),
  ];
}
