// An OBJ file's faces as meshes: one for each material of each object, on a joint for each object.
#include "formats/obj_read.h"

#include "base/maths.h"
#include "base/sort.h"
#include "formats/format_limits.h"
#include "formats/polygon.h"

#include <string.h>

typedef struct mesh_builder {
    const obj_file *file;
    const bwi_keyed *faces; // The items are the faces of this mesh.
    uint32_t face_count;
    bwi_arena *arena;
    obj_corner *corners; // Face after face.
    uint32_t corner_count;
    uint32_t *corner_vertices;
    obj_corner *vertices; // The distinct corners.
    bw_mesh mesh;
} mesh_builder;

static bw_status check_indices(const obj_file *file) {
    static const char *const kinds[OBJ_KINDS] = {"vertex", "texture vertex", "normal"};
    for (const obj_face *face = file->faces; face < file->faces + file->face_count; face++) {
        for (uint32_t i = 0; i < OBJ_KINDS * face->corner_count; i++) {
            uint32_t kind = i % OBJ_KINDS;
            uint32_t index = file->corners[face->first_corner + i / OBJ_KINDS].indices[kind];
            if (index > file->vertex_counts[kind]) {
                return bwi_fail(file->reader->error, BW_ERROR_BAD_INDEX,
                                "line %u: the face uses %s %u, and the file has %u", face->line,
                                kinds[kind], index, file->vertex_counts[kind]);
            }
        }
    }
    return BW_OK;
}

static const obj_face *face_at(const mesh_builder *builder, uint32_t index) {
    return &builder->file->faces[builder->faces[index].item];
}

static const obj_vertex *look_up(const obj_file *file, const obj_corner *corner, int kind) {
    return corner->indices[kind] ? &file->vertices[kind][corner->indices[kind] - 1] : NULL;
}

static void collect_corners(mesh_builder *builder) {
    obj_corner *next = builder->corners;
    for (uint32_t i = 0; i < builder->face_count; i++) {
        const obj_face *face = face_at(builder, i);
        memcpy(next, builder->file->corners + face->first_corner,
               face->corner_count * sizeof *next);
        next += face->corner_count;
    }
}

// Vertices come in the order of the file's positions, which is the order that an artist sees.
static void number_vertices(mesh_builder *builder, bwi_keyed *order) {
    uint32_t count = builder->corner_count;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (bwi_keyed){builder->corners[i].indices[OBJ_NORMAL], i};
    }
    bwi_sort(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *indices = builder->corners[order[i].item].indices;
        order[i].key = (uint64_t)indices[OBJ_POSITION] << 32 | indices[OBJ_UV];
    }
    bwi_sort(order, order + count, count);
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < count; i++) {
        const obj_corner *corner = &builder->corners[order[i].item];
        if (i == 0 || memcmp(corner, &builder->vertices[distinct - 1], sizeof *corner) != 0) {
            builder->vertices[distinct++] = *corner;
        }
        builder->corner_vertices[order[i].item] = distinct - 1;
    }
    builder->mesh.vertex_count = distinct;
}

// Vertex colours are sRGB, from 0 to 1 or, as scanners write them, to 255.
static float linear_color(float written, float brightest) {
    float value = written < 0 ? 1 : min_float(written / (brightest >= 2 ? 255.0f : 1), 1);
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

typedef struct mesh_vertex {
    float position[3], normal[3], uv[2], color[4];
} mesh_vertex;

// Normals are kept only when every vertex has one. OBJ's v runs up the image, and a model's down.
static void fill_vertices(mesh_builder *builder, mesh_vertex *output) {
    const obj_file *file = builder->file;
    bw_mesh *mesh = &builder->mesh;
    mesh->positions = (bw_input){output->position, sizeof *output};
    mesh->normals = (bw_input){output->normal, sizeof *output};
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const obj_vertex *position = look_up(file, &builder->vertices[i], OBJ_POSITION);
        const obj_vertex *uv = look_up(file, &builder->vertices[i], OBJ_UV);
        const obj_vertex *normal = look_up(file, &builder->vertices[i], OBJ_NORMAL);
        vec3_store(output[i].position, position->value);
        vec3_store(output[i].color, vec3(linear_color(position->color.x, file->brightest),
                                         linear_color(position->color.y, file->brightest),
                                         linear_color(position->color.z, file->brightest)));
        output[i].color[3] = 1;
        if (position->color.x >= 0) {
            mesh->colors = (bw_input){output->color, sizeof *output};
        }
        if (uv) {
            output[i].uv[0] = uv->value.x;
            output[i].uv[1] = 1 - uv->value.y;
            mesh->uvs = (bw_input){output->uv, sizeof *output};
        }
        if (normal) {
            vec3_store(output[i].normal, vec3_unit(normal->value));
        } else {
            mesh->normals.data = NULL;
        }
    }
}

