// Cloth on an engine's own Vulkan device: billow records into the engine's command buffers, with
// two frames in flight, and writes a render mesh into the engine's vertex buffer.
//
//     billow cook flag -o flag.billow && own_device flag.billow
#include <billow/billow.h>

#include <vulkan/vulkan.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { IN_FLIGHT = 2, FRAMES = 30 };

typedef struct vertex {
    bw_vec3 position, normal;
} vertex;

typedef struct engine {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands[IN_FLIGHT];
    VkFence fences[IN_FLIGHT];
    VkBuffer buffer;
    VkDeviceMemory memory;
} engine;

static void require(bool succeeded, const char *failure) {
    if (!succeeded) {
        fprintf(stderr, "%s\n", failure);
        exit(1);
    }
}

#define VULKAN(call) require((call) >= VK_SUCCESS, #call " failed")

// An engine chooses its device and its queue with more care. billow needs no feature or extension.
static engine start_engine(void) {
    engine it = {0};
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                           .pApplicationInfo = &application};
    VULKAN(vkCreateInstance(&instance, NULL, &it.instance));
    VULKAN(vkEnumeratePhysicalDevices(it.instance, &(uint32_t){1}, &it.physical));
    require(it.physical, "there is no Vulkan device");
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &queue};
    VULKAN(vkCreateDevice(it.physical, &device, NULL, &it.device));
    vkGetDeviceQueue(it.device, 0, 0, &it.queue);
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    VULKAN(vkCreateCommandPool(it.device, &pool, NULL, &it.pool));
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = it.pool,
        .commandBufferCount = IN_FLIGHT};
    VULKAN(vkAllocateCommandBuffers(it.device, &commands, it.commands));
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                     .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    for (int i = 0; i < IN_FLIGHT; i++) {
        VULKAN(vkCreateFence(it.device, &fence, NULL, &it.fences[i]));
    }
    return it;
}

// It is mapped only so that this program can look at it. An engine's would be on the device.
static const vertex *make_vertex_buffer(engine *it, uint32_t count) {
    const VkBufferCreateInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                       .size = count * sizeof(vertex),
                                       .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                                VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    VULKAN(vkCreateBuffer(it->device, &buffer, NULL, &it->buffer));
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetBufferMemoryRequirements(it->device, it->buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(it->physical, &kinds);
    VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, 0};
    while (!(needs.memoryTypeBits >> memory.memoryTypeIndex & 1) ||
           !(kinds.memoryTypes[memory.memoryTypeIndex].propertyFlags &
             VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)) {
        memory.memoryTypeIndex++;
    }
    void *mapped;
    VULKAN(vkAllocateMemory(it->device, &memory, NULL, &it->memory));
    VULKAN(vkBindBufferMemory(it->device, it->buffer, it->memory, 0));
    VULKAN(vkMapMemory(it->device, it->memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    return mapped;
}

static void stop_engine(const engine *it) {
    vkDestroyBuffer(it->device, it->buffer, NULL);
    vkFreeMemory(it->device, it->memory, NULL);
    for (int i = 0; i < IN_FLIGHT; i++) {
        vkDestroyFence(it->device, it->fences[i], NULL);
    }
    vkDestroyCommandPool(it->device, it->pool, NULL);
    vkDestroyDevice(it->device, NULL);
    vkDestroyInstance(it->instance, NULL);
}

static void run_frame(const engine *it, bw_world *world, int frame) {
    VkCommandBuffer commands = it->commands[frame % IN_FLIGHT];
    const VkFence *fence = &it->fences[frame % IN_FLIGHT];
    bw_world_step(world, 1.0f / 60);

    VULKAN(vkWaitForFences(it->device, 1, fence, VK_TRUE, UINT64_MAX));
    VULKAN(vkResetFences(it->device, 1, fence));
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VULKAN(vkBeginCommandBuffer(commands, &begin));
    // The last frame's draws are done with the vertices before billow writes them again,
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_VERTEX_INPUT_BIT,
                         VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 0, NULL, 0, NULL, 0, NULL);
    bw_world_record(world, commands);
    // and this frame's draws, which would come next, see what it wrote.
    const VkMemoryBarrier written = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_SHADER_WRITE_BIT,
                                     VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                         VK_PIPELINE_STAGE_VERTEX_INPUT_BIT, 0, 1, &written, 0, NULL, 0, NULL);
    VULKAN(vkEndCommandBuffer(commands));
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &commands};
    VULKAN(vkQueueSubmit(it->queue, 1, &submit, *fence));
}

