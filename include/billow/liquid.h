// 2D liquid, powder and soft solids, made of particles. It works beside any 2D physics engine.
//
// A liquid lies in the world's xy plane and feels the world's gravity. Its points are in metres
// from its own origin. Masses are those of a slab 1 m thick, so water has 1000 kg/m^2.
//
// Between a step's begin and its end, the _read_, _find_ and _cast_ calls give the previous frame's
// result, and parameters can be got. The other calls are refused as busy.
#ifndef BILLOW_LIQUID_H
#define BILLOW_LIQUID_H

#include <billow/vulkan.h>

#define BW_MAX_LIQUID_PARTICLES 4000000
#define BW_MAX_LIQUID_GROUPS 65535
#define BW_MAX_SHAPE2_POINTS 4096
#define BW_ALL_MATERIALS 0xffffU // A material_mask has the bit 1 << material for each.

typedef struct bw_vec2 {
    float x, y;
} bw_vec2;

// Turns anticlockwise, then moves.
typedef struct bw_pose2 {
    bw_vec2 position;
    float angle;
} bw_pose2;

typedef struct bw_liquid {
    uint64_t id;
} bw_liquid;

// These five belong to one liquid, and mean nothing to another.
typedef struct bw_particle {
    uint64_t id;
} bw_particle;

typedef struct bw_liquid_group {
    uint64_t id;
} bw_liquid_group;

typedef struct bw_liquid_collider {
    uint64_t id;
} bw_liquid_collider;

typedef struct bw_liquid_emitter {
    uint64_t id;
} bw_liquid_emitter;

typedef struct bw_liquid_drain {
    uint64_t id;
} bw_liquid_drain;

// Each liquid has its own 16 materials, and every one of their parameters can be changed.
typedef enum bw_material {
    BW_MATERIAL_WATER,
    BW_MATERIAL_OIL,    // lighter than water
    BW_MATERIAL_HONEY,  // viscous
    BW_MATERIAL_SLIME,  // surface tension
    BW_MATERIAL_PAINT,  // mixes its colours
    BW_MATERIAL_SAND,   // a powder
    BW_MATERIAL_JELLY,  // elastic
    BW_MATERIAL_WOOD,   // rigid
    BW_MATERIAL_WALL,   // never moves
    BW_MATERIAL_CUSTOM, // This and the rest start as water.
    BW_MATERIAL_COUNT = 16,
} bw_material;

typedef enum bw_shape2_kind {
    BW_SHAPE2_CIRCLE,  // `radius` around `center`
    BW_SHAPE2_CAPSULE, // `radius` around the line from `center` to `end`
    BW_SHAPE2_BOX,     // `half_size` to each side of `center`
    BW_SHAPE2_POLYGON, // Solid. It may be concave and wind either way, but not cross itself.
    BW_SHAPE2_CHAIN,   // Segments, with two sides and no inside. Only a collider can be one.
    BW_SHAPE2_LOOP,    // A chain whose last point joins its first.
} bw_shape2_kind;

// A 2D shape. It never grows, so defs hold it by value. Its points are copied.
typedef struct bw_shape2 {
    bw_shape2_kind kind;
    bw_vec2 center;
    bw_vec2 end;
    bw_vec2 half_size;
    float radius; // It also thickens the last four kinds, for which it may be 0.
    const bw_vec2 *points;
    uint32_t point_count;
} bw_shape2;

typedef struct bw_liquid_def {
    uint32_t size;
    float spacing;     // Between particles at rest; 0.02. Half of it costs about 8 times more.
    uint32_t capacity; // Particles; 16384. Their memory is taken at once.
    uint32_t group_capacity; // 256
    uint32_t event_capacity; // In one frame; 256.
    bw_position origin;      // In the world.
} bw_liquid_def;
BW_DEFINE_DEFAULT(bw_liquid_def)

// What a new particle is like.
typedef struct bw_particle_def {
    uint32_t size;
    bw_material material;
    bw_vec2 velocity;
    uint32_t color; // 0xRRGGBBAA. The default, 0, stands for the material's usual colour.
    float lifetime; // Infinite by default.
    uint64_t user;
} bw_particle_def;
BW_DEFINE_DEFAULT(bw_particle_def)

