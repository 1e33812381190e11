# Read by find_package(warpbrot). The library is shared and its header is plain C, so nothing else is needed.
include(${CMAKE_CURRENT_LIST_DIR}/warpbrot-targets.cmake)
