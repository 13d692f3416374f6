// The two passes of src/render/shaders/metaballs.glsl, for WebGL 2. Lengths are in pixels, with y up.
const header = `#version 300 es
precision highp float;
uniform vec2 screen;
uniform vec2 texel;   // Of the field.
uniform float reach;  // A particle's density ends at this distance.
uniform float gain;   // What the field holds for a density of 1.
uniform float threshold;
uniform float opacity;
uniform float gloss;
`;

const corner = 'vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0';

export const splatShaders = [`${header}
layout(location = 0) in vec2 center;
layout(location = 1) in vec4 color;
out vec2 offset;
flat out vec3 tint;
void main() {
  offset = ${corner};
  tint = color.rgb;
  gl_Position = vec4(2.0 * (center + reach * offset) / screen - 1.0, 0, 1);
}`, `${header}
in vec2 offset;
flat in vec3 tint;
out vec4 field;
void main() {
  float near = max(1.0 - dot(offset, offset), 0.0);
  field = gain * near * near * near * vec4(tint, 1);
}`] as const;

export const surfaceShaders = [`${header}
out vec2 pixel;
void main() {
  gl_Position = vec4(${corner}, 0, 1);
  pixel = (gl_Position.xy + 1.0) / 2.0 * screen;
}`, `${header}
uniform sampler2D field;
in vec2 pixel;
out vec4 result;
const vec2 TO_LIGHT = vec2(-0.45, 0.89);

vec4 fieldAt(vec2 at) {
  return textureLod(field, at / screen, 0.0) / gain;
}

void main() {
  vec4 here = fieldAt(pixel);
  if (here.a == 0.0) discard;
  vec2 across = vec2(texel.x, 0), up = vec2(0, texel.y);
  vec2 slope = vec2(fieldAt(pixel + across).a - fieldAt(pixel - across).a,
                    fieldAt(pixel + up).a - fieldAt(pixel - up).a) / (2.0 * texel);

  // The slope gives the distance to the surface, and the edge fades over one pixel of that.
  float steepness = min(max(length(slope), 0.5 / reach), 2.0 * threshold);
  float coverage = clamp(0.5 + (here.a - threshold) / steepness, 0.0, 1.0);

  // Only a rim is lit. Deeper in, the slope would show each particle.
  float rim = 1.0 - smoothstep(threshold, 1.9 * threshold + 0.35, here.a);
  float light = gloss * rim * dot(-slope, TO_LIGHT) / max(length(slope), 1.0 / reach);
  float shine = light > 0.0 ? 0.7 * light * light + 0.1 * light : -0.3 * light;
  vec3 color = mix(here.rgb / max(here.a, 1e-4), vec3(light > 0.0), shine);
  result = vec4(color, 1) * coverage * mix(opacity, 1.0, rim);
}`] as const;
