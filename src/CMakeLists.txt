# From the bottom layer up. Each may use only those above it in this file.
warpbrot_layer(core
  SOURCES big_float.cpp decimal.cpp error.cpp field.cpp geometry.cpp memory.cpp scenes.cpp text.cpp view.cpp
  USES fmt::fmt PkgConfig::mpfr Threads::Threads)

warpbrot_layer(cpu
  SOURCES cpu_engine.cpp processor.cpp scalar.cpp shading.cpp simd.cpp thread_pool.cpp
  USES warpbrot_core PkgConfig::hwy)
# Without FMA, SSE is no faster than the fallback. SVE's vectors cannot be put in arrays; NEON serves those CPUs.
target_compile_definitions(warpbrot_cpu PUBLIC
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

if(WARPBROT_HAS_CUDA)
  warpbrot_layer(gpu
    SOURCES check.cpp device.cpp gpu_engine.cpp pass_runner.cpp schedule.cpp
    USES warpbrot_core warpbrot_kernels)
  target_compile_definitions(warpbrot_gpu PRIVATE WARPBROT_CUDA_ARCHITECTURES="${WARPBROT_ARCHITECTURE_TEXT}")
else()
  warpbrot_layer(gpu SOURCES schedule.cpp without_cuda.cpp USES warpbrot_core)
endif()

warpbrot_layer(colour SOURCES palette.cpp style.cpp USES warpbrot_core)

warpbrot_layer(io
  SOURCES npy_writer.cpp output_file.cpp place.cpp png_text.cpp png_writer.cpp recipe.cpp
  USES warpbrot_colour nlohmann_json::nlohmann_json PkgConfig::deflate)
target_include_directories(warpbrot_io SYSTEM PUBLIC ${STB_INCLUDE_DIR})

warpbrot_layer(render
  SOURCES pipeline.cpp plan.cpp precision_choice.cpp survey.cpp
  USES warpbrot_cpu warpbrot_gpu warpbrot_io)

warpbrot_layer(lab
  SOURCES facts.cpp
  USES warpbrot_render)

add_executable(warpbrot cli/command.cpp cli/console.cpp cli/flags.cpp cli/main.cpp cli/profile_command.cpp
                        cli/render_command.cpp)
target_link_libraries(warpbrot PRIVATE warpbrot_lab CLI11::CLI11)
set_source_files_properties(cli/command.cpp PROPERTIES COMPILE_DEFINITIONS WARPBROT_VERSION="${PROJECT_VERSION}"
                                                       COMPILE_OPTIONS -O1)
