// From the summed field at a pixel, and the slope of its density, to a colour.
const vec2 TO_LIGHT = vec2(-0.45, -0.89); // On the screen, where y points down.

vec4 shade(vec4 field, vec2 slope) {
    // The density's slope points inward, and gives the distance to the surface in pixels. Fading
    // over one pixel of that distance makes the edge smooth at any scale. The limits keep level
    // ground from flickering, and empty ground clear.
    float steepness = min(max(length(slope), 0.5 / metaballs.reach), 2 * metaballs.threshold);
    float coverage = clamp(0.5 + (field.a - metaballs.threshold) / steepness, 0, 1);

    // Only a rim is lit. Deeper in, the slope would show each particle.
    float rim = 1 - smoothstep(metaballs.threshold, 1.9 * metaballs.threshold + 0.35, field.a);
    float facing = dot(-slope, TO_LIGHT) / max(length(slope), 1 / metaballs.reach);
    float light = metaballs.gloss * rim * facing;
    vec3 color = field.rgb / max(field.a, 1e-4);
    color = mix(color, vec3(light > 0), light > 0 ? 0.7 * light * light + 0.1 * light : -0.3 * light);

    // Colours blend in sRGB, which looks even, and the target takes linear ones.
    return vec4(pow(color, vec3(2.2)), coverage * mix(metaballs.opacity, 1, rim));
}
