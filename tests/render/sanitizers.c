// Keeps sanitizers to this project's code in programs that load a Vulkan driver.
#define HOOK __attribute__((visibility("default"), used))

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers look for these names.
HOOK int dlclose(void *library);
HOOK const char *__lsan_default_suppressions(void);
HOOK const char *__tsan_default_suppressions(void);

// Drivers keep memory in globals, which would look leaked once the loader had unloaded them.
int dlclose(void *library) {
    (void)library;
    return 0;
}

// The validation layer leaks its record of each command buffer. Only the C++ library's frame of
// that stack can be read, and nothing here is C++.
const char *__lsan_default_suppressions(void) {
    return "leak:libstdc++.so\n";
}

// These are not built for the sanitizer, so it cannot see how their threads take turns.
const char *__tsan_default_suppressions(void) {
    return "called_from_lib:libvulkan_lvp.so\n"
           "called_from_lib:libVkLayer_khronos_validation.so\n"
           "deadlock:libxcb.so\n";
}
// NOLINTEND(bugprone-reserved-identifier)
