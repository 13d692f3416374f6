# Each test_*.c is a program of its own. All of them share support/.
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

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
add_custom_target(threaded_tests)
foreach(source ${test_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  billow_target_options(${name})
  target_link_libraries(${name} PRIVATE test_support)
  add_dependencies(${name} billow_program)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
  # Only a test that asks for threads can race, so only these need the thread sanitizer.
  file(STRINGS ${source} threads REGEX "[Tt]hread" LIMIT_COUNT 1)
  if(threads)
    set_tests_properties(${name} PROPERTIES LABELS threads)
    add_dependencies(threaded_tests ${name})
  endif()
endforeach()

if(billow_draws)
  include(render/helpers.cmake)
endif()

target_compile_definitions(test_examples PRIVATE BILLOW_EXAMPLES="${PROJECT_BINARY_DIR}/examples")
add_dependencies(test_examples integration hair flags)
