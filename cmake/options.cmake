# The language, warnings and arithmetic that every target of the project is built with.
function(billow_target_options target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  if(UNIX)
    target_compile_definitions(${target} PRIVATE _XOPEN_SOURCE=700)
  endif()
  if(MINGW)
    target_compile_definitions(${target} PRIVATE __USE_MINGW_ANSI_STDIO=1)
  endif()
  if(CMAKE_C_COMPILER_ID STREQUAL MSVC)
    target_compile_options(${target} PRIVATE /experimental:c11atomics /fp:precise /utf-8)
  endif()
  if(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    return()
  endif()
  # The compiler fuses no multiply and add by itself, so results are the same from every compiler.
  target_compile_options(${target} PRIVATE
    -ffp-contract=off -fno-math-errno
    -Wall -Wextra -Wpedantic -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes
    -Wfloat-conversion -Wformat=2 -Wundef $<$<BOOL:${BILLOW_WERROR}>:-Werror>)
  # MinGW's isfinite and isnan are macros with a dead branch that makes a float of any double.
  if(MINGW)
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
  endif()
  if(BILLOW_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=${BILLOW_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${BILLOW_SANITIZE})
  endif()
endfunction()

# Sets `variable` to the C files directly inside each named folder of src/.
function(billow_sources variable)
  list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0/*.c")
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()
