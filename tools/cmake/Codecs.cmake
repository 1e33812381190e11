# OpenEXR, libjpeg and libtiff are not linked: io/images/codec_library.h loads each when a file needs it.
# The target warpbrot_codecs gives their headers and the names to load. WARPBROT_CODEC_FILES lists the libraries.
add_library(warpbrot_codecs INTERFACE)
target_link_libraries(warpbrot_codecs INTERFACE ${CMAKE_DL_LIBS})
set(WARPBROT_CODEC_FILES "")

# warpbrot_codec(NAME LIBRARY HEADER...)
function(warpbrot_codec name library)
  foreach(header IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER WARPBROT_FOLDER_OF_${header} folder)
    find_path(${folder} ${header} PATH_SUFFIXES OpenEXR Imath REQUIRED)
    target_include_directories(warpbrot_codecs SYSTEM INTERFACE ${${folder}})
  endforeach()
  find_library(WARPBROT_${name}_LIBRARY ${library} REQUIRED)
  set(file ${WARPBROT_${name}_LIBRARY})
  execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C ${CMAKE_READELF} --dynamic ${file} OUTPUT_VARIABLE dynamic)
  if(NOT dynamic MATCHES "SONAME[^\n]*\\[([^\n]+)\\]")
    message(FATAL_ERROR "${file} is not a shared library with a soname.")
  endif()
  get_filename_component(folder ${file} DIRECTORY)
  set(WARPBROT_CODEC_FILES ${WARPBROT_CODEC_FILES} ${folder}/${CMAKE_MATCH_1} PARENT_SCOPE)
  if(WARPBROT_PORTABLE OR CMAKE_CROSSCOMPILING)  # on another machine, anyone might own the builder's folder
    set(folder "")
  endif()
  target_compile_definitions(warpbrot_codecs INTERFACE WARPBROT_${name}_SONAME="${CMAKE_MATCH_1}"
                                                       WARPBROT_${name}_FOLDER="${folder}")
endfunction()

warpbrot_codec(EXR OpenEXRCore openexr.h ImathConfig.h)
warpbrot_codec(JPEG jpeg jpeglib.h)
warpbrot_codec(TIFF tiff tiffio.h)
list(JOIN WARPBROT_CODEC_FILES "\n" lines)
file(WRITE ${PROJECT_BINARY_DIR}/codecs.txt "${lines}\n")  # for tools/package

file(STRINGS ${WARPBROT_FOLDER_OF_tiffio_h}/tiffio.h has_options REGEX TIFFClientOpenExt)
if(NOT has_options)
  message(FATAL_ERROR "Warpbrot needs libtiff 4.5 or later.")
endif()