// Particles that are made, pushed and destroyed together. An elastic or a rigid material holds the
// shape of each group.
typedef struct bw_liquid_group_def {
    uint32_t size;
    const bw_particle_def *particle; // Null is still water.
    bw_shape2 shape;                 // Filled at the spacing, but for where colliders are.
    bw_pose2 pose;
    float angular_velocity; // about the pose's position
} bw_liquid_group_def;
BW_DEFINE_DEFAULT(bw_liquid_group_def)

typedef struct bw_liquid_collider_def {
    uint32_t size;
    bw_shape2 shape;
    bw_pose2 pose;
    uint32_t groups; // Touches a material whose collider_mask shares a bit; 1 by default.
    float friction;  // 0.6. A material meets the lower of this and its own. At 0 nothing clings.
    bool reports_contacts;
    uint64_t user; // Comes back in events.
} bw_liquid_collider_def;
BW_DEFINE_DEFAULT(bw_liquid_collider_def)

// A rigid body of the host's engine, as it is at the start of the coming frame.
typedef struct bw_liquid_body {
    uint32_t size;
    bw_pose2 pose;
    bw_vec2 center;   // Of mass, in the collider's own space.
    bw_vec2 velocity; // of that centre
    float angular_velocity;
    float mass;    // At 0 the liquid does not move it,
    float inertia; // or turn it. It is about the centre of mass.
} bw_liquid_body;
BW_DEFINE_DEFAULT(bw_liquid_body)

// What the liquid did to a collider in the last frame, at and about its centre of mass.
typedef struct bw_liquid_impulse {
    bw_vec2 linear;
    float angular;
} bw_liquid_impulse;

// A nozzle. It pours its width times its speed, in square metres a second, but for any part
// that a collider cuts off from its middle.
typedef struct bw_liquid_emitter_def {
    uint32_t size;
    // Its velocity is the stream's. Null is water that is shut off.
    const bw_particle_def *particle;
    bw_vec2 position;
    float width; // Rounded to whole particles, and at least one.
} bw_liquid_emitter_def;
BW_DEFINE_DEFAULT(bw_liquid_emitter_def)

typedef struct bw_particle_state {
    uint32_t size;
    bw_material material;
    bw_vec2 position;
    bw_vec2 velocity;
    uint32_t color;
    float lifetime;        // What is left of it.
    bw_liquid_group group; // Or null. It cannot be changed.
    uint64_t user;
} bw_particle_state;
BW_DEFINE_DEFAULT(bw_particle_state)

typedef struct bw_liquid_group_state {
    uint32_t size;
    uint32_t particle_count;
    float mass;
    bw_vec2 center; // of mass
    float angle;    // The turn since it was made that fits best, from -pi to pi.
    bw_vec2 velocity;
    float angular_velocity;
} bw_liquid_group_state;
BW_DEFINE_DEFAULT(bw_liquid_group_state)

// Where the particles' components go. Null skips one. Their order changes from frame to frame, and
// points and quads are drawn in the same order.
typedef struct bw_particle_layout {
    uint32_t size;
    uint32_t capacity;    // Particles that the buffers have room for.
    bw_output positions;  // 2 floats
    bw_output velocities; // 2 floats
    uint32_t *colors;
    uint8_t *materials;
    bw_particle *handles;
    uint64_t *users;
} bw_particle_layout;
BW_DEFINE_DEFAULT(bw_particle_layout)

typedef enum bw_liquid_drawing {
    BW_DRAWING_POINTS,  // A vertex for each particle.
    BW_DRAWING_QUADS,   // Four for each, anticlockwise. Draw triangles 0 1 2 and 0 2 3.
    BW_DRAWING_OUTLINE, // Two for each segment of the surface, with the liquid on its left.
    BW_DRAWING_MESH,    // Three for each anticlockwise triangle inside the surface.
} bw_liquid_drawing;

