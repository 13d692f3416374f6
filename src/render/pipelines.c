#include "render/pipelines.h"

#include "render/frame.h"

// The build compiles each file in shaders/ to an array of SPIR-V words.
#include "cutout.frag.h"
#include "dusk.frag.h"
#include "ground.frag.h"
#include "ground.vert.h"
#include "habitat.vert.h"
#include "herd.frag.h"
#include "herd.vert.h"
#include "herd_shadow.vert.h"
#include "metaball_plain.frag.h"
#include "metaball_point.vert.h"
#include "metaball_quad.vert.h"
#include "metaball_screen.vert.h"
#include "metaball_splat.frag.h"
#include "metaball_surface.frag.h"
#include "sea.frag.h"
#include "shadow.vert.h"
#include "sprite.frag.h"
#include "sprite.vert.h"
#include "stroke.frag.h"
#include "stroke.vert.h"
#include "surface.frag.h"
#include "surface.vert.h"
#include "tint.frag.h"
#include "tint.vert.h"

enum { MAX_ATTRIBUTES = 6 };

typedef struct shader {
    const uint32_t *words;
    size_t size;
} shader;

typedef struct vertex_format {
    VkVertexInputBindingDescription bindings[2]; // The second is used if it has a stride.
    uint32_t attribute_count;
    VkVertexInputAttributeDescription attributes[MAX_ATTRIBUTES];
} vertex_format;

// A shape is a list of triangles, or a strip of 4 vertices for each instance.
typedef struct recipe {
    shader vertex, fragment;
    const vertex_format *format;
    VkCompareOp passes_when; // Greater is nearer.
    unsigned traits;
} recipe;

enum {
    FROM_LIGHT = 1,
    CULLS = 2,
    WRITES_DEPTH = 4,
    BLENDS = 8,
    QUADS = 16,
    POINTS = 32,
    INTO_FIELD = 64
};

static const vertex_format SURFACE_VERTICES = {
    {{0, sizeof(surface_vertex), VK_VERTEX_INPUT_RATE_VERTEX}},
    4,
    {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(surface_vertex, position)},
     {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(surface_vertex, uv)},
     {2, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(surface_vertex, color)},
     {3, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(surface_vertex, normal)}}};

static const vertex_format CASTER_VERTICES = {
    {{0, sizeof(surface_vertex), VK_VERTEX_INPUT_RATE_VERTEX}},
    3,
    {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(surface_vertex, position)},
     {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(surface_vertex, uv)},
     {2, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(surface_vertex, color)}}};

static const vertex_format TINTS = {{{0, sizeof(tint), VK_VERTEX_INPUT_RATE_VERTEX}},
                                    2,
                                    {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(tint, position)},
                                     {1, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(tint, color)}}};

static const vertex_format STROKES = {{{0, sizeof(stroke), VK_VERTEX_INPUT_RATE_INSTANCE}},
                                      4,
                                      {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(stroke, start)},
                                       {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(stroke, end)},
                                       {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(stroke, color)},
                                       {3, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(stroke, width)}}};

static const vertex_format SPRITES = {{{0, sizeof(sprite), VK_VERTEX_INPUT_RATE_INSTANCE}},
                                      3,
                                      {{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(sprite, box)},
                                       {1, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(sprite, uvs)},
                                       {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(sprite, color)}}};

static const vertex_format METABALL_CORNERS = {
    {{0, sizeof(metaball_vertex), VK_VERTEX_INPUT_RATE_VERTEX}},
    3,
    {{0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(metaball_vertex, position)},
     {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(metaball_vertex, center)},
     {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(metaball_vertex, color)}}};

static const vertex_format METABALL_CENTERS = {
    {{0, sizeof(metaball_vertex), VK_VERTEX_INPUT_RATE_VERTEX}},
    2,
    {{1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(metaball_vertex, center)},
     {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(metaball_vertex, color)}}};

