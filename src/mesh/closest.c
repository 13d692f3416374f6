#include "mesh/closest.h"

#include "base/sort.h"
#include "mesh/topology.h"
#include "mesh/triangle.h"

enum { LEAF_TRIANGLES = 4 };

static const uint32_t *corners_of(const bwi_triangle_tree *tree, uint32_t triangle) {
    return tree->triangles + 3 * (size_t)triangle;
}

static bool is_hidden(const bwi_triangle_tree *tree, uint32_t triangle) {
    return tree->hidden && tree->hidden[corners_of(tree, triangle)[0]];
}

static bw_vec3 longest_axis(bwi_bounds box) {
    bw_vec3 size = bounds_size(box);
    if (size.x >= size.y && size.x >= size.z) {
        return vec3(1, 0, 0);
    }
    return size.y >= size.z ? vec3(0, 1, 0) : vec3(0, 0, 1);
}

static bwi_bounds bounds_of_run(const bwi_triangle_tree *tree, const uint32_t *run,
                                uint32_t count) {
    bwi_bounds box = bounds_empty();
    for (uint32_t i = 0; i < count; i++) {
        for (int corner = 0; corner < 3 && !is_hidden(tree, run[i]); corner++) {
            box = bounds_with(box, tree->positions[corners_of(tree, run[i])[corner]]);
        }
    }
    return box;
}

static void build_node(bwi_triangle_tree *tree, size_t node, uint32_t *run, uint32_t count,
                       bwi_keyed *keys) {
    bwi_bounds box = bounds_of_run(tree, run, count);
    tree->boxes[node] = box;
    if (count <= LEAF_TRIANGLES) {
        return;
    }
    bw_vec3 axis = longest_axis(box);
    const float thirds[3] = {1.0f / 3, 1.0f / 3, 1.0f / 3};
    for (uint32_t i = 0; i < count; i++) {
        bw_vec3 middle = triangle_point(tree->positions, corners_of(tree, run[i]), thirds);
        keys[i] = (bwi_keyed){bwi_float_key(vec3_dot(middle, axis)), run[i]};
    }
    bwi_sort(keys, keys + count, count);
    for (uint32_t i = 0; i < count; i++) {
        run[i] = keys[i].item;
    }
    build_node(tree, 2 * node, run, count / 2, keys);
    build_node(tree, 2 * node + 1, run + count / 2, count - count / 2, keys);
}

bool bwi_triangle_tree_build(bwi_triangle_tree *tree, const bw_vec3 *positions,
                             const uint32_t *triangles, uint32_t triangle_count, bwi_arena *arena) {
    size_t leaves = 1;
    while (leaves * LEAF_TRIANGLES < triangle_count) {
        leaves *= 2;
    }
    *tree = (bwi_triangle_tree){positions,
                                triangles,
                                triangle_count,
                                bwi_new(arena, uint32_t, triangle_count),
                                bwi_new(arena, bwi_bounds, 2 * leaves),
                                NULL};
    bwi_keyed *keys = bwi_new(arena, bwi_keyed, 2 * (size_t)triangle_count);
    if (arena->failed) {
        return false;
    }
    for (uint32_t i = 0; i < triangle_count; i++) {
        tree->order[i] = i;
    }
    build_node(tree, 1, tree->order, triangle_count, keys);
    bwi_arena_release(arena, keys);
    return true;
}

static bwi_bounds refit_node(bwi_triangle_tree *tree, size_t node, const uint32_t *run,
                             uint32_t count) {
    if (count <= LEAF_TRIANGLES) {
        tree->boxes[node] = bounds_of_run(tree, run, count);
    } else {
        bwi_bounds first = refit_node(tree, 2 * node, run, count / 2);
        bwi_bounds second = refit_node(tree, 2 * node + 1, run + count / 2, count - count / 2);
        tree->boxes[node] = bounds_with(bounds_with(first, second.lower), second.upper);
    }
    return tree->boxes[node];
}

