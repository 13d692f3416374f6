#include "render/desktop.h"

#include "base/clock.h"
#include "support/program.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { PAUSE_NANOSECONDS = 10000000, PATIENCE_SECONDS = 60, MOST_WORDS = 32 };
enum { SCREEN_WIDTH = 800, SCREEN_HEIGHT = 600 };

static pid_t server;
static pid_t program;
static Display *display;
static Window viewer;

// It ends with the test, however that ends.
static pid_t spawn(const char *const *words, const char *log) {
    const char *folder = program_path("");
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        int file = chdir(folder) == 0 ? open(log, O_WRONLY | O_CREAT | O_APPEND, 0600) : -1;
        if (file >= 0 && dup2(file, STDOUT_FILENO) >= 0 && dup2(file, STDERR_FILENO) >= 0) {
            execvp(words[0], (char *const *)words);
        }
        _exit(127);
    }
    return child;
}

// An X server can miss a signal that comes just as it goes to sleep, so it is sent until it is
// heard.
static void stop(pid_t *process) {
    if (*process > 0) {
        while (waitpid(*process, NULL, WNOHANG) == 0) {
            kill(*process, SIGTERM);
            nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
        }
        *process = 0;
    }
}

// The window may be changing under a request, which the next attempt repeats.
static int ignore_error(Display *source, XErrorEvent *error) {
    (void)source, (void)error;
    return 0;
}

void desktop_open(void) {
    int ends[2];
    char descriptor[16];
    char name[16] = ":";
    assert_int_equal(pipe(ends), 0);
    snprintf(descriptor, sizeof descriptor, "%d", ends[1]);
    server =
        spawn((const char *const[]){"Xvfb", "-displayfd", descriptor, "-screen", "0", "800x600x24",
                                    "-nolisten", "tcp", "-extension", "GLX", NULL},
              "server.log");
    close(ends[1]);
    FILE *answer = fdopen(ends[0], "r");
    bool started = fgets(name + 1, sizeof name - 1, answer);
    fclose(answer);
    if (!started) {
        fail_msg("Xvfb did not start: %s", program_read("server.log", NULL));
    }
    name[strcspn(name, "\n")] = '\0';
    setenv("DISPLAY", name, 1);
    unsetenv("WAYLAND_DISPLAY");
    display = XOpenDisplay(name);
    assert_non_null(display);
    XSetErrorHandler(ignore_error);
}

void desktop_close(void) {
    stop(&program);
    if (display) {
        XCloseDisplay(display);
    }
    stop(&server);
}

const char *desktop_log(void) {
    return program_read("program.log", NULL);
}

void desktop_wait(int attempt, const char *condition) {
    static double since;
    since = attempt == 0 ? bwi_seconds() : since;
    siginfo_t ended = {0};
    bool running = program > 0 &&
                   waitid(P_PID, (id_t)program, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
                   ended.si_pid == 0;
    if (!running || bwi_seconds() - since > PATIENCE_SECONDS) {
        stop(&program); // The tests that share it then fail at once.
        fail_msg("never saw %s, and the program said: %s", condition, desktop_log());
    }
    nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
}

void desktop_start(const char *const *words) {
    const char *command[MOST_WORDS + 2] = {BILLOW_PROGRAM};
    for (int i = 0; i < MOST_WORDS && words[i]; i++) {
        command[i + 1] = words[i];
    }
    stop(&program);
    program_write("program.log", "", 0);
    program = spawn(command, "program.log");
}

int desktop_finish(void) {
    int status = 0;
    assert_int_equal(waitpid(program, &status, 0), program);
    program = 0;
    const char *log = desktop_log();
    if (!WIFEXITED(status) || strstr(log, "Validation") || strstr(log, "Sanitizer") ||
        strstr(log, "runtime error")) {
        fail_msg("the program said: %s", log);
    }
    return WEXITSTATUS(status);
}

const char *desktop_title(void) {
    static char title[256];
    char *name = NULL;
    XFetchName(display, viewer, &name);
    snprintf(title, sizeof title, "%s", name ? name : "");
    if (name) {
        XFree(name);
    }
    return title;
}

// The viewer names its window after its first frame.
static bool find_window(void) {
    Window *windows = NULL;
    unsigned count = 0;
    bool found = false;
    XQueryTree(display, DefaultRootWindow(display), &(Window){0}, &(Window){0}, &windows, &count);
    for (unsigned i = 0; i < count && !found; i++) {
        viewer = windows[i];
        found = strstr(desktop_title(), " - billow");
    }
    if (windows) {
        XFree(windows);
    }
    return found;
}

void desktop_find_window(void) {
    await(find_window());
    xdotool("mousemove --window WINDOW 2 2 windowfocus --sync WINDOW");
}

void xdotool(const char *format, ...) {
    char line[256];
    char window[32];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    snprintf(window, sizeof window, "%lu", viewer);
    const char *words[MOST_WORDS + 2] = {"xdotool"};
    int count = 1;
    for (char *word = strtok(line, " "); word && count <= MOST_WORDS; word = strtok(NULL, " ")) {
        words[count++] = strcmp(word, "WINDOW") == 0 ? window : word;
    }
    int status = 0;
    waitpid(spawn(words, "xdotool.log"), &status, 0);
    if (status != 0) {
        fail_msg("xdotool failed, or is not installed: %s", program_read("xdotool.log", NULL));
    }
}

const picture *desktop_screen(void) {
    static pixel pixels[SCREEN_WIDTH * SCREEN_HEIGHT];
    static picture screen = {.pixels = pixels};
    XWindowAttributes shape;
    assert_true(XGetWindowAttributes(display, viewer, &shape));
    assert_true(shape.width <= SCREEN_WIDTH && shape.height <= SCREEN_HEIGHT);
    screen.width = (uint32_t)shape.width;
    screen.height = (uint32_t)shape.height;
    XImage *image =
        XGetImage(display, viewer, 0, 0, screen.width, screen.height, AllPlanes, ZPixmap);
    for (int i = 0; i < shape.width * shape.height; i++) {
        pixels[i] = pixel_from_hex(image ? XGetPixel(image, i % shape.width, i / shape.width) : 0);
    }
    if (image) {
        XDestroyImage(image);
    }
    return &screen;
}

void desktop_minimise(bool minimised) {
    Atom property = XInternAtom(display, "WM_STATE", False);
    const long state[] = {minimised ? IconicState : NormalState, None};
    XChangeProperty(display, viewer, property, property, 32, PropModeReplace,
                    (const unsigned char *)state, 2);
    (minimised ? XUnmapWindow : XMapWindow)(display, viewer);
    XSync(display, False);
}
