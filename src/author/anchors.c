// What holds a garment up, found as a tailor would: it hangs from its seams, its upper edge, its
// waist, the tops of its sleeves, and wherever it lies on the body. Each connected piece is judged
// alone, and then by where it is on the skirt, if there is one.
#include "author/stages.h"

#include "author/body.h"
#include "author/surface.h"
#include "author/values.h"
#include "mesh/triangle.h"

typedef struct piece {
    const uint32_t *points;
    uint32_t count;
    float bottom;
    float top;
    float size; // Of its bounds, corner to corner.
    float area;
    bool is_small;
    bool is_left_out; // Wholly, by the setup. It is the body, and no cloth goes by it.
} piece;

typedef struct survey {
    bwi_cook *cook;
    const bwi_garment *garment;
    const bwi_topology *topology;
    const bwi_body *body;
    bw_vec3 up;
    bwi_role *roles;
    uint32_t *queue;
    bwi_triangle_tree tree;   // Of the garment.
    const bw_vec3 *bone_tips; // For each joint.
    piece *pieces;
    uint32_t piece_count;
    const uint32_t *piece_of_point;
} survey;

static float height_of(const survey *work, uint32_t point) {
    return vec3_dot(work->garment->points[point], work->up);
}

// From 0 at the piece's bottom to 1 at its top.
static float level_of(const survey *work, const piece *part, uint32_t point) {
    return (height_of(work, point) - part->bottom) / max_float(part->top - part->bottom, 1e-9f);
}

static void measure_piece(const survey *work, uint32_t index) {
    const bwi_pieces *pieces = &work->garment->pieces;
    piece *part = &work->pieces[index];
    part->points = pieces->vertices + pieces->first_vertex[index];
    part->count = pieces->first_vertex[index + 1] - pieces->first_vertex[index];
    const bwi_topology *topology = work->topology;
    bwi_bounds bounds = bounds_empty();
    part->bottom = INFINITY;
    part->top = -INFINITY;
    part->is_left_out = true;
    for (uint32_t i = 0; i < part->count; i++) {
        uint32_t point = part->points[i];
        part->is_left_out &= work->garment->roles[point] == BWI_LEFT_OUT;
        bounds = bounds_with(bounds, work->garment->points[point]);
        part->bottom = min_float(part->bottom, height_of(work, point));
        part->top = max_float(part->top, height_of(work, point));
        for (uint32_t c = topology->first_corner[point]; c < topology->first_corner[point + 1];
             c++) {
            const uint32_t *corners = topology->triangles + topology->corners[c] / 3 * (size_t)3;
            part->area += triangle_area(work->garment->points, corners) / 3;
        }
    }
    part->size = bounds_diagonal(bounds);
}

static uint32_t count_seams(const survey *work, const piece *part, float lowest_level) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        uint32_t point = part->points[i];
        count += work->garment->seams[point] && level_of(work, part, point) >= lowest_level;
    }
    return count;
}

static const piece *largest_piece(const survey *work) {
    const piece *largest = work->pieces;
    for (const piece *part = work->pieces; part < work->pieces + work->piece_count; part++) {
        bool is_larger = largest->is_left_out || part->area > largest->area;
        largest = is_larger && !part->is_left_out ? part : largest;
    }
    return largest;
}

static bool build_tree_of_large(const survey *work, bwi_triangle_tree *tree) {
    const bwi_topology *topology = work->topology;
    bwi_arena *scratch = &work->cook->scratch;
    uint32_t *large = bwi_new(scratch, uint32_t, 3 * (size_t)topology->triangle_count);
    uint32_t corner_count = 0;
    for (uint32_t c = 0; large && c < 3 * topology->triangle_count; c++) {
        const piece *part = &work->pieces[work->piece_of_point[topology->triangles[c]]];
        if (!part->is_small && !part->is_left_out) {
            large[corner_count++] = topology->triangles[c];
        }
    }
    return bwi_triangle_tree_build(tree, work->garment->points, large, corner_count / 3, scratch);
}

