add_library(warpbrot_library SHARED boundary.cpp draw.cpp settings.cpp warpbrot.cpp worker.cpp)
add_library(warpbrot::warpbrot ALIAS warpbrot_library)
target_include_directories(warpbrot_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(warpbrot_library PRIVATE warpbrot_io warpbrot_render warpbrot_simt)
target_link_options(warpbrot_library PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--as-needed
  LINKER:-z,nodelete)  # the CUDA runtime inside it has threads that outlive a dlclose
if(NOT WARPBROT_SANITIZE)  # Clang leaves a sanitizer's runtime to the program
  target_link_options(warpbrot_library PRIVATE LINKER:--no-undefined)
endif()
set_source_files_properties(warpbrot.cpp PROPERTIES COMPILE_DEFINITIONS WARPBROT_VERSION="${PROJECT_VERSION}")
# SOVERSION rises only when a declaration in warpbrot.h changes or goes.
set_target_properties(warpbrot_library PROPERTIES
  OUTPUT_NAME warpbrot EXPORT_NAME warpbrot VERSION ${PROJECT_VERSION} SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

add_subdirectory(java)
