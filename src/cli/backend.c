#include "cli/backend.h"

#include "base/suggest.h"

#include <stdlib.h>
#include <string.h>

const cli_option cli_backend_options[] = {
    {"--backend", CLI_TEXT, "NAME", .help = "Where to simulate: cpu (the default) or vulkan."},
    {0},
};

bw_status cli_read_backend(const cli_arguments *arguments, bw_backend *backend, bw_error *error) {
    const char *wanted = cli_text(arguments, "--backend");
    bwi_suggester suggester = bwi_suggest_start(wanted ? wanted : "");
    for (*backend = BW_BACKEND_CPU; bw_backend_name(*backend); ++*backend) {
        if (!wanted || strcmp(bw_backend_name(*backend), wanted) == 0) {
            return BW_OK;
        }
        bwi_suggest_offer(&suggester, bw_backend_name(*backend));
    }
    bwi_suggest_fail(&suggester, "back end", error);
    return BW_ERROR_UNKNOWN_NAME;
}

static bool is_set(const char *variable) {
    const char *setting = getenv(variable);
    return setting && setting[0] != '\0' && strcmp(setting, "0") != 0;
}

bw_status cli_open_backend(const cli_arguments *arguments, bw_vulkan **vulkan, bw_error *error) {
    bw_backend backend;
    bw_status status = cli_read_backend(arguments, &backend, error);
    *vulkan = NULL;
    if (status != BW_OK || backend == BW_BACKEND_CPU) {
        return status;
    }
    bw_vulkan_def def = bw_vulkan_def_default();
    def.device_name = getenv("BILLOW_DEVICE");
    def.validate = is_set("BILLOW_VALIDATE");
    def.minimum_limits = is_set("BILLOW_MINIMUM_LIMITS");
    *vulkan = bw_vulkan_create(&def, error);
    if (!*vulkan) {
        bwi_error_append(error, "; use --backend cpu to go without");
    }
    return *vulkan ? BW_OK : error->status;
}