// Buttons and bows: small pieces on a large one.
static bool find_riders(survey *work) {
    const piece *largest = largest_piece(work);
    for (uint32_t i = 0; i < work->piece_count; i++) {
        piece *part = &work->pieces[i];
        part->is_small = part->size < largest->size / 4 && part->area < largest->area / 20 &&
                         count_seams(work, part, 0) == 0;
    }
    bwi_triangle_tree tree;
    if (!build_tree_of_large(work, &tree)) {
        return false;
    }
    for (const piece *part = work->pieces; part < work->pieces + work->piece_count; part++) {
        bool rides = false;
        for (uint32_t i = 0; part->is_small && !rides && i < part->count; i++) {
            bw_vec3 position = work->garment->points[part->points[i]];
            rides = bwi_closest_point(&tree, position).distance < largest->size / 20;
        }
        for (uint32_t i = 0; rides && i < part->count; i++) {
            work->roles[part->points[i]] = BWI_RIDING;
        }
    }
    return true;
}

// A border that runs across the top of the cloth, and not down its side.
static bool is_upper_edge(const survey *work, uint32_t corner) {
    const uint32_t *triangles = work->topology->triangles;
    const bw_vec3 *points = work->garment->points;
    bw_vec3 along = vec3_sub(points[triangles[corner_next(corner)]], points[triangles[corner]]);
    bw_vec3 normal = triangle_cross(points, triangles + corner - corner % 3);
    bw_vec3 outward = vec3_unit(vec3_cross(vec3_unit(along), vec3_unit(normal)));
    float rise = vec3_dot(outward, work->up);
    return work->topology->twins[corner] == BW_NONE && rise > 0.2f &&
           rise > fabsf(vec3_dot(vec3_unit(along), work->up));
}

static void hold_upper_edge(survey *work, const piece *part) {
    const bwi_topology *topology = work->topology;
    for (uint32_t i = 0; i < part->count; i++) {
        uint32_t point = part->points[i];
        float level = level_of(work, part, point);
        if (level > 0.98f) {
            work->roles[point] = BWI_FIXED;
        }
        uint32_t end = topology->first_corner[point + 1];
        for (uint32_t c = topology->first_corner[point]; level > 0.6f && c < end; c++) {
            if (is_upper_edge(work, topology->corners[c])) {
                work->roles[point] = BWI_FIXED;
                work->roles[topology->triangles[corner_next(topology->corners[c])]] = BWI_FIXED;
            }
        }
    }
}

static uint32_t joint_of(const survey *work, uint32_t point) {
    const bwi_garment *garment = work->garment;
    return bwi_surface_skin(work->cook, &garment->drawn, garment->vertex_of_point[point])
        .sources[0];
}

static float distance_to_joint(const survey *work, uint32_t point) {
    return vec3_distance(work->garment->points[point],
                         work->cook->stance.joints[joint_of(work, point)].origin);
}

// A level piece, such as a ruff, has no upper edge, and is held where it is nearest to its joints.
static void hold_middle(survey *work, const piece *part) {
    float nearest = INFINITY;
    for (uint32_t i = 0; i < part->count; i++) {
        nearest = min_float(nearest, distance_to_joint(work, part->points[i]));
    }
    for (uint32_t i = 0; i < part->count; i++) {
        if (distance_to_joint(work, part->points[i]) <= nearest + part->size / 50) {
            work->roles[part->points[i]] = BWI_FIXED;
        }
    }
}

enum { SLICES = 32 };

typedef struct slice {
    bwi_bounds bounds;
    bool is_open; // It meets a border, so the cloth does not go all the way round.
} slice;

static float slice_level(uint32_t index) {
    return ((float)index + 0.5f) / SLICES;
}

static void slice_edge(const survey *work, const piece *part, uint32_t corner, slice *slices) {
    uint32_t a = work->topology->triangles[corner];
    uint32_t b = work->topology->triangles[corner_next(corner)];
    float from = level_of(work, part, a);
    float to = level_of(work, part, b);
    for (uint32_t i = 0; i < SLICES; i++) {
        if ((from < slice_level(i)) != (to < slice_level(i))) {
            float along = (slice_level(i) - from) / (to - from);
            bw_vec3 crossing = vec3_lerp(work->garment->points[a], work->garment->points[b], along);
            slices[i].bounds = bounds_with(slices[i].bounds, crossing);
            slices[i].is_open |= work->topology->twins[corner] == BW_NONE;
        }
    }
}

