// Capsules start along the points' principal axes. Then, as in Lloyd's clustering, each point pulls
// on the nearest capsule until they settle.
#include "author/capsules.h"

enum { SETTLING_ROUNDS = 32 };

// A point left outside pokes through cloth, while one inside only leaves a gap, so it counts less.
static const float inside_weight = 0.2f;

typedef struct cloud {
    const bw_vec3 *points;
    uint32_t count;
    bw_vec3 middle;   // Of the box along the axes.
    bw_vec3 axes[3];  // Longest first.
    float reaches[3]; // Half of the box, along each.
} cloud;

// How far from the first end to the second, from 0 to 1, lies the nearest of the capsule's spheres.
// The surface leans by the angle whose sine is the taper, and the nearest sphere shifts with it.
static float nearest_sphere(const bwi_shape *capsule, bw_vec3 point) {
    bw_vec3 axis = vec3_sub(capsule->end, capsule->center);
    float length = vec3_length(axis);
    float growth = capsule->end_radius - capsule->radius;
    if (length <= fabsf(growth) * 1.0001f) {
        return growth > 0 ? 1.0f : 0;
    }
    bw_vec3 offset = vec3_sub(point, capsule->center);
    float along = vec3_dot(offset, axis) / length;
    float across = vec3_length(vec3_cross(offset, axis)) / length;
    float taper = growth / length;
    return clamp_float((along + across * taper / sqrtf(1 - taper * taper)) / length, 0, 1);
}

float bwi_capsule_distance(const bwi_shape *capsule, bw_vec3 point) {
    float along = nearest_sphere(capsule, point);
    return vec3_distance(point, vec3_lerp(capsule->center, capsule->end, along)) -
           lerp_float(capsule->radius, capsule->end_radius, along);
}

// By power iteration, among the directions at right angles to `not_along`, which may be zero.
static bw_vec3 widest_direction(const bwi_affine *covariance, bw_vec3 not_along) {
    bw_vec3 direction = vec3_unit(vec3(0.3f, 0.8f, 0.5f));
    for (int i = 0; i < 64; i++) {
        bw_vec3 next = affine_vector(covariance, direction);
        next = vec3_add_scaled(next, not_along, -vec3_dot(next, not_along));
        direction = vec3_unit_or(next, vec3_perpendicular(not_along));
    }
    return direction;
}

static void find_axes(cloud *shape) {
    bw_vec3 mean = {0};
    for (uint32_t i = 0; i < shape->count; i++) {
        mean = vec3_add_scaled(mean, shape->points[i], 1.0f / (float)shape->count);
    }
    bwi_affine covariance = {0};
    for (uint32_t i = 0; i < shape->count; i++) {
        bw_vec3 offset = vec3_sub(shape->points[i], mean);
        covariance.x = vec3_add_scaled(covariance.x, offset, offset.x);
        covariance.y = vec3_add_scaled(covariance.y, offset, offset.y);
        covariance.z = vec3_add_scaled(covariance.z, offset, offset.z);
    }
    shape->axes[0] = widest_direction(&covariance, vec3(0, 0, 0));
    shape->axes[1] = widest_direction(&covariance, shape->axes[0]);
    shape->axes[2] = vec3_cross(shape->axes[0], shape->axes[1]);
    shape->middle = mean;
    for (int axis = 0; axis < 3; axis++) {
        float lowest = 0;
        float highest = 0;
        for (uint32_t i = 0; i < shape->count; i++) {
            float along = vec3_dot(vec3_sub(shape->points[i], mean), shape->axes[axis]);
            lowest = min_float(lowest, along);
            highest = max_float(highest, along);
        }
        shape->middle = vec3_add_scaled(shape->middle, shape->axes[axis], (lowest + highest) / 2);
        shape->reaches[axis] = (highest - lowest) / 2;
    }
}

// `count` capsules along one of the two long axes, in a row along the other.
static bwi_capsules lay_out(const cloud *shape, uint32_t count, uint32_t along) {
    uint32_t across = 1 - along;
    float radius = min_float(shape->reaches[2], shape->reaches[across]);
    float half_length = max_float(shape->reaches[along] - radius, 0.2f * radius);
    float half_row = max_float(shape->reaches[across] - radius, 0.3f * radius);
    bwi_capsules row = {.count = count};
    for (uint32_t i = 0; i < count; i++) {
        float place = count > 1 ? 2 * (float)i / (float)(count - 1) - 1 : 0;
        bw_vec3 middle = vec3_add_scaled(shape->middle, shape->axes[across], place * half_row);
        row.shapes[i] =
            (bwi_shape){.kind = BW_SHAPE_CAPSULE,
                        .center = vec3_add_scaled(middle, shape->axes[along], -half_length),
                        .radius = radius,
                        .end = vec3_add_scaled(middle, shape->axes[along], half_length),
                        .end_radius = radius};
    }
    return row;
}