static bw_status triangulate(mesh_builder *builder, int64_t *tests_left) {
    bw_error *error = builder->file->reader->error;
    builder->mesh.triangle_count = builder->corner_count - 2 * builder->face_count;
    uint32_t *triangles = bwi_new(builder->arena, uint32_t, 3 * builder->mesh.triangle_count);
    bw_vec3 *points = bwi_new(builder->arena, bw_vec3, builder->corner_count);
    if (!triangles || !points) {
        return bwi_fail_memory(error);
    }
    builder->mesh.triangles = triangles;
    for (uint32_t i = 0; i < builder->corner_count; i++) {
        points[i] = look_up(builder->file, &builder->corners[i], OBJ_POSITION)->value;
    }
    for (uint32_t face = 0, first = 0; face < builder->face_count; face++) {
        uint32_t count = face_at(builder, face)->corner_count;
        bw_status status =
            polygon_triangulate(points + first, count, triangles, tests_left, builder->arena);
        if (status != BW_OK) {
            return status == BW_ERROR_LIMIT
                       ? bwi_fail(error, status,
                                  "line %u: with this face of %u corners, concave faces pass the "
                                  "limit of work; export the model triangulated",
                                  face_at(builder, face)->line, count)
                       : bwi_fail_memory(error);
        }
        for (uint32_t i = 0; i < 3 * (count - 2); i++, triangles++) {
            *triangles = builder->corner_vertices[first + *triangles];
        }
        first += count;
    }
    return BW_OK;
}

static bw_status add_mesh(mesh_builder *builder, int64_t *tests_left) {
    const obj_file *file = builder->file;
    for (uint32_t i = 0; i < builder->face_count; i++) {
        builder->corner_count += face_at(builder, i)->corner_count;
    }
    builder->corners = bwi_new(builder->arena, obj_corner, builder->corner_count);
    builder->vertices = bwi_new(builder->arena, obj_corner, builder->corner_count);
    builder->corner_vertices = bwi_new(builder->arena, uint32_t, builder->corner_count);
    bwi_keyed *order = bwi_new(builder->arena, bwi_keyed, 2 * builder->corner_count);
    if (!builder->corners || !builder->vertices || !builder->corner_vertices || !order) {
        return bwi_fail_memory(file->reader->error);
    }
    collect_corners(builder);
    number_vertices(builder, order);
    bwi_arena_release(builder->arena, order);
    mesh_vertex *vertices = bwi_new(builder->arena, mesh_vertex, builder->mesh.vertex_count);
    if (!vertices) {
        return bwi_fail_memory(file->reader->error);
    }
    fill_vertices(builder, vertices);
    const obj_face *face = face_at(builder, 0);
    builder->mesh.joint = face->object;
    builder->mesh.name = file->objects.names[face->object];
    builder->mesh.material = file->materials.names[face->material];
    bw_status status = triangulate(builder, tests_left);
    const asset_mesh beside = {.material = file->looks[face->material]};
    return status == BW_OK ? asset_add_mesh(file->reader, &builder->mesh, &beside) : status;
}

static bw_status create_model(const obj_file *file) {
    uint32_t count = file->objects.count;
    uint32_t *parents = bwi_new(&file->reader->scratch, uint32_t, count);
    bw_transform *rest = bwi_new(&file->reader->scratch, bw_transform, count);
    if (!parents || !rest) {
        return bwi_fail_memory(file->reader->error);
    }
    for (uint32_t joint = 0; joint < count; joint++) {
        parents[joint] = BW_NONE;
        rest[joint] = bw_transform_identity();
    }
    const bw_skeleton skeleton = {sizeof skeleton, count, file->objects.names, parents, rest};
    return asset_create_model(file->reader, &skeleton);
}

bw_status obj_build_model(obj_file *file) {
    uint32_t count = file->face_count;
    bwi_keyed *faces = bwi_new(&file->reader->scratch, bwi_keyed, 2 * count);
    if (!faces) {
        return bwi_fail_memory(file->reader->error);
    }
    for (uint32_t i = 0; i < count; i++) {
        faces[i] = (bwi_keyed){(uint64_t)file->faces[i].object << 32 | file->faces[i].material, i};
    }
    bwi_sort(faces, faces + count, count);
    bw_status status = check_indices(file);
    if (status == BW_OK) {
        status = create_model(file);
    }
    int64_t tests_left = MAX_POLYGON_TESTS;
    for (uint32_t first = 0, end = 0; first < count && status == BW_OK; first = end) {
        while (end < count && faces[end].key == faces[first].key) {
            end++;
        }
        bwi_arena arena = bwi_arena_sibling(&file->reader->scratch);
        mesh_builder builder = {file, faces + first, end - first, &arena,
                                .mesh = bw_mesh_default()};
        status = add_mesh(&builder, &tests_left);
        bwi_arena_free(&arena);
    }
    return status;
}
