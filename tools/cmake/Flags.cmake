# What every target of the project compiles with.
add_library(warpbrot_flags INTERFACE)
target_include_directories(warpbrot_flags INTERFACE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})

# Counts are the same on every back end only if no compiler fuses operations on its own. The other two
# flags change no value; they let loops with sqrt and selects vectorise.
set(host_flags -ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra -Wpedantic -Wshadow)
set(cuda_flags --fmad=false --expt-relaxed-constexpr -lineinfo -Xcompiler=-ffp-contract=off,-Wall,-Wextra,-fvisibility=hidden)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  list(APPEND host_flags -Wno-restrict)  # GCC 12 raises it for ordinary joins of strings
endif()
if(WARPBROT_WERROR)
  list(APPEND host_flags -Werror)
  list(APPEND cuda_flags -Werror=all-warnings -Xcompiler=-Werror)
endif()
if(WARPBROT_SANITIZE)
  list(APPEND host_flags -fsanitize=${WARPBROT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    list(APPEND host_flags -Wno-maybe-uninitialized)  # sanitizers make it misfire; the plain build keeps it
  endif()
  target_link_options(warpbrot_flags INTERFACE -fsanitize=${WARPBROT_SANITIZE})
endif()
target_compile_options(warpbrot_flags INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${host_flags}>"
                                                "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
target_compile_definitions(warpbrot_flags INTERFACE WARPBROT_HAS_CUDA=$<BOOL:${WARPBROT_HAS_CUDA}>)

# One static library for each layer: warpbrot_layer(NAME SOURCES ... [CUDA_SOURCES ...] USES ...).
function(warpbrot_layer name)
  cmake_parse_arguments(layer "" "" "SOURCES;CUDA_SOURCES;USES" ${ARGN})
  if(WARPBROT_HAS_CUDA)
    list(APPEND layer_SOURCES ${layer_CUDA_SOURCES})
  endif()
  list(TRANSFORM layer_SOURCES PREPEND ${name}/)
  add_library(warpbrot_${name} STATIC ${layer_SOURCES})
  target_link_libraries(warpbrot_${name} PUBLIC warpbrot_flags ${layer_USES})
endfunction()
