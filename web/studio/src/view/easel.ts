// A garment in the bind pose, coloured by the layer that is being painted, and the brush over it.
import { Box3, BufferGeometry, Color, DoubleSide, Float32BufferAttribute, Group, Matrix4, Mesh } from 'three';
import { MeshBasicMaterial, MeshLambertMaterial, Raycaster, RingGeometry, Vector3 } from 'three';
import type { Brush } from '../brush';
import type { GarmentSurvey } from '../layers';
import { Marks } from './marks';

/** The viewer's heat map. */
export const HEAT = ['#3557e0', '#22b6d6', '#4fd07d', '#f5d63d', '#f0524f'];

/** Past this many vertices, their dots and edges would hide the paint. */
const MOST_DOTS = 4000;

const heatColors = HEAT.map((color) => new Color(color));

// A stroke colours every vertex at each move, so the shades are made once.
const SHADES = 256;
const heatShades = Array.from({ length: SHADES }, (_, shade) => {
  const place = (shade / (SHADES - 1)) * (HEAT.length - 1);
  const [low = new Color(), high = low] = heatColors.slice(Math.floor(place));
  return low.clone().lerp(high, place % 1);
});

export function heat(share: number): Color {
  return heatShades[Math.round(Math.min(Math.max(share, 0), 1) * (SHADES - 1))] ?? new Color();
}

function edgesOf({ triangles, bones }: GarmentSurvey): number[] {
  const sides = triangles.flatMap((vertex, corner) => [vertex, triangles[corner % 3 === 2 ? corner - 2 : corner + 1] ?? 0]);
  return [...sides, ...bones];
}

export class Easel extends Group {
  private readonly surface: Mesh;
  private readonly marks: Marks;
  private readonly points: Vector3[];
  private readonly edges: number[];
  private readonly rings = [1, 0.45].map((opacity) => {
    const material = new MeshBasicMaterial({ opacity, transparent: true, depthTest: false, side: DoubleSide });
    return Object.assign(new Mesh(new RingGeometry(0.96, 1, 48), material), { visible: false, renderOrder: 9 });
  });

  constructor(private readonly survey: GarmentSurvey) {
    super();
    const geometry = new BufferGeometry().setIndex([...survey.triangles]);
    geometry.setAttribute('position', new Float32BufferAttribute([...survey.positions], 3));
    geometry.setAttribute('color', new Float32BufferAttribute(survey.positions.length, 3));
    geometry.computeVertexNormals();
    this.surface = new Mesh(geometry, new MeshLambertMaterial({ vertexColors: true, side: DoubleSide }));
    this.marks = new Marks(survey.welds.length < MOST_DOTS / 10 ? 9 : 5);
    this.points = survey.welds.map((_, vertex) => new Vector3().fromArray(survey.positions, 3 * vertex));
    this.edges = survey.welds.length <= MOST_DOTS ? edgesOf(survey) : [];
    this.add(this.surface, this.marks, ...this.rings);
  }

  get bounds(): Box3 {
    return new Box3().setFromPoints(this.points);
  }

  tint(colors: readonly Color[]): void {
    const attribute = this.surface.geometry.getAttribute('color');
    colors.forEach(({ r, g, b }, vertex) => attribute.setXYZ(vertex, r, g, b));
    attribute.needsUpdate = true;
    if (this.edges.length === 0) return;
    const shades = colors.map((color) => color.clone().convertLinearToSRGB().toArray());
    const darkness = this.survey.bones.length > 0 ? 1 : 0.35;
    const lines = {
      positions: this.edges.flatMap((vertex) => this.points[vertex]?.toArray() ?? []),
      colors: this.edges.flatMap((vertex) => shades[vertex]?.map((part) => darkness * part) ?? []),
    };
    this.marks.show({ points: { positions: this.survey.positions, colors: shades.flat() }, lines });
  }

  /** Where a ray meets the garment. One that passes a vertex by less than `reach` counts, as at a hem or on a chain. */
  touch(caster: Raycaster, reach: number): Vector3 | undefined {
    this.updateWorldMatrix(true, true);
    const [hit] = caster.intersectObject(this.surface);
    if (hit) return this.worldToLocal(hit.point);
    const ray = caster.ray.clone().applyMatrix4(new Matrix4().copy(this.matrixWorld).invert());
    const nearest = this.points.reduce((a, b) => (ray.distanceSqToPoint(b) < ray.distanceSqToPoint(a) ? b : a));
    return ray.distanceToPoint(nearest) < reach ? ray.closestPointToPoint(nearest, new Vector3()) : undefined;
  }

  showBrush(center: Vector3 | undefined, { radius, mirrors }: Brush, eye: Vector3): void {
    this.rings.forEach((ring, side) => {
      ring.visible = center !== undefined && (side === 0 || mirrors);
      if (center) ring.position.copy(center).setX(side === 0 ? center.x : -center.x);
      ring.scale.setScalar(radius);
      ring.lookAt(eye);
    });
  }
}
