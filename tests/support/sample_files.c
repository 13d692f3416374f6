#include "support/sample_files.h"

#include "support/program.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HIPS, SPINE, HEAD, JOINTS };
enum { VERTICES = 4, MORPHS = 2, KEYS = 3 };

static const float corners[3 * VERTICES] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
static const uint32_t quad[] = {0, 1, 2, 0, 2, 3};

static void fill_randomly(uint64_t *seed, float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        numbers[i] = random_between(seed, -1, 1);
    }
}

static bw_mesh quad_mesh(const char *name, const char *material, uint32_t joint) {
    bw_mesh mesh = bw_mesh_default();
    mesh.name = name;
    mesh.material = material;
    mesh.joint = joint;
    mesh.vertex_count = VERTICES;
    mesh.triangle_count = 2;
    mesh.triangles = quad;
    mesh.positions.data = corners;
    return mesh;
}

static bw_status add_ribbon(bw_model *model, const char *material, uint64_t seed, bw_error *error) {
    static const uint32_t joints[] = {HEAD, HIPS, SPINE};
    static const uint16_t influences[] = {1, 0, 1, 2, 2, 0, 0, 0};
    static const float weights[] = {1, 0, 3, 1, 0.25f, 0.25f, 0.5f, 0.5f};
    static const float morph_weights[] = {0.25f, 0};
    bw_matrix binds[JOINTS];
    for (int i = 0; i < JOINTS; i++) {
        bwi_affine bind = affine_identity();
        bind.origin.y = (float)-i;
        binds[i] = bwi_affine_to_matrix(&bind);
    }
    float noise[2 * 3 * MORPHS * VERTICES];
    fill_randomly(&seed, noise, sizeof noise / sizeof *noise);
    bw_mesh mesh = quad_mesh("Ribbon", material, HIPS);
    mesh.normals.data = mesh.tangents.data = mesh.uvs.data = mesh.colors.data = noise;
    mesh.skin_joint_count = JOINTS;
    mesh.influence_count = 2;
    mesh.skin_joints = joints;
    mesh.inverse_binds = binds;
    mesh.influences = influences;
    mesh.weights = weights;
    mesh.morph_count = MORPHS;
    mesh.morph_positions = noise;
    mesh.morph_normals = noise + 3 * MORPHS * VERTICES;
    mesh.morph_weights = morph_weights;
    return bw_model_add_mesh(model, &mesh, error);
}

static bw_status add_clip(bw_model *model, bw_interpolation interpolation, bw_error *error) {
    static const char *const names[] = {"Linear", "Step", "Cubic"};
    static const float times[KEYS] = {0.25f, 1, 3};
    static const uint32_t widths[] = {3, 4, 3, MORPHS};
    static const uint32_t joints[] = {HEAD, SPINE, HIPS, HIPS};
    uint64_t seed = interpolation;
    bw_status status = bw_model_add_clip(model, names[interpolation], error);
    for (int target = 0; target <= BW_CHANNEL_MORPH_WEIGHTS && status == BW_OK; target++) {
        bw_quat values[3 * KEYS];
        for (int i = 0; i < 3 * KEYS; i++) {
            float numbers[4];
            fill_randomly(&seed, numbers, 4);
            values[i] = quat_unit((bw_quat){numbers[0], numbers[1], numbers[2], numbers[3]});
        }
        const bw_channel channel = {sizeof channel, joints[target], target, interpolation,
                                    KEYS,           widths[target], times,  (const float *)values};
        status = bw_model_add_channel(model, interpolation, &channel, error);
    }
    return status;
}

