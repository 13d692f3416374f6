#include "cli/render_look.h"

#include "base/suggest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_YAW = 62, DEFAULT_PITCH = 12 };

static const float DEGREE = BWI_PI / 180;

const cli_option cli_look_options[] = {
    {"--size", CLI_TEXT, "WxH", .help = "A frame's size in pixels, up to 8192 a side."},
    {"--yaw", CLI_NUMBER, "DEGREES", .minimum = -360, .maximum = 360,
     .help = "The camera's place: 0 in front, 180 behind. Default: 62."},
    {"--pitch", CLI_NUMBER, "DEGREES", .minimum = -90, .maximum = 90,
     .help = "The camera's angle above the horizon. Default: 12."},
    {"--zoom", CLI_NUMBER, "FACTOR", .minimum = 0.05, .maximum = 50,
     .help = "1, the default, just holds the whole clip."},
    {"--up", CLI_VECTOR, "X,Y,Z", .help = "The picture's up. Default: the setup's, or 0,1,0."},
    {"--hide", CLI_TEXT, "NODE", .repeats = true,
     .help = "Leaves a node's meshes out of the picture."},
    {"--find", CLI_FLAG, .help = "Simulates what a bake would find, if no garment is named."},
    {"--show", CLI_TEXT, "OVERLAY,...", .repeats = true,
     .help = "Any of particles, constraints, colliders, tethers, max-distance, mask, stretch, "
             "normals, contacts, backstop, planes, layers, proxy, boids and guides."},
    {"--mask", CLI_TEXT, "PARAMETER",
     .help = "Shows this parameter's map as the mask. Default: max_distance."},
    {0},
};

look look_default(uint32_t width, uint32_t height) {
    return (look){width, height, .angle = {DEFAULT_YAW * DEGREE, DEFAULT_PITCH * DEGREE, .zoom = 1},
                  .overlays.mask = BW_CLOTH_MAX_DISTANCE};
}

// Returns what follows the digits, or null when there are none or too many for 32 bits.
static const char *read_side(const char *text, uint32_t *side) {
    size_t digits = strspn(text, "0123456789");
    *side = (uint32_t)strtoul(text, NULL, 10);
    return digits > 0 && digits < 10 ? text + digits : NULL;
}

static bw_status read_size(look *self, const char *text, bw_error *error) {
    const char *rest = read_side(text, &self->width);
    self->height = self->width;
    if (rest && (*rest == 'x' || *rest == 'X')) {
        rest = read_side(rest + 1, &self->height);
    }
    if (!rest || *rest != '\0') {
        return bwi_fail(error, BW_ERROR_WRONG_TYPE,
                        "--size takes a width and a height from 1 to %d, as in 640x480, not \"%s\"",
                        PICTURE_MAX_SIDE, text);
    }
    bw_status status = picture_check_size(self->width, self->height, error);
    if (status != BW_OK) {
        bwi_error_prefix(error, "--size");
    }
    return status;
}

static bw_status add_overlay(overlays *choice, const char *name, bw_error *error) {
    bwi_suggester others = bwi_suggest_start(name);
    for (uint32_t i = 0; overlay_name(i); i++) {
        if (strcmp(overlay_name(i), name) == 0) {
            choice->shown |= 1u << i;
            return BW_OK;
        }
        bwi_suggest_offer(&others, overlay_name(i));
    }
    return bwi_suggest_fail(&others, "overlay", error);
}

static bw_status read_overlays(overlays *choice, const char *list, bw_error *error) {
    for (;;) {
        char name[64];
        size_t length = strcspn(list, ",");
        snprintf(name, sizeof name, "%.*s", (int)length, list);
        bw_status status = add_overlay(choice, name, error);
        if (status != BW_OK || list[length] == '\0') {
            return status;
        }
        list += length + 1;
    }
}

static bw_status read_mask(overlays *choice, const char *name, bw_error *error) {
    bwi_suggester others = bwi_suggest_start(name);
    for (uint32_t i = 0; i < bw_parameter_count(BW_PARAMETERS_CLOTH); i++) {
        const bw_parameter *parameter = bw_parameter_at(BW_PARAMETERS_CLOTH, i);
        if (!parameter->per_vertex) {
            continue;
        }
        if (strcmp(parameter->name, name) == 0) {
            *choice = (overlays){choice->shown | BW_OVERLAY_MASK, (bw_cloth_parameter)i};
            return BW_OK;
        }
        bwi_suggest_offer(&others, parameter->name);
    }
    return bwi_suggest_fail(&others, "parameter with a map", error);
}

bw_status look_read(look *self, const cli_arguments *arguments, bw_error *error) {
    self->angle.yaw = DEGREE * (float)cli_number(arguments, "--yaw", DEFAULT_YAW);
    self->angle.pitch = DEGREE * (float)cli_number(arguments, "--pitch", DEFAULT_PITCH);
    self->angle.zoom = (float)cli_number(arguments, "--zoom", 1);
    if (vec3_length(cli_vector(arguments, "--up", vec3(0, 1, 0))) == 0) {
        return bwi_fail(error, BW_ERROR_DEGENERATE, "--up has no length");
    }
    const char *size = cli_text(arguments, "--size");
    const char *mask = cli_text(arguments, "--mask");
    bw_status status = size ? read_size(self, size, error) : BW_OK;
    if (status == BW_OK && mask) {
        status = read_mask(&self->overlays, mask, error);
    }
    for (uint32_t i = 0; status == BW_OK && cli_text_at(arguments, "--show", i); i++) {
        status = read_overlays(&self->overlays, cli_text_at(arguments, "--show", i), error);
    }
    return status;
}
