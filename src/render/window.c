#include "base/error.h"
#include "render/window_surface.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define GLFW_FUNCTIONS(X)                                                                          \
    X(Init) X(Terminate) X(GetError) X(WindowHint) X(CreateWindow) X(SetWindowTitle)               \
    X(GetRequiredInstanceExtensions) X(CreateWindowSurface) X(PollEvents) X(WaitEventsTimeout)     \
    X(GetWindowSize) X(GetFramebufferSize) X(GetWindowContentScale) X(GetWindowAttrib)             \
    X(GetCursorPos) X(SetKeyCallback) X(SetCharCallback) X(SetMouseButtonCallback)                 \
    X(SetCursorPosCallback) X(SetScrollCallback) X(SetWindowRefreshCallback)                       \
    X(SetWindowCloseCallback)
// clang-format on

// GLFW's state is global, and so is what was found of it.
#define DECLARE(name) __typeof__(glfw##name) *(name);
static struct { GLFW_FUNCTIONS(DECLARE) } glfw;

#define LIST(name) {"glfw" #name, &glfw.name},
static const struct {
    const char *name;
    void *pointer;
} SYMBOLS[] = {GLFW_FUNCTIONS(LIST)};

static struct window {
    GLFWwindow *handle;
    event pointer; // Where it was at the latest event.
    event_handler *handler;
    void *user;
} only_window;

static bool load_glfw(void) {
    void *library = dlopen("libglfw.so.3", RTLD_NOW | RTLD_LOCAL);
    for (size_t i = 0; library && i < sizeof SYMBOLS / sizeof *SYMBOLS; i++) {
        void *symbol = dlsym(library, SYMBOLS[i].name);
        if (!symbol) {
            return false;
        }
        memcpy(SYMBOLS[i].pointer, &symbol, sizeof symbol);
    }
    return library != NULL;
}

static void send_event(event input) {
    input.x = only_window.pointer.x;
    input.y = only_window.pointer.y;
    if (only_window.handler) {
        only_window.handler(only_window.user, &input);
    }
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    (void)handle, (void)scancode, (void)modifiers;
    static const int keys[] = {GLFW_KEY_ESCAPE, GLFW_KEY_LEFT, GLFW_KEY_RIGHT, GLFW_KEY_UP,
                               GLFW_KEY_DOWN};
    for (uint32_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (key == keys[i] && action != GLFW_RELEASE) {
            send_event((event){.kind = EVENT_KEY, .key = KEY_ESCAPE + i});
        }
    }
}

static void on_character(GLFWwindow *handle, unsigned int character) {
    (void)handle;
    send_event((event){.kind = EVENT_KEY, .key = character});
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    (void)handle, (void)modifiers;
    mouse_button other = button == GLFW_MOUSE_BUTTON_RIGHT ? BUTTON_OTHER : BUTTON_MIDDLE;
    send_event((event){.kind = action == GLFW_PRESS ? EVENT_PRESS : EVENT_RELEASE,
                       .button = button == GLFW_MOUSE_BUTTON_LEFT ? BUTTON_MAIN : other});
}

// The pointer comes in the desktop's units, which may each be several pixels.
static void on_move(GLFWwindow *handle, double x, double y) {
    int units = 0;
    int pixels = 0;
    glfw.GetWindowSize(handle, &units, NULL);
    glfw.GetFramebufferSize(handle, &pixels, NULL);
    double scale = units > 0 ? (double)pixels / units : 1;
    only_window.pointer = (event){.x = (float)(x * scale), .y = (float)(y * scale)};
    send_event((event){.kind = EVENT_MOVE});
}

static void on_scroll(GLFWwindow *handle, double across, double away) {
    (void)handle, (void)across;
    send_event((event){.kind = EVENT_SCROLL, .scroll = (float)away});
}

static void on_damage(GLFWwindow *handle) {
    (void)handle;
    send_event((event){.kind = EVENT_DAMAGE});
}

static void on_close(GLFWwindow *handle) {
    (void)handle;
    send_event((event){.kind = EVENT_CLOSE});
}

static void listen_to(GLFWwindow *handle) {
    glfw.SetKeyCallback(handle, on_key);
    glfw.SetCharCallback(handle, on_character);
    glfw.SetMouseButtonCallback(handle, on_button);
    glfw.SetCursorPosCallback(handle, on_move);
    glfw.SetScrollCallback(handle, on_scroll);
    glfw.SetWindowRefreshCallback(handle, on_damage);
    glfw.SetWindowCloseCallback(handle, on_close);
    double x = 0;
    double y = 0;
    glfw.GetCursorPos(handle, &x, &y);
    on_move(handle, x, y);
}

window *window_open(uint32_t width, uint32_t height, const char *title, bw_error *error) {
    if (!load_glfw()) {
        bwi_error_set(error, BW_ERROR_UNSUPPORTED,
                      "a window needs GLFW 3.3 or later, which is not installed; on Debian or "
                      "Ubuntu, run: sudo apt install libglfw3");
        return NULL;
    }
    only_window = (window){0};
    if (glfw.Init()) {
        glfw.WindowHint(GLFW_CLIENT_API, GLFW_NO_API);
        glfw.WindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
        only_window.handle = glfw.CreateWindow((int)width, (int)height, title, NULL, NULL);
    }
    if (!only_window.handle) {
        const char *cause = NULL;
        glfw.GetError(&cause);
        bwi_error_set(error, BW_ERROR_SYSTEM,
                      "could not open a window (%s); `billow render` needs no display",
                      cause ? cause : "GLFW gave no reason");
        glfw.Terminate();
        return NULL;
    }
    listen_to(only_window.handle);
    return &only_window;
}

void window_close(window *self) {
    if (self) {
        glfw.Terminate();
    }
}

void window_poll(window *self, double patience, event_handler *handler, void *user) {
    self->handler = handler;
    self->user = user;
    if (patience > 0) {
        glfw.WaitEventsTimeout(patience);
    } else {
        glfw.PollEvents();
    }
    self->handler = NULL;
}

window_size window_measure(const window *self) {
    int width = 0;
    int height = 0;
    float scale = 1;
    if (!glfw.GetWindowAttrib(self->handle, GLFW_ICONIFIED)) {
        glfw.GetFramebufferSize(self->handle, &width, &height);
    }
    glfw.GetWindowContentScale(self->handle, &scale, NULL);
    return (window_size){(uint32_t)width, (uint32_t)height, scale};
}

void window_set_title(window *self, const char *title) {
    glfw.SetWindowTitle(self->handle, title);
}

uint32_t window_list_extensions(const window *self, const char **names, uint32_t capacity) {
    (void)self;
    uint32_t count = 0;
    const char **required = glfw.GetRequiredInstanceExtensions(&count);
    if (!required || count > capacity) {
        return 0;
    }
    memcpy(names, required, count * sizeof *names);
    return count;
}

VkResult window_create_surface(window *self, VkInstance instance, VkSurfaceKHR *surface) {
    return glfw.CreateWindowSurface(instance, self->handle, NULL, surface);
}
