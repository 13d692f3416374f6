// A private X display with the viewer on it. Input comes from xdotool, as a user's would. Nothing
// here counts on speed: each wait lasts until what it wants is seen.
#ifndef BILLOW_TESTS_RENDER_DESKTOP_H
#define BILLOW_TESTS_RENDER_DESKTOP_H

#include "render/pixels.h"

// Fails the test, with what the viewer has said, if the condition never comes true.
#define await(condition)                                                                           \
    for (int attempt = 0; !(condition); attempt++)                                                 \
    desktop_wait(attempt, #condition)

void desktop_wait(int attempt, const char *condition);

void desktop_open(void);
void desktop_close(void);

// Starts the program in its folder. The words end with a null.
void desktop_start(const char *const *words);
void desktop_find_window(void);

// Waits for the program to end, and gives its exit code.
int desktop_finish(void);

// The words, which a space parts, are xdotool's. WINDOW stands for the viewer's.
void xdotool(const char *format, ...) BWI_PRINTF(1, 2);

// These last until the next call.
const picture *desktop_screen(void);
const char *desktop_title(void);
const char *desktop_log(void);

// Tells the window what a window manager would, and hides or shows it.
void desktop_minimise(bool minimised);

#endif
