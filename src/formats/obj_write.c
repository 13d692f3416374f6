// An asset's meshes, at rest, as OBJ and MTL.
#include "formats/asset.h"

#include "base/maths.h"
#include "formats/file.h"
#include "formats/gltf_format.h"
#include "formats/text.h"

#include <string.h>

typedef struct obj_writer {
    const asset *source;
    bwi_arena *arena;
    const char *path;
    int stem_length; // Of the path, without its extension.
    byte_buffer text;
    bw_matrix *joints;
    uint32_t positions, uvs, normals; // How many of each are written.
} obj_writer;

// A name stays one name: it cannot end its line, or carry it on to the next.
static void print_name(byte_buffer *text, const char *keyword, const char *name) {
    bytes_print(text, "%s ", keyword);
    for (; *name; name++) {
        bytes_append(text, (unsigned char)*name < ' ' || *name == '\\' ? "_" : name, 1);
    }
    bytes_append_text(text, "\n");
}

static void print_numbers(byte_buffer *text, const char *keyword, const float *numbers, int count) {
    bytes_append_text(text, keyword);
    for (int i = 0; i < count; i++) {
        bytes_append_text(text, " ");
        text_print_float(text, numbers[i]);
    }
    bytes_append_text(text, "\n");
}

static float srgb_color(float linear) {
    float value = clamp_float(linear, 0, 1);
    return value <= 0.0031308f ? 12.92f * value : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}

static void print_vertices(obj_writer *writer, uint32_t index) {
    const bw_mesh *mesh = bw_model_mesh(writer->source->model, index);
    bw_vertex_layout layout = bw_vertex_layout_default();
    layout.capacity = mesh->vertex_count;
    layout.positions.data = bwi_new(writer->arena, float, 6 * mesh->vertex_count);
    if (!layout.positions.data) {
        return;
    }
    layout.normals.data = layout.positions.data + 3 * mesh->vertex_count;
    bw_model_pose_mesh(writer->source->model, index, writer->joints, NULL, &layout);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        float numbers[6] = {0};
        memcpy(numbers, layout.positions.data + 3 * vertex, 3 * sizeof(float));
        for (int i = 0; mesh->colors.data && i < 3; i++) {
            numbers[3 + i] = srgb_color(mesh->colors.data[4 * vertex + i]);
        }
        print_numbers(&writer->text, "v", numbers, mesh->colors.data ? 6 : 3);
    }
    for (uint32_t vertex = 0; mesh->uvs.data && vertex < mesh->vertex_count; vertex++) {
        const float *uv = mesh->uvs.data + 2 * vertex;
        print_numbers(&writer->text, "vt", (float[]){uv[0], 1 - uv[1]}, 2);
    }
    for (uint32_t vertex = 0; mesh->normals.data && vertex < mesh->vertex_count; vertex++) {
        print_numbers(&writer->text, "vn", layout.normals.data + 3 * vertex, 3);
    }
    bwi_arena_release(writer->arena, layout.positions.data);
}

static void print_corner(obj_writer *writer, const bw_mesh *mesh, uint32_t vertex) {
    bytes_print(&writer->text, " %u", writer->positions + vertex + 1);
    if (mesh->uvs.data) {
        bytes_print(&writer->text, "/%u", writer->uvs + vertex + 1);
    }
    if (mesh->normals.data) {
        bytes_print(&writer->text, "%s/%u", mesh->uvs.data ? "" : "/",
                    writer->normals + vertex + 1);
    }
}

// A mirrored mesh's triangles are turned over, so that they still face out.
static void print_faces(obj_writer *writer, const bw_mesh *mesh) {
    bwi_affine map = bwi_affine_from_matrix(&writer->joints[mesh->joint]);
    bool mirrored = mesh->skin_joint_count == 0 && affine_determinant(&map) < 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = mesh->triangles + 3 * triangle;
        bytes_append_text(&writer->text, "f");
        print_corner(writer, mesh, corners[0]);
        print_corner(writer, mesh, corners[mirrored ? 2 : 1]);
        print_corner(writer, mesh, corners[mirrored ? 1 : 2]);
        bytes_append_text(&writer->text, "\n");
    }
    writer->positions += mesh->vertex_count;
    writer->uvs += mesh->uvs.data ? mesh->vertex_count : 0;
    writer->normals += mesh->normals.data ? mesh->vertex_count : 0;
}

