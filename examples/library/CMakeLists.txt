# A project that uses Warpbrot: an installed one, or with -DWARPBROT_GIT=URL one that it fetches and builds.
cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES C)

if(WARPBROT_GIT)
  set(WARPBROT_TAG main CACHE STRING "The branch, tag or commit to fetch")
  include(FetchContent)
  FetchContent_Declare(warpbrot GIT_REPOSITORY ${WARPBROT_GIT} GIT_TAG ${WARPBROT_TAG})
  FetchContent_MakeAvailable(warpbrot)
else()
  find_package(warpbrot 0.1 REQUIRED)
endif()

add_executable(example example.c)
target_link_libraries(example PRIVATE warpbrot::warpbrot)
