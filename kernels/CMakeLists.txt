add_library(warpbrot_kernels STATIC)
target_link_libraries(warpbrot_kernels PUBLIC warpbrot_flags CUDA::cudart_static)
# The simulator reads the PTX from the executable.
target_compile_options(warpbrot_kernels PRIVATE -Xfatbin=-compress=false)

# nvcc reads the headers once for each architecture, and CMake's own unity build takes CUDA only from 3.31.
function(warpbrot_kernel_batch name)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE files)
  if(CMAKE_UNITY_BUILD)
    list(TRANSFORM files REPLACE ".+" "#include \"\\0\"\n")
    string(JOIN "" includes ${files})
    set(files ${CMAKE_CURRENT_BINARY_DIR}/${name}.cu)
    file(CONFIGURE OUTPUT ${files} CONTENT "${includes}")
  endif()
  target_sources(warpbrot_kernels PRIVATE ${files})
endfunction()
set_target_properties(warpbrot_kernels PROPERTIES UNITY_BUILD OFF)

# custom/forms.cuh is not here: NVRTC compiles it at run time.
warpbrot_kernel_batch(lessons
  basics/hello.cu basics/palette_reads.cu basics/squares.cu basics/vector_add.cu
  branches/classic_parity.cu branches/divergent.cu branches/many_paths.cu branches/partitioned.cu
  branches/regrouped.cu branches/select.cu)
warpbrot_kernel_batch(ladder escape/branchless.cu escape/divergent.cu escape/refill.cu escape/tiled.cu escape/unrolled.cu)
warpbrot_kernel_batch(renderer colour/adaptive.cu colour/colour.cu colour/resample.cu escape/fast.cu
  measuring/measuring.cu reference/digits.cu)
warpbrot_kernel_batch(formulas branches/absolute_value.cu escape/formulas.cu)
warpbrot_kernel_batch(deep_formulas perturb/formulas.cu)
warpbrot_kernel_batch(studies colour/studies.cu)
warpbrot_kernel_batch(perturb perturb/divergent.cu perturb/fast.cu perturb/lockstep.cu perturb/order.cu)
