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
  "/(bvh_|fbx_|obj_write|asset_refine|gltf_bake|gltf_export|gltf_meshopt|gltf_write|file\\.|reference\\.)[^/]*$")
list(APPEND cold_sources ${format_sources} ${glue_sources} src/cli/sheet.c src/cli/subject_wear.c)

# Outside the kernels, only these are compiled for speed: they have loops that run in every step, or
# at length in cooking. Compiled for size, each copy of a matrix would be a call into the host.
set(warm_sources ${cold_sources})
list(FILTER warm_sources INCLUDE REGEX "/(base/(maths|sort)|mesh/skeleton|\
space/(grid|hull|solid)|cloth/(pose|step)|liquid/(collide|contacts|show)|world/(advance|character))\\.c$")

# The linker cannot tell that a game never reaches these, so its module has stand-ins.
set(billow.wasm_sources web/native/no_tools.c)
set(billow-tools.wasm_sources src/formats/obj_read.c src/flock/overlays.c src/liquid/overlays.c)
set(shared_sources ${hot_sources} ${cold_sources})
list(FILTER shared_sources EXCLUDE REGEX "/(no_tools|obj_read|(flock|liquid)/overlays)\\.c$")

add_library(billow_objects OBJECT ${shared_sources})
billow_target_options(billow_objects)
set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS -Oz)
# A browser has few registers to spare for the further counters of loop strength reduction.
set_source_files_properties(${hot_sources} ${warm_sources} PROPERTIES
  COMPILE_OPTIONS "-O2;-fno-unroll-loops;-mllvm;-disable-lsr")
set_property(SOURCE src/vulkan/flock.c src/world/flock.c src/world/liquid.c APPEND PROPERTY
  COMPILE_OPTIONS -include ${PROJECT_SOURCE_DIR}/web/native/no_device.h)
target_compile_definitions(billow_objects PUBLIC _XOPEN_SOURCE=700)
target_include_directories(billow_objects PUBLIC include web/native)
set(scene_holder billow_objects)
include(cmake/scenes.cmake)

find_program(BILLOW_WASM_OPT wasm-opt REQUIRED)

# The stack comes first, so that an overflow traps. Addresses stay under 2 GiB, where JavaScript
# reads them as positive. Unless the constructors are exported, the linker runs them in every call.
foreach(module billow.wasm billow-tools.wasm)
  set(exports ${PROJECT_BINARY_DIR}/${module}.exports)
  add_executable(${module} ${${module}_sources})
  billow_target_options(${module})
  target_link_libraries(${module} PRIVATE billow_objects)
  target_link_options(${module} PRIVATE -nostartfiles @${exports}
    LINKER:--no-entry,--strip-all,--compress-relocations,--stack-first,-z,stack-size=1048576
    LINKER:--max-memory=2147483648,--export-table,--growable-table,--export=__wasm_call_ctors)
  set_target_properties(${module} PROPERTIES LINK_DEPENDS ${exports} LINKER_LANGUAGE C)
  # These passes take seconds, and gain most of what wasm-opt -Oz does. The lowest addresses are the
  # far end of the stack, so a constant that is added to a pointer can become part of its load.
  add_custom_command(TARGET ${module} POST_BUILD VERBATIM COMMAND ${BILLOW_WASM_OPT}
    --enable-simd --enable-bulk-memory --enable-sign-ext --enable-nontrapping-float-to-int
    --enable-mutable-globals --duplicate-function-elimination --optimize-instructions
    --low-memory-unused --ssa-nomerge --optimize-added-constants-propagate
    --simplify-locals --vacuum --coalesce-locals --reorder-locals --remove-unused-brs --merge-blocks
    --memory-packing ${module} -o ${module})
endforeach()
