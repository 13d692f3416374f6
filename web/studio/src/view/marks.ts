// Dots, lines and tinted triangles over a scene. Dots and lines are faint where they are hidden.
import { BufferAttribute, BufferGeometry, DoubleSide, GreaterDepth, Group, LineSegments, Mesh, Points } from 'three';
import { ShaderMaterial } from 'three';

/** Three floats of each for a vertex, with colours in sRGB. */
export interface Stream {
  readonly positions: ArrayLike<number>;
  readonly colors: ArrayLike<number>;
}

type Kind = 'points' | 'lines' | 'triangles';

function markMaterial(kind: Kind, isHidden: boolean, size = 0, faintness = 0.16): ShaderMaterial {
  return new ShaderMaterial({
    uniforms: { size: { value: size * Math.min(devicePixelRatio, 2) }, opacity: { value: isHidden ? faintness : 0.92 } },
    defines: { IS_DOT: kind === 'points' },
    vertexColors: true,
    transparent: true,
    depthWrite: false,
    side: DoubleSide,
    ...(isHidden && { depthFunc: GreaterDepth }),
    // Drawn a little toward the eye, a mark stays clear of the surface that it lies on.
    vertexShader: `
      uniform float size;
      varying vec3 tint;
      void main() {
        tint = color;
        gl_PointSize = size;
        gl_Position = projectionMatrix * vec4(0.995 * (modelViewMatrix * vec4(position, 1.0)).xyz, 1.0);
      }`,
    fragmentShader: `
      uniform float opacity;
      varying vec3 tint;
      void main() {
        gl_FragColor = vec4(tint, opacity);
      #ifdef IS_DOT
        float rim = 2.0 * length(gl_PointCoord - 0.5);
        gl_FragColor *= vec4(vec3(1.0 - 0.7 * smoothstep(0.6, 0.8, rim)), 1.0 - smoothstep(0.85, 1.0, rim));
      #endif
      }`,
  });
}

/** Its buffers grow as they need to. */
function fill(geometry: BufferGeometry, { positions, colors }: Stream): void {
  const room = geometry.hasAttribute('position') ? geometry.getAttribute('position').array.length : -1;
  if (positions.length > room) geometry.dispose();
  for (const [name, values] of [['position', positions], ['color', colors]] as const) {
    if (values.length > room) geometry.setAttribute(name, new BufferAttribute(new Float32Array(2 * values.length), 3));
    (geometry.getAttribute(name) as BufferAttribute).set(values).needsUpdate = true;
  }
  geometry.setDrawRange(0, positions.length / 3);
}

export class Marks extends Group {
  private readonly geometries = { points: new BufferGeometry(), lines: new BufferGeometry(), triangles: new BufferGeometry() };

  constructor(dotSize = 6, hiddenDotOpacity?: number) {
    super();
    const { points, lines, triangles } = this.geometries;
    this.add(new Mesh(triangles, markMaterial('triangles', false)));
    for (const isHidden of [true, false]) this.add(new LineSegments(lines, markMaterial('lines', isHidden)));
    for (const isHidden of [true, false]) this.add(new Points(points, markMaterial('points', isHidden, dotSize, hiddenDotOpacity)));
    this.children.forEach((child, order) => Object.assign(child, { frustumCulled: false, renderOrder: 1 + order }));
    this.show({});
  }

  show(streams: Partial<Record<Kind, Stream>>): void {
    for (const kind of ['points', 'lines', 'triangles'] as const) {
      const stream = streams[kind] ?? { positions: [], colors: [] };
      fill(this.geometries[kind], stream);
      for (const child of this.children) {
        if ('geometry' in child && child.geometry === this.geometries[kind]) child.visible = stream.positions.length > 0;
      }
    }
  }
}
