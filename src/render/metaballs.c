#include "render/metaballs.h"

#include "render/painter.h"

#include <string.h>

// Software drivers cut a longer loop short.
enum { MOST_PLAIN_PARTICLES = 65535 };

// Mirrors shaders/metaballs.glsl.
typedef struct metaball_constants {
    float screen_size[2];
    float texel_size[2];
    float reach, threshold, opacity, gloss;
    uint32_t first, count;
} metaball_constants;

static uint32_t vertex_count(const metaball_layer *layer) {
    return layer->particle_count * (metaballs_use_quads(layer->method) ? 4 : 1);
}

static bool has_field(const metaball_layer *layer) {
    return layer->method != METABALLS_PLAIN && layer->particle_count > 0;
}

static uint32_t field_side(const metaball_layer *layer, uint32_t side) {
    return max_u32((uint32_t)ceilf((float)side * clamp_float(layer->resolution, 0, 1)), 1);
}

bw_status metaballs_check(const gpu *device, const frame *contents, bw_error *error) {
    float largest = device->large_points ? device->properties.limits.pointSizeRange[1] : 1;
    for (uint32_t i = 0; i < contents->metaball_count; i++) {
        const metaball_layer *layer = &contents->metaballs[i];
        float size = 2 * layer->reach * layer->resolution;
        if (layer->method == METABALLS_POINTS && size > largest) {
            return bwi_fail(error, BW_ERROR_LIMIT,
                            "points of %.0f pixels are past this device's limit of %.0f; use quads",
                            size, largest);
        }
        if (layer->method == METABALLS_PLAIN && layer->particle_count > MOST_PLAIN_PARTICLES) {
            return bwi_fail(error, BW_ERROR_LIMIT, "the plain method takes at most %d particles",
                            MOST_PLAIN_PARTICLES);
        }
    }
    return BW_OK;
}

static void destroy_field(density_field *field, gpu *device) {
    vkDestroyFramebuffer(device->device, field->pass.framebuffer, NULL);
    texture_destroy(&field->texture, device);
    *field = (density_field){0};
}

void metaballs_destroy(metaball_painter *self, gpu *device) {
    for (uint32_t i = 0; i < MAX_METABALL_LAYERS; i++) {
        destroy_field(&self->fields[i], device);
    }
    gpu_destroy_buffer(device, &self->vertices);
    gpu_destroy_buffer(device, &self->indices);
}

static bool resize_field(painter *self, density_field *field, uint32_t width, uint32_t height) {
    if (field->pass.width == width && field->pass.height == height) {
        return true;
    }
    gpu *device = self->gpu;
    const VkSamplerCreateInfo smooth = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                        .magFilter = VK_FILTER_LINEAR,
                                        .minFilter = VK_FILTER_LINEAR,
                                        .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
    destroy_field(field, device);
    return passes_create_field(&self->passes, device, width, height, &field->pass,
                               &field->texture.image) &&
           gpu_check(device,
                     vkCreateSampler(device->device, &smooth, NULL, &field->texture.sampler),
                     "create a sampler") &&
           bindings_describe_texture(&self->bindings, device, &field->texture);
}

static bool index_quads(metaball_painter *self, gpu *device, uint32_t quad_count) {
    static const uint32_t corners[6] = {0, 1, 2, 0, 2, 3};
    if (quad_count <= self->indexed_quads) {
        return true;
    }
    self->indexed_quads = quad_count + quad_count / 2;
    if (!gpu_reserve_buffer(device, &self->indices, self->indexed_quads * sizeof corners,
                            VK_BUFFER_USAGE_INDEX_BUFFER_BIT)) {
        return false;
    }
    uint32_t *indices = (uint32_t *)self->indices.bytes;
    for (uint32_t i = 0; i < 6 * self->indexed_quads; i++) {
        indices[i] = i / 6 * 4 + corners[i % 6];
    }
    return true;
}

static uint32_t first_vertex(const frame *contents, uint32_t layer) {
    uint32_t first = 0;
    for (uint32_t i = 0; i < layer; i++) {
        first += contents->metaballs[i].part.offset ? 0 : vertex_count(&contents->metaballs[i]);
    }
    return first;
}

