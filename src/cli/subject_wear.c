// The garments that a subject puts on from other files: those of its setup's "wear", and of --wear.
#include "base/maths.h"
#include "base/suggest.h"
#include "cli/subject_parts.h"
#include "formats/asset_dress.h"
#include "formats/vrm.h"

#include <string.h>

static void write_vector(const cli_arguments *arguments, const char *option, bw_setup *setup,
                         bw_value entry, const char *key) {
    const cli_given *given = cli_given_at(arguments, option, 0);
    bw_value list = given ? bw_setup_set_list(setup, entry, key) : (bw_value){0};
    for (int axis = 0; given && axis < 3; axis++) {
        bw_setup_set_number(setup, list, NULL, given->numbers[axis]);
    }
}

void cli_subject_list_worn(const cli_subject *subject, bw_setup *setup) {
    const cli_arguments *arguments = subject->arguments;
    for (uint32_t i = 0; cli_text_at(arguments, "--wear", i); i++) {
        bw_value list = bw_setup_find(setup, bw_setup_root(setup), "wear");
        list = list.id ? list : bw_setup_set_list(setup, bw_setup_root(setup), "wear");
        bw_value entry = bw_setup_set_object(setup, list, NULL);
        bw_setup_set_text(setup, entry, "file", cli_text_at(arguments, "--wear", i));
        if (cli_has(arguments, "--wear-scale")) {
            bw_setup_set_number(setup, entry, "scale", cli_number(arguments, "--wear-scale", 1));
        }
        write_vector(arguments, "--wear-turn", setup, entry, "turn");
        write_vector(arguments, "--wear-offset", setup, entry, "offset");
        if (cli_has(arguments, "--wear-clearance")) {
            bw_setup_set_number(setup, entry, "clearance",
                                cli_number(arguments, "--wear-clearance", 0));
        }
    }
}

static bw_status check_keys(const bw_setup *setup, bw_value entry, bw_error *error) {
    static const char *const keys[] = {"file", "scale", "turn", "offset", "clearance", NULL};
    if (!bw_setup_text(setup, bw_setup_find(setup, entry, "file"))) {
        return bwi_fail(error, BW_ERROR_MISSING, "it needs the text \"file\"");
    }
    for (uint32_t i = 0; i < bw_setup_count(setup, entry); i++) {
        const char *name = bw_setup_key(setup, bw_setup_at(setup, entry, i));
        bwi_suggester others = bwi_suggest_start(name);
        const char *const *key = keys;
        for (; *key && strcmp(*key, name) != 0; key++) {
            bwi_suggest_offer(&others, *key);
        }
        if (!*key) {
            return bwi_suggest_fail(&others, "key", error);
        }
    }
    return BW_OK;
}

// One number, or a list of three. An absent key leaves them as they were.
static bool read_numbers(const bw_setup *setup, bw_value entry, const char *key, uint32_t count,
                         float *numbers, bw_error *error) {
    bw_value value = bw_setup_find(setup, entry, key);
    for (uint32_t i = 0; value.id && i < count; i++) {
        bw_value item = count > 1 ? bw_setup_at(setup, value, i) : value;
        if (bw_setup_type(setup, item) != BW_VALUE_NUMBER || bw_setup_count(setup, value) > count) {
            bwi_error_set(error, BW_ERROR_WRONG_TYPE, "\"%s\" needs %s", key,
                          count > 1 ? "a list of three numbers" : "a number");
            return false;
        }
        numbers[i] = (float)fmax(-1e30, fmin(bw_setup_number(setup, item), 1e30));
    }
    return true;
}

static bw_status read_placement(const bw_setup *setup, bw_value entry, bw_wear_def *def,
                                bw_error *error) {
    float scale = 1;
    float turn[3] = {0};
    float offset[3] = {0};
    if (check_keys(setup, entry, error) != BW_OK ||
        !read_numbers(setup, entry, "scale", 1, &scale, error) ||
        !read_numbers(setup, entry, "turn", 3, turn, error) ||
        !read_numbers(setup, entry, "offset", 3, offset, error) ||
        !read_numbers(setup, entry, "clearance", 1, &def->clearance, error)) {
        return error->status;
    }
    def->placement.scale = vec3(scale, scale, scale);
    def->placement.translation = vec3_load(offset);
    for (int axis = 0; axis < 3; axis++) {
        float about[3] = {0};
        about[axis] = fmodf(turn[axis], 360) * BWI_PI / 180;
        def->placement.rotation =
            quat_multiply(bwi_quat_from_rotation_vector(vec3_load(about)), def->placement.rotation);
    }
    return BW_OK;
}

// A selector could not tell the two apart.
static bw_status check_names(const bw_model *model, const bw_model *garment, bw_error *error) {
    for (uint32_t i = 0; i < bw_model_mesh_count(garment); i++) {
        const char *name = bw_model_mesh(garment, i)->name;
        for (uint32_t k = 0; k < bw_model_mesh_count(model); k++) {
            if (strcmp(bw_model_mesh(model, k)->name, name) == 0) {
                return bwi_fail(error, BW_ERROR_DUPLICATE_NAME,
                                "the model has a mesh named \"%.100s\" already", name);
            }
        }
    }
    return BW_OK;
}

static bw_status wear_file(cli_subject *subject, const char *path, bw_wear_def def,
                           bw_error *error) {
    asset *garment = cli_read_asset(subject->arguments, path, error);
    if (!garment) {
        return error->status;
    }
    bw_humanoid humanoid;
    def.humanoid = asset_find_humanoid(subject->asset, &humanoid, NULL) == BW_OK ? &humanoid : NULL;
    bw_status status = check_names(subject->model, garment->model, error);
    if (status == BW_OK) {
        status = asset_wear(subject->asset, cli_editable_model(subject), garment, &def, error);
    }
    if (status == BW_ERROR_OUT_OF_RANGE && cli_has(subject->arguments, "--wear")) {
        bwi_error_append(error, "; see --wear-scale, --wear-turn and --wear-offset");
    }
    if (status != BW_OK) {
        bwi_error_prefix(error, "%s", path);
    }
    asset_destroy(garment);
    return status;
}

bw_status cli_subject_wear(cli_subject *subject, const bw_setup *setup, bw_error *error) {
    bw_value list = bw_setup_find(setup, bw_setup_root(setup), "wear");
    if (list.id && bw_setup_type(setup, list) != BW_VALUE_LIST) {
        return bwi_fail(error, BW_ERROR_WRONG_TYPE, "wear: it has to be a list");
    }
    bw_status status = BW_OK;
    for (uint32_t i = 0; status == BW_OK && i < bw_setup_count(setup, list); i++) {
        bw_value entry = bw_setup_at(setup, list, i);
        bw_wear_def def = bw_wear_def_default();
        if (read_placement(setup, entry, &def, error) != BW_OK) {
            bwi_error_prefix(error, "wear[%u]", i);
            return error->status;
        }
        cli_worn *worn = bwi_arena_reserve(&subject->arena, subject->worn, i + 1, sizeof *worn);
        if (!worn) {
            return bwi_fail_memory(error);
        }
        const char *path = bw_setup_text(setup, bw_setup_find(setup, entry, "file"));
        subject->worn = worn;
        worn[i] = (cli_worn){bwi_arena_copy_text(&subject->arena, path),
                             .first_mesh = bw_model_mesh_count(subject->model)};
        status = wear_file(subject, path, def, error);
        worn[i].end_mesh = bw_model_mesh_count(subject->model);
        subject->worn_count = i + 1;
    }
    return status;
}
