// A game's whole use of billow: load a cooked outfit, wear it, and step it each frame.
//
//     billow cook knight.glb --garment Cape -o knight.billow
//     integration knight.billow
#include <billow/billow.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define FRAME_SECONDS (1.0f / 60)

// These stand in for the game's asset loader, animation system and renderer.
static void *read_file(const char *path, size_t *byte_count);
static const bw_transform *animate(const bw_skeleton *skeleton, int frame, bw_placement *root);
static bw_vertex_layout create_vertex_buffer(const bw_cloth_mesh_info *mesh);
static void draw(const bw_vertex_layout *buffer, int frame);

static bw_status play(bw_world *world, bw_outfit *outfit, bw_error *error) {
    // A game passes its own skeleton here. The outfit finds its joints by name.
    const bw_skeleton *skeleton = bw_outfit_skeleton(outfit);
    bw_character hero = bw_character_create(world, skeleton, error);
    if (!hero.id || bw_character_wear(world, hero, outfit, error) != BW_OK) {
        return error->status;
    }
    bw_cloth cape = bw_character_cloth(world, hero, 0);
    bw_vertex_layout buffer = create_vertex_buffer(bw_cloth_describe_mesh(world, cape, 0));

    for (int frame = 0; frame <= 120; frame++) {
        bw_placement root;
        const bw_transform *pose = animate(skeleton, frame, &root);
        bw_character_set_pose(world, hero, &root, pose, skeleton->joint_count);
        bw_world_step(world, FRAME_SECONDS);
        bw_cloth_read_vertices(world, cape, 0, &buffer);
        draw(&buffer, frame);
    }
    free(buffer.positions.data);

    // The calls of a frame leave their failures in the world, so one check covers them all.
    return bw_world_take_error(world, error);
}

int main(int word_count, char **words) {
    if (word_count != 2) {
        fputs("usage: integration OUTFIT.billow\n", stderr);
        return 2;
    }
    size_t byte_count = 0;
    void *bytes = read_file(words[1], &byte_count);
    if (!bytes) {
        fprintf(stderr, "%s cannot be read\n", words[1]);
        return EXIT_FAILURE;
    }
    bw_error error;
    bw_world_def def = bw_world_def_default();
    bw_outfit *outfit = bw_outfit_load(bytes, byte_count, NULL, &error);
    bw_world *world = outfit ? bw_world_create(&def, &error) : NULL;
    bool played = world && play(world, outfit, &error) == BW_OK;
    if (!played) {
        fprintf(stderr, "%s: %s\n", words[1], error.message);
    }
    bw_world_destroy(world);
    bw_outfit_release(outfit);
    free(bytes);
    return played ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void *read_file(const char *path, size_t *byte_count) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return NULL;
    }
    long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *bytes = length >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)length + 1) : NULL;
    *byte_count = bytes ? fread(bytes, 1, (size_t)length, file) : 0;
    fclose(file);
    return bytes;
}

// The character keeps its rest pose, and speeds up to a run along z.
static const bw_transform *animate(const bw_skeleton *skeleton, int frame, bw_placement *root) {
    double time = (double)frame * FRAME_SECONDS;
    *root = bw_placement_identity();
    root->position.z = time < 1 ? 2 * time * time : 4 * time - 2;
    return skeleton->rest;
}

// Each vertex is a position and a normal.
static bw_vertex_layout create_vertex_buffer(const bw_cloth_mesh_info *mesh) {
    const size_t stride = 6 * sizeof(float);
    float *floats = calloc(mesh->vertex_count, stride);
    if (!floats) {
        abort();
    }
    bw_vertex_layout buffer = bw_vertex_layout_default();
    buffer.capacity = mesh->vertex_count;
    buffer.positions = (bw_output){floats, stride};
    buffer.normals = (bw_output){floats + 3, stride};
    return buffer;
}

static void draw(const bw_vertex_layout *buffer, int frame) {
    float rearmost = INFINITY;
    for (uint32_t i = 0; i < buffer->capacity; i++) {
        rearmost = fminf(rearmost, buffer->positions.data[6 * i + 2]);
    }
    if (frame % 30 == 0) {
        printf("frame %3d: the cloth trails by %.3f\n", frame, -rearmost);
    }
}
