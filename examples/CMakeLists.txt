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
