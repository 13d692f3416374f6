// The end of `billow demo --watch`.
#ifndef BILLOW_CLI_RENDER_DEMO_H
#define BILLOW_CLI_RENDER_DEMO_H

// Opens the viewer where there is a display, and otherwise writes a GIF. Where neither can be done
// it says why, which is no failure of the demo.
void cli_watch_demo(const char *operand, const char *setup_path, const char *gif_path);

#endif
