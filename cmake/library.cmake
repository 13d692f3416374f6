# libbillow, which needs only the C library.
billow_sources(library_sources base mesh space cloth world model author trial)
add_library(billow ${library_sources})
add_library(billow::billow ALIAS billow)
billow_target_options(billow)
target_include_directories(billow PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(billow PROPERTIES DEFINE_SYMBOL BW_EXPORTING)

find_package(Threads REQUIRED)
target_link_libraries(billow PUBLIC Threads::Threads $<$<BOOL:${UNIX}>:m>)