bw_model *sample_model(const bw_allocator *allocator, bw_error *error) {
    static const char *const names[JOINTS] = {"Hips", "Spine", "Head"};
    static const uint32_t parents[JOINTS] = {BW_NONE, HIPS, SPINE};
    static const bw_transform rest[JOINTS] = {{{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                              {{0, 0.5f, 0}, {0, 0.6f, 0, 0.8f}, {1, 2, 1}},
                                              {{0, 0.25f, 0.5f}, {0.8f, 0, 0, 0.6f}, {1, 1, 1}}};
    const bw_skeleton skeleton = {sizeof skeleton, JOINTS, names, parents, rest};
    const bw_mesh badge = quad_mesh("Badge", NULL, HEAD);
    bw_model *model = bw_model_create(&skeleton, allocator, error);
    if (!model || add_ribbon(model, "Red", 1, error) != BW_OK ||
        add_ribbon(model, "Blue", 2, error) != BW_OK ||
        bw_model_add_mesh(model, &badge, error) != BW_OK ||
        add_clip(model, BW_INTERPOLATION_LINEAR, error) != BW_OK ||
        add_clip(model, BW_INTERPOLATION_STEP, error) != BW_OK ||
        add_clip(model, BW_INTERPOLATION_CUBIC, error) != BW_OK) {
        bw_model_destroy(model);
        return NULL;
    }
    return model;
}

const bw_vec3 *posed_vertices(const bw_model *model, uint32_t mesh, uint32_t clip, float time) {
    static bw_vec3 *positions;
    const bw_mesh *view = bw_model_mesh(model, mesh);
    uint32_t count = bw_model_skeleton(model)->joint_count;
    bw_transform *pose = test_calloc(count, sizeof *pose);
    bw_matrix *joints = test_calloc(count, sizeof *joints);
    float weights[BW_MAX_MORPHS];
    free(positions);
    positions = calloc(view->vertex_count, sizeof *positions);
    bw_vertex_layout layout = bw_vertex_layout_default();
    layout.capacity = view->vertex_count;
    layout.positions.data = (float *)positions;
    assert_ok(bw_model_sample_pose(model, clip, time, pose, count));
    assert_ok(bw_model_sample_morphs(model, clip, time, mesh, weights, view->morph_count));
    assert_ok(bw_model_pose_joints(model, pose, joints, count));
    assert_ok(bw_model_pose_mesh(model, mesh, joints, weights, &layout));
    test_free(pose);
    test_free(joints);
    return positions;
}

byte_span sample_png(void) {
    static const uint8_t png[] = {
        0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0x00, 0x00, 0x00, 0x0d, 0x49, 0x48,
        0x44, 0x52, 0x00, 0x00, 0x00, 0x01, 0x00, 0x00, 0x00, 0x01, 0x08, 0x00, 0x00, 0x00,
        0x00, 0x3a, 0x7e, 0x9b, 0x55, 0x00, 0x00, 0x00, 0x0a, 0x49, 0x44, 0x41, 0x54, 0x78,
        0x9c, 0x63, 0xf8, 0x0f, 0x00, 0x01, 0x01, 0x01, 0x00, 0xb1, 0x38, 0xf6, 0x14, 0x00,
        0x00, 0x00, 0x00, 0x49, 0x45, 0x4e, 0x44, 0xae, 0x42, 0x60, 0x82};
    return (byte_span){png, sizeof png};
}

// Not through file_write, which waits for the disk: some tests write thousands of files.
const char *write_bytes(const char *name, const void *bytes, size_t size) {
    const char *path = program_path(name);
    (void)remove(path);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *write_text(const char *name, const char *text) {
    return write_bytes(name, text, strlen(text));
}

// The text is valid until the next call.
static const char *with_double_quotes(bool braces, const char *json) {
    static char text[1 << 14];
    assert_in_range(snprintf(text, sizeof text, braces ? "{%s}" : "%s", json), 0, sizeof text - 1);
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return text;
}

const char *write_json(const char *name, const char *json) {
    return write_text(name, with_double_quotes(false, json));
}

static json_t *parse_members(const char *members) {
    json_error_t fault;
    json_t *object = json_loads(with_double_quotes(true, members), JSON_ALLOW_NUL, &fault);
    if (!object) {
        fail_msg("%s, in %s", fault.text, members);
    }
    return object;
}

const char *write_gltf(const char *changes, const void *data, size_t size) {
    static const float triangle[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    uint8_t bytes[4096] = {0};
    assert_in_range(size, 0, sizeof bytes - sizeof triangle);
    memcpy(bytes, triangle, sizeof triangle);
    memcpy(bytes + sizeof triangle, data ? data : "", size);
    size = size > 0 ? size : 4;
    write_bytes("sample.bin", bytes, sizeof triangle + size);

    char members[1024];
    (void)snprintf(members, sizeof members,
                   "'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0}],"
                   "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
                   "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3,"
                   "  'type': 'VEC3', 'min': [0, 0, 0], 'max': [1, 1, 0]}],"
                   "'bufferViews': [{'buffer': 0, 'byteLength': 36},"
                   "  {'buffer': 0, 'byteOffset': 36, 'byteLength': %zu}],"
                   "'buffers': [{'uri': 'sample.bin', 'byteLength': %zu}]",
                   size, sizeof triangle + size);
    json_t *root = parse_members(members);
    json_t *added = parse_members(changes);
    static const char *const lists[] = {"accessors", "bufferViews"};
    for (size_t i = 0; i < 2; i++) {
        json_array_extend(json_object_get(root, lists[i]), json_object_get(added, lists[i]));
        json_object_del(added, lists[i]);
    }
    json_object_update(root, added);
    const char *path = program_path("sample.gltf");
    assert_int_equal(json_dump_file(root, path, JSON_INDENT(1)), 0);
    json_decref(root);
    json_decref(added);
    return path;
}

const asset *must_read(const char *path) {
    static asset *latest;
    asset_destroy(latest);
    bw_error error;
    latest = asset_read(path, NULL, &error);
    if (!latest) {
        fail_msg("%s", error.message);
    }
    return latest;
}

void check_unreadable(const char *path, bw_status status, const char *part, const char *file,
                      int line) {
    bw_error error = {BW_OK, "it was read"};
    asset_destroy(asset_read(path, NULL, &error));
    check_error(&error, status, part, file, line);
    check_contains(error.message, path, file, line);
}
