# The WebAssembly modules: the library, the scenes and the glTF reader, over web/native in place of
# a system. Each keeps only what its exports reach, which web/tools/build.js lists before it runs this.
billow_sources(hot_sources cloth/kernels liquid/kernels flock/kernels)
billow_sources(cold_sources base mesh space cloth liquid flock vulkan world model remesh author trial
  scenes)
billow_sources(format_sources formats)
file(GLOB glue_sources CONFIGURE_DEPENDS web/native/*.c)
list(FILTER hot_sources EXCLUDE REGEX "/(plain|sse2|avx2[^/]*|neon[^/]*)\\.c$")
list(FILTER cold_sources EXCLUDE REGEX "/(base/clock|base/pool|base/thread|vulkan/driver_[^/]*)\\.c$")
list(FILTER cold_sources EXCLUDE REGEX "/vulkan/(flock|liquid)_orders\\.c$")
list(FILTER format_sources EXCLUDE REGEX
  "/(bvh_|fbx_|obj_|polygon|asset_|gltf_bake|gltf_export|gltf_write|file\\.|reference\\.)[^/]*$")
list(APPEND cold_sources ${format_sources} ${glue_sources})

# Outside the kernels, only these are compiled for speed: they have loops that run in every step, or
# at length in cooking. Compiled for size, each copy of a matrix would be a call into the host.
set(warm_sources ${cold_sources})
list(FILTER warm_sources INCLUDE REGEX "/(base/(maths|sort)|mesh/skeleton|\
space/(grid|hull|solid)|cloth/(pose|step)|liquid/(collide|contacts|show)|world/character)\\.c$")

add_library(billow_objects OBJECT ${hot_sources} ${cold_sources})
billow_target_options(billow_objects)
set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS -Oz)
set_source_files_properties(${hot_sources} ${warm_sources} PROPERTIES
  COMPILE_OPTIONS "-O2;-fno-unroll-loops")
set_property(SOURCE src/vulkan/flock.c src/world/flock.c src/world/liquid.c APPEND PROPERTY
  COMPILE_OPTIONS -include ${PROJECT_SOURCE_DIR}/web/native/no_device.h)
target_compile_definitions(billow_objects PRIVATE _XOPEN_SOURCE=700)
target_include_directories(billow_objects PRIVATE include web/native)
set(scene_holder billow_objects)
include(cmake/scenes.cmake)

find_program(BILLOW_WASM_OPT wasm-opt REQUIRED)

# The stack comes first, so that an overflow traps. Addresses stay under 2 GiB, where JavaScript
# reads them as positive.
foreach(module billow.wasm billow-tools.wasm)
  set(exports ${PROJECT_BINARY_DIR}/${module}.exports)
  add_executable(${module} $<TARGET_OBJECTS:billow_objects>)
  target_link_options(${module} PRIVATE -nostartfiles @${exports}
    LINKER:--no-entry,--strip-all,--compress-relocations,--stack-first,-z,stack-size=1048576
    LINKER:--max-memory=2147483648,--export-table,--growable-table)
  set_target_properties(${module} PROPERTIES LINK_DEPENDS ${exports} LINKER_LANGUAGE C)
  # These passes take a second, and gain most of what wasm-opt -Oz does.
  add_custom_command(TARGET ${module} POST_BUILD VERBATIM COMMAND ${BILLOW_WASM_OPT}
    --enable-simd --enable-bulk-memory --enable-sign-ext --enable-nontrapping-float-to-int
    --enable-mutable-globals --duplicate-function-elimination --optimize-instructions
    --simplify-locals --vacuum --coalesce-locals --reorder-locals --remove-unused-brs --merge-blocks
    --memory-packing ${module} -o ${module})
endforeach()
