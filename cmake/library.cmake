# libbillow, which needs only the C library.
billow_sources(library_sources base mesh space cloth cloth/kernels liquid liquid/kernels
  flock flock/kernels world model remesh author trial)
add_library(billow ${library_sources})
add_library(billow::billow ALIAS billow)
billow_target_options(billow)
target_include_directories(billow PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(billow PROPERTIES DEFINE_SYMBOL BW_EXPORTING)

# Only these files use AVX2, and a world calls them only on a processor that has it.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(FILTER library_sources INCLUDE REGEX "/avx2[^/]*\\.c$")
  set_source_files_properties(${library_sources} PROPERTIES COMPILE_OPTIONS
    "$<IF:$<C_COMPILER_ID:MSVC>,/arch:AVX2,-mavx2;-mfma>")
endif()

find_package(Threads REQUIRED)
target_link_libraries(billow PUBLIC Threads::Threads $<$<BOOL:${UNIX}>:m>)
