# Writes a C++ file that holds the text of sources which are compiled at run time (see lab/bench/embedded.h).
function(warpbrot_embed output)
  set(entries "")
  foreach(path IN LISTS ARGN)
    file(READ ${PROJECT_SOURCE_DIR}/${path} text)
    string(REGEX REPLACE "^src/" "" name ${path})
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${path})
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "lab/bench/embedded.h"
const std::vector<warpbrot::gpu::SourceFile>& warpbrot::lab::embedded_sources() {
  static const std::vector<gpu::SourceFile> sources{@entries@};
  return sources;
}
]])
endfunction()
