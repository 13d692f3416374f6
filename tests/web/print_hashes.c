// Plays each built-in scene that is named in a deterministic world, and prints its name and its
// hash. web/test/native.test.js does the same in WebAssembly, and compares.
#include "formats/scene_file.h"
#include "scenes/scene.h"

#include <billow/billow.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const float seconds = 0.5f;

static void require(bool succeeded, const bw_error *error) {
    if (!succeeded) {
        fprintf(stderr, "print_hashes: %s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

static void print_hash(const char *name, bw_world *world) {
    uint64_t hash = 0;
    bw_world_hash(world, &hash);
    printf("%s %" PRIu64 "\n", name, hash);
}

static void play_scene(const char *name, const bw_world_def *def) {
    bw_error error;
    scene made;
    require(scene_create(&made, name, &error) == BW_OK, &error);
    bw_outfit *outfit = bw_outfit_cook(made.model, made.setup, NULL, &error);
    bw_trial *trial = outfit ? bw_trial_create(made.model, outfit, def, &error) : NULL;
    require(trial && bw_world_set_wind(bw_trial_world(trial), made.wind) == BW_OK &&
                bw_trial_start(trial, 0, &error) == BW_OK &&
                bw_trial_step(trial, seconds, &error) == BW_OK,
            &error);
    print_hash(name, bw_trial_world(trial));
    bw_trial_destroy(trial);
    bw_outfit_release(outfit);
    scene_destroy(&made);
}

static void play_show(const char *name, const bw_world_def *def) {
    bw_error error;
    show *playing = scene_file_open(name, def, &error);
    require(playing && show_play(playing, seconds, &error) == BW_OK, &error);
    print_hash(name, playing->world);
    show_destroy(playing);
}

int main(int word_count, char **words) {
    bw_world_def def = bw_world_def_default();
    def.deterministic = true;
    for (int i = 1; i < word_count; i++) {
        (scene_exists(words[i]) ? play_scene : play_show)(words[i], &def);
    }
    return EXIT_SUCCESS;
}
