# custom_forms.cuh is not here: NVRTC compiles it at run time.
add_library(warpbrot_kernels STATIC
  branchless.cu colour.cu divergent.cu fast.cu measuring.cu refill.cu tiled.cu unrolled.cu
  branch_divergent.cu branch_partitioned.cu branch_regrouped.cu branch_select.cu classic_parity.cu
  deep_divergent.cu deep_fast.cu hello.cu palette_reads.cu resample.cu squares.cu vector_add.cu)
target_link_libraries(warpbrot_kernels PUBLIC warpbrot_flags CUDA::cudart_static)
