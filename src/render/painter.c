#include "render/painter.h"

#include "render/herds.h"

#include <string.h>

// Where each of a frame's arrays starts in the stream. Surfaces' vertices come first.
typedef struct stream_layout {
    VkDeviceSize indices, tints, strokes, sprites, end;
} stream_layout;

bool painter_create(painter *self, gpu *device) {
    self->gpu = device;
    return passes_create(&self->passes, device) &&
           bindings_create(&self->bindings, device, self->passes.shadow_map.view);
}

void painter_destroy(painter *self) {
    for (int kind = 0; kind < PIPELINE_COUNT; kind++) {
        vkDestroyPipeline(self->gpu->device, self->pipelines[kind], NULL);
    }
    metaballs_destroy(&self->metaballs, self->gpu);
    dyer_destroy(&self->dyer, self->gpu);
    gpu_destroy_buffer(self->gpu, &self->herd_stream);
    gpu_destroy_buffer(self->gpu, &self->canvas);
    gpu_destroy_buffer(self->gpu, &self->stream);
    bindings_destroy(&self->bindings, self->gpu);
    passes_destroy(&self->passes, self->gpu);
}

static stream_layout lay_out(const frame *contents) {
    VkDeviceSize vertices = 0;
    VkDeviceSize triangles = 0;
    for (uint32_t i = 0; i < contents->surface_count; i++) {
        vertices += contents->surfaces[i].vertex_count;
        triangles += contents->surfaces[i].triangle_count;
    }
    stream_layout at = {.indices = vertices * sizeof(surface_vertex)};
    at.tints = at.indices + triangles * 3 * sizeof(uint32_t);
    at.strokes = at.tints + contents->tint_count * sizeof(tint);
    at.sprites = at.strokes + contents->stroke_count * sizeof(stroke);
    at.end = at.sprites + contents->sprite_count * sizeof(sprite);
    return at;
}

static void write_vertices(const surface *part, surface_vertex *vertices) {
    for (size_t i = 0; i < part->vertex_count; i++) {
        surface_vertex vertex = {.position = part->positions[i], .color = {1, 1, 1, 1}};
        if (part->normals) {
            vertex.normal = part->normals[i];
        }
        if (part->uvs) {
            memcpy(vertex.uv, &part->uvs[2 * i], sizeof vertex.uv);
        }
        if (part->colors) {
            memcpy(vertex.color, &part->colors[4 * i], sizeof vertex.color);
        }
        vertices[i] = vertex;
    }
}

bool painter_fill_mesh_buffer(painter *self, mesh_buffer *buffer, const surface *part,
                              bw_vulkan_vertex_layout *layout) {
    if (!gpu_reserve_buffer(
            self->gpu, &buffer->vertices, part->vertex_count * sizeof(surface_vertex),
            VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)) {
        return false;
    }
    write_vertices(part, (surface_vertex *)buffer->vertices.bytes);
    uint64_t handle = (uint64_t)buffer->vertices.buffer;
    *layout = bw_vulkan_vertex_layout_default();
    layout->capacity = part->vertex_count;
    layout->positions =
        (bw_vulkan_output){handle, offsetof(surface_vertex, position), sizeof(surface_vertex)};
    layout->normals =
        (bw_vulkan_output){handle, offsetof(surface_vertex, normal), sizeof(surface_vertex)};
    return true;
}

// Whatever the mirrors, fronts are counter-clockwise in the stream.
static void write_indices(const surface *part, uint32_t *indices) {
    bool reversed = part->clockwise != (affine_determinant(&part->placement) < 0);
    for (size_t i = 0; i < 3 * (size_t)part->triangle_count; i += 3) {
        indices[i] = part->triangles[i];
        indices[i + 1] = part->triangles[i + (reversed ? 2 : 1)];
        indices[i + 2] = part->triangles[i + (reversed ? 1 : 2)];
    }
}

static void write_bytes(uint8_t *stream, VkDeviceSize start, VkDeviceSize end, const void *bytes) {
    if (end > start) {
        memcpy(stream + start, bytes, end - start);
    }
}

