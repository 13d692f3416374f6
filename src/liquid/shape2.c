#include "liquid/shape2.h"

#include "base/error.h"

bw_status bwi_number_check(float value, const char *name, bw_error *error) {
    if (!isfinite(value)) {
        return bwi_fail(error, BW_ERROR_NOT_FINITE, "%s is not finite", name);
    }
    if (fabsf(value) > BWI_LIQUID_LIMIT) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "%s has %g, past the limit of %g", name,
                        value, BWI_LIQUID_LIMIT);
    }
    return BW_OK;
}

bw_status bwi_vec2_check(bw_vec2 value, const char *name, bw_error *error) {
    bw_status status = bwi_number_check(value.x, name, error);
    return status == BW_OK ? bwi_number_check(value.y, name, error) : status;
}

bw_status bwi_pose2_check(bw_pose2 pose, bw_error *error) {
    bw_status status = bwi_vec2_check(pose.position, "the pose's position", error);
    return status == BW_OK ? bwi_number_check(pose.angle, "the pose's angle", error) : status;
}

static double side_of(bw_vec2 a, bw_vec2 b, bw_vec2 point) {
    return ((double)b.x - a.x) * ((double)point.y - a.y) -
           ((double)b.y - a.y) * ((double)point.x - a.x);
}

// Touching counts.
static bool segments_meet(bw_vec2 a, bw_vec2 b, bw_vec2 c, bw_vec2 d) {
    return box2_meets(box2_add((bwi_box2){a, a}, b), box2_add((bwi_box2){c, c}, d)) &&
           side_of(a, b, c) * side_of(a, b, d) <= 0 && side_of(c, d, a) * side_of(c, d, b) <= 0;
}

static bw_status check_simple(const bwi_shape2 *shape, bw_error *error) {
    const bw_vec2 *points = shape->points;
    uint32_t count = shape->point_count;
    double area = 0;
    for (uint32_t i = 0; i < count; i++) {
        area += fabs(side_of(points[0], points[i], shape2_edge_end(shape, i)));
    }
    if (area == 0) {
        return bwi_fail(error, BW_ERROR_DEGENERATE, "the polygon has no area");
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = i + 2; j < count - (i == 0); j++) {
            if (segments_meet(points[i], points[i + 1], points[j], shape2_edge_end(shape, j))) {
                return bwi_fail(error, BW_ERROR_SELF_CROSSING,
                                "the polygon's edges from (%g, %g) and from (%g, %g) cross",
                                points[i].x, points[i].y, points[j].x, points[j].y);
            }
        }
    }
    return BW_OK;
}

static bw_status check_radius(const bw_shape2 *given, bw_error *error) {
    bool is_round = given->kind == BW_SHAPE2_CIRCLE || given->kind == BW_SHAPE2_CAPSULE;
    bw_status status = bwi_number_check(given->radius, "the radius", error);
    if (status == BW_OK && given->radius < 0) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "the radius is %g", given->radius);
    }
    if (status == BW_OK && is_round && given->radius == 0) {
        return bwi_fail(error, BW_ERROR_DEGENERATE, "the radius is 0");
    }
    return status;
}

bw_status bwi_circle_check(bw_vec2 center, float radius, bw_error *error) {
    bw_status status = bwi_vec2_check(center, "the center", error);
    if (status == BW_OK && (status = bwi_number_check(radius, "the radius", error)) == BW_OK &&
        radius <= 0) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "the radius is %g, and must be above 0",
                        radius);
    }
    return status;
}

static bw_status list_box(bw_shape2 *shape, bw_vec2 corners[4], bw_error *error) {
    bw_vec2 half = shape->half_size;
    bw_status status = bwi_vec2_check(half, "the box's half_size", error);
    if (status == BW_OK && (half.x <= 0 || half.y <= 0)) {
        return bwi_fail(error, BW_ERROR_DEGENERATE, "the box's half_size is %g by %g", half.x,
                        half.y);
    }
    corners[0] = vec2_sub(shape->center, half);
    corners[1] = vec2_add(shape->center, vec2(half.x, -half.y));
    corners[2] = vec2_add(shape->center, half);
    corners[3] = vec2_add(shape->center, vec2(-half.x, half.y));
    shape->points = corners;
    shape->point_count = 4;
    return status;
}

// Gives any kind its `points`, which may be the `spare` ones.
static bw_status list_points(bw_shape2 *shape, bw_vec2 spare[4], bw_error *error) {
    if (shape->kind == BW_SHAPE2_CIRCLE || shape->kind == BW_SHAPE2_CAPSULE) {
        spare[0] = shape->center;
        spare[1] = shape->end;
        shape->points = spare;
        shape->point_count = shape->kind == BW_SHAPE2_CIRCLE ? 1 : 2;
    } else if (shape->kind == BW_SHAPE2_BOX) {
        return list_box(shape, spare, error);
    } else if (!shape->points) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the shape's points are null");
    } else if (shape->point_count > BW_MAX_SHAPE2_POINTS) {
        return bwi_fail(error, BW_ERROR_LIMIT, "the shape has %u points, over the limit of %d",
                        shape->point_count, BW_MAX_SHAPE2_POINTS);
    }
    return BW_OK;
}