static bw_outfit *load_outfit(const char *path) {
    enum { MOST_BYTES = 1 << 26 };
    FILE *file = fopen(path, "rb");
    void *bytes = malloc(MOST_BYTES);
    require(file && bytes, "the outfit cannot be read");
    bw_error error;
    bw_outfit *outfit = bw_outfit_load(bytes, fread(bytes, 1, MOST_BYTES, file), NULL, &error);
    fclose(file);
    free(bytes);
    require(outfit, error.message);
    return outfit;
}

static bw_world *make_world(const engine *it) {
    bw_vulkan_def def = bw_vulkan_def_default();
    def.loader = (bw_vulkan_loader)vkGetInstanceProcAddr;
    def.instance = it->instance;
    def.physical_device = it->physical;
    def.device = it->device;
    def.queue = it->queue;
    def.host_records = true;
    def.frames_in_flight = IN_FLIGHT;
    bw_error error;
    bw_vulkan *vulkan = bw_vulkan_create(&def, &error);
    bw_world_def plain = bw_world_def_default();
    bw_world *world = vulkan ? bw_world_create(&plain, &error) : NULL;
    require(world, error.message);
    bw_world_use_vulkan(world, vulkan);
    bw_vulkan_release(vulkan);
    return world;
}

// Reading waits for the device, and deforms the same particles on the CPU, whose normals are of
// unit length to three digits.
static float furthest_from_cpu(bw_world *world, bw_cloth cloth, const vertex *drawn,
                               uint32_t count) {
    vertex *read = calloc(count, sizeof *read);
    require(read, "out of memory");
    bw_vertex_layout layout = bw_vertex_layout_default();
    layout.capacity = count;
    layout.positions = (bw_output){&read->position.x, sizeof *read};
    layout.normals = (bw_output){&read->normal.x, sizeof *read};
    bw_cloth_read_vertices(world, cloth, 0, &layout);
    float furthest = 0;
    for (uint32_t i = 0; i < 6 * count; i++) {
        furthest = fmaxf(furthest, fabsf(((const float *)drawn)[i] - ((const float *)read)[i]));
    }
    free(read);
    return furthest;
}

int main(int argc, char **argv) {
    require(argc == 2, "usage: own_device OUTFIT.billow");
    engine it = start_engine();
    bw_outfit *outfit = load_outfit(argv[1]);
    bw_world *world = make_world(&it);
    bw_error error;
    bw_character hero = bw_character_create(world, bw_outfit_skeleton(outfit), &error);
    require(hero.id && bw_character_wear(world, hero, outfit, &error) == BW_OK, error.message);
    bw_character_set(world, hero, BW_CHARACTER_SETTLE_TIME, 0);
    bw_world_set_wind(world, (bw_vec3){6, 0, 3});

    bw_cloth cloth = bw_character_cloth(world, hero, 0);
    bw_cloth_set_backend(world, cloth, BW_BACKEND_VULKAN);
    const bw_cloth_mesh_info *mesh = bw_cloth_describe_mesh(world, cloth, 0);
    require(bw_world_take_error(world, &error) == BW_OK, error.message);
    const vertex *vertices = make_vertex_buffer(&it, mesh->vertex_count);
    bw_vulkan_vertex_layout layout = bw_vulkan_vertex_layout_default();
    layout.capacity = mesh->vertex_count;
    layout.positions =
        (bw_vulkan_output){(uint64_t)it.buffer, offsetof(vertex, position), sizeof(vertex)};
    layout.normals =
        (bw_vulkan_output){(uint64_t)it.buffer, offsetof(vertex, normal), sizeof(vertex)};
    bw_cloth_set_vertex_buffer(world, cloth, 0, &layout);

    for (int frame = 0; frame < FRAMES; frame++) {
        run_frame(&it, world, frame);
    }
    float furthest = furthest_from_cpu(world, cloth, vertices, mesh->vertex_count);
    require(bw_world_take_error(world, &error) == BW_OK, error.message);
    printf("%u vertices written, %s the CPU's\n", mesh->vertex_count,
           furthest < 1e-3f ? "the same as" : "unlike");
    bw_world_destroy(world);
    bw_outfit_release(outfit);
    stop_engine(&it);
    return 0;
}