// Where a drawing's vertices go. Each is a point times `scale`, plus `offset`.
//
// A particle adds (1 - d^2 / r^2)^3 to the density at a distance d under r, which is draw_radius
// times the spacing. The surface is where the sum passes draw_threshold.
typedef struct bw_liquid_vertex_layout {
    uint32_t size;
    uint32_t capacity;   // Vertices that the buffers have room for.
    bw_output positions; // 2 floats
    bw_output centers;   // 2 floats: the particle's, for points and quads.
    uint8_t *colors;     // 4 bytes: red, green, blue and alpha.
    size_t color_stride;
    uint32_t material_mask; // Those to draw; all by default.
    bw_vec2 scale;          // The game's units in a metre; (1, 1). A negative y suits screens.
    bw_vec2 offset;
} bw_liquid_vertex_layout;
BW_DEFINE_DEFAULT(bw_liquid_vertex_layout)

// As bw_liquid_vertex_layout, on the device. Vertices past the capacity are left out.
typedef struct bw_vulkan_liquid_vertex_layout {
    uint32_t size;
    uint32_t capacity;
    bw_vulkan_output positions, centers, colors;
    bw_vulkan_output count;  // A word for an indirect draw: the vertices, or the indices of quads.
    bw_vulkan_output needed; // A word: the capacity that would have held all.
    uint32_t material_mask;
    bw_vec2 scale;
    bw_vec2 offset;

    // For foam and for grain, in points and quads only.
    bw_vulkan_output velocities; // 2 floats: the particle's, in m/s.
    bw_vulkan_output ids;        // A word: the low half of its handle.
} bw_vulkan_liquid_vertex_layout;
BW_DEFINE_DEFAULT(bw_vulkan_liquid_vertex_layout)

typedef struct bw_liquid_hit {
    bw_particle particle; // Null if the ray met nothing.
    bw_vec2 position;
    bw_vec2 normal;
    float distance; // Along the ray. With no particle it is the whole length.
} bw_liquid_hit;

typedef enum bw_liquid_event_kind {
    BW_EVENT_TOUCHED,  // A particle reached a collider that reports contacts,
    BW_EVENT_RELEASED, // or left it.
    BW_EVENT_DRAINED,  // After these three the particle's handle is stale.
    BW_EVENT_EXPIRED,
    BW_EVENT_RETIRED, // An emitter needed its room.
} bw_liquid_event_kind;

typedef struct bw_liquid_event {
    bw_liquid_event_kind kind;
    bw_material material;
    bw_particle particle;
    uint64_t particle_user;
    bw_liquid_collider collider; // or null
    uint64_t collider_user;
    bw_liquid_drain drain; // or null
    bw_vec2 position;
    bw_vec2 normal; // For a touch: out of the collider,
    float speed;    // and how fast the particle came at it.
} bw_liquid_event;

// The counts of work are for the last frame.
typedef struct bw_liquid_stats {
    uint32_t size;
    uint32_t particle_count;
    uint32_t capacity;
    float spacing;
    uint32_t substep_count;
    uint32_t search_count; // Searches for contacts. Substeps between them reuse the last.
    uint32_t event_count;
    uint32_t dropped_events;    // The latest, past event_capacity.
    uint32_t dropped_particles; // What emitters had no room for.
    float compression;          // The mean share of its volume that the liquid has lost.
    bool asleep;
    size_t memory_bytes;
} bw_liquid_stats;
BW_DEFINE_DEFAULT(bw_liquid_stats)

static inline bw_shape2 bw_shape2_circle(bw_vec2 center, float radius) {
    bw_shape2 shape = {BW_SHAPE2_CIRCLE, center, center, {0, 0}, radius, NULL, 0};
    return shape;
}

static inline bw_shape2 bw_shape2_capsule(bw_vec2 start, bw_vec2 end, float radius) {
    bw_shape2 shape = {BW_SHAPE2_CAPSULE, start, end, {0, 0}, radius, NULL, 0};
    return shape;
}

static inline bw_shape2 bw_shape2_box(bw_vec2 center, bw_vec2 half_size) {
    bw_shape2 shape = {BW_SHAPE2_BOX, center, center, half_size, 0, NULL, 0};
    return shape;
}

// A polygon, a chain or a loop.
static inline bw_shape2 bw_shape2_points(bw_shape2_kind kind, const bw_vec2 *points,
                                         uint32_t point_count) {
    bw_shape2 shape = {kind, {0, 0}, {0, 0}, {0, 0}, 0, points, point_count};
    return shape;
}

