# Each test_*.c is a program of its own. All of them share support/.
pkg_check_modules(cmocka IMPORTED_TARGET cmocka)
if(NOT cmocka_FOUND)
  message(STATUS "The tests are left out, since cmocka was not found")
  return()
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
billow_target_options(test_support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC billow_tools PkgConfig::cmocka)
target_compile_definitions(test_support PUBLIC
  BILLOW_SOURCE_DIR="${PROJECT_SOURCE_DIR}" BILLOW_PROGRAM="${PROJECT_BINARY_DIR}/billow")

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS test_*.c)
if(NOT billow_draws)
  list(FILTER test_sources EXCLUDE REGEX "/tests/render/[^/]*$")
endif()
if(NOT billow_has_vulkan)
  list(FILTER test_sources EXCLUDE REGEX "/tests/vulkan/[^/]*$")
endif()
add_custom_target(threaded_tests)
foreach(source ${test_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  billow_target_options(${name})
  target_link_libraries(${name} PRIVATE test_support)
  add_dependencies(${name} billow_program)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
  if(BILLOW_SANITIZE AND source MATCHES "/tests/vulkan/")
    target_sources(${name} PRIVATE render/sanitizers.c)
  endif()
  # Only a test that asks for threads can race, so only these need the thread sanitizer.
  file(STRINGS ${source} threads REGEX "[Tt]hread" LIMIT_COUNT 1)
  if(threads)
    set_tests_properties(${name} PROPERTIES LABELS threads)
    add_dependencies(threaded_tests ${name})
  endif()
endforeach()

include(fuzz/fuzz.cmake)

# The native side of a test in web/test.
add_executable(print_hashes web/print_hashes.c)
billow_target_options(print_hashes)
target_link_libraries(print_hashes PRIVATE billow_tools)

if(billow_draws)
  include(render/helpers.cmake)
endif()

target_compile_definitions(test_examples PRIVATE BILLOW_EXAMPLES="${PROJECT_BINARY_DIR}/examples")
add_dependencies(test_examples integration hair entities flags)
if(TARGET water_wheel)
  add_dependencies(test_examples water_wheel)
  target_compile_definitions(test_examples PRIVATE BILLOW_HAS_BOX2D)
endif()

if(billow_has_vulkan)
  target_include_directories(test_vulkan_engine SYSTEM PRIVATE ${BILLOW_VULKAN_INCLUDE})
  target_include_directories(test_vulkan_world SYSTEM PRIVATE ${BILLOW_VULKAN_INCLUDE})
  target_link_libraries(test_vulkan_world PRIVATE ${CMAKE_DL_LIBS})
  target_compile_definitions(test_vulkan_world PRIVATE BILLOW_OWN_DEVICE="$<TARGET_FILE:own_device>")
  add_dependencies(test_vulkan_world own_device)
  if(BILLOW_SANITIZE)
    target_sources(own_device PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/render/sanitizers.c)
  endif()
endif()

# The scenarios that are quick on the software driver run again on the device, each as a program's
# name and a pattern for its tests. docs/gpu.md says how to run them all.
if(billow_has_vulkan AND NOT BILLOW_SANITIZE)
  foreach(part render_mesh: control: place:teleport time:steady
      kick:legs_stay liquid:jet liquid:overlap liquid:viscosity liquid:far_tank liquid:shift
      liquid:queries flock:growth flock:wall_holds)
    string(REGEX MATCH "(.*):(.*)" part ${part})
    set(name test_on_device_${CMAKE_MATCH_1})
    if(CMAKE_MATCH_2)
      string(APPEND name _${CMAKE_MATCH_2})
    endif()
    add_test(NAME ${name} COMMAND test_scenario_${CMAKE_MATCH_1})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 FAIL_REGULAR_EXPRESSION "Running 0 test"
      ENVIRONMENT "BILLOW_TEST_BACKEND=vulkan;BILLOW_TEST_ONLY=*${CMAKE_MATCH_2}*")
  endforeach()
endif()
