#include "cli/output.h"

#include "formats/file.h"
#include "formats/setup_file.h"

bool cli_is_model_name(const char *path) {
    static const char *const endings[] = {".glb", ".gltf", ".vrm", ".vrma", ".obj", ".fbx", ".bvh"};
    bool is_model = false;
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        is_model |= file_has_extension(path, endings[i]);
    }
    return is_model;
}

bw_status cli_check_data_output(const cli_subject *subject, const char *path, bw_error *error) {
    bw_status status = cli_subject_check_output(subject, path, error);
    if (status == BW_OK && cli_is_model_name(path)) {
        status = bwi_fail(error, BW_ERROR_CONFLICT,
                          "%s is named as a model, which \"billow bake\" writes and \"billow "
                          "%s\" does not",
                          path, subject->arguments->command->name);
    }
    return status;
}

bw_status cli_write_setup(const cli_subject *subject, bw_setup *setup, const char *path,
                          bw_error *error) {
    bw_status status = bw_setup_complete(setup, subject->model, error);
    cli_relate_paths(setup, path);
    return status == BW_OK ? setup_file_write(setup, path, error) : status;
}
