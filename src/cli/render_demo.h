// The parts of `billow demo` that draw.
#ifndef BILLOW_CLI_RENDER_DEMO_H
#define BILLOW_CLI_RENDER_DEMO_H

#include <stdbool.h>

// Opens the viewer where there is a display, and otherwise writes a GIF. Where neither can be done
// it says why, which is no failure of the demo.
void cli_watch_demo(const char *operand, const char *setup_path, const char *gif_path);

// The same two things for a described scene. Each returns whether it could be done.
bool cli_view_demo(const char *operand);
bool cli_film_demo(const char *operand, const char *gif_path);

#endif
