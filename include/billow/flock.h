// Flocks: birds, fish and swarms that steer by their exact neighbours.
//
// A boid is only an id. Its components lie in dense arrays, at a row from 0 to the count. Steps
// leave rows alone; adding appends one, and removing moves the last row into the gap. Points are in
// the flock's space, which is the world less the flock's origin.
//
// A `species` is an index, and a `species_mask` has a bit for each: 1 << species.
#ifndef BILLOW_FLOCK_H
#define BILLOW_FLOCK_H

#include <billow/vulkan.h>

#define BW_MAX_BOIDS 16777216
#define BW_MAX_SPECIES 16
#define BW_ALL_SPECIES 0xffffU // A mask.
#define BW_MAX_COLUMNS 32
#define BW_MAX_COLUMN_SIZE 4096
#define BW_MAX_GUIDES 16
#define BW_MAX_PATH_POINTS 64
#define BW_MAX_DETAIL_LEVELS 4

typedef struct bw_flock {
    uint64_t id;
} bw_flock;

// It lasts as long as the boid does, and means nothing to another flock.
typedef struct bw_boid {
    uint64_t id;
} bw_boid;

typedef struct bw_flock_def {
    uint32_t size;
    uint32_t capacity; // The most boids; 10,000 by default. All memory is taken at creation.
    bw_position origin;
    bw_vec3 up;    // Boids bank about it, and a planar flock lies across it; +y by default.
    uint32_t seed; // Flocks with different seeds wander differently.
    // The host's own components, as the bytes that a boid has of each.
    const uint32_t *column_sizes;
    uint32_t column_count;
    bool varied; // Boids may have factors and colours of their own, for 16 bytes each.
} bw_flock_def;
BW_DEFINE_DEFAULT(bw_flock_def)

typedef struct bw_boid_state {
    uint32_t size;
    uint32_t species; // Below BW_MAX_SPECIES.
    bw_vec3 position;
    bw_vec3 velocity;
    // The rest need a varied flock. Factors are from 0.01 to 100, and 1 by default.
    float radius_factor;       // Of its species' three radii.
    float speed_factor;        // Of its species' three speeds.
    float acceleration_factor; // Of all its steering, and of the limit on that.
    uint32_t color;            // 0xRRGGBB, or BW_NONE for its species'.
} bw_boid_state;
BW_DEFINE_DEFAULT(bw_boid_state)

// What one species does about another. At first each flocks with itself, and ignores the rest.
typedef enum bw_relation {
    BW_RELATION_IGNORE,
    BW_RELATION_FLOCK, // Separation, alignment and cohesion.
    BW_RELATION_FLEE,  // From all within flee_radius, even behind it.
    BW_RELATION_CHASE, // The nearest that it sees.
} bw_relation;

typedef enum bw_bounds_kind {
    BW_BOUNDS_NONE,
    BW_BOUNDS_WRAP,  // A boid that leaves comes in opposite. It does not see across the edge.
    BW_BOUNDS_STEER, // A boid turns back when its look-ahead leaves the box.
} bw_bounds_kind;

typedef enum bw_guide_kind {
    BW_GUIDE_GOAL,      // Boids head for it from anywhere, and less keenly within the radius.
    BW_GUIDE_ATTRACTOR, // A pull that fades to nothing at the radius. A negative one repels.
    BW_GUIDE_PATH,      // Boids fly along it from first point to last, and keep within the radius.
} bw_guide_kind;

typedef struct bw_guide_def {
    uint32_t size;
    bw_guide_kind kind;
    uint32_t species_mask; // Those that it guides; all by default.
    float strength;        // m/s^2; 5 by default.
    float radius;          // 5 by default.
    bw_vec3 position;      // goal, attractor
    const bw_vec3 *points; // path; they are copied
    uint32_t point_count;
    bool closed; // The path leads on from its last point to its first.
} bw_guide_def;
BW_DEFINE_DEFAULT(bw_guide_def)

