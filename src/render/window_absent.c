// Stands in for window.c in a build without GLFW's header. No window opens, so none is ever used.
#include "base/error.h"
#include "render/window_surface.h"

window *window_open(uint32_t width, uint32_t height, const char *title, bw_error *error) {
    (void)width, (void)height, (void)title;
    bwi_error_set(error, BW_ERROR_UNSUPPORTED,
                  "this billow was built without GLFW, which a window needs; on Debian or Ubuntu, "
                  "run: sudo apt install libglfw3-dev, then build it again");
    return NULL;
}

void window_close(window *self) {
    (void)self;
}

void window_poll(window *self, double patience, event_handler *handler, void *user) {
    (void)self, (void)patience, (void)handler, (void)user;
}

window_size window_measure(const window *self) {
    (void)self;
    return (window_size){0};
}

void window_set_title(window *self, const char *title) {
    (void)self, (void)title;
}

uint32_t window_list_extensions(const window *self, const char **names, uint32_t capacity) {
    (void)self, (void)names, (void)capacity;
    return 0;
}

VkResult window_create_surface(window *self, VkInstance instance, VkSurfaceKHR *surface) {
    (void)self, (void)instance, (void)surface;
    return VK_ERROR_EXTENSION_NOT_PRESENT;
}