static void slice_piece(const survey *work, const piece *part, slice slices[SLICES]) {
    for (uint32_t i = 0; i < SLICES; i++) {
        slices[i] = (slice){bounds_empty(), false};
    }
    for (uint32_t i = 0; i < part->count; i++) {
        const uint32_t *first = work->topology->first_corner + part->points[i];
        for (uint32_t c = first[0]; c < first[1]; c++) {
            slice_edge(work, part, work->topology->corners[c], slices);
        }
    }
}

// The level of the narrowest closed ring that has wider cloth both above and below it, or infinity.
static float find_waist(const survey *work, const piece *part) {
    slice slices[SLICES];
    slice_piece(work, part, slices);
    float waist = INFINITY;
    float narrowest = INFINITY;
    for (uint32_t i = SLICES / 4; i < SLICES; i++) {
        float width = bounds_diagonal(slices[i].bounds);
        bool is_wider[2] = {false, false};
        for (uint32_t other = 0; other < SLICES; other++) {
            is_wider[other > i] |= bounds_diagonal(slices[other].bounds) > 1.08f * width;
        }
        if (!slices[i].is_open && is_wider[0] && is_wider[1] && width < narrowest) {
            narrowest = width;
            waist = slice_level(i) - 1.0f / SLICES;
        }
    }
    return waist;
}

// Each joint's furthest child, or the joint itself.
static bw_vec3 *find_bone_tips(bwi_cook *cook) {
    const bw_skeleton *skeleton = &cook->outfit->skeleton.view;
    const bwi_affine *joints = cook->stance.joints;
    bw_vec3 *tips = bwi_new(&cook->scratch, bw_vec3, skeleton->joint_count);
    for (uint32_t joint = 0; tips && joint < skeleton->joint_count; joint++) {
        tips[joint] = joints[joint].origin;
    }
    for (uint32_t child = 0; tips && child < skeleton->joint_count; child++) {
        uint32_t joint = skeleton->parents[child];
        if (joint != BW_NONE && vec3_distance(joints[child].origin, joints[joint].origin) >
                                    vec3_distance(tips[joint], joints[joint].origin)) {
            tips[joint] = joints[child].origin;
        }
    }
    return tips;
}

// The top of a sleeve: above the bone that moves it, with more of the cloth below that bone.
static bool lies_along_limb(const survey *work, uint32_t point) {
    uint32_t joint = joint_of(work, point);
    bw_vec3 position = work->garment->points[point];
    bw_vec3 root = work->cook->stance.joints[joint].origin;
    bw_vec3 bone = vec3_sub(work->bone_tips[joint], root);
    float along = segment_closest(root, work->bone_tips[joint], position);
    bw_vec3 axis = vec3_add_scaled(root, bone, along);
    bw_vec3 outward = vec3_unit(vec3_sub(position, axis));
    float radius = vec3_distance(position, axis);
    return vec3_dot(outward, work->up) > 0.6f && fabsf(vec3_dot(outward, vec3_unit(bone))) < 0.5f &&
           radius < vec3_length(bone) &&
           bwi_cast_ray(&work->tree, axis, vec3_scale(outward, -1)).distance < 10 * radius;
}

// Inside the body, or lying on it as on a shoulder.
static bool is_borne(const survey *work, const piece *part, uint32_t point) {
    bw_vec3 position = work->garment->points[point];
    bwi_hit below = bwi_cast_ray(&work->body->tree, position, vec3_scale(work->up, -1));
    return below.distance < part->size / 20 || bwi_body_contains(work->body, position);
}

// Only from what is held already, and in the upper half: a hem that clips a leg must stay free.
static void spread_over_body(survey *work, const piece *part) {
    const bwi_topology *topology = work->topology;
    uint32_t count = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        if (work->roles[part->points[i]] == BWI_FIXED) {
            work->queue[count++] = part->points[i];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *first = topology->first_neighbour + work->queue[i];
        for (uint32_t n = first[0]; n < first[1]; n++) {
            uint32_t point = topology->neighbours[n];
            if (work->roles[point] == BWI_MOVING && level_of(work, part, point) > 0.6f &&
                is_borne(work, part, point)) {
                work->roles[point] = BWI_FIXED;
                work->queue[count++] = point;
            }
        }
    }
}

