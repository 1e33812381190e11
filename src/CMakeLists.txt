# From the bottom layer up. Each may use only those above it in this file.
warpbrot_layer(core
  SOURCES big_float.cpp decimal.cpp error.cpp field.cpp geometry.cpp memory.cpp scenes.cpp text.cpp view.cpp
  USES fmt::fmt PkgConfig::mpfr Threads::Threads)

warpbrot_layer(cpu
  SOURCES array_add.cpp branches.cpp cpu_engine.cpp deep.cpp pairs.cpp processor.cpp scalar.cpp shading.cpp
          simd.cpp thread_pool.cpp
  USES warpbrot_core PkgConfig::hwy)
# Without FMA, SSE is no faster than the fallback. SVE's vectors cannot be put in arrays; NEON serves those CPUs.
target_compile_definitions(warpbrot_cpu PUBLIC
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Highway marks its NEON code +crypto, and GCC will not inline that into std::array unless all the file is.
  target_compile_options(warpbrot_cpu PRIVATE -march=armv8-a+crypto)
endif()

if(WARPBROT_HAS_CUDA)
  warpbrot_layer(gpu
    SOURCES array_add.cpp check.cpp counters.cpp deep_passes.cpp device.cpp driver.cpp gpu_engine.cpp
            pass_runner.cpp runtime_compiler.cpp schedule.cpp shared_library.cpp
    USES warpbrot_core warpbrot_kernels ${CMAKE_DL_LIBS})
  if(CUDAToolkit_CUPTI_INCLUDE_DIR)
    target_include_directories(warpbrot_gpu SYSTEM PRIVATE ${CUDAToolkit_CUPTI_INCLUDE_DIR})
  endif()
  target_compile_definitions(warpbrot_gpu PRIVATE WARPBROT_CUDA_ARCHITECTURES="${WARPBROT_ARCHITECTURE_TEXT}"
                                                  WARPBROT_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
else()
  warpbrot_layer(gpu SOURCES schedule.cpp without_cuda.cpp USES warpbrot_core)
endif()

warpbrot_layer(deep SOURCES big_orbit.cpp footing.cpp minibrot.cpp reference.cpp skip_table.cpp USES warpbrot_core)

warpbrot_layer(colour SOURCES palette.cpp style.cpp USES warpbrot_core)

warpbrot_layer(io
  SOURCES bookmarks.cpp child_process.cpp command_text.cpp f3_toml.cpp foreign.cpp kf_settings.cpp kfr.cpp
          location_output.cpp npy_writer.cpp output_file.cpp palette_file.cpp place.cpp png_reader.cpp png_strips.cpp
          png_text.cpp png_writer.cpp recipe.cpp strip_file.cpp text_file.cpp video_encoder.cpp work_folder.cpp xpf.cpp
          xpf_commands.cpp
  USES warpbrot_colour nlohmann_json::nlohmann_json PkgConfig::deflate PkgConfig::zlib)
target_include_directories(warpbrot_io SYSTEM PUBLIC ${STB_INCLUDE_DIR})
target_link_libraries(warpbrot_io PRIVATE tomlplusplus::tomlplusplus)

warpbrot_layer(render
  SOURCES array_add.cpp film.cpp keyframes.cpp pipeline.cpp plan.cpp poster.cpp precision_choice.cpp shard.cpp
          survey.cpp verify.cpp zoom_path.cpp
  USES warpbrot_cpu warpbrot_deep warpbrot_gpu warpbrot_io)

warpbrot_layer(lab
  SOURCES basics_add.cpp basics_squares.cpp doctor.cpp
          custom.cpp custom_cpu.cpp custom_source.cpp evenodd.cpp evenodd_classic.cpp evenodd_verdict.cpp facts.cpp
          heatmap.cpp kernel_model.cpp lab.cpp lane_picture.cpp mandelbrot.cpp mandelbrot_verdict.cpp report.cpp
          report_data.cpp report_html.cpp report_terminal.cpp svg.cpp timing.cpp warp_model.cpp
  USES warpbrot_render)
warpbrot_embed(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
  src/core/classic_parity.h src/core/custom_job.h src/core/warp.h src/lab/custom_host.h kernels/custom_forms.cuh
  kernels/probe.cuh kernels/step_tally.h kernels/threads.cuh kernels/tickets.cuh)
target_sources(warpbrot_lab PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
if(WARPBROT_HAS_CUDA)
  target_sources(warpbrot_lab PRIVATE lab/custom_gpu.cpp lab/evenodd_gpu.cpp lab/gpu_bench.cpp lab/mandelbrot_gpu.cpp
                 lab/basics_add_gpu.cpp lab/basics_gpu.cpp lab/basics_palette.cpp lab/basics_transfer.cpp)
endif()

warpbrot_layer(explorer
  SOURCES canvas.cpp gestures.cpp lens.cpp navigator.cpp painter.cpp session.cpp worklist.cpp
  USES warpbrot_lab)
if(WARPBROT_HAS_WINDOW)
  target_sources(warpbrot_explorer PRIVATE explorer/explorer.cpp explorer/input.cpp explorer/lens_panel.cpp
                 explorer/panels.cpp explorer/replay.cpp explorer/script.cpp explorer/window.cpp)
  target_link_libraries(warpbrot_explorer PRIVATE PkgConfig::window)
else()
  target_sources(warpbrot_explorer PRIVATE explorer/without_window.cpp)
endif()

add_executable(warpbrot
  cli/animate_command.cpp cli/basics_command.cpp cli/command.cpp cli/console.cpp cli/doctor_command.cpp
  cli/explore_command.cpp cli/flags.cpp cli/main.cpp cli/profile_command.cpp cli/render_command.cpp cli/render_job.cpp
  cli/report_flags.cpp cli/work_flags.cpp)
target_link_libraries(warpbrot PRIVATE warpbrot_explorer CLI11::CLI11)

# No time is spent in this code, and the build is much shorter for it.
target_compile_options(warpbrot PRIVATE -O1)
target_compile_options(warpbrot_lab PRIVATE -O1)
set_source_files_properties(lab/basics_add.cpp lab/basics_palette.cpp lab/basics_squares.cpp
                            lab/evenodd.cpp lab/heatmap.cpp lab/kernel_model.cpp lab/warp_model.cpp PROPERTIES COMPILE_OPTIONS -O2)
set_source_files_properties(cli/command.cpp lab/lab.cpp PROPERTIES COMPILE_DEFINITIONS WARPBROT_VERSION="${PROJECT_VERSION}")

target_sources(warpbrot PRIVATE cli/completion.cpp)
add_subdirectory(api)
