# billow.wasm: the library, the scenes and the glTF reader, over web/native in place of a system.
# web/tools/build.js runs this, after it has listed in exports.txt the functions that web/src calls.
billow_sources(hot_sources cloth/kernels liquid liquid/kernels flock flock/kernels)
billow_sources(warm_sources base mesh space cloth world)
billow_sources(cold_sources model remesh author trial scenes vulkan)
billow_sources(format_sources formats)
file(GLOB glue_sources CONFIGURE_DEPENDS web/native/*.c)
list(FILTER hot_sources EXCLUDE REGEX "/(plain|sse2|avx2[^/]*|neon[^/]*)\\.c$")
list(FILTER warm_sources EXCLUDE REGEX "/base/(clock|pool)\\.c$")
list(FILTER cold_sources EXCLUDE REGEX "/vulkan/driver_[^/]*$")
list(FILTER format_sources EXCLUDE REGEX
  "/(bvh_|fbx_|obj_|polygon|asset_|gltf_bake|gltf_export|gltf_write|file\\.|reference\\.)[^/]*$")
list(APPEND cold_sources ${format_sources} ${glue_sources})

add_executable(billow_wasm ${hot_sources} ${warm_sources} ${cold_sources})
billow_target_options(billow_wasm)
set_source_files_properties(${hot_sources} PROPERTIES COMPILE_OPTIONS -O2)
set_source_files_properties(${warm_sources} PROPERTIES COMPILE_OPTIONS -Os)
set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS -Oz)
target_compile_definitions(billow_wasm PRIVATE _XOPEN_SOURCE=700)
target_include_directories(billow_wasm PRIVATE include web/native)
set(scene_holder billow_wasm)
include(cmake/scenes.cmake)

# The stack comes first, so that an overflow traps. Addresses stay under 2 GiB, where JavaScript
# reads them as positive.
set(exports ${PROJECT_BINARY_DIR}/exports.txt)
target_link_options(billow_wasm PRIVATE -nostartfiles
  LINKER:--no-entry,--strip-all,--compress-relocations,--stack-first,-z,stack-size=1048576
  LINKER:--max-memory=2147483648,--export-table,--growable-table @${exports})
set_target_properties(billow_wasm PROPERTIES OUTPUT_NAME billow.wasm LINK_DEPENDS ${exports})