static bool upload(painter *self, const frame *contents) {
    metaball_painter *own = &self->metaballs;
    size_t total = first_vertex(contents, contents->metaball_count);
    bool ready =
        gpu_reserve_buffer(self->gpu, &own->vertices, total * sizeof(metaball_vertex),
                           VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    for (uint32_t i = 0; ready && i < contents->metaball_count; i++) {
        const metaball_layer *layer = &contents->metaballs[i];
        if (layer->particle_count > 0 && layer->part.offset == 0) {
            memcpy((metaball_vertex *)own->vertices.bytes + first_vertex(contents, i),
                   layer->vertices, vertex_count(layer) * sizeof(metaball_vertex));
        }
        if (layer->method == METABALLS_PLAIN) {
            bindings_set_storage(&self->bindings, self->gpu, own->vertices.buffer);
        }
        ready = !has_field(layer) ||
                (index_quads(own, self->gpu, vertex_count(layer) / 4) &&
                 resize_field(self, &own->fields[i], field_side(layer, contents->width),
                              field_side(layer, contents->height)));
    }
    return ready;
}

static bool bind(painter *self, pipeline_kind kind, const frame *contents, uint32_t index,
                 const texture *field) {
    const metaball_layer *layer = &contents->metaballs[index];
    float width = (float)contents->width;
    float height = (float)contents->height;
    const metaball_constants constants = {{width, height},
                                          {width / (float)field_side(layer, contents->width),
                                           height / (float)field_side(layer, contents->height)},
                                          layer->reach,
                                          layer->threshold,
                                          layer->opacity,
                                          layer->gloss,
                                          first_vertex(contents, index),
                                          layer->particle_count};
    return painter_bind(self, kind, field, &constants, sizeof constants);
}

static void splat_from_canvas(const painter *self, canvas_part part) {
    VkCommandBuffer commands = self->gpu->commands;
    vkCmdBindVertexBuffers(commands, 0, 1, &self->canvas.buffer, &(VkDeviceSize){part.offset});
    vkCmdBindIndexBuffer(commands, self->metaballs.indices.buffer, 0, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexedIndirect(commands, self->canvas.buffer,
                             sizeof(uint32_t) * CANVAS_COMMAND_WORDS * part.command, 1, 0);
}

static void splat_layer(painter *self, const frame *contents, uint32_t index) {
    const metaball_layer *layer = &contents->metaballs[index];
    VkCommandBuffer commands = self->gpu->commands;
    VkDeviceSize offset = first_vertex(contents, index) * sizeof(metaball_vertex);
    bool quads = metaballs_use_quads(layer->method);
    if (!bind(self, quads ? PIPELINE_METABALL_QUADS : PIPELINE_METABALL_POINTS, contents, index,
              NULL)) {
        return;
    }
    if (layer->part.offset > 0) {
        splat_from_canvas(self, layer->part);
        return;
    }
    vkCmdBindVertexBuffers(commands, 0, 1, &self->metaballs.vertices.buffer, &offset);
    if (!quads) {
        vkCmdDraw(commands, layer->particle_count, 1, 0, 0);
        return;
    }
    uint32_t batch = layer->method == METABALLS_SEPARATE ? 1 : layer->particle_count;
    vkCmdBindIndexBuffer(commands, self->metaballs.indices.buffer, 0, VK_INDEX_TYPE_UINT32);
    for (uint32_t quad = 0; quad < layer->particle_count; quad += batch) {
        vkCmdDrawIndexed(commands, 6 * batch, 1, 6 * quad, 0, 0);
    }
}

bool metaballs_splat(painter *self, const frame *contents) {
    if (contents->metaball_count > 0 && !upload(self, contents)) {
        return false;
    }
    for (uint32_t i = 0; i < contents->metaball_count; i++) {
        if (has_field(&contents->metaballs[i])) {
            passes_begin_cleared(&self->metaballs.fields[i].pass, self->gpu->commands);
            splat_layer(self, contents, i);
            vkCmdEndRenderPass(self->gpu->commands);
        }
    }
    return true;
}

// Outside the box around a layer's particles, its field is empty.
static VkRect2D reach_of(const metaball_layer *layer, const frame *contents) {
    const uint32_t sides[2] = {contents->width, contents->height};
    uint32_t stride = metaballs_use_quads(layer->method) ? 4 : 1;
    uint32_t ends[2][2];
    for (int axis = 0; axis < 2; axis++) {
        float side = (float)sides[axis];
        float margin = layer->reach + side / (float)field_side(layer, sides[axis]) + 1;
        float lowest = INFINITY;
        float highest = -INFINITY;
        for (uint32_t i = 0; i < vertex_count(layer); i += stride) {
            lowest = min_float(layer->vertices[i].center[axis], lowest);
            highest = max_float(layer->vertices[i].center[axis], highest);
        }
        float start = clamp_float(lowest - margin, 0, side);
        ends[axis][0] = (uint32_t)start;
        ends[axis][1] = (uint32_t)clamp_float(highest + margin, start, side);
    }
    return (VkRect2D){{(int32_t)ends[0][0], (int32_t)ends[1][0]},
                      {ends[0][1] - ends[0][0], ends[1][1] - ends[1][0]}};
}

void metaballs_draw(painter *self, const frame *contents) {
    for (uint32_t i = 0; i < contents->metaball_count; i++) {
        const metaball_layer *layer = &contents->metaballs[i];
        const texture *field = has_field(layer) ? &self->metaballs.fields[i].texture : NULL;
        pipeline_kind kind = has_field(layer) ? PIPELINE_METABALL_SURFACE : PIPELINE_METABALL_PLAIN;
        if (layer->particle_count > 0 && bind(self, kind, contents, i, field)) {
            const VkRect2D whole = {.extent = {contents->width, contents->height}};
            const VkRect2D part =
                has_field(layer) && layer->part.offset == 0 ? reach_of(layer, contents) : whole;
            vkCmdSetScissor(self->gpu->commands, 0, 1, &part);
            vkCmdDraw(self->gpu->commands, 3, 1, 0, 0);
            vkCmdSetScissor(self->gpu->commands, 0, 1, &whole);
        }
    }
}
