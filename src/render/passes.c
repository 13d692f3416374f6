#include "render/passes.h"

enum { SHADOW_MAP_SIDE = 1024 };

static const VkFormat SHADOW_FORMAT = VK_FORMAT_D16_UNORM;

// Vulkan guarantees that it can be blended and filtered.
static const VkFormat FIELD_FORMAT = VK_FORMAT_R16G16B16A16_SFLOAT;

static const VkPipelineStageFlags ATTACHMENT_STAGES = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                                      VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
                                                      VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
static const VkAccessFlags ATTACHMENT_WRITES =
    VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;

static VkAttachmentDescription describe_attachment(VkFormat format, VkSampleCountFlagBits samples,
                                                   VkImageLayout final_layout) {
    bool kept = samples == VK_SAMPLE_COUNT_1_BIT;
    return (VkAttachmentDescription){.format = format,
                                     .samples = samples,
                                     .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                     .storeOp = kept ? VK_ATTACHMENT_STORE_OP_STORE
                                                     : VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                     .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .finalLayout = final_layout};
}

// Each frame starts after a fence, so a pass need only finish before what reads its result.
static bool create_pass(gpu *device, pass *target, const VkSubpassDescription *subpass,
                        const VkAttachmentDescription *attachments, uint32_t attachment_count) {
    const VkSubpassDependency dependency = {
        .dstSubpass = VK_SUBPASS_EXTERNAL,
        .srcStageMask = ATTACHMENT_STAGES,
        .srcAccessMask = ATTACHMENT_WRITES,
        .dstStageMask = VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
        .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT};
    const VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = attachment_count,
                                         .pAttachments = attachments,
                                         .subpassCount = 1,
                                         .pSubpasses = subpass,
                                         .dependencyCount = 1,
                                         .pDependencies = &dependency};
    target->samples = attachments[0].samples;
    return gpu_check(device, vkCreateRenderPass(device->device, &info, NULL, &target->handle),
                     "create a render pass");
}

static bool create_framebuffer(gpu *device, pass *target, const VkImageView *views,
                               uint32_t view_count) {
    const VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                          .renderPass = target->handle,
                                          .attachmentCount = view_count,
                                          .pAttachments = views,
                                          .width = target->width,
                                          .height = target->height,
                                          .layers = 1};
    return gpu_check(device, vkCreateFramebuffer(device->device, &info, NULL, &target->framebuffer),
                     "create a framebuffer");
}

