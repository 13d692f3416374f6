// The list of colliders, and the chosen one's joint and size.
import { button, field, item, select, slider, toggle } from '../controls';
import { box, heading, note } from '../dom';
import type { Child } from '../dom';
import { changed, listOf, withCollider, withoutCollider } from '../setup';
import type { Collider } from '../setup';
import type { Workshop } from '../workshop';

const FRESH: readonly (Collider & { name: string })[] = [
  { name: 'Sphere', shape: 'sphere', radius: 0.1 },
  { name: 'Capsule', shape: 'capsule', radius: 0.07, end: [0, 0.25, 0] },
  { name: 'Box', shape: 'box', half_size: [0.1, 0.1, 0.1] },
  { name: 'Plane', shape: 'plane' },
];

const MODES = [['Move', 'translate'], ['Turn', 'rotate'], ['Size', 'scale']] as const;

// The chosen garment meets it, even if it lists the colliders that it meets.
function add(shop: Workshop, fresh: Collider): void {
  const { project, colliders } = shop;
  let number = 1;
  while (colliders.some(({ name }) => name === `${fresh.shape} ${number}`)) number++;
  const name = `${fresh.shape} ${number}`;
  const joint = fresh.shape === 'plane' ? undefined : (colliders[shop.collider] ?? colliders[0])?.joint;
  const setup = withCollider(project.setup, { ...project.setup, colliders }, colliders.length, changed(fresh, { name, joint }));
  const garments = setup.garments.map((garment, index) =>
    index === shop.garment && garment.colliders ? { ...garment, colliders: [...listOf(garment.colliders), name] } : garment);
  shop.collider = colliders.length;
  project.edit(`add a ${fresh.shape}`, { ...setup, garments });
}

function chosenFields(shop: Workshop, collider: Collider): Child[] {
  const { project, handles } = shop;
  const joints = [{ name: 'None', joint: undefined }, ...project.subject.model.skeleton.names.map((name) => ({ name, joint: name }))];
  const modes = MODES.map(([name, mode]) =>
    toggle([name], handles.mode === mode, () => {
      handles.mode = mode;
      shop.host.refresh();
    }));
  const radius = (name: 'radius' | 'end_radius') =>
    slider({ name, unit: 'm', minimum: 0.001, maximum: 10, defaultValue: 0.05 }, {
      value: collider[name] ?? collider.radius ?? 0,
      commit: (value) => shop.editCollider('size a collider', { ...collider, [name]: value }),
    });
  const remove = () => {
    const setup = withoutCollider(project.setup, { ...project.setup, colliders: shop.colliders }, shop.collider);
    shop.collider = -1;
    project.edit('remove a collider', setup);
  };
  return [
    heading(collider.name || collider.shape),
    box('row', ...modes),
    field('Joint', select('Joint', joints, ({ joint }) => joint === collider.joint, ({ joint }) =>
      shop.editCollider("change a collider's joint", changed(collider, { joint })))),
    collider.radius !== undefined && radius('radius'),
    collider.shape === 'capsule' && radius('end_radius'),
    button('Remove', remove),
  ];
}

export function collidersPanel(shop: Workshop): Child[] {
  const { project, colliders } = shop;
  const chosen = colliders[shop.collider];
  const rows = colliders.map(({ name, joint, shape }, collider) =>
    item(name || (joint ?? 'Unnamed'), shape, collider === shop.collider, () => shop.choose({ collider })));
  const refit = button('Fit again', () => project.edit('fit the colliders', changed(project.setup, { colliders: undefined })), {
    title: 'Replaces them all with colliders that are fitted to the body.',
    disabled: !project.setup.colliders || project.setup.automatic === false,
  });
  return [
    box('list', ...rows),
    box('grid', select('Add a collider', FRESH, () => false, (fresh) => add(shop, fresh), '＋ Add'), refit),
    ...(chosen ? chosenFields(shop, chosen) : [note('Choose a collider, here or on the model, to move and size it.')]),
  ];
}
