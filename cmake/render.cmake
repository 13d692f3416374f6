# The renderer. The program finds the Vulkan loader and GLFW when it runs, and links stb and giflib
# statically, so it starts without any of them. Where something is missing here, files named
# *_absent.c stand in, and say what to install.
option(BILLOW_RENDER "Build `billow render` and `billow view` where their packages are found" ON)

find_path(BILLOW_VOLK_INCLUDE volk.c HINTS ENV VULKAN_SDK PATH_SUFFIXES volk include/volk)
find_path(BILLOW_STB_INCLUDE stb_image.h PATH_SUFFIXES stb)
find_library(BILLOW_STB NAMES libstb.a stb)
find_path(BILLOW_GIF_INCLUDE gif_lib.h)
find_library(BILLOW_GIF NAMES libgif.a gif)
find_path(BILLOW_GLFW_INCLUDE GLFW/glfw3.h)

set(billow_draws ${BILLOW_RENDER})
foreach(need VULKAN_INCLUDE VOLK_INCLUDE GLSLANG STB_INCLUDE STB GIF_INCLUDE GIF)
  if(billow_draws AND NOT BILLOW_${need})
    message(STATUS "Building without the renderer: BILLOW_${need} was not found")
    set(billow_draws OFF)
  endif()
endforeach()

if(NOT billow_draws)
  target_sources(billow_tools PRIVATE src/cli/render_absent.c)
  return()
endif()

billow_sources(render_sources render)
file(GLOB render_commands CONFIGURE_DEPENDS src/cli/render*.c src/cli/view*.c)
list(APPEND render_sources ${render_commands})
if(BILLOW_GLFW_INCLUDE)
  list(FILTER render_sources EXCLUDE REGEX "_absent\\.c$")
  target_include_directories(billow_tools SYSTEM PRIVATE ${BILLOW_GLFW_INCLUDE})
else()
  message(STATUS "Building without the viewer: BILLOW_GLFW_INCLUDE was not found")
  list(FILTER render_sources EXCLUDE REGEX "/(render_absent|window)\\.c$")
endif()

set(shader_folder ${PROJECT_BINARY_DIR}/shaders)
file(GLOB shaders CONFIGURE_DEPENDS src/render/shaders/*.vert src/render/shaders/*.frag
  src/render/shaders/*.comp)
file(GLOB shader_includes CONFIGURE_DEPENDS src/render/shaders/*.glsl)
billow_compile_shaders(shader_headers ${shader_folder}
  SHADERS ${shaders} INCLUDES ${shader_includes})
add_custom_target(billow_shaders DEPENDS ${shader_headers})

add_library(billow_volk STATIC ${BILLOW_VOLK_INCLUDE}/volk.c)
set_target_properties(billow_volk PROPERTIES EXPORT_COMPILE_COMMANDS OFF C_VISIBILITY_PRESET hidden)
target_include_directories(billow_volk SYSTEM PUBLIC ${BILLOW_VOLK_INCLUDE} ${BILLOW_VULKAN_INCLUDE})
target_link_libraries(billow_volk PUBLIC ${CMAKE_DL_LIBS})

add_dependencies(billow_tools billow_shaders)
target_sources(billow_tools PRIVATE ${render_sources})
target_include_directories(billow_tools SYSTEM
  PUBLIC ${BILLOW_STB_INCLUDE} PRIVATE ${shader_folder} ${BILLOW_GIF_INCLUDE})
target_link_libraries(billow_tools PUBLIC billow_volk ${BILLOW_STB} ${BILLOW_GIF})
