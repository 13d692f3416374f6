#include "render/dye.h"

#include "render/murk.h"

#include "dye.comp.h"

// These mirror shaders/dye.comp.
enum { THREADS = 128, MOST_GROUPS = 65535 };
enum { DEPOSIT, SHINE, TINT, PHASES };

typedef struct dye_constants {
    uint32_t phase;
    uint32_t command, vertices, sources;
    uint32_t depths, columns, rows;
    float cell, spacing, foam_speed;
    uint32_t grainy;
} dye_constants;

static const char ACTION[] = "colour a liquid";

static bool create_layouts(dyer *self, gpu *device) {
    const VkDescriptorSetLayoutBinding entries[] = {
        {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL}};
    const VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(dye_constants)};
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = 1,
                                             .pSetLayouts = &self->set_layout,
                                             .pushConstantRangeCount = 1,
                                             .pPushConstantRanges = &constants};
    return bindings_create_set_layout(device, entries, 2, &self->set_layout) &&
           bindings_create_descriptor(device, self->set_layout, &self->buffers) &&
           gpu_check(device, vkCreatePipelineLayout(device->device, &info, NULL, &self->layout),
                     ACTION);
}

static bool create_pipeline(dyer *self, gpu *device) {
    const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = sizeof dye_comp,
                                           .pCode = dye_comp};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = self->layout};
    VkResult result = vkCreateShaderModule(device->device, &code, NULL, &info.stage.module);
    if (result == VK_SUCCESS) {
        result = vkCreateComputePipelines(device->device, VK_NULL_HANDLE, 1, &info, NULL,
                                          &self->pipeline);
        vkDestroyShaderModule(device->device, info.stage.module, NULL);
    }
    return gpu_check(device, result, ACTION);
}

void dyer_destroy(dyer *self, gpu *device) {
    gpu_destroy_buffer(device, &self->depths);
    vkDestroyPipeline(device->device, self->pipeline, NULL);
    vkDestroyDescriptorPool(device->device, self->buffers.pool, NULL);
    vkDestroyPipelineLayout(device->device, self->layout, NULL);
    vkDestroyDescriptorSetLayout(device->device, self->set_layout, NULL);
}

// A layer's part of the work, with its depths from a word on.
static dye_constants constants_of(const metaball_layer *layer, const frame *contents,
                                  uint32_t depths) {
    murk grid = murk_lay_out(contents, layer->dye.spacing);
    return (dye_constants){.command = CANVAS_COMMAND_WORDS * layer->part.command,
                           .vertices = (uint32_t)(layer->part.offset / sizeof(uint32_t)),
                           .sources = (uint32_t)(layer->dye.sources / sizeof(uint32_t)),
                           .depths = depths,
                           .columns = grid.columns,
                           .rows = grid.rows,
                           .cell = grid.cell,
                           .spacing = layer->dye.spacing,
                           .foam_speed = layer->dye.foam_speed,
                           .grainy = layer->dye.grainy};
}

typedef struct dye_work {
    dye_constants layers[MAX_METABALL_LAYERS];
    uint32_t groups[MAX_METABALL_LAYERS];
    uint32_t count;
    uint32_t depth_words;
    size_t canvas_bytes;
} dye_work;

static dye_work plan(const frame *contents) {
    dye_work work = {0};
    for (uint32_t i = 0; i < contents->metaball_count; i++) {
        const metaball_layer *layer = &contents->metaballs[i];
        if (layer->part.offset > 0) {
            dye_constants constants = constants_of(layer, contents, work.depth_words);
            size_t end = layer->dye.sources + sizeof(metaball_source) * 4 * layer->particle_count;
            work.depth_words += constants.columns * constants.rows;
            work.canvas_bytes = end > work.canvas_bytes ? end : work.canvas_bytes;
            work.groups[work.count] = min_u32(layer->particle_count / THREADS + 1, MOST_GROUPS);
            work.layers[work.count++] = constants;
        }
    }
    return work;
}

static void bind(const dyer *self, const gpu *device, VkBuffer canvas_buffer, size_t canvas_bytes) {
    const VkDescriptorBufferInfo buffers[] = {{canvas_buffer, 0, canvas_bytes},
                                              {self->depths.buffer, 0, VK_WHOLE_SIZE}};
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = self->buffers.set,
                                        .descriptorCount = 2,
                                        .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                        .pBufferInfo = buffers};
    vkUpdateDescriptorSets(device->device, 1, &write, 0, NULL);
    vkCmdBindPipeline(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE, self->pipeline);
    vkCmdBindDescriptorSets(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE, self->layout, 0, 1,
                            &self->buffers.set, 0, NULL);
}

static void put_barrier(VkCommandBuffer commands) {
    const VkMemoryBarrier written = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
                                     VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    vkCmdPipelineBarrier(commands,
                         VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1, &written, 0, NULL, 0, NULL);
}

bool dyer_record(dyer *self, gpu *device, VkBuffer canvas_buffer, const frame *contents) {
    dye_work work = plan(contents);
    if (work.count == 0) {
        return true;
    }
    if (!(self->pipeline || (create_layouts(self, device) && create_pipeline(self, device))) ||
        !gpu_reserve_local_buffer(device, &self->depths, sizeof(uint32_t) * work.depth_words,
                                  VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                      VK_BUFFER_USAGE_TRANSFER_DST_BIT)) {
        return false;
    }
    bind(self, device, canvas_buffer, work.canvas_bytes);
    vkCmdFillBuffer(device->commands, self->depths.buffer, 0, VK_WHOLE_SIZE, 0);
    for (uint32_t i = 0; i < work.count * PHASES; i++) {
        dye_constants *constants = &work.layers[i / PHASES];
        constants->phase = i % PHASES;
        put_barrier(device->commands);
        vkCmdPushConstants(device->commands, self->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                           sizeof *constants, constants);
        vkCmdDispatch(device->commands, constants->phase == SHINE ? 1 : work.groups[i / PHASES], 1,
                      1);
    }
    return true;
}
