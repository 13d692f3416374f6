// Reading Wavefront OBJ: statements are parsed into lists, and the lists become meshes.
#ifndef BILLOW_FORMATS_OBJ_READ_H
#define BILLOW_FORMATS_OBJ_READ_H

#include "formats/asset_reader.h"

enum { OBJ_POSITION, OBJ_UV, OBJ_NORMAL, OBJ_KINDS };

typedef struct obj_vertex {
    bw_vec3 value;
    bw_vec3 color; // Of a position, as written; negative when it has none.
} obj_vertex;

// Each index counts from 1, and 0 is none.
typedef struct obj_corner {
    uint32_t indices[OBJ_KINDS];
} obj_corner;

typedef struct obj_face {
    uint32_t first_corner;
    uint32_t corner_count;
    uint32_t object;
    uint32_t material;
    uint32_t line;
} obj_face;

// Names, numbered in the order in which they first come.
typedef struct obj_names {
    json_t *numbers;
    const char **names;
    uint32_t count;
} obj_names;

typedef struct obj_file {
    asset_reader *reader;
    obj_vertex *vertices[OBJ_KINDS];
    uint32_t vertex_counts[OBJ_KINDS];
    float brightest; // Of all vertex colours' parts.
    obj_corner *corners;
    uint32_t corner_count;
    obj_face *faces;
    uint32_t face_count;
    obj_names objects;
    obj_names materials;
    obj_names libraries;
    obj_names images;
    asset_material *looks; // One for each of the materials.
} obj_file;

// The text is UTF-8.
bw_status obj_read(asset_reader *reader, byte_span text);

// Gives a name's number, adding it when it is new. The name may be the null of a failed copy.
bw_status obj_number_name(obj_file *file, obj_names *list, const char *name, uint32_t *number);

// The later steps of obj_read.
bw_status obj_read_materials(obj_file *file);
bw_status obj_build_model(obj_file *file);

#endif
