add_library(warpbrot_kernels STATIC
  branchless.cu colour.cu divergent.cu fast.cu measuring.cu refill.cu tiled.cu unrolled.cu)
target_link_libraries(warpbrot_kernels PUBLIC warpbrot_flags CUDA::cudart_static)
