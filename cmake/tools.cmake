# The billow program, and the internal library that it shares with the tests and benchmarks.
find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)

billow_sources(tool_sources scenes formats cli)
list(FILTER tool_sources EXCLUDE REGEX "/cli/(main|render[^/]*|view[^/]*)\\.c$")
list(FILTER tool_sources EXCLUDE REGEX "/formats/fbx_[^/]*\\.c$")
add_library(billow_tools STATIC ${tool_sources})
billow_target_options(billow_tools)
target_link_libraries(billow_tools PUBLIC billow PkgConfig::jansson)

# Without meshoptimizer, a glTF that it compressed is refused, with the remedy.
option(BILLOW_MESHOPT "Read meshopt-compressed glTF, where meshoptimizer is installed" ON)
if(BILLOW_MESHOPT)
  find_package(meshoptimizer CONFIG QUIET)
endif()
if(meshoptimizer_FOUND)
  target_link_libraries(billow_tools PUBLIC meshoptimizer::meshoptimizer)
  target_compile_definitions(billow_tools PUBLIC BILLOW_HAS_MESHOPT)
endif()
include(cmake/assimp.cmake)
include(cmake/render.cmake)
set(scene_holder billow_tools)
include(cmake/scenes.cmake)

add_executable(billow_program src/cli/main.c)
billow_target_options(billow_program)
target_link_libraries(billow_program PRIVATE billow_tools)
set_target_properties(billow_program PROPERTIES OUTPUT_NAME billow)
