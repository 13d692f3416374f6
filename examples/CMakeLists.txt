# Each example needs libbillow alone. This folder also builds by itself, against an installed billow.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.18)
  project(billow_examples LANGUAGES C)
  find_package(billow 0.1 REQUIRED)
endif()

function(add_example name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE billow::billow $<$<BOOL:${UNIX}>:m>)
  if(COMMAND billow_target_options)
    billow_target_options(${name})
  endif()
endfunction()

add_example(integration)
add_example(hair)
add_example(entities)
add_example(flags)
if(NOT WIN32)
  find_package(Threads REQUIRED)
  target_link_libraries(flags PRIVATE Threads::Threads)
endif()

# This one has a Vulkan device of its own, and so links with the loader.
find_path(BILLOW_VULKAN_INCLUDE vulkan/vulkan.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include)
find_library(BILLOW_VULKAN_LOADER NAMES vulkan vulkan-1 HINTS ENV VULKAN_SDK PATH_SUFFIXES lib)
if(BILLOW_VULKAN_INCLUDE AND BILLOW_VULKAN_LOADER)
  add_example(own_device)
  target_include_directories(own_device SYSTEM PRIVATE ${BILLOW_VULKAN_INCLUDE})
  target_link_libraries(own_device PRIVATE ${BILLOW_VULKAN_LOADER})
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
