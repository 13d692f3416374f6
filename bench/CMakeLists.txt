add_executable(delay delay.c)
billow_target_options(delay)
target_link_libraries(delay PRIVATE billow_tools)

# The comparison compiles with no peer installed, so every build checks it.
file(GLOB compare_sources CONFIGURE_DEPENDS *.c)
list(FILTER compare_sources EXCLUDE REGEX "/delay\\.c$")
add_library(comparison OBJECT ${compare_sources})
billow_target_options(comparison)
target_link_libraries(comparison PUBLIC billow_tools)
target_compile_definitions(comparison PRIVATE ORACLES="${PROJECT_SOURCE_DIR}/tests/oracles"
  WEB_BENCH="${PROJECT_SOURCE_DIR}/web/bench")
set_source_files_properties(scalar_flock.c PROPERTIES
  COMPILE_OPTIONS $<$<C_COMPILER_ID:GNU,Clang>:-O3>)
if(NOT BILLOW_PEERS)
  return()
endif()

# billow beside its peers. `make bench` installs Jolt, and names its folder in Jolt_ROOT.
enable_language(CXX)
find_package(Jolt REQUIRED)

# Jolt's headers must be compiled as its library was: a Distribution build, without assertions.
# Its package keys some definitions on the name of our own configuration, so those are replaced.
get_target_property(jolt_definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
string(GENEX_STRIP "${jolt_definitions}" jolt_definitions)
set_target_properties(Jolt::Jolt PROPERTIES
  INTERFACE_COMPILE_DEFINITIONS "${jolt_definitions};NDEBUG")

add_library(jolt_skirt STATIC jolt_skirt.cpp)
target_compile_features(jolt_skirt PRIVATE cxx_std_17)
target_compile_options(jolt_skirt PRIVATE -O3 -Wall -Wextra $<$<BOOL:${BILLOW_WERROR}>:-Werror>)
target_include_directories(jolt_skirt PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(jolt_skirt PRIVATE billow Jolt::Jolt)

add_executable(compare)
billow_target_options(compare)
target_link_libraries(compare PRIVATE comparison jolt_skirt)