// Editors repeat points, and often end a closed shape with its first.
static bw_status copy_points(bwi_shape2 *shape, const bw_shape2 *given, bool closed,
                             bw_error *error) {
    bw_vec2 *points = shape->points;
    uint32_t count = 0;
    for (uint32_t i = 0; i < given->point_count; i++) {
        bw_status status = bwi_vec2_check(given->points[i], "a point of the shape", error);
        if (status != BW_OK) {
            return status;
        }
        points[count] = given->points[i];
        shape->bounds = box2_add(shape->bounds, points[count]);
        count += count == 0 || !vec2_is_zero(vec2_sub(points[count], points[count - 1]));
    }
    count -= closed && count > 1 && vec2_is_zero(vec2_sub(points[0], points[count - 1]));
    uint32_t fewest = closed ? 3 : given->kind == BW_SHAPE2_CHAIN ? 2 : 1;
    if (count < fewest) {
        return bwi_fail(error, BW_ERROR_DEGENERATE,
                        "the shape needs %u different points, and has %u", fewest, count);
    }
    shape->point_count = count;
    shape->edge_count = closed ? count : max_u32(count - 1, 1);
    shape->bounds = box2_grow(shape->bounds, shape->radius);
    return shape->filled ? check_simple(shape, error) : BW_OK;
}

bw_status bwi_shape2_read(bwi_shape2 *shape, const bw_shape2 *given, bool is_region,
                          bwi_arena *arena, bw_error *error) {
    if (!given) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the shape is null");
    }
    if ((uint32_t)given->kind > BW_SHAPE2_LOOP) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "there is no kind of shape %u",
                        (uint32_t)given->kind);
    }
    if (is_region && given->kind >= BW_SHAPE2_CHAIN) {
        return bwi_fail(error, BW_ERROR_WRONG_TYPE, "a chain or a loop has no inside");
    }
    bw_shape2 listed = *given;
    bw_vec2 spare[4];
    bw_status status = check_radius(given, error);
    if (status != BW_OK || (status = list_points(&listed, spare, error)) != BW_OK) {
        return status;
    }
    *shape =
        (bwi_shape2){.points = bwi_new(arena, bw_vec2, listed.point_count),
                     .radius = given->radius,
                     .filled = given->kind == BW_SHAPE2_BOX || given->kind == BW_SHAPE2_POLYGON,
                     .bounds = box2_empty()};
    if (!shape->points) {
        return bwi_fail_memory(error);
    }
    status = copy_points(shape, &listed, shape->filled || given->kind == BW_SHAPE2_LOOP, error);
    if (status != BW_OK) {
        bwi_arena_release(arena, shape->points);
    }
    return status;
}

bool bwi_shape2_encloses(const bwi_shape2 *shape, bw_vec2 point) {
    if (!shape->filled || !box2_holds(shape->bounds, point)) {
        return false;
    }
    bool inside = false;
    for (uint32_t i = 0; i < shape->edge_count; i++) {
        bw_vec2 start = shape->points[i];
        bw_vec2 end = shape2_edge_end(shape, i);
        if ((start.y > point.y) != (end.y > point.y)) {
            inside ^= (side_of(start, end, point) > 0) == (end.y > start.y);
        }
    }
    return inside;
}

bool bwi_shape2_covers(const bwi_shape2 *shape, bw_vec2 point, float margin) {
    if (!box2_holds(box2_grow(shape->bounds, margin), point)) {
        return false;
    }
    float reach = shape->radius + margin;
    for (uint32_t i = 0; reach > 0 && i < shape->edge_count; i++) {
        bw_vec2 nearest = nearest_on_segment(shape->points[i], shape2_edge_end(shape, i), point);
        bw_vec2 away = vec2_sub(point, nearest);
        if (vec2_dot(away, away) <= reach * reach) {
            return true;
        }
    }
    return bwi_shape2_encloses(shape, point);
}

bool bwi_shape2_meets(const bwi_shape2 *shape, bw_vec2 start, bw_vec2 end) {
    if (!box2_meets(shape->bounds, box2_add((bwi_box2){start, start}, end))) {
        return false;
    }
    for (uint32_t i = 0; i < shape->edge_count; i++) {
        if (segments_meet(start, end, shape->points[i], shape2_edge_end(shape, i))) {
            return true;
        }
    }
    for (uint32_t i = 0; shape->radius > 0 && i < shape->point_count; i++) {
        bw_vec2 point = shape->points[i];
        if (vec2_length(vec2_sub(nearest_on_segment(start, end, point), point)) <= shape->radius) {
            return true;
        }
    }
    return bwi_shape2_covers(shape, end, 0);
}
