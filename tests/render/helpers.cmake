# What the tests of the renderer need beyond the others.
add_library(render_support STATIC render/pixels.c)
billow_target_options(render_support)
target_link_libraries(render_support PUBLIC test_support)

file(GLOB render_tests CONFIGURE_DEPENDS render/test_*.c)
foreach(source ${render_tests})
  get_filename_component(name ${source} NAME_WE)
  target_link_libraries(${name} PRIVATE render_support)
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT BILLOW_VALIDATE=1)
endforeach()