static const vertex_format HERDS = {
    {{0, sizeof(hide_vertex), VK_VERTEX_INPUT_RATE_VERTEX},
     {1, sizeof(herd_instance), VK_VERTEX_INPUT_RATE_INSTANCE}},
    6,
    {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(hide_vertex, position)},
     {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(hide_vertex, normal)},
     {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(hide_vertex, color)},
     {3, 1, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(herd_instance, position)},
     {4, 1, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(herd_instance, rotation)},
     {5, 1, VK_FORMAT_R8G8B8A8_UNORM, offsetof(herd_instance, color)}}};

// clang-format off
#define SHADER(words) {words, sizeof(words)}
#define SHADERS(name) SHADER(name##_vert), SHADER(name##_frag)
#define NEARER VK_COMPARE_OP_GREATER_OR_EQUAL

static const recipe RECIPES[PIPELINE_COUNT] = {
    [PIPELINE_SHADOW]            = {SHADER(shadow_vert), {NULL, 0},
                                    &CASTER_VERTICES, NEARER, FROM_LIGHT | WRITES_DEPTH},
    [PIPELINE_SHADOW_WITH_HOLES] = {SHADER(shadow_vert), SHADER(cutout_frag),
                                    &CASTER_VERTICES, NEARER, FROM_LIGHT | WRITES_DEPTH},
    [PIPELINE_ONE_SIDED]         = {SHADERS(surface), &SURFACE_VERTICES, NEARER, WRITES_DEPTH | CULLS},
    [PIPELINE_TWO_SIDED]         = {SHADERS(surface), &SURFACE_VERTICES, NEARER, WRITES_DEPTH},
    [PIPELINE_ONE_SIDED_BLENDED] = {SHADERS(surface), &SURFACE_VERTICES, NEARER, BLENDS | CULLS},
    [PIPELINE_TWO_SIDED_BLENDED] = {SHADERS(surface), &SURFACE_VERTICES, NEARER, BLENDS},
    [PIPELINE_GROUND]            = {SHADERS(ground), NULL, NEARER, BLENDS | QUADS | CULLS},
    [PIPELINE_TINT]              = {SHADERS(tint), &TINTS, NEARER, WRITES_DEPTH},
    [PIPELINE_HIDDEN_STROKE]     = {SHADERS(stroke), &STROKES, VK_COMPARE_OP_LESS, BLENDS | QUADS},
    [PIPELINE_STROKE]            = {SHADERS(stroke), &STROKES, NEARER, BLENDS | QUADS},
    [PIPELINE_SPRITE]            = {SHADERS(sprite), &SPRITES, VK_COMPARE_OP_ALWAYS, BLENDS | QUADS},
    [PIPELINE_METABALL_QUADS]    = {SHADER(metaball_quad_vert), SHADER(metaball_splat_frag),
                                    &METABALL_CORNERS, VK_COMPARE_OP_ALWAYS, INTO_FIELD},
    [PIPELINE_METABALL_POINTS]   = {SHADER(metaball_point_vert), SHADER(metaball_splat_frag),
                                    &METABALL_CENTERS, VK_COMPARE_OP_ALWAYS, INTO_FIELD | POINTS},
    [PIPELINE_METABALL_SURFACE]  = {SHADER(metaball_screen_vert), SHADER(metaball_surface_frag),
                                    NULL, NEARER, BLENDS},
    [PIPELINE_METABALL_PLAIN]    = {SHADER(metaball_screen_vert), SHADER(metaball_plain_frag),
                                    NULL, NEARER, BLENDS},
    [PIPELINE_DUSK]              = {SHADER(habitat_vert), SHADER(dusk_frag), NULL, NEARER, QUADS},
    [PIPELINE_SEA]               = {SHADER(habitat_vert), SHADER(sea_frag), NULL, NEARER, QUADS},
    [PIPELINE_HERD]              = {SHADERS(herd), &HERDS, NEARER, WRITES_DEPTH},
    [PIPELINE_HERD_SHADOW]       = {SHADER(herd_shadow_vert), {NULL, 0},
                                    &HERDS, NEARER, FROM_LIGHT | WRITES_DEPTH},
};
// clang-format on