void bwi_triangle_tree_refit(bwi_triangle_tree *tree) {
    refit_node(tree, 1, tree->order, tree->triangle_count);
}

static void refit_path(bwi_triangle_tree *tree, size_t node, uint32_t first, uint32_t count,
                       uint32_t place) {
    if (count <= LEAF_TRIANGLES) {
        tree->boxes[node] = bounds_of_run(tree, tree->order + first, count);
        return;
    }
    if (place < first + count / 2) {
        refit_path(tree, 2 * node, first, count / 2, place);
    } else {
        refit_path(tree, 2 * node + 1, first + count / 2, count - count / 2, place);
    }
    const bwi_bounds *halves = &tree->boxes[2 * node];
    tree->boxes[node] = (bwi_bounds){vec3_min(halves[0].lower, halves[1].lower),
                                     vec3_max(halves[0].upper, halves[1].upper)};
}

void bwi_triangle_tree_refit_place(bwi_triangle_tree *tree, uint32_t place) {
    refit_path(tree, 1, 0, tree->triangle_count, place);
}

static void offer(const bwi_triangle_tree *tree, bwi_closest candidate, bw_vec3 point,
                  bwi_closest *best) {
    candidate.point =
        triangle_point(tree->positions, corners_of(tree, candidate.triangle), candidate.weights);
    candidate.distance = vec3_distance(candidate.point, point);
    if (candidate.distance < best->distance) {
        *best = candidate;
    }
}

// The closest point is the projection if that is inside every edge, and otherwise on an edge.
static void search_triangle(const bwi_triangle_tree *tree, uint32_t triangle, bw_vec3 point,
                            bwi_closest *best) {
    const uint32_t *corners = corners_of(tree, triangle);
    bw_vec3 normal = vec3_unit(triangle_cross(tree->positions, corners));
    bwi_closest projection = {.triangle = triangle};
    float total = 0;
    bool inside = true;
    for (uint32_t side = 0; side < 3; side++) {
        bw_vec3 a = tree->positions[corners[side]];
        bw_vec3 b = tree->positions[corners[corner_next(side)]];
        float area = vec3_dot(vec3_cross(vec3_sub(b, a), vec3_sub(point, a)), normal);
        projection.weights[corner_previous(side)] = area;
        total += area;
        if (!(area > 0)) {
            float along = segment_closest(a, b, point);
            bwi_closest on_edge = {.triangle = triangle};
            on_edge.weights[side] = 1 - along;
            on_edge.weights[corner_next(side)] = along;
            offer(tree, on_edge, point, best);
            inside = false;
        }
    }
    if (inside) {
        for (int i = 0; i < 3; i++) {
            projection.weights[i] /= total;
        }
        offer(tree, projection, point, best);
    }
}

static void search_node(const bwi_triangle_tree *tree, size_t node, const uint32_t *run,
                        uint32_t count, bw_vec3 point, bwi_closest *best) {
    if (count <= LEAF_TRIANGLES) {
        for (uint32_t i = 0; i < count; i++) {
            if (!is_hidden(tree, run[i])) {
                search_triangle(tree, run[i], point, best);
            }
        }
        return;
    }
    float distances[2] = {bounds_distance(tree->boxes[2 * node], point),
                          bounds_distance(tree->boxes[2 * node + 1], point)};
    uint32_t nearer = distances[1] < distances[0];
    for (uint32_t turn = 0; turn < 2; turn++) {
        uint32_t child = nearer ^ turn;
        if (distances[child] < best->distance) {
            search_node(tree, 2 * node + child, child ? run + count / 2 : run,
                        child ? count - count / 2 : count / 2, point, best);
        }
    }
}