// What the points ask of the sphere at one end of a capsule.
typedef struct pull {
    bw_vec3 shift;
    float growth;
    float weight;
} pull;

static void add_pull(pull *sum, bw_vec3 outward, float miss, float weight) {
    sum->shift = vec3_add_scaled(sum->shift, outward, miss * weight);
    sum->growth += miss * weight;
    sum->weight += weight;
}

static void give_way(const pull *sum, bw_vec3 *center, float *radius) {
    if (sum->weight > 0) {
        *center = vec3_add_scaled(*center, sum->shift, 0.9f / sum->weight);
        *radius = max_float(*radius + 0.7f * sum->growth / sum->weight, *radius / 2);
    }
}

// Moves the capsules once, and returns the weighted root mean square of the misses before that.
static float settle(const cloud *shape, bwi_capsules *fit) {
    pull pulls[BWI_MOST_CAPSULES][2] = {0};
    float squares = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        bw_vec3 point = shape->points[i];
        uint32_t nearest = 0;
        float miss = INFINITY;
        for (uint32_t k = 0; k < fit->count; k++) {
            float distance = bwi_capsule_distance(&fit->shapes[k], point);
            nearest = distance < miss ? k : nearest;
            miss = min_float(miss, distance);
        }
        const bwi_shape *capsule = &fit->shapes[nearest];
        float along = nearest_sphere(capsule, point);
        bw_vec3 outward =
            vec3_unit(vec3_sub(point, vec3_lerp(capsule->center, capsule->end, along)));
        float weight = miss > 0 ? 1 : inside_weight;
        add_pull(&pulls[nearest][0], outward, miss, weight * (1 - along));
        add_pull(&pulls[nearest][1], outward, miss, weight * along);
        squares += weight * miss * miss;
    }
    for (uint32_t k = 0; k < fit->count; k++) {
        give_way(&pulls[k][0], &fit->shapes[k].center, &fit->shapes[k].radius);
        give_way(&pulls[k][1], &fit->shapes[k].end, &fit->shapes[k].end_radius);
    }
    return sqrtf(squares / (float)shape->count);
}

static float settle_fully(const cloud *shape, bwi_capsules *fit) {
    float miss = INFINITY;
    for (int round = 0; round < SETTLING_ROUNDS; round++) {
        float before = miss;
        miss = settle(shape, fit);
        if (fabsf(before - miss) < miss / 500) {
            break;
        }
    }
    return miss;
}

bwi_capsules bwi_fit_capsules(const bw_vec3 *points, uint32_t count, float price) {
    cloud shape = {.points = points, .count = count};
    find_axes(&shape);
    bwi_capsules best = {0};
    float best_cost = INFINITY;
    for (uint32_t size = 1; size <= BWI_MOST_CAPSULES && (float)size * price < best_cost; size++) {
        for (uint32_t along = 0; along < min_u32(size, 2); along++) {
            bwi_capsules fit = lay_out(&shape, size, along);
            float cost = settle_fully(&shape, &fit) + (float)size * price;
            best = cost < best_cost ? fit : best;
            best_cost = min_float(best_cost, cost);
        }
    }
    return best;
}

// A sphere that loses as much radius as its centre moves stays inside what it was.
static void draw_back(bw_vec3 *center, float *radius, bw_vec3 outward, float depth) {
    float step = min_float(depth / 2, *radius);
    *center = vec3_add_scaled(*center, outward, -step);
    *radius -= step;
}

void bwi_capsule_yield(bwi_shape *capsule, bw_vec3 point, float gap) {
    for (int round = 0; round < 16; round++) {
        float depth = gap - bwi_capsule_distance(capsule, point);
        if (depth <= 0) {
            return;
        }
        float along = nearest_sphere(capsule, point);
        bw_vec3 outward =
            vec3_unit(vec3_sub(point, vec3_lerp(capsule->center, capsule->end, along)));
        depth /= along * along + (1 - along) * (1 - along);
        draw_back(&capsule->center, &capsule->radius, outward, depth * (1 - along));
        draw_back(&capsule->end, &capsule->end_radius, outward, depth * along);
    }
}
