# Each example needs libbillow alone. In a game, the same is add_subdirectory(billow) and
# target_link_libraries(game PRIVATE billow::billow).
set(examples integration hair entities)
find_package(Threads REQUIRED)
if(CMAKE_USE_PTHREADS_INIT)
  list(APPEND examples flags)
endif()

foreach(example ${examples})
  add_executable(${example} ${example}.c)
  billow_target_options(${example})
  target_link_libraries(${example} PRIVATE billow::billow)
endforeach()

# This one has a Vulkan device of its own, and so links with the loader.
find_library(BILLOW_VULKAN_LOADER vulkan HINTS ENV VULKAN_SDK PATH_SUFFIXES lib)
if(billow_has_vulkan AND BILLOW_VULKAN_LOADER)
  add_executable(own_device own_device.c)
  billow_target_options(own_device)
  target_include_directories(own_device SYSTEM PRIVATE ${BILLOW_VULKAN_INCLUDE})
  target_link_libraries(own_device PRIVATE billow::billow ${BILLOW_VULKAN_LOADER})
endif()

# This one also needs C++ and Box2D 2.4.
find_package(box2d 2.4 CONFIG QUIET)
if(box2d_FOUND)
  include(CheckLanguage)
  check_language(CXX)
endif()
if(box2d_FOUND AND CMAKE_CXX_COMPILER)
  enable_language(CXX)
  add_executable(water_wheel water_wheel.cpp)
  target_compile_features(water_wheel PRIVATE cxx_std_11)
  target_compile_options(water_wheel PRIVATE
    $<$<CXX_COMPILER_ID:GNU,Clang>:-Wall -Wextra $<$<BOOL:${BILLOW_WERROR}>:-Werror>>)
  target_link_libraries(water_wheel PRIVATE billow::billow box2d::box2d)
  # A sanitized library links only with the runtime of the compiler that built it.
  set_target_properties(water_wheel PROPERTIES LINKER_LANGUAGE C)
endif()