static bool create_stage(gpu *device, shader code, VkShaderStageFlagBits kind,
                         VkPipelineShaderStageCreateInfo *stage) {
    const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = code.size,
                                           .pCode = code.words};
    stage->sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
    stage->stage = kind;
    stage->pName = "main";
    return !code.words ||
           gpu_check(device, vkCreateShaderModule(device->device, &info, NULL, &stage->module),
                     "load a shader");
}

static VkPipelineVertexInputStateCreateInfo describe_input(const vertex_format *format) {
    VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    if (format) {
        input.vertexBindingDescriptionCount = format->bindings[1].stride ? 2 : 1;
        input.pVertexBindingDescriptions = format->bindings;
        input.vertexAttributeDescriptionCount = format->attribute_count;
        input.pVertexAttributeDescriptions = format->attributes;
    }
    return input;
}

static VkPipelineRasterizationStateCreateInfo describe_rasterizer(unsigned traits) {
    return (VkPipelineRasterizationStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = traits & CULLS ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE,
        .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .depthBiasEnable = (traits & FROM_LIGHT) != 0,
        .depthBiasSlopeFactor = -4,
        .lineWidth = 1};
}

static VkPrimitiveTopology describe_topology(unsigned traits) {
    if (traits & POINTS) {
        return VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    }
    return traits & QUADS ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP
                          : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
}

// A field is a sum. Elsewhere alpha is never written, so a picture stays opaque.
static VkPipelineColorBlendAttachmentState describe_blending(unsigned traits) {
    if (traits & INTO_FIELD) {
        return (VkPipelineColorBlendAttachmentState){
            .blendEnable = VK_TRUE,
            .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
            .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
            .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
            .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
            .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                              VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
    }
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = (traits & BLENDS) != 0,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask =
            VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT};
}

static VkPipeline assemble(gpu *device, const recipe *how, const pass *target,
                           VkPipelineLayout layout, const VkPipelineShaderStageCreateInfo *stages) {
    const VkPipelineVertexInputStateCreateInfo input = describe_input(how->format);
    const VkPipelineRasterizationStateCreateInfo rasterizer = describe_rasterizer(how->traits);
    const VkPipelineColorBlendAttachmentState blending = describe_blending(how->traits);
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = how->fragment.words ? 2 : 1,
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = describe_topology(how->traits)},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = 1,
                .scissorCount = 1},
        .pRasterizationState = &rasterizer,
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = target->samples},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                .depthTestEnable = VK_TRUE,
                .depthWriteEnable = (how->traits & WRITES_DEPTH) != 0,
                .depthCompareOp = how->passes_when},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = how->traits & FROM_LIGHT ? 0 : 1,
                .pAttachments = &blending},
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                .dynamicStateCount = 2,
                .pDynamicStates = dynamic},
        .layout = layout,
        .renderPass = target->handle};
    VkPipeline pipeline = VK_NULL_HANDLE;
    gpu_check(device,
              vkCreateGraphicsPipelines(device->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline),
              "create a pipeline");
    return pipeline;
}

VkPipeline pipeline_create(gpu *device, pipeline_kind kind, const passes *targets,
                           VkPipelineLayout layout) {
    const recipe *how = &RECIPES[kind];
    const pass *target = how->traits & FROM_LIGHT ? &targets->shadow : &targets->scene;
    target = how->traits & INTO_FIELD ? &targets->field : target;
    VkPipelineShaderStageCreateInfo stages[2] = {0};
    VkPipeline pipeline = VK_NULL_HANDLE;
    if (create_stage(device, how->vertex, VK_SHADER_STAGE_VERTEX_BIT, &stages[0]) &&
        create_stage(device, how->fragment, VK_SHADER_STAGE_FRAGMENT_BIT, &stages[1])) {
        pipeline = assemble(device, how, target, layout, stages);
    }
    vkDestroyShaderModule(device->device, stages[0].module, NULL);
    vkDestroyShaderModule(device->device, stages[1].module, NULL);
    return pipeline;
}