static void write_stream(uint8_t *stream, const stream_layout *at, const frame *contents) {
    surface_vertex *vertices = (surface_vertex *)stream;
    uint32_t *indices = (uint32_t *)(stream + at->indices);
    for (uint32_t i = 0; i < contents->surface_count; i++) {
        const surface *part = &contents->surfaces[i];
        if (!part->buffer) {
            write_vertices(part, vertices);
        }
        write_indices(part, indices);
        vertices += part->vertex_count;
        indices += 3 * (size_t)part->triangle_count;
    }
    write_bytes(stream, at->tints, at->strokes, contents->tints);
    write_bytes(stream, at->strokes, at->sprites, contents->strokes);
    write_bytes(stream, at->sprites, at->end, contents->sprites);
}

// The light sees the frame's sphere from -1 to 1 across, and from 0.25 to 0.75 in depth.
static bw_matrix shadow_projection(const frame *contents) {
    bw_vec3 across = vec3_perpendicular(contents->to_light);
    bwi_affine light = {
        vec3_scale(across, contents->radius),
        vec3_scale(vec3_cross(across, contents->to_light), contents->radius),
        vec3_scale(contents->to_light, 4 * contents->radius),
        vec3_add_scaled(contents->center, contents->to_light, -2 * contents->radius)};
    bwi_affine inverse = bwi_affine_inverse(&light);
    return bwi_affine_to_matrix(&inverse);
}

static void write_uniforms(painter *self, const frame *contents) {
    const frame_uniforms uniforms = {
        .to_clip = camera_projection(&contents->camera, contents->width, contents->height),
        .to_shadow = shadow_projection(contents),
        .eye = camera_placement(&contents->camera).origin,
        .ground_height = contents->ground.height,
        .to_light = contents->to_light,
        .ground_cell = contents->ground.cell,
        .center = contents->center,
        .radius = contents->radius,
        .size = {(float)contents->width, (float)contents->height},
        .ground_scroll = {contents->ground.scroll[0], contents->ground.scroll[1]}};
    memcpy(self->bindings.uniforms.bytes, &uniforms, sizeof uniforms);
}

bool painter_bind(painter *self, pipeline_kind kind, const texture *image, const void *constants,
                  uint32_t constants_size) {
    VkCommandBuffer commands = self->gpu->commands;
    VkPipelineLayout layout = self->bindings.layout;
    if (!self->pipelines[kind]) {
        self->pipelines[kind] = pipeline_create(self->gpu, kind, &self->passes, layout);
    }
    if (!self->pipelines[kind]) {
        return false;
    }
    const VkDescriptorSet sets[] = {self->bindings.frame.set,
                                    (image ? image : self->white)->descriptor.set};
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, self->pipelines[kind]);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 2, sets, 0, NULL);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT,
                       0, constants_size, constants);
    return true;
}

// Readies a draw of the vertices at `offset` in the stream.
static bool bind(painter *self, pipeline_kind kind, VkDeviceSize offset, const texture *image,
                 const draw_constants *constants) {
    vkCmdBindVertexBuffers(self->gpu->commands, 0, 1, &self->stream.buffer, &offset);
    return painter_bind(self, kind, image, constants, sizeof *constants);
}

// Each of these gives a finish's pipeline in one phase, or PIPELINE_COUNT to leave it out.
typedef pipeline_kind surface_phase(const finish *look);

static pipeline_kind casting_phase(const finish *look) {
    return look->opacity == OPACITY_SOLID ? PIPELINE_SHADOW : PIPELINE_SHADOW_WITH_HOLES;
}

static pipeline_kind opaque_phase(const finish *look) {
    pipeline_kind kind = look->two_sided ? PIPELINE_TWO_SIDED : PIPELINE_ONE_SIDED;
    return look->opacity == OPACITY_BLENDED ? PIPELINE_COUNT : kind;
}

static pipeline_kind blended_phase(const finish *look) {
    pipeline_kind kind = look->two_sided ? PIPELINE_TWO_SIDED_BLENDED : PIPELINE_ONE_SIDED_BLENDED;
    return look->opacity == OPACITY_BLENDED ? kind : PIPELINE_COUNT;
}

static draw_constants surface_constants(const surface *part) {
    const finish *look = &part->finish;
    draw_constants constants = {.placement = bwi_affine_to_matrix(&part->placement),
                                .cutoff = look->opacity == OPACITY_MASKED ? look->cutoff : 0,
                                .blended = look->opacity == OPACITY_BLENDED,
                                .unlit = look->unlit};
    memcpy(constants.color, look->color, sizeof constants.color);
    return constants;
}

