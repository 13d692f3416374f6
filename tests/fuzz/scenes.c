// Scene files. One that opens is played, with the pointer at work.
#include "fuzz/targets.h"

#include "formats/setup_file.h"
#include "scenes/show.h"

static bool play(byte_span input) {
    bw_world_def def = bw_world_def_default();
    def.allocator = fuzz_allocator();
    bw_error error = {0};
    bw_setup *tree = setup_file_parse(input, &error);
    show *scene = tree ? show_create(tree, &def, &error) : NULL;
    bw_setup_destroy(tree);
    bool accepted = fuzz_accepted(scene, &error);
    for (uint32_t tool = 0; scene && tool < SHOW_TOOLS; tool++) {
        scene->pointer = (show_pointer){tool, .velocity = {1, 0, 0}};
        if (show_play(scene, 1 / bw_world_get(scene->world, BW_WORLD_STEP_RATE), &error) != BW_OK) {
            fuzz_accepted(NULL, &error);
        }
    }
    show_destroy(scene);
    return accepted;
}

static void make_seeds(fuzz_seed_function *take) {
    fuzz_read_folder("fixtures/version1", ".scene.json", take);
}

const fuzz_target fuzz_scene = {"scene", play, make_seeds};
