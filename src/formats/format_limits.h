// The most that a file may hold. docs/formats.md states these, and <billow/model.h> has the rest.
#ifndef BILLOW_FORMATS_FORMAT_LIMITS_H
#define BILLOW_FORMATS_FORMAT_LIMITS_H

enum {
    MAX_ASSET_BYTES = 1 << 30, // A model's file and those that it refers to; also once expanded.
    MAX_ASSET_NUMBERS = 1 << 28,
    MAX_SETUP_BYTES = 64 << 20,
    MAX_SETUP_VALUES = 1 << 23, // As many as a setup can hold.
    MAX_JSON_VALUES = 1 << 24,
    MAX_JSON_DEPTH = 256,
    MAX_INFLUENCE_SETS = 16,    // JOINTS_n attributes of one primitive.
    MAX_OBJ_ELEMENTS = 1 << 24, // Of each of v, vt and vn.
    MAX_OBJ_CORNERS = 1 << 25,
    MAX_POLYGON_TESTS = 1 << 28, // Of a corner against a triangle, in all concave faces.
    MAX_BVH_NUMBERS = 1 << 26,
    MAX_VRM_COLLIDERS = 1024,
    MAX_VRM_SPRINGS = 4096, // Also of the bone groups and collider groups of VRM 0.x.
};

#endif