static void draw_surfaces(painter *self, const frame *contents, surface_phase *phase) {
    uint32_t first_index = 0;
    VkDeviceSize offset = 0;
    for (uint32_t i = 0; i < contents->surface_count; i++) {
        const surface *part = &contents->surfaces[i];
        pipeline_kind kind = phase(&part->finish);
        draw_constants constants = surface_constants(part);
        if (kind != PIPELINE_COUNT && part->triangle_count > 0 &&
            bind(self, kind, offset, part->finish.texture, &constants)) {
            if (part->buffer) {
                vkCmdBindVertexBuffers(self->gpu->commands, 0, 1, &part->buffer->vertices.buffer,
                                       &(VkDeviceSize){0});
            }
            vkCmdDrawIndexed(self->gpu->commands, 3 * part->triangle_count, 1, first_index, 0, 0);
        }
        first_index += 3 * part->triangle_count;
        offset += part->vertex_count * sizeof(surface_vertex);
    }
}

static void draw_quads(painter *self, pipeline_kind kind, VkDeviceSize offset, uint32_t count,
                       const texture *image) {
    const draw_constants constants = {.blended = kind == PIPELINE_HIDDEN_STROKE};
    if (count > 0 && bind(self, kind, offset, image, &constants)) {
        vkCmdDraw(self->gpu->commands, 4, count, 0, 0);
    }
}

static void draw_scene(painter *self, const frame *contents, const stream_layout *at) {
    herds_draw(self, contents);
    metaballs_draw(self, contents);
    draw_surfaces(self, contents, opaque_phase);
    draw_quads(self, PIPELINE_GROUND, 0, contents->ground.shown, NULL);
    draw_surfaces(self, contents, blended_phase);
    if (contents->tint_count > 0 &&
        bind(self, PIPELINE_TINT, at->tints, NULL, &(draw_constants){.unlit = true})) {
        vkCmdDraw(self->gpu->commands, contents->tint_count, 1, 0, 0);
    }
    draw_quads(self, PIPELINE_HIDDEN_STROKE, at->strokes, contents->stroke_count, NULL);
    draw_quads(self, PIPELINE_STROKE, at->strokes, contents->stroke_count, NULL);
    draw_quads(self, PIPELINE_SPRITE, at->sprites, contents->sprite_count, contents->sprite_sheet);
}

// A world on the same queue writes vertices between one frame's drawing and the next.
static void wait_for_worlds(VkCommandBuffer commands) {
    const VkMemoryBarrier written = {
        VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
        VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_INDIRECT_COMMAND_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                         VK_PIPELINE_STAGE_VERTEX_INPUT_BIT | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
                         0, 1, &written, 0, NULL, 0, NULL);
}

static void hold_worlds_back(VkCommandBuffer commands) {
    vkCmdPipelineBarrier(commands,
                         VK_PIPELINE_STAGE_VERTEX_INPUT_BIT | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
                         VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 0, NULL, 0, NULL, 0, NULL);
}

bool painter_record(painter *self, const frame *contents) {
    gpu *device = self->gpu;
    stream_layout at = lay_out(contents);
    if (!gpu_begin(device)) {
        return false;
    }
    if (!dyer_record(&self->dyer, device, self->canvas.buffer, contents)) {
        return false;
    }
    wait_for_worlds(device->commands);
    if (!passes_resize(&self->passes, device, contents->width, contents->height) ||
        !gpu_reserve_buffer(device, &self->stream, at.end,
                            VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT) ||
        !herds_upload(self, contents) || !metaballs_splat(self, contents)) {
        return false;
    }
    write_stream(self->stream.bytes, &at, contents);
    write_uniforms(self, contents);
    vkCmdBindIndexBuffer(device->commands, self->stream.buffer, at.indices, VK_INDEX_TYPE_UINT32);

    passes_begin_cleared(&self->passes.shadow, device->commands);
    draw_surfaces(self, contents, casting_phase);
    herds_cast_shadows(self, contents);
    vkCmdEndRenderPass(device->commands);

    passes_begin_scene(&self->passes, device->commands, contents->backdrop);
    draw_scene(self, contents, &at);
    vkCmdEndRenderPass(device->commands);
    hold_worlds_back(device->commands);
    return device->error.status == BW_OK;
}