// A waist is often turned in toward the body, as a shelf. The cloth hangs from that shelf's rim.
static void hold_shelf(survey *work, const piece *part) {
    const bwi_topology *topology = work->topology;
    uint32_t count = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        uint32_t point = part->points[i];
        bool is_rim = false;
        for (uint32_t c = topology->first_corner[point]; c < topology->first_corner[point + 1];
             c++) {
            const uint32_t *corners = topology->triangles + topology->corners[c] / 3 * 3;
            bw_vec3 normal = vec3_unit(triangle_cross(work->garment->points, corners));
            for (int k = 0; k < 3 && fabsf(vec3_dot(normal, work->up)) > 0.9f; k++) {
                is_rim |= work->roles[corners[k]] == BWI_FIXED;
            }
        }
        if (is_rim && level_of(work, part, point) > 0.9f) {
            work->queue[count++] = point;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        work->roles[work->queue[i]] = BWI_FIXED;
    }
}

static void hold_piece(survey *work, const piece *part) {
    bool is_level = part->top - part->bottom < part->size / 20;
    bool is_sewn = count_seams(work, part, 0) >= 2;
    if (is_level && !is_sewn) {
        hold_middle(work, part);
    } else if (!is_level && !(is_sewn && count_seams(work, part, 0.75f) > 0)) {
        hold_upper_edge(work, part);
    }
    float waist = is_level ? INFINITY : find_waist(work, part);
    for (uint32_t i = 0; i < part->count; i++) {
        uint32_t point = part->points[i];
        if (work->garment->seams[point] || level_of(work, part, point) >= waist ||
            lies_along_limb(work, point)) {
            work->roles[point] = BWI_FIXED;
        }
    }
    if (!is_level) {
        hold_shelf(work, part);
        spread_over_body(work, part);
    }
}

// The largest piece, if it goes all the way round just below where it is held, and otherwise null.
static const piece *find_skirt(const survey *work, float *waist_height) {
    const piece *skirt = largest_piece(work);
    slice slices[SLICES];
    slice_piece(work, skirt, slices);
    float level = min_float(find_waist(work, skirt), 1);
    *waist_height = lerp_float(skirt->bottom, skirt->top, level);
    const slice *below = &slices[(uint32_t)(0.85f * level * SLICES)];
    return !below->is_open && bounds_diagonal(below->bounds) > 0 ? skirt : NULL;
}

static bool is_trimming(const survey *work, const piece *part, const piece *skirt,
                        const bwi_triangle_tree *tree) {
    bool lies_on_it = count_seams(work, part, 0) == 0;
    for (uint32_t i = 0; lies_on_it && i < part->count; i++) {
        lies_on_it = bwi_closest_point(tree, work->garment->points[part->points[i]]).distance <
                     skirt->size / 10;
    }
    return lies_on_it;
}

// A jacket, a top or a belt that ends near the waist is as still as a bodice. A flounce that starts
// well below it rides on the skirt, or its upper edge would be pinned to the animation.
static bool dress_round_skirt(survey *work) {
    float waist;
    const piece *skirt = work->piece_count > 1 ? find_skirt(work, &waist) : NULL;
    if (!skirt) {
        return true;
    }
    bwi_triangle_tree tree;
    for (piece *part = work->pieces; part < work->pieces + work->piece_count; part++) {
        part->is_small = part != skirt;
    }
    if (!build_tree_of_large(work, &tree)) {
        return false;
    }
    float line = lerp_float(waist, skirt->bottom, 0.2f);
    bool may_ride = cook_is_open(work->cook, work->garment->value, "riding");
    for (const piece *part = work->pieces; part < work->pieces + work->piece_count; part++) {
        bool is_upper = part->bottom > line && work->roles[part->points[0]] != BWI_RIDING;
        bool rides = may_ride && part->top < line && is_trimming(work, part, skirt, &tree);
        for (uint32_t i = 0; (is_upper || rides) && i < part->count; i++) {
            work->roles[part->points[i]] = rides ? BWI_RIDING : BWI_FIXED;
        }
    }
    return true;
}

