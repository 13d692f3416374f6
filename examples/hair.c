// Hair on a game's own skeleton, cooked at run time, in the delayed mode: the physics of one frame
// runs on another thread while the game draws the last.
#include <billow/billow.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define FRAME_SECONDS (1.0f / 60)

enum { HIPS, HEAD, HAIR_1, HAIR_2, HAIR_3, HAIR_END, JOINT_COUNT };

static const char *const names[JOINT_COUNT] = {"Hips",  "Head",  "Hair1",
                                               "Hair2", "Hair3", "HairEnd"};
static const uint32_t parents[JOINT_COUNT] = {BW_NONE, HIPS, HEAD, HAIR_1, HAIR_2, HAIR_3};
static const bw_transform rest[JOINT_COUNT] = {
    {{0, 0.9f, 0}, {0, 0, 0, 1}, {1, 1, 1}},       {{0, 0.7f, 0}, {0, 0, 0, 1}, {1, 1, 1}},
    {{0, 0.05f, -0.14f}, {0, 0, 0, 1}, {1, 1, 1}}, {{0, -0.12f, 0}, {0, 0, 0, 1}, {1, 1, 1}},
    {{0, -0.12f, 0}, {0, 0, 0, 1}, {1, 1, 1}},     {{0, -0.12f, 0}, {0, 0, 0, 1}, {1, 1, 1}},
};

// These stand in for the game's animation system and renderer.
static void animate(int frame, bw_placement *root, bw_transform *pose);
static void draw(int frame, const bw_transform *pose);

// The keys are those of docs/setup.md. Chains need no mesh, but with none there is no body to fit
// colliders to, so this gives the head a sphere.
static void describe_hair(bw_setup *setup) {
    bw_value garments = bw_setup_set_list(setup, bw_setup_root(setup), "garments");
    bw_value hair = bw_setup_set_object(setup, garments, NULL);
    bw_setup_set_text(setup, hair, "roots", "Hair1");
    bw_setup_set_text(setup, hair, "preset", "ponytail");
    bw_setup_set_boolean(setup, hair, "tip", false);

    bw_value colliders = bw_setup_set_list(setup, bw_setup_root(setup), "colliders");
    bw_value skull = bw_setup_set_object(setup, colliders, NULL);
    bw_setup_set_text(setup, skull, "shape", "sphere");
    bw_setup_set_text(setup, skull, "joint", "Head");
    bw_setup_set_number(setup, skull, "radius", 0.1);
}

static bw_outfit *cook_hair(const bw_skeleton *skeleton, bw_error *error) {
    bw_model *model = bw_model_create(skeleton, NULL, error);
    bw_setup *setup = model ? bw_setup_create(NULL, error) : NULL;
    bw_outfit *outfit = NULL;
    if (setup) {
        describe_hair(setup);
        outfit = bw_outfit_cook(model, setup, NULL, error);
    }
    bw_setup_destroy(setup);
    bw_model_destroy(model);
    return outfit;
}

static bw_status play(bw_world *world, const bw_skeleton *skeleton, bw_outfit *outfit,
                      bw_error *error) {
    bw_character hero = bw_character_create(world, skeleton, error);
    if (!hero.id || bw_character_wear(world, hero, outfit, error) != BW_OK) {
        return error->status;
    }
    // What is read during a step is a frame old, and prediction makes up for that.
    bw_world_set(world, BW_WORLD_PREDICTION, 1);

    for (int frame = 0; frame <= 120; frame++) {
        bw_placement root;
        bw_transform animated[JOINT_COUNT];
        animate(frame, &root, animated);
        bw_character_set_pose(world, hero, &root, animated, JOINT_COUNT);
        bw_world_step_begin(world, FRAME_SECONDS);

        // The result has an array of its own: it must never become the next frame's input.
        bw_transform simulated[JOINT_COUNT];
        bw_character_read_pose(world, hero, simulated, JOINT_COUNT);
        draw(frame, simulated);
        bw_world_step_end(world);
    }
    return bw_world_take_error(world, error);
}

int main(void) {
    bw_skeleton skeleton = bw_skeleton_default();
    skeleton.joint_count = JOINT_COUNT;
    skeleton.names = names;
    skeleton.parents = parents;
    skeleton.rest = rest;

    bw_error error;
    bw_world_def def = bw_world_def_default();
    def.thread_count = 2;
    bw_outfit *outfit = cook_hair(&skeleton, &error);
    bw_world *world = outfit ? bw_world_create(&def, &error) : NULL;
    bool played = world && play(world, &skeleton, outfit, &error) == BW_OK;
    if (!played) {
        fprintf(stderr, "%s\n", error.message);
    }
    bw_world_destroy(world);
    bw_outfit_release(outfit);
    return played ? EXIT_SUCCESS : EXIT_FAILURE;
}

// The character speeds up to a run along z, and bobs as it goes.
static void animate(int frame, bw_placement *root, bw_transform *pose) {
    float time = (float)frame * FRAME_SECONDS;
    *root = bw_placement_identity();
    root->position.z = time < 1 ? 2 * time * time : 4 * time - 2;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        pose[joint] = rest[joint];
    }
    pose[HIPS].translation.y += 0.02f * fminf(time, 1) * sinf(15 * time);
}

// Every joint turns about x alone here, so the angles add up.
static void draw(int frame, const bw_transform *pose) {
    float radians = 0;
    for (int joint = HAIR_1; joint < HAIR_END; joint++) {
        radians += 2 * atanf(pose[joint].rotation.x / pose[joint].rotation.w);
    }
    if (frame % 30 == 0) {
        printf("frame %3d: the hair's end trails by %.1f degrees\n", frame, radians * 57.3f);
    }
}
