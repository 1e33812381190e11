# custom/forms.cuh is not here: NVRTC compiles it at run time.
add_library(warpbrot_kernels STATIC
  basics/hello.cu basics/palette_reads.cu basics/squares.cu basics/vector_add.cu
  branches/classic_parity.cu branches/divergent.cu branches/partitioned.cu branches/regrouped.cu branches/select.cu
  colour/colour.cu colour/resample.cu
  escape/branchless.cu escape/divergent.cu escape/fast.cu escape/refill.cu escape/tiled.cu escape/unrolled.cu
  measuring/measuring.cu
  perturb/divergent.cu perturb/fast.cu)
target_link_libraries(warpbrot_kernels PUBLIC warpbrot_flags CUDA::cudart_static)