static void print_meshes(obj_writer *writer) {
    const bw_model *model = writer->source->model;
    const bw_mesh *previous = NULL;
    for (uint32_t index = 0; index < bw_model_mesh_count(model); index++) {
        const bw_mesh *mesh = bw_model_mesh(model, index);
        if (!previous || strcmp(previous->name, mesh->name) != 0) {
            print_name(&writer->text, "o", mesh->name);
        }
        print_vertices(writer, index);
        if (mesh->material[0] || (previous && previous->material[0])) {
            print_name(&writer->text, "usemtl", mesh->material[0] ? mesh->material : "(null)");
        }
        print_faces(writer, mesh);
        previous = mesh;
    }
}

// The path of an image's file, or null for one that is missing or that few OBJ readers take.
static const char *image_path(const obj_writer *writer, uint32_t image) {
    const char *type =
        image == BW_NONE ? NULL : gltf_core_image_type(writer->source->images[image].bytes);
    byte_buffer path = {.arena = writer->arena};
    if (type) {
        bytes_print(&path, "%.*s_%u.%s", writer->stem_length, writer->path, image,
                    strchr(type, '/') + 1);
    }
    return (const char *)path.data;
}

static void print_material(const obj_writer *writer, byte_buffer *library, const char *name,
                           const asset_material *material) {
    print_name(library, "newmtl", name);
    print_numbers(library, "Kd", material->color, 3);
    if (material->alpha == ASSET_BLEND) {
        print_numbers(library, "d", &material->color[3], 1);
    }
    const char *image = image_path(writer, material->image);
    if (image) {
        print_name(library, "map_Kd", file_name(image));
    }
    if (image && material->alpha != ASSET_OPAQUE) {
        print_name(library, "map_d", file_name(image));
    }
}

// Marks the images that the library uses.
static void print_library(const obj_writer *writer, byte_buffer *library, bool *used_images) {
    const asset *source = writer->source;
    json_t *printed = json_object();
    for (uint32_t index = 0; index < bw_model_mesh_count(source->model); index++) {
        const char *name = bw_model_mesh(source->model, index)->material;
        const asset_material *material = &source->meshes[index].material;
        if (name[0] && !json_object_get(printed, name)) {
            json_object_set_new_nocheck(printed, name, json_true());
            print_material(writer, library, name, material);
            if (material->image != BW_NONE) {
                used_images[material->image] = true;
            }
        }
    }
    json_decref(printed);
}

// The OBJ is written last, so it never refers to a file that could not be.
static bw_status write_files(obj_writer *writer, bw_error *error) {
    const asset *source = writer->source;
    const bw_skeleton *skeleton = bw_model_skeleton(source->model);
    byte_buffer library = {.arena = writer->arena};
    byte_buffer library_path = {.arena = writer->arena};
    bool *used_images = bwi_new(writer->arena, bool, source->image_count);
    writer->joints = bwi_new(writer->arena, bw_matrix, skeleton->joint_count);
    bytes_print(&library_path, "%.*s.mtl", writer->stem_length, writer->path);
    if (!used_images || !writer->joints || !library_path.data) {
        return bwi_fail_memory(error);
    }
    bw_model_pose_joints(source->model, skeleton->rest, writer->joints, skeleton->joint_count);
    print_library(writer, &library, used_images);
    if (library.size > 0) {
        print_name(&writer->text, "mtllib", file_name((char *)library_path.data));
    }
    print_meshes(writer);
    bw_status status =
        writer->arena->failed ? bwi_fail_memory(error) : file_check_writable(writer->path, error);
    for (uint32_t image = 0; image < source->image_count && status == BW_OK; image++) {
        const char *path = used_images[image] ? image_path(writer, image) : NULL;
        byte_span bytes = source->images[image].bytes;
        status = path ? file_write(path, bytes.data, bytes.size, error) : BW_OK;
    }
    if (status == BW_OK && library.size > 0) {
        status = file_write((char *)library_path.data, library.data, library.size, error);
    }
    return status == BW_OK ? file_write(writer->path, writer->text.data, writer->text.size, error)
                           : status;
}

bw_status asset_write_obj(const asset *source, const char *path, bw_error *error) {
    bwi_arena arena = bwi_arena_sibling(&source->arena);
    size_t stem_length = strlen(path) - (file_has_extension(path, ".obj") ? strlen(".obj") : 0);
    obj_writer writer = {source, &arena, path, (int)stem_length, .text = {.arena = &arena}};
    bw_status status = write_files(&writer, error);
    bwi_arena_free(&arena);
    return status;
}
