// A window and its input. GLFW is found at run time, so the program starts without it.
#ifndef BILLOW_RENDER_WINDOW_H
#define BILLOW_RENDER_WINDOW_H

#include <billow/status.h>

typedef struct window window;

// A key that types a character is that character, on any keyboard layout. These are the others.
enum { KEY_ESCAPE = 0x110000, KEY_LEFT, KEY_RIGHT, KEY_UP, KEY_DOWN };

typedef enum event_kind {
    EVENT_KEY,
    EVENT_PRESS,
    EVENT_RELEASE,
    EVENT_MOVE,
    EVENT_SCROLL,
    EVENT_DAMAGE, // The window was uncovered or resized.
    EVENT_CLOSE,
} event_kind;

typedef enum mouse_button { BUTTON_MAIN, BUTTON_OTHER, BUTTON_MIDDLE } mouse_button;

typedef struct event {
    event_kind kind;
    uint32_t key;
    mouse_button button;
    float x, y;   // The pointer, in pixels.
    float scroll; // Notches away from the user.
} event;

typedef struct window_size {
    uint32_t width, height; // Pixels; 0 while it is minimised.
    float scale;            // How much larger than usual the desktop wants text.
} window_size;

typedef void event_handler(void *user, const event *input);

window *window_open(uint32_t width, uint32_t height, const char *title, bw_error *error);
void window_close(window *self); // Null is allowed.

// Hands over the events so far, after waiting up to `patience` seconds for a first one.
void window_poll(window *self, double patience, event_handler *handler, void *user);

window_size window_measure(const window *self);
void window_set_title(window *self, const char *title);

#endif
