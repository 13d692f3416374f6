# The fuzz targets. Every build replays their inputs, and scripts/fuzz builds the fuzzer itself.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.c)
list(FILTER fuzz_sources EXCLUDE REGEX "/(entry|test_[^/]*)\\.c$")
add_library(fuzz_targets STATIC ${fuzz_sources})
billow_target_options(fuzz_targets)
target_link_libraries(fuzz_targets PUBLIC test_support)
foreach(test test_fuzz_inputs test_readers_out_of_memory test_remesh_random test_snapshot_words)
  target_link_libraries(${test} PRIVATE fuzz_targets)
endforeach()
target_link_options(test_readers_out_of_memory PRIVATE LINKER:--wrap=bwi_arena_init)

if(BILLOW_SANITIZE MATCHES fuzzer-no-link)
  # Tracing the kernels would slow them many times over, and they have few branches to find.
  billow_sources(kernel_sources cloth/kernels liquid/kernels flock/kernels)
  set_property(SOURCE ${kernel_sources} TARGET_DIRECTORY billow
    APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
  # The remesher compares only its own numbers, which tell the fuzzer nothing of its input.
  billow_sources(geometry_sources mesh remesh)
  set_property(SOURCE ${geometry_sources} TARGET_DIRECTORY billow
    APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
  add_executable(fuzzer fuzz/entry.c)
  billow_target_options(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer LINKER:--wrap=bwi_arena_init)
endif()
