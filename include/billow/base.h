// The types that every other header uses. Units are metres, seconds, kilograms and radians.
//
// A struct that starts with `size` may gain fields in later releases, and no other ever changes.
// Get one from its _default() function, such as bw_world_def_default(), then set what you need.
#ifndef BILLOW_BASE_H
#define BILLOW_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BW_VERSION_MAJOR 0
#define BW_VERSION_MINOR 1
#define BW_VERSION_PATCH 0

#ifdef __cplusplus
#define BW_LINKAGE extern "C"
#else
#define BW_LINKAGE extern
#endif

#if defined(BW_EXPORTING) && defined(_WIN32)
#define BW_API BW_LINKAGE __declspec(dllexport)
#elif defined(BW_EXPORTING) && defined(__GNUC__)
#define BW_API BW_LINKAGE __attribute__((visibility("default")))
#else
#define BW_API BW_LINKAGE
#endif

// Gives a struct its type_default(). That is inline, so it has the size that the program was built
// with. Other languages call type_init(&value, size) themselves.
#define BW_DEFINE_DEFAULT(type)                                                                    \
    BW_API void type##_init(struct type *value, uint32_t size);                                    \
    static inline type type##_default(void) {                                                      \
        type value;                                                                                \
        type##_init(&value, sizeof value);                                                         \
        return value;                                                                              \
    }

// The index of nothing: a root's parent, or a name that was not found.
#define BW_NONE UINT32_MAX

typedef struct bw_vec3 {
    float x, y, z;
} bw_vec3;

typedef struct bw_quat {
    float x, y, z, w;
} bw_quat;

// Scales, then rotates, then translates.
typedef struct bw_transform {
    bw_vec3 translation;
    bw_quat rotation;
    bw_vec3 scale;
} bw_transform;

// Column-major, as in glTF: the translation is m[12], m[13] and m[14].
typedef struct bw_matrix {
    float m[16];
} bw_matrix;

// A point in the world. Double precision keeps motion exact far from the origin.
typedef struct bw_position {
    double x, y, z;
} bw_position;

// Where a character or a collider stands in the world.
typedef struct bw_placement {
    bw_position position;
    bw_quat rotation;
    bw_vec3 scale; // The same size on each axis. A negative sign mirrors.
} bw_placement;

// An attribute that the library reads. The stride is in bytes, and 0 means tightly packed.
typedef struct bw_input {
    const float *data;
    size_t stride;
} bw_input;

// An attribute that the library writes. Null data skips it.
typedef struct bw_output {
    float *data;
    size_t stride;
} bw_output;

// An attribute of 32-bit whole numbers that the library writes, as a bw_output is of floats.
typedef struct bw_integer_output {
    uint32_t *data;
    size_t stride;
} bw_integer_output;

// Where a mesh's vertices go, in the caller's own buffer.
typedef struct bw_vertex_layout {
    uint32_t size;
    uint32_t capacity;   // Vertices that the buffer has room for.
    bw_output positions; // 3 floats
    bw_output normals;   // 3 floats, of length 1 to within 0.04%
    bw_output tangents;  // 4 floats: a direction, and the bitangent's sign
    bool simulated_only; // Leaves alone the vertices that only follow joints.
} bw_vertex_layout;
BW_DEFINE_DEFAULT(bw_vertex_layout)

// Wherever an allocator is asked for, null means the C library's.
typedef struct bw_allocator {
    uint32_t size;
    void *(*allocate)(void *user, size_t bytes, size_t alignment); // Returns null on failure.
    void (*release)(void *user, void *memory, size_t bytes);
    void *user;
} bw_allocator;
BW_DEFINE_DEFAULT(bw_allocator)

// The version of the library that is linked, as "major.minor.patch".
BW_API const char *bw_version(void);

static inline bw_transform bw_transform_identity(void) {
    bw_transform identity = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    return identity;
}

static inline bw_placement bw_placement_identity(void) {
    bw_placement identity = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    return identity;
}

#endif
