// Guides and wind, as in flock/kernels/guides.h and space/wind.c.
const uint GUIDE_GOAL = 0;
const uint GUIDE_PATH = 2;
const uint ZONE_SPHERE = 1;

vec3 seek(vec3 direction) {
    float speed = max(length_of(boid.velocity), KIND.cruise_speed * boid.factors.y);
    vec3 change = unit(direction) * speed - boid.velocity;
    vec3 heading = unit(boid.velocity);
    change += unit(across(change, heading)) * (2 * max(-dot(change, heading) - speed, 0));
    return change * inversesqrt(max(square(change), speed * speed / 16));
}

// A closed path has its first point again at its end.
vec3 way_along_path(uint points, uint count, float radius) {
    float nearest = 1e38;
    vec3 inward = vec3(0);
    vec3 onward = vec3(0);
    for (uint i = 0; i + 1 < count; i++) {
        vec3 start = order_vector(points + i).xyz;
        vec3 stretch = order_vector(points + i + 1).xyz - start;
        float span = length_of(stretch);
        vec3 direction = stretch / span;
        float along = dot(boid.position - start, direction);
        vec3 offset = start - boid.position + direction * clamp(along, 0, span);
        float size = square(offset) * (along < span ? 1 : 1.01);
        if (span >= 1e-6 && size < nearest) {
            nearest = size;
            inward = offset;
            onward = direction;
        }
    }
    return onward + inward * min(length_of(inward) / (radius * radius), 4 / radius);
}

// A guide has its kind, species and count of points, and then its strength and radius.
vec3 follow_guides() {
    vec3 sum = vec3(0);
    for (uint i = 0, at = TASK.guides; i < TASK.guide_count; i++) {
        uvec4 guide = order_four(at);
        vec2 sizes = order_vector(at + 1).xy;
        at += GUIDE_UNITS;
        if (has(guide.y, boid.species)) {
            vec3 offset = order_vector(at).xyz - boid.position;
            float outward = min(length_of(offset) / sizes.y, 1);
            sum += sizes.x * (guide.x == GUIDE_PATH   ? seek(way_along_path(at, guide.z, sizes.y))
                              : guide.x == GUIDE_GOAL ? seek(offset) * (outward * outward)
                                                      : unit(offset) * (1 - outward));
        }
        at += guide.z;
    }
    return sum;
}

vec4 knot_values(uint knot, uvec4 streams) {
    uvec4 bits = (knot & 0xffffffu) * 0x9e3779b1u + streams * 0x85ebca77u;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return vec4(bits >> 8) / 8388608.0 - 1;
}

vec4 value_noise(uint whole, float rest, uvec4 streams) {
    uint knot = whole + uint(int(floor(rest)));
    float t = fract(rest);
    return mix(knot_values(knot, streams), knot_values(knot + 1, streams), t * t * (3 - 2 * t));
}

// A wind has these units:
//
//   0       its zone, whether it is radial, its seed, and the whole part of its phase
//   1       its place, and the rest of its phase
//   2       its direction and speed
//   3       its falloff, gust length, gusts and turbulence
//   4 to 6  the axes of its zone, each over the zone's size
vec3 zone_velocity(uint at) {
    uvec4 zone = order_four(at);
    vec4 place = order_vector(at + 1);
    vec4 course = order_vector(at + 2);
    vec4 manner = order_vector(at + 3);
    vec3 offset = boid.position - place.xyz;
    vec3 local = offset * mat3(order_vector(at + 4).xyz, order_vector(at + 5).xyz,
                               order_vector(at + 6).xyz);
    float outward = zone.x == ZONE_SPHERE ? length(local) : most(abs(local));
    float t = zone.x == 0 ? 1 : share_of(1 - outward, max(manner.x, 1e-6));
    vec3 direction = unit(zone.y != 0 ? offset : course.xyz);
    float phase = place.w - dot(offset, direction) * sign_of(course.w) / manner.y;
    uvec4 streams = 2 * (4 * zone.z + uvec4(0, 1, 2, 3));
    vec4 noise = 0.75 * value_noise(2 * zone.w, 2 * phase, streams) +
                 0.25 * value_noise(5 * zone.w, 5 * phase + 0.5, streams + 1);
    vec3 flow = direction * (1 + manner.z * noise.x) + across(noise.yzw, direction) * manner.w;
    return flow * (course.w * t * t * (3 - 2 * t));
}

vec3 feel_wind() {
    vec3 wind = TASK.steady_wind;
    for (uint i = 0; RICH && i < TASK.wind_count; i++) {
        wind += zone_velocity(TASK.winds + i * WIND_UNITS);
    }
    return flatten(wind * (min(TASK.max_air_speed / length_of(wind), 1) * KIND.wind));
}
