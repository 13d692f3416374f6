# These need libbillow alone, so they build for any platform. arm.sh and windows.sh run them there.
function(add_check name)
  add_executable(${name} ${ARGN})
  billow_target_options(${name})
  target_link_libraries(${name} PRIVATE billow::billow $<$<BOOL:${UNIX}>:m>)
endfunction()

add_check(check_hashes check_hashes.c subjects.c)
add_check(check_system check_system.c subjects.c)
add_check(check_lanes check_lanes.c ${PROJECT_SOURCE_DIR}/src/base/cpu.c)
add_test(NAME check_hashes COMMAND check_hashes)
add_test(NAME check_lanes COMMAND check_lanes)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  add_check(check_fast_lanes check_lanes.c ${PROJECT_SOURCE_DIR}/src/base/cpu.c)
  target_compile_definitions(check_fast_lanes PRIVATE BWI_LANES_FAST)
  add_test(NAME check_fast_lanes COMMAND check_fast_lanes)
endif()
