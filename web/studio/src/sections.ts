// The order in which a garment's parameters are offered. The rows come from the library's table.
import type { Parameter, ParameterNames } from 'billow';

type Row = Parameter<'cloth'>;

const SECTIONS = {
  Fabric: ['density', 'bend_stiffness', 'stretch_compliance', 'shear_compliance', 'tether_slack', 'skin_stretch'],
  Joints: ['angle_frequency', 'angle_limit', 'recoil'],
  Shape: ['max_distance', 'shape_frequency', 'hold_shape', 'weight'],
  Motion: ['damping', 'gravity', 'pose_inertia', 'move_inertia', 'turn_inertia', 'max_move_speed', 'max_turn_speed'],
  Air: ['wind', 'wind_drag', 'drag', 'lift'],
  Collision: ['thickness', 'friction', 'surface_collision', 'self_collision', 'cloth_collision', 'collider_mask'],
  Layers: ['backstop', 'layer_radius', 'layer_gap'],
  Other: [],
} satisfies Record<string, ParameterNames['cloth'][]>;

type Title = keyof typeof SECTIONS;

const LAST: readonly Title[] = ['Air', 'Collision', 'Layers'];

/** What shapes the kind most comes first. A mesh has no joints to turn. */
function titlesFor(kind = ''): Title[] {
  if (kind === 'mesh_spring') return ['Shape', 'Motion', ...LAST, 'Fabric', 'Other'];
  if (kind.startsWith('bone')) return ['Joints', 'Motion', 'Shape', ...LAST, 'Fabric', 'Other'];
  return ['Fabric', 'Shape', 'Motion', ...LAST, 'Other'];
}

/** A row that no section names is under "Other". */
export function sectionsOf(table: readonly Row[], kind: string | undefined): { title: string; rows: Row[] }[] {
  const named: readonly string[] = Object.values(SECTIONS).flat();
  const rowsOf = (title: Title) =>
    title === 'Other'
      ? table.filter(({ name }) => !named.includes(name))
      : SECTIONS[title].flatMap((name) => table.filter((row) => row.name === name));
  return titlesFor(kind).map((title) => ({ title, rows: rowsOf(title) })).filter(({ rows }) => rows.length > 0);
}
