# libbillow, which needs only the C library.
billow_sources(library_sources base mesh space cloth cloth/kernels liquid liquid/kernels
  flock flock/kernels world model remesh author trial)
add_library(billow STATIC ${library_sources})
add_library(billow::static ALIAS billow)
billow_target_options(billow)
target_include_directories(billow PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

# A game may link it into a plug-in of its own.
set_target_properties(billow PROPERTIES EXPORT_NAME static POSITION_INDEPENDENT_CODE ON)

# Only these files use AVX2, and a world calls them only on a processor that has it.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  if(CMAKE_C_COMPILER_ID STREQUAL MSVC)
    set(billow_avx2_options /arch:AVX2)
  else()
    set(billow_avx2_options -mavx2 -mfma)
  endif()
  # GCC for Windows spills 32-byte registers to a stack that it aligns to only 16. This needs
  # binutils 2.38.
  if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    list(APPEND billow_avx2_options -Wa,-muse-unaligned-vector-move)
  endif()
  list(FILTER library_sources INCLUDE REGEX "/avx2[^/]*\\.c$")
  set_source_files_properties(${library_sources} PROPERTIES COMPILE_OPTIONS "${billow_avx2_options}")
endif()

if(NOT WIN32)
  find_package(Threads REQUIRED)
  target_link_libraries(billow PUBLIC Threads::Threads $<$<BOOL:${UNIX}>:m>)
endif()