BW_API bw_liquid bw_liquid_create(bw_world *world, const bw_liquid_def *def, bw_error *error);
BW_API bw_status bw_liquid_destroy(bw_world *world, bw_liquid liquid);

BW_API bw_status bw_liquid_set(bw_world *world, bw_liquid liquid, bw_liquid_parameter parameter,
                               float value);
BW_API float bw_liquid_get(bw_world *world, bw_liquid liquid, bw_liquid_parameter parameter);
BW_API bw_status bw_liquid_set_material(bw_world *world, bw_liquid liquid, bw_material material,
                                        bw_material_parameter parameter, float value);
BW_API float bw_liquid_get_material(bw_world *world, bw_liquid liquid, bw_material material,
                                    bw_material_parameter parameter);
BW_API const char *bw_material_name(bw_material material); // Null from BW_MATERIAL_CUSTOM on.

// Moves the origin by `shift`, so every point reads that much less. Nothing moves in the world.
BW_API bw_status bw_liquid_shift_origin(bw_world *world, bw_liquid liquid, bw_vec2 shift);
BW_API bw_status bw_liquid_read_origin(bw_world *world, bw_liquid liquid, bw_position *origin);

// Particles. With no room the call fails as BW_ERROR_FULL, unless retire_oldest is set. `def` and
// `handles` may be null. Particles may overlap, and then ease apart.
BW_API bw_status bw_liquid_add_particles(bw_world *world, bw_liquid liquid,
                                         const bw_particle_def *def, const bw_vec2 *positions,
                                         uint32_t count, bw_particle *handles);
BW_API bw_status bw_liquid_remove_particles(bw_world *world, bw_liquid liquid,
                                            const bw_particle *handles, uint32_t count);
BW_API bw_status bw_liquid_get_particle(bw_world *world, bw_liquid liquid, bw_particle particle,
                                        bw_particle_state *state);
BW_API bw_status bw_liquid_set_particle(bw_world *world, bw_liquid liquid, bw_particle particle,
                                        const bw_particle_state *state);

// Groups. One ends with its last particle.
BW_API bw_liquid_group bw_liquid_group_create(bw_world *world, bw_liquid liquid,
                                              const bw_liquid_group_def *def, bw_error *error);
BW_API bw_status bw_liquid_group_destroy(bw_world *world, bw_liquid liquid, bw_liquid_group group);
BW_API bw_status bw_liquid_get_group(bw_world *world, bw_liquid liquid, bw_liquid_group group,
                                     bw_liquid_group_state *state);

// An impulse, in N s, acts at once. A force, in N, acts through the coming frame. Both are shared
// by mass, so that all the particles gain the same velocity.
BW_API bw_status bw_liquid_apply_impulse(bw_world *world, bw_liquid liquid,
                                         const bw_particle *handles, uint32_t count,
                                         bw_vec2 impulse);
BW_API bw_status bw_liquid_apply_force(bw_world *world, bw_liquid liquid,
                                       const bw_particle *handles, uint32_t count, bw_vec2 force);
BW_API bw_status bw_liquid_group_apply_impulse(bw_world *world, bw_liquid liquid,
                                               bw_liquid_group group, bw_vec2 impulse);
BW_API bw_status bw_liquid_group_apply_force(bw_world *world, bw_liquid liquid,
                                             bw_liquid_group group, bw_vec2 force);

// Adds a velocity, and a speed away from `center`. Both fade to nothing at `radius`.
BW_API bw_status bw_liquid_push(bw_world *world, bw_liquid liquid, bw_vec2 center, float radius,
                                bw_vec2 velocity, float outward_speed);

BW_API bw_liquid_emitter bw_liquid_emitter_create(bw_world *world, bw_liquid liquid,
                                                  const bw_liquid_emitter_def *def,
                                                  bw_error *error);
BW_API bw_status bw_liquid_emitter_destroy(bw_world *world, bw_liquid liquid,
                                           bw_liquid_emitter emitter);
// A velocity of zero shuts it off.
BW_API bw_status bw_liquid_emitter_aim(bw_world *world, bw_liquid liquid, bw_liquid_emitter emitter,
                                       bw_vec2 position, bw_vec2 velocity);