typedef struct bw_boid_hit {
    bw_boid boid; // Null when a ray meets none.
    uint32_t row;
    float distance; // To its centre, or along a ray to its surface.
} bw_boid_hit;

// Where instances go, in the caller's own buffer. A boid's model faces +z, with +y up.
typedef struct bw_instance_layout {
    uint32_t size;
    uint32_t capacity;   // Instances that the buffer has room for.
    bw_output positions; // 3 floats: in the world, less the view's origin
    bw_output rotations; // 4 floats: a quaternion, with banking
    bw_output phases;    // 1 float: from 0 to 1 through a wingbeat
    uint8_t *colors;     // 4 bytes: red, green, blue and 255, in sRGB
    size_t color_stride;
    bw_integer_output species; // from 0 up
    bw_integer_output rows;    // To find the host's own components by.
} bw_instance_layout;
BW_DEFINE_DEFAULT(bw_instance_layout)

// Which boids to draw, and at what level of detail. The default takes all, as one level.
typedef struct bw_flock_view {
    uint32_t size;
    uint32_t species_mask; // Those to draw.
    bw_position origin; // Taken from every point in the world, to keep precision near the camera.
    bw_vec3 eye;        // Less the origin.
    uint32_t level_count;
    // From the eye to where each level ends, rising. Boids beyond the last are left out.
    float level_distances[BW_MAX_DETAIL_LEVELS];
    // From points less the origin to clip space, with any convention for depth.
    bw_matrix view_projection;
    float margin; // Boids this far outside the view are kept, beyond their species' size.
    bool cull;    // Leaves out the boids that view_projection does not see.
} bw_flock_view;
BW_DEFINE_DEFAULT(bw_flock_view)

// The instances of one level of detail, which lie together.
typedef struct bw_instance_range {
    uint32_t first;
    uint32_t count;
} bw_instance_range;

// As bw_instance_layout, on the device, with a word of each level for an indirect draw.
typedef struct bw_vulkan_instance_layout {
    uint32_t size;
    uint32_t capacity; // At least the flock's, and that for each level if they lie apart.
    bw_vulkan_output positions, rotations, phases, colors, species, rows;
    bw_vulkan_output counts; // For the instanceCount of each level's command,
    bw_vulkan_output firsts; // and for its firstInstance.
    bool levels_apart;       // Level i starts at i times the flock's capacity, and needs no first.
} bw_vulkan_instance_layout;
BW_DEFINE_DEFAULT(bw_vulkan_instance_layout)

// Figures for the last step. From a device they are the latest to arrive.
typedef struct bw_flock_stats {
    uint32_t size;
    uint32_t boid_count;
    uint32_t capacity;
    uint32_t steered_count;   // Boids that looked at their neighbours. Distant ones take turns.
    uint64_t neighbour_count; // Flockmates that they saw, summed.
    uint64_t work;            // Distances between boids that were measured.
    size_t memory_bytes;
} bw_flock_stats;
BW_DEFINE_DEFAULT(bw_flock_stats)

BW_API bw_flock bw_flock_create(bw_world *world, const bw_flock_def *def, bw_error *error);
BW_API bw_status bw_flock_destroy(bw_world *world, bw_flock flock);

BW_API bw_status bw_flock_set(bw_world *world, bw_flock flock, bw_flock_parameter parameter,
                              float value);
BW_API float bw_flock_get(bw_world *world, bw_flock flock, bw_flock_parameter parameter);
BW_API bw_status bw_flock_set_species(bw_world *world, bw_flock flock, uint32_t species,
                                      bw_species_parameter parameter, float value);
BW_API float bw_flock_get_species(bw_world *world, bw_flock flock, uint32_t species,
                                  bw_species_parameter parameter);
BW_API bw_status bw_flock_set_relation(bw_world *world, bw_flock flock, uint32_t species,
                                       uint32_t other, bw_relation relation);
BW_API bw_status bw_flock_set_bounds(bw_world *world, bw_flock flock, bw_bounds_kind bounds,
                                     bw_vec3 lowest, bw_vec3 highest);

