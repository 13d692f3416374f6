// What Vulkan needs of a window.
#ifndef BILLOW_RENDER_WINDOW_SURFACE_H
#define BILLOW_RENDER_WINDOW_SURFACE_H

#include "render/window.h"

#include <volk.h>

// The instance extensions that it needs. There are none when no driver can draw in it.
uint32_t window_list_extensions(const window *self, const char **names, uint32_t capacity);

VkResult window_create_surface(window *self, VkInstance instance, VkSurfaceKHR *surface);

#endif