static bool has_neighbour(const bwi_topology *topology, const bool *marks, uint32_t point) {
    const uint32_t *first = topology->first_neighbour + point;
    for (uint32_t n = first[0]; n < first[1]; n++) {
        if (marks[topology->neighbours[n]]) {
            return true;
        }
    }
    return false;
}

// Two rings of fixed points set the direction in which cloth leaves them. The rest only cost time.
static bool leave_out_interior(survey *work) {
    uint32_t count = work->topology->vertex_count;
    bool *moving = bwi_new(&work->cook->scratch, bool, count);
    bool *near = bwi_new(&work->cook->scratch, bool, count);
    if (!moving || !near) {
        return false;
    }
    bool any_moves = false;
    for (uint32_t point = 0; point < count; point++) {
        moving[point] = work->roles[point] == BWI_MOVING && work->piece_of_point[point] != BW_NONE;
        any_moves |= moving[point];
    }
    for (uint32_t point = 0; point < count; point++) {
        near[point] = moving[point] || has_neighbour(work->topology, moving, point);
    }
    for (uint32_t point = 0; any_moves && point < count; point++) {
        if (work->roles[point] == BWI_FIXED && !has_neighbour(work->topology, near, point)) {
            work->roles[point] = BWI_LEFT_OUT;
        }
    }
    return true;
}

// Points that are left out are listed as fixed too, so that deleting `left_out` changes no motion.
static void write_role(const survey *work, const char *key, bwi_role role) {
    bw_setup *setup = work->cook->setup;
    if (!cook_is_open(work->cook, work->garment->value, key)) {
        return;
    }
    bw_value rules = bw_setup_set_list(setup, work->garment->value, key);
    bw_value vertices = {0};
    for (uint32_t point = 0; point < work->topology->vertex_count; point++) {
        bool is_implied = role == BWI_FIXED && work->roles[point] == BWI_LEFT_OUT;
        if ((work->roles[point] == role || is_implied) &&
            work->garment->roles[point] != BWI_LEFT_OUT) {
            if (!vertices.id) {
                vertices =
                    bw_setup_set_list(setup, bw_setup_set_object(setup, rules, NULL), "vertices");
            }
            bw_setup_set_number(setup, vertices, NULL, work->garment->vertex_of_point[point]);
        }
    }
}

bool bwi_choose_roles(bwi_cook *cook, bwi_garment *garment, const bwi_body *body) {
    uint32_t count = garment->topology.vertex_count;
    survey work = {cook, garment, &garment->topology, body, .up = cook->outfit->up};
    work.roles = bwi_new(&cook->scratch, bwi_role, count);
    work.queue = bwi_new(&cook->scratch, uint32_t, count);
    work.pieces = bwi_new(&cook->scratch, piece, garment->pieces.count);
    work.piece_count = garment->pieces.count;
    work.piece_of_point = garment->pieces.of_vertex;
    work.bone_tips = find_bone_tips(cook);
    if (!bwi_triangle_tree_build(&work.tree, garment->points, garment->topology.triangles,
                                 garment->topology.triangle_count, &cook->scratch)) {
        return false;
    }
    for (uint32_t i = 0; i < work.piece_count; i++) {
        measure_piece(&work, i);
    }
    if (cook_is_open(cook, garment->value, "riding") && !find_riders(&work)) {
        return false;
    }
    for (uint32_t i = 0; i < work.piece_count; i++) {
        if (work.roles[work.pieces[i].points[0]] != BWI_RIDING) {
            hold_piece(&work, &work.pieces[i]);
        }
    }
    if (!dress_round_skirt(&work) || !leave_out_interior(&work)) {
        return false;
    }
    write_role(&work, "fixed", BWI_FIXED);
    write_role(&work, "riding", BWI_RIDING);
    write_role(&work, "left_out", BWI_LEFT_OUT);
    return true;
}