// Sets or replaces one of BW_MAX_GUIDES guides. Null removes it.
BW_API bw_status bw_flock_set_guide(bw_world *world, bw_flock flock, uint32_t index,
                                    const bw_guide_def *guide);

// None of these allocates. A new boid's columns are zero, and `boid` may be null.
BW_API bw_status bw_flock_add_boid(bw_world *world, bw_flock flock, const bw_boid_state *state,
                                   bw_boid *boid);
BW_API bw_status bw_flock_remove_boid(bw_world *world, bw_flock flock, bw_boid boid);
BW_API bw_status bw_flock_get_boid(bw_world *world, bw_flock flock, bw_boid boid,
                                   bw_boid_state *state);
BW_API bw_status bw_flock_set_boid(bw_world *world, bw_flock flock, bw_boid boid,
                                   const bw_boid_state *state);

BW_API uint32_t bw_flock_boid_count(bw_world *world, bw_flock flock);
BW_API uint32_t bw_flock_row(bw_world *world, bw_flock flock, bw_boid boid); // or BW_NONE
BW_API bw_boid bw_flock_boid(bw_world *world, bw_flock flock, uint32_t row); // or null

// One of the host's columns, by row, to read and write. It stays at this address, which is aligned
// to 64 bytes, and a step never touches it.
BW_API void *bw_flock_column(bw_world *world, bw_flock flock, uint32_t column);

// Every boid by row, as the last step left it. Each attribute is 3 floats.
BW_API bw_status bw_flock_read_boids(bw_world *world, bw_flock flock, bw_output positions,
                                     bw_output velocities, uint32_t capacity);

// Returns how many boids are nearer than `radius`, and writes the nearest `capacity` of them,
// nearest first.
BW_API uint32_t bw_flock_find_in_sphere(bw_world *world, bw_flock flock, bw_vec3 center,
                                        float radius, uint32_t species_mask, bw_boid_hit *hits,
                                        uint32_t capacity);

// Writes the nearest `capacity` boids at any distance, nearest first, and returns how many it
// wrote.
BW_API uint32_t bw_flock_find_nearest(bw_world *world, bw_flock flock, bw_vec3 center,
                                      uint32_t species_mask, bw_boid_hit *hits, uint32_t capacity);

// The first boid on the way from start to end. Each is a sphere of its species' size plus `radius`.
BW_API bw_status bw_flock_cast_ray(bw_world *world, bw_flock flock, bw_vec3 start, bw_vec3 end,
                                   float radius, uint32_t species_mask, bw_boid_hit *hit);

// Writes the boids in view, at the moment that the frame shows, with the nearest level first.
// `levels` has room for the view's level_count. If the boids do not fit, the call fails as
// BW_ERROR_BUFFER_SIZE and still sets it. A layout with no buffers only counts.
BW_API bw_status bw_flock_read_instances(bw_world *world, bw_flock flock, const bw_flock_view *view,
                                         const bw_instance_layout *layout,
                                         bw_instance_range *levels);

BW_API bw_status bw_flock_read_stats(bw_world *world, bw_flock flock, bw_flock_stats *stats);

// Moves a flock to the world's device or back, as it is. While it is there, moving back and any
// call that adds, removes, reads, sets or finds boids waits for the device, and is refused during a
// step.
BW_API bw_status bw_flock_set_backend(bw_world *world, bw_flock flock, bw_backend backend);
BW_API bw_backend bw_flock_backend(bw_world *world, bw_flock flock);

// Sets one of BW_MAX_DRAWINGS drawings. From the next recording on, each frame writes the boids in
// this view into the host's buffers. Call it again as the camera moves. A null layout stops it, and
// so does leaving the device.
BW_API bw_status bw_flock_set_instance_buffer(bw_world *world, bw_flock flock, uint32_t index,
                                              const bw_flock_view *view,
                                              const bw_vulkan_instance_layout *layout);

#endif