bwi_closest bwi_closest_on_triangle(const bw_vec3 *positions, const uint32_t *triangles,
                                    uint32_t triangle, bw_vec3 point) {
    const bwi_triangle_tree mesh = {.positions = positions, .triangles = triangles};
    bwi_closest best = {.triangle = BW_NONE, .distance = INFINITY};
    search_triangle(&mesh, triangle, point, &best);
    return best;
}

bwi_closest bwi_closest_point(const bwi_triangle_tree *tree, bw_vec3 point) {
    bwi_closest best = {.triangle = BW_NONE, .distance = INFINITY};
    search_node(tree, 1, tree->order, tree->triangle_count, point, &best);
    return best;
}

uint32_t bwi_closest_corner(const bwi_triangle_tree *tree, const bwi_closest *closest) {
    uint32_t heaviest = closest->weights[1] > closest->weights[0];
    heaviest = closest->weights[2] > closest->weights[heaviest] ? 2 : heaviest;
    return corners_of(tree, closest->triangle)[heaviest];
}

typedef struct ray {
    bw_vec3 origin;
    bw_vec3 direction;
    bwi_hit hit;
} ray;

// The ray meets the triangle when it passes all three edges on the same side.
static void trace_triangle(const bwi_triangle_tree *tree, uint32_t triangle, ray *path) {
    const uint32_t *corners = corners_of(tree, triangle);
    bw_vec3 normal = triangle_cross(tree->positions, corners);
    float facing = vec3_dot(normal, path->direction);
    for (uint32_t side = 0; side < 3; side++) {
        bw_vec3 a = vec3_sub(tree->positions[corners[side]], path->origin);
        bw_vec3 b = vec3_sub(tree->positions[corners[corner_next(side)]], path->origin);
        float turn = vec3_dot(vec3_cross(a, b), path->direction);
        if (facing == 0 || (facing > 0 ? turn < 0 : turn > 0)) {
            return;
        }
    }
    float distance = vec3_dot(normal, vec3_sub(tree->positions[corners[0]], path->origin)) / facing;
    if (distance >= 0 && distance < path->hit.distance) {
        path->hit = (bwi_hit){distance, facing > 0};
    }
}

static bool meets_box(const ray *path, bwi_bounds box) {
    float lower[3];
    float upper[3];
    float direction[3];
    vec3_store(lower, vec3_sub(box.lower, path->origin));
    vec3_store(upper, vec3_sub(box.upper, path->origin));
    vec3_store(direction, path->direction);
    float enter = 0;
    float leave = path->hit.distance;
    for (int axis = 0; axis < 3; axis++) {
        if (direction[axis] != 0) {
            float first = lower[axis] / direction[axis];
            float second = upper[axis] / direction[axis];
            enter = max_float(enter, min_float(first, second));
            leave = min_float(leave, max_float(first, second));
        } else if (lower[axis] > 0 || upper[axis] < 0) {
            return false;
        }
    }
    return enter <= leave * 1.00001f;
}

static void trace_node(const bwi_triangle_tree *tree, size_t node, const uint32_t *run,
                       uint32_t count, ray *path) {
    if (count <= LEAF_TRIANGLES) {
        for (uint32_t i = 0; i < count; i++) {
            trace_triangle(tree, run[i], path);
        }
    } else if (meets_box(path, tree->boxes[node])) {
        trace_node(tree, 2 * node, run, count / 2, path);
        trace_node(tree, 2 * node + 1, run + count / 2, count - count / 2, path);
    }
}

bwi_hit bwi_cast_segment(const bwi_triangle_tree *tree, bw_vec3 origin, bw_vec3 direction,
                         float length) {
    ray path = {origin, direction, {.distance = length}};
    trace_node(tree, 1, tree->order, tree->triangle_count, &path);
    return path.hit.distance < length ? path.hit : (bwi_hit){.distance = INFINITY};
}

bwi_hit bwi_cast_ray(const bwi_triangle_tree *tree, bw_vec3 origin, bw_vec3 direction) {
    return bwi_cast_segment(tree, origin, direction, INFINITY);
}