// A drain removes every particle that enters it.
BW_API bw_liquid_drain bw_liquid_drain_create(bw_world *world, bw_liquid liquid,
                                              const bw_shape2 *shape, bw_error *error);
BW_API bw_status bw_liquid_drain_destroy(bw_world *world, bw_liquid liquid, bw_liquid_drain drain);

BW_API bw_liquid_collider bw_liquid_collider_create(bw_world *world, bw_liquid liquid,
                                                    const bw_liquid_collider_def *def,
                                                    bw_error *error);
BW_API bw_status bw_liquid_collider_destroy(bw_world *world, bw_liquid liquid,
                                            bw_liquid_collider collider);

// Where a collider is at the end of the coming frame. It sweeps there, turning the short way, and
// pushes the liquid along. To move one far at once, destroy it and create another.
BW_API bw_status bw_liquid_collider_place(bw_world *world, bw_liquid liquid,
                                          bw_liquid_collider collider, bw_pose2 pose);

// Two-way coupling. Each frame, set the body, step the world, and give the body its impulse.
BW_API bw_status bw_liquid_collider_set_body(bw_world *world, bw_liquid liquid,
                                             bw_liquid_collider collider,
                                             const bw_liquid_body *body);
BW_API bw_status bw_liquid_collider_read_impulse(bw_world *world, bw_liquid liquid,
                                                 bw_liquid_collider collider,
                                                 bw_liquid_impulse *impulse);

// Results. `count` receives how many there are, and may be null. If they do not fit, the call fails
// as BW_ERROR_BUFFER_SIZE and still sets it. A layout with no buffers only counts.
BW_API bw_status bw_liquid_read_particles(bw_world *world, bw_liquid liquid,
                                          const bw_particle_layout *layout, uint32_t *count);
BW_API bw_status bw_liquid_read_vertices(bw_world *world, bw_liquid liquid,
                                         bw_liquid_drawing drawing,
                                         const bw_liquid_vertex_layout *layout, uint32_t *count);
BW_API bw_status bw_liquid_read_stats(bw_world *world, bw_liquid liquid, bw_liquid_stats *stats);

// The last frame's events, in order, from 0 to the stats' event_count. Null is past the end. The
// liquid owns them until the next step ends.
BW_API const bw_liquid_event *bw_liquid_read_event(bw_world *world, bw_liquid liquid,
                                                   uint32_t index);

// Queries. These return how many particles have their centres inside, and write up to `capacity`.
BW_API uint32_t bw_liquid_find_in_box(bw_world *world, bw_liquid liquid, bw_vec2 lowest,
                                      bw_vec2 highest, uint32_t material_mask, bw_particle *found,
                                      uint32_t capacity);
BW_API uint32_t bw_liquid_find_in_circle(bw_world *world, bw_liquid liquid, bw_vec2 center,
                                         float radius, uint32_t material_mask, bw_particle *found,
                                         uint32_t capacity);

// The first particle along a segment, as a disc one spacing wide. One around `start` is passed.
BW_API bw_status bw_liquid_cast_ray(bw_world *world, bw_liquid liquid, bw_vec2 start, bw_vec2 end,
                                    uint32_t material_mask, bw_liquid_hit *hit);

// Moves a liquid to the world's device or back, as it is. One with elastic or rigid particles, or
// with a collider that reports contacts, stays on the CPU with BW_ERROR_UNSUPPORTED. If it gains
// any later, the next step brings it back, and leaves that error in the world.
//
// On the device, impulses, drains' events and figures come late. Calls that set parameters, place
// colliders, set bodies, aim emitters and shift the origin never wait. All that read or change
// particles do, as do those that create or destroy, and they are refused during a step.
BW_API bw_status bw_liquid_set_backend(bw_world *world, bw_liquid liquid, bw_backend backend);
BW_API bw_backend bw_liquid_backend(bw_world *world, bw_liquid liquid);

// Sets one of BW_MAX_DRAWINGS drawings. From the next recording on, each frame writes it into the
// host's buffers. A null layout stops it, and so does leaving the device.
BW_API bw_status bw_liquid_set_vertex_buffer(bw_world *world, bw_liquid liquid, uint32_t index,
                                             bw_liquid_drawing drawing,
                                             const bw_vulkan_liquid_vertex_layout *layout);

#endif
