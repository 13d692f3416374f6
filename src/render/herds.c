#include "render/herds.h"

#include <string.h>

// Push constants, which mirror shaders/habitat.glsl.
typedef struct herd_constants {
    uint32_t setting;
    float time;
    float haze;
    float scale;
    uint32_t gait;
    float backdrop[3];
} herd_constants;

static VkDeviceSize mesh_bytes(const herd *group) {
    return group->mesh.vertex_count * sizeof(hide_vertex);
}

static VkDeviceSize instance_bytes(const herd *group) {
    return group->instance_count * sizeof(herd_instance);
}

static bool is_empty(const herd *group) {
    return group->mesh.vertex_count == 0 || (group->instance_count == 0 && group->part.offset == 0);
}

// Each herd's mesh, and then its instances.
bool herds_upload(painter *self, const frame *contents) {
    const herd *end =
        contents->herd_count ? contents->herds + contents->herd_count : contents->herds;
    VkDeviceSize size = 0;
    for (const herd *it = contents->herds; it != end; it++) {
        size += is_empty(it) ? 0 : mesh_bytes(it) + instance_bytes(it);
    }
    if (size > 0 && !gpu_reserve_buffer(self->gpu, &self->herd_stream, size,
                                        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT)) {
        return false;
    }
    uint8_t *bytes = self->herd_stream.bytes;
    for (const herd *it = contents->herds; it != end; it++) {
        if (!is_empty(it)) {
            memcpy(bytes, it->mesh.vertices, mesh_bytes(it));
            if (it->instance_count > 0) {
                memcpy(bytes + mesh_bytes(it), it->instances, instance_bytes(it));
            }
            bytes += mesh_bytes(it) + instance_bytes(it);
        }
    }
    return true;
}

static herd_constants habitat_constants(const frame *contents) {
    return (herd_constants){.setting = contents->habitat.setting,
                            .time = contents->habitat.time,
                            .haze = contents->habitat.haze,
                            .backdrop = {srgb_to_linear(contents->backdrop.red),
                                         srgb_to_linear(contents->backdrop.green),
                                         srgb_to_linear(contents->backdrop.blue)}};
}

static void draw_herd(const painter *self, const herd *group, VkDeviceSize offset) {
    VkCommandBuffer commands = self->gpu->commands;
    bool is_on_canvas = group->part.offset > 0;
    const VkBuffer buffers[] = {self->herd_stream.buffer,
                                is_on_canvas ? self->canvas.buffer : self->herd_stream.buffer};
    const VkDeviceSize offsets[] = {offset,
                                    is_on_canvas ? group->part.offset : offset + mesh_bytes(group)};
    vkCmdBindVertexBuffers(commands, 0, 2, buffers, offsets);
    if (is_on_canvas) {
        vkCmdDrawIndirect(commands, self->canvas.buffer,
                          sizeof(uint32_t) * CANVAS_COMMAND_WORDS * group->part.command, 1, 0);
    } else {
        vkCmdDraw(commands, group->mesh.vertex_count, group->instance_count, 0, 0);
    }
}

static void draw_each(painter *self, const frame *contents, pipeline_kind kind) {
    herd_constants constants = habitat_constants(contents);
    VkDeviceSize offset = 0;
    for (uint32_t i = 0; i < contents->herd_count; i++) {
        const herd *group = &contents->herds[i];
        constants.scale = group->length;
        constants.gait = group->gait;
        if (!is_empty(group) && painter_bind(self, kind, NULL, &constants, sizeof constants)) {
            draw_herd(self, group, offset);
            offset += mesh_bytes(group) + instance_bytes(group);
        }
    }
}

// Only the sea bed is near enough to show them.
void herds_cast_shadows(painter *self, const frame *contents) {
    if (contents->habitat.setting == SETTING_SEA) {
        draw_each(self, contents, PIPELINE_HERD_SHADOW);
    }
}

void herds_draw(painter *self, const frame *contents) {
    herd_constants constants = habitat_constants(contents);
    pipeline_kind kind = contents->habitat.setting == SETTING_SEA ? PIPELINE_SEA : PIPELINE_DUSK;
    if (contents->habitat.setting != SETTING_PLAIN &&
        painter_bind(self, kind, NULL, &constants, sizeof constants)) {
        vkCmdDraw(self->gpu->commands, 4, 1, 0, 0);
    }
    draw_each(self, contents, PIPELINE_HERD);
}
