# find_package(billow) gives billow::static, billow::shared, and billow::billow. As in a build from
# source, that is the shared library if BUILD_SHARED_LIBS is set, and otherwise the static one.
if(NOT WIN32)
  include(CMakeFindDependencyMacro)
  find_dependency(Threads)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/billow-targets.cmake)

if(NOT TARGET billow::billow)
  add_library(billow::billow INTERFACE IMPORTED)
  if(BUILD_SHARED_LIBS AND TARGET billow::shared)
    set_target_properties(billow::billow PROPERTIES INTERFACE_LINK_LIBRARIES billow::shared)
  else()
    set_target_properties(billow::billow PROPERTIES INTERFACE_LINK_LIBRARIES billow::static)
  endif()
endif()
