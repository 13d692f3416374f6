// Plays cloth, chains, a liquid and a flock with every table of kernels that this processor runs,
// and fails unless deterministic worlds agree to the bit and the fastest table starts out close.
//
// Standard output has the hashes, which are the same on every platform. Standard error names the
// tables.
#include "subjects.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 30, EARLY_FRAME = 2 };

typedef struct outcome {
    uint64_t state_hash;
    uint64_t drawn_hash;
    uint32_t float_count;
    float early[SUBJECT_MOST_FLOATS]; // Before chaos has had time to act.
    float last[SUBJECT_MOST_FLOATS];
} outcome;

static void require(bool holds, const char *name, const char *failure) {
    if (!holds) {
        fprintf(stderr, "%s: %s\n", name, failure);
        exit(EXIT_FAILURE);
    }
}

// FNV-1a.
static uint64_t hash_bytes(const void *bytes, size_t count) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
    }
    return hash;
}

static uint64_t hash_outfit(const bw_outfit *outfit) {
    size_t size = bw_outfit_save_size(outfit);
    void *bytes = malloc(size);
    require(bytes && bw_outfit_save(outfit, bytes, size, NULL) == BW_OK, "outfit",
            "cannot be saved");
    uint64_t hash = hash_bytes(bytes, size);
    free(bytes);
    return hash;
}

// Returns false if this processor lacks the kernels.
static bool play(const subject_kind *kind, bw_outfit *outfit, const bw_world_def *def,
                 outcome *result) {
    subject it = {.outfit = outfit};
    it.world = bw_world_create(def, &it.error);
    if (it.error.status == BW_ERROR_UNSUPPORTED) {
        return false;
    }
    kind->open(&it);
    require(it.error.status == BW_OK, kind->name, it.error.message);
    float time = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        float seconds = frame < FRAMES / 2 ? 1.0f / 60 : 0.007f * (float)(1 + frame % 5);
        time += seconds;
        if (kind->move) {
            kind->move(&it, time);
        }
        bw_world_step(it.world, seconds);
        if (frame == EARLY_FRAME) {
            kind->read(&it, result->early);
        }
    }
    result->float_count = kind->read(&it, result->last);
    result->drawn_hash = hash_bytes(result->last, result->float_count * sizeof(float));
    bw_world_hash(it.world, &result->state_hash);
    require(bw_world_take_error(it.world, &it.error) == BW_OK, kind->name, it.error.message);
    double travel = subject_distance(result->early, result->last, result->float_count);
    require(travel > 1e-3 && travel < 10, kind->name, "it stood still, or blew up");
    bw_world_destroy(it.world);
    return true;
}

static void compare_tables(const subject_kind *kind, bw_outfit *outfit) {
    static outcome plain;
    static outcome other;
    bw_world_def def = bw_world_def_default();
    def.deterministic = true;
    def.kernels = BW_KERNELS_PLAIN;
    require(play(kind, outfit, &def, &plain), kind->name, "there are no plain kernels");
    printf("%s %016" PRIx64 " %016" PRIx64 "\n", kind->name, plain.state_hash, plain.drawn_hash);

    def.thread_count = 3;
    for (def.kernels++; bw_kernels_name(def.kernels); def.kernels++) {
        if (play(kind, outfit, &def, &other)) {
            fprintf(stderr, "%s: %s\n", kind->name, bw_kernels_name(def.kernels));
            require(other.state_hash == plain.state_hash && other.drawn_hash == plain.drawn_hash,
                    kind->name, "these kernels differ from the plain ones");
        }
    }
    def.deterministic = false;
    def.kernels = BW_KERNELS_BEST;
    require(play(kind, outfit, &def, &other) &&
                subject_distance(other.early, plain.early, plain.float_count) < 1e-3,
            kind->name, "the fast kernels are far from the exact ones");
}

int main(void) {
    for (const subject_kind *kind = subject_kinds; kind < subject_kinds + SUBJECT_KINDS; kind++) {
        bw_error error;
        bw_outfit *outfit = NULL;
        if (kind->cook) {
            outfit = kind->cook(&error);
            require(outfit, kind->name, error.message);
            printf("outfit %016" PRIx64 "\n", hash_outfit(outfit));
        }
        compare_tables(kind, outfit);
        bw_outfit_release(outfit);
    }
    return EXIT_SUCCESS;
}
