#include "cli/backend.h"

#include "base/suggest.h"
#include "cli/terminal.h"

#include <billow/billow.h>

#include <stdlib.h>
#include <string.h>

const cli_option cli_backend_options[] = {CLI_BACKEND_OPTION, {0}};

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

bw_vulkan_def cli_vulkan_def(void) {
    bw_vulkan_def def = bw_vulkan_def_default();
    def.minimum_limits = is_set("BILLOW_MINIMUM_LIMITS");
    return def;
}

bw_status cli_open_backend(const cli_arguments *arguments, bw_vulkan **vulkan, bw_error *error) {
    bw_backend backend;
    bw_status status = cli_read_backend(arguments, &backend, error);
    *vulkan = NULL;
    if (status != BW_OK || backend == BW_BACKEND_CPU) {
        return status;
    }
    bw_vulkan_def def = cli_vulkan_def();
    def.device_name = getenv("BILLOW_DEVICE");
    def.validate = is_set("BILLOW_VALIDATE");
    *vulkan = bw_vulkan_create(&def, error);
    if (!*vulkan) {
        bwi_error_append(error, "; use --backend cpu to go without");
    }
    return *vulkan ? BW_OK : error->status;
}

bw_status cli_move_cloth(bw_world *world, bw_character character, bw_vulkan *vulkan,
                         bw_error *error) {
    bw_status status = bw_world_use_vulkan(world, vulkan);
    for (uint32_t i = 0; status == BW_OK && i < bw_character_cloth_count(world, character); i++) {
        bw_cloth cloth = bw_character_cloth(world, character, i);
        if (!bw_cloth_describe(world, cloth)->joints) {
            status = bw_cloth_set_backend(world, cloth, BW_BACKEND_VULKAN);
        }
        if (status == BW_ERROR_UNSUPPORTED) {
            bw_world_take_error(world, error);
            cli_line(stderr, "billow: warning: %s", error->message);
            status = BW_OK;
        }
    }
    return status == BW_OK ? BW_OK : bw_world_take_error(world, error);
}
