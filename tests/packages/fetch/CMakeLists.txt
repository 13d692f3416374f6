# A game that fetches billow. BILLOW_URL and EXAMPLE are given by library.sh.
cmake_minimum_required(VERSION 3.18)
project(game LANGUAGES C)

include(FetchContent)
FetchContent_Declare(billow GIT_REPOSITORY ${BILLOW_URL} GIT_TAG main)
FetchContent_MakeAvailable(billow)

add_executable(game ${EXAMPLE})
target_link_libraries(game PRIVATE billow::billow m)