static bool create_shadow_pass(passes *self, gpu *device) {
    const VkAttachmentDescription attachment = describe_attachment(
        SHADOW_FORMAT, VK_SAMPLE_COUNT_1_BIT, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    const VkAttachmentReference depth = {0, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass = {.pDepthStencilAttachment = &depth};
    const gpu_image_def map = {
        SHADOW_FORMAT,
        SHADOW_MAP_SIDE,
        SHADOW_MAP_SIDE,
        1,
        VK_SAMPLE_COUNT_1_BIT,
        VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT};
    self->shadow.width = self->shadow.height = SHADOW_MAP_SIDE;
    return create_pass(device, &self->shadow, &subpass, &attachment, 1) &&
           gpu_create_image(device, &self->shadow_map, &map) &&
           create_framebuffer(device, &self->shadow, &self->shadow_map.view, 1);
}

static bool create_field_pass(passes *self, gpu *device) {
    const VkAttachmentDescription attachment = describe_attachment(
        FIELD_FORMAT, VK_SAMPLE_COUNT_1_BIT, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    const VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color};
    return create_pass(device, &self->field, &subpass, &attachment, 1);
}

bool passes_create_field(const passes *self, gpu *device, uint32_t width, uint32_t height,
                         pass *target, gpu_image *image) {
    const gpu_image_def def = {FIELD_FORMAT,
                               width,
                               height,
                               1,
                               VK_SAMPLE_COUNT_1_BIT,
                               VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT};
    *target = (pass){self->field.handle, VK_NULL_HANDLE, self->field.samples, width, height};
    return gpu_create_image(device, image, &def) &&
           create_framebuffer(device, target, &image->view, 1);
}

// Vulkan guarantees one of the two.
static VkFormat choose_depth_format(const gpu *device) {
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(device->physical, VK_FORMAT_D32_SFLOAT, &properties);
    return properties.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT
               ? VK_FORMAT_D32_SFLOAT
               : VK_FORMAT_X8_D24_UNORM_PACK32;
}

// Vulkan guarantees 4.
static VkSampleCountFlagBits choose_samples(const gpu *device) {
    const VkPhysicalDeviceLimits *limits = &device->properties.limits;
    VkSampleCountFlags offered =
        limits->framebufferColorSampleCounts & limits->framebufferDepthSampleCounts;
    return offered & VK_SAMPLE_COUNT_8_BIT ? VK_SAMPLE_COUNT_8_BIT : VK_SAMPLE_COUNT_4_BIT;
}

static bool create_scene_pass(passes *self, gpu *device) {
    self->depth_format = choose_depth_format(device);
    VkSampleCountFlagBits samples = choose_samples(device);
    const VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference depth = {1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference resolved = {2, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkAttachmentDescription attachments[] = {
        describe_attachment(COLOR_FORMAT, samples, color.layout),
        describe_attachment(self->depth_format, samples, depth.layout),
        describe_attachment(COLOR_FORMAT, VK_SAMPLE_COUNT_1_BIT,
                            VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL)};
    attachments[resolved.attachment].loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                          .pColorAttachments = &color,
                                          .pResolveAttachments = &resolved,
                                          .pDepthStencilAttachment = &depth};
    return create_pass(device, &self->scene, &subpass, attachments, 3);
}

bool passes_create(passes *self, gpu *device) {
    return create_field_pass(self, device) && create_shadow_pass(self, device) &&
           create_scene_pass(self, device);
}

static void destroy_scene_images(passes *self, gpu *device) {
    vkDestroyFramebuffer(device->device, self->scene.framebuffer, NULL);
    self->scene.framebuffer = VK_NULL_HANDLE;
    gpu_destroy_image(device, &self->color_samples);
    gpu_destroy_image(device, &self->depth_samples);
    gpu_destroy_image(device, &self->color);
}

void passes_destroy(passes *self, gpu *device) {
    destroy_scene_images(self, device);
    vkDestroyFramebuffer(device->device, self->shadow.framebuffer, NULL);
    gpu_destroy_image(device, &self->shadow_map);
    vkDestroyRenderPass(device->device, self->field.handle, NULL);
    vkDestroyRenderPass(device->device, self->shadow.handle, NULL);
    vkDestroyRenderPass(device->device, self->scene.handle, NULL);
}

bool passes_resize(passes *self, gpu *device, uint32_t width, uint32_t height) {
    if (self->scene.width == width && self->scene.height == height) {
        return true;
    }
    destroy_scene_images(self, device);
    self->scene.width = width;
    self->scene.height = height;
    const gpu_image_def color = {
        COLOR_FORMAT, width, height, 1, self->scene.samples, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    gpu_image_def depth = color;
    depth.format = self->depth_format;
    depth.usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    gpu_image_def resolved = color;
    resolved.samples = VK_SAMPLE_COUNT_1_BIT;
    resolved.usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    if (!gpu_create_image(device, &self->color_samples, &color) ||
        !gpu_create_image(device, &self->depth_samples, &depth) ||
        !gpu_create_image(device, &self->color, &resolved)) {
        return false;
    }
    const VkImageView views[] = {self->color_samples.view, self->depth_samples.view,
                                 self->color.view};
    return create_framebuffer(device, &self->scene, views, 3);
}

static void begin(const pass *target, VkCommandBuffer commands, const VkClearValue *clears,
                  uint32_t clear_count) {
    const VkRenderPassBeginInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                        .renderPass = target->handle,
                                        .framebuffer = target->framebuffer,
                                        .renderArea.extent = {target->width, target->height},
                                        .clearValueCount = clear_count,
                                        .pClearValues = clears};
    const VkViewport viewport = {0, 0, (float)target->width, (float)target->height, 0, 1};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &info.renderArea);
}

// In every pass, a depth of 0 is the farthest.
void passes_begin_cleared(const pass *target, VkCommandBuffer commands) {
    const VkClearValue clear = {0};
    begin(target, commands, &clear, 1);
}

void passes_begin_scene(const passes *self, VkCommandBuffer commands, pixel backdrop) {
    const VkClearValue clears[] = {
        {.color.float32 = {srgb_to_linear(backdrop.red), srgb_to_linear(backdrop.green),
                           srgb_to_linear(backdrop.blue), 1}},
        {.depthStencil = {0, 0}}};
    begin(&self->scene, commands, clears, 2);
}
