# The Vulkan back end. It needs Vulkan's headers and glslang here, and finds the loader when it runs.
option(BILLOW_VULKAN "Build the Vulkan back end where its headers and glslang are found" ON)

find_path(BILLOW_VULKAN_INCLUDE vulkan/vulkan.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include)
find_program(BILLOW_GLSLANG NAMES glslangValidator glslang HINTS ENV VULKAN_SDK PATH_SUFFIXES bin)

# Compiles each shader into a header in `folder`: surface.frag becomes surface.frag.h, which defines
# the array surface_frag. Sets `variable` to the headers.
function(billow_compile_shaders variable folder)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" "SHADERS;INCLUDES")
  file(MAKE_DIRECTORY ${folder})
  foreach(shader ${given_SHADERS})
    get_filename_component(name ${shader} NAME)
    string(MAKE_C_IDENTIFIER ${name} array)
    add_custom_command(OUTPUT ${folder}/${name}.h
      COMMAND ${BILLOW_GLSLANG} --quiet --target-env vulkan1.1 --vn ${array}
              -o ${folder}/${name}.h ${shader}
      DEPENDS ${shader} ${given_INCLUDES} COMMENT "Compiling ${name}" VERBATIM)
    list(APPEND headers ${folder}/${name}.h)
  endforeach()
  set(${variable} ${headers} PARENT_SCOPE)
endfunction()

billow_sources(vulkan_sources vulkan)
if(BILLOW_VULKAN AND BILLOW_VULKAN_INCLUDE AND BILLOW_GLSLANG AND NOT CMAKE_SYSTEM_NAME MATCHES "WASI|Emscripten")
  set(billow_has_vulkan ON)
else()
  message(STATUS "Building without the Vulkan back end")
  set(billow_has_vulkan OFF)
  list(FILTER vulkan_sources EXCLUDE REGEX "/driver_[^/]*\\.c$")
  target_sources(billow PRIVATE ${vulkan_sources})
  return()
endif()

set(compute_folder ${PROJECT_BINARY_DIR}/compute)
file(GLOB compute_shaders CONFIGURE_DEPENDS src/vulkan/shaders/*.comp)
file(GLOB compute_includes CONFIGURE_DEPENDS src/vulkan/shaders/*.glsl src/vulkan/shaders/*.h)
billow_compile_shaders(compute_headers ${compute_folder}
  SHADERS ${compute_shaders} INCLUDES ${compute_includes})

# The table by which a shader is found from its name. `static` goes before each array's definition.
set(compute_arrays "")
set(compute_rows "")
foreach(shader ${compute_shaders})
  get_filename_component(name ${shader} NAME_WE)
  string(APPEND compute_arrays "static\n#include \"${name}.comp.h\"\n")
  string(APPEND compute_rows "{\"${name}\", ${name}_comp, sizeof ${name}_comp},\n")
endforeach()
file(CONFIGURE OUTPUT ${compute_folder}/compute_shaders.h
  CONTENT "${compute_arrays}static const shader shaders[] = {\n${compute_rows}{0}};\n")

list(FILTER vulkan_sources EXCLUDE REGEX "/absent\\.c$")
target_sources(billow PRIVATE ${vulkan_sources} ${compute_headers})
target_include_directories(billow SYSTEM PRIVATE ${compute_folder} ${BILLOW_VULKAN_INCLUDE})
target_link_libraries(billow PRIVATE ${CMAKE_DL_LIBS})
