# What the tests of the renderer need beyond the others.
add_library(render_support STATIC render/banner.c render/pixels.c)
billow_target_options(render_support)
target_link_libraries(render_support PUBLIC test_support)

# A Vulkan loader whose device gets lost, for the program to find in place of the real one.
find_library(BILLOW_VULKAN_LOADER vulkan REQUIRED HINTS ENV VULKAN_SDK PATH_SUFFIXES lib)
set(failing_folder ${CMAKE_CURRENT_BINARY_DIR}/failing_vulkan)
add_library(failing_vulkan MODULE render/failing_vulkan.c)
billow_target_options(failing_vulkan)
target_include_directories(failing_vulkan SYSTEM PRIVATE ${BILLOW_VULKAN_INCLUDE})
target_compile_definitions(failing_vulkan PRIVATE REAL_LOADER="${BILLOW_VULKAN_LOADER}")
target_link_libraries(failing_vulkan PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(failing_vulkan PROPERTIES
  OUTPUT_NAME vulkan SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${failing_folder})
target_compile_definitions(render_support PUBLIC FAILING_VULKAN_FOLDER="${failing_folder}")
add_dependencies(render_support failing_vulkan billow_program)

if(BILLOW_SANITIZE)
  target_sources(render_support INTERFACE ${CMAKE_CURRENT_LIST_DIR}/sanitizers.c)
  target_sources(billow_program PRIVATE ${CMAKE_CURRENT_LIST_DIR}/sanitizers.c)
endif()

file(GLOB render_tests CONFIGURE_DEPENDS render/test_*.c)
foreach(source ${render_tests})
  get_filename_component(name ${source} NAME_WE)
  target_link_libraries(${name} PRIVATE render_support)
endforeach()

find_package(X11)
if(X11_FOUND AND BILLOW_GLFW_INCLUDE)
  target_sources(test_view PRIVATE render/desktop.c)
  target_link_libraries(test_view PRIVATE X11::X11)
else()
  set_target_properties(test_view PROPERTIES EXCLUDE_FROM_ALL ON)
  set_tests_properties(test_view PROPERTIES DISABLED ON)
endif()
