# From the bottom layer up. Each may use only those above it in this file. workloads/ has only headers.
warpbrot_layer(base
  SOURCES cgroup.cpp child_process.cpp error.cpp memory.cpp output_file.cpp part_file.cpp text.cpp text_file.cpp thread_pool.cpp
  USES fmt::fmt Iconv::Iconv Threads::Threads)

warpbrot_layer(numbers
  SOURCES big_float.cpp decimal.cpp transform.cpp
  USES warpbrot_base PkgConfig::mpfr)

warpbrot_layer(fractal
  SOURCES field.cpp
  USES warpbrot_numbers)

warpbrot_layer(model
  SOURCES colour_settings.cpp engine.cpp engine_options.cpp fit.cpp geometry.cpp milestones.cpp palette.cpp
          sampling_rounds.cpp scenes.cpp settings.cpp view.cpp
  USES warpbrot_fractal)

warpbrot_layer(colour
  SOURCES colours.cpp gradient.cpp stops.cpp
  USES warpbrot_model)

warpbrot_layer(io
  SOURCES images/codec_library.cpp images/deflated_rows.cpp images/exr_field.cpp images/exr_reader.cpp
          images/exr_writer.cpp images/exr_zip.cpp images/jpeg_reader.cpp images/jpeg_writer.cpp images/npy_writer.cpp
          images/picture_format.cpp images/png_reader.cpp images/png_strips.cpp images/png_text.cpp
          images/png_writer.cpp images/seekable_output.cpp images/tiff_file.cpp locations/bookmarks.cpp
          locations/command_text.cpp locations/explorer_state.cpp locations/exr_header.cpp locations/f3_toml.cpp
          locations/foreign.cpp locations/kf_settings.cpp locations/kfr.cpp locations/location_output.cpp
          locations/par.cpp locations/par_entries.cpp locations/place.cpp locations/recipe_comments.cpp
          locations/recipe_text.cpp locations/stored_field.cpp locations/typed_place.cpp locations/unread_formats.cpp
          locations/xpf.cpp locations/xpf_commands.cpp palettes/fractint_colours.cpp palettes/gimp.cpp
          palettes/kf_colours.cpp palettes/palette_file.cpp palettes/style_file.cpp palettes/ugr.cpp
          video/video_encoder.cpp
  USES warpbrot_model nlohmann_json::nlohmann_json PkgConfig::deflate PkgConfig::png PkgConfig::zlib)
target_link_libraries(warpbrot_io PRIVATE tomlplusplus::tomlplusplus warpbrot_codecs)

warpbrot_layer(deep
  SOURCES any_orbit.cpp big_orbit.cpp bla_table.cpp digit_orbit.cpp ending_rules.cpp fixed_orbit.cpp folded_table.cpp
          grid_maker.cpp integer_stepper.cpp interior.cpp limb_orbit.cpp minibrot.cpp orbit_cache.cpp orbit_record.cpp
          orbit_source.cpp packed_orbit.cpp reference.cpp series_run.cpp transform_stepper.cpp
  USES warpbrot_model PkgConfig::deflate PkgConfig::gmp warpbrot_highway)
set_source_files_properties(deep/transform_stepper.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

warpbrot_layer(cpu
  SOURCES adaptive.cpp array_add.cpp branches.cpp chunk.cpp cpu_engine.cpp deep.cpp deep_formula.cpp pairs.cpp processor.cpp
          scalar.cpp shading.cpp simd.cpp studies.cpp
  USES warpbrot_model warpbrot_highway)
set_target_properties(warpbrot_cpu PROPERTIES UNITY_BUILD OFF)  # Highway makes each file include itself
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Highway marks its NEON code +crypto, and GCC will not inline that into std::array unless all the file is.
  target_compile_options(warpbrot_cpu PRIVATE -march=armv8-a+crypto)
  target_compile_options(warpbrot_deep PRIVATE -march=armv8-a+crypto)
endif()

warpbrot_layer(gpu
  SOURCES schedule.cpp
  CUDA_SOURCES adaptive_passes.cpp array_add.cpp check.cpp counters.cpp deep_passes.cpp device.cpp digit_stepper.cpp driver.cpp
               gpu_engine.cpp pass_runner.cpp program_watch.cpp runtime_compiler.cpp shared_library.cpp study_passes.cpp
  USES warpbrot_model)
if(WARPBROT_HAS_CUDA)
  set_source_files_properties(gpu/counters.cpp gpu/program_watch.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(warpbrot_gpu PUBLIC warpbrot_kernels ${CMAKE_DL_LIBS})
  if(CUDAToolkit_CUPTI_INCLUDE_DIR)
    target_include_directories(warpbrot_gpu SYSTEM PRIVATE ${CUDAToolkit_CUPTI_INCLUDE_DIR})
  endif()
  set(toolkit_libraries ${CUDAToolkit_LIBRARY_DIR})
  if(WARPBROT_PORTABLE)  # on another machine, anyone might own the builder's folder
    set(toolkit_libraries /opt/cuda/lib64)
  endif()
  target_compile_definitions(warpbrot_gpu PRIVATE WARPBROT_CUDA_ARCHITECTURES="${WARPBROT_ARCHITECTURE_TEXT}"
                                                  WARPBROT_CUDA_LIBRARY_DIR="${toolkit_libraries}")
else()
  target_sources(warpbrot_gpu PRIVATE gpu/without_cuda.cpp)
endif()

warpbrot_layer(simt
  SOURCES kernel_model.cpp own_kernels.cpp warp_model.cpp machine/accesses.cpp machine/block.cpp machine/built_ins.cpp
          machine/collectives.cpp machine/comparisons.cpp machine/conversions.cpp machine/costs.cpp machine/counts.cpp
          machine/floats.cpp machine/instructions.cpp machine/integers.cpp machine/layout.cpp machine/link.cpp
          machine/memory.cpp machine/simulated_warp.cpp machine/simulator.cpp machine/source_line.cpp
          profile/cause_kinds.cpp profile/kernel_profile.cpp ptx/binary.cpp ptx/parser.cpp runtime/hosting.cpp
          runtime/simulated_device.cpp
  USES warpbrot_gpu ${CMAKE_DL_LIBS})
# Three units, which build side by side. Instructions run in every rounding mode.
set_target_properties(warpbrot_simt PROPERTIES UNITY_BUILD_BATCH_SIZE 10)
target_compile_options(warpbrot_simt PRIVATE -frounding-math)
if(WARPBROT_HAS_CUDA AND WARPBROT_TESTS)
  # The user's nvcc builds it when a program is profiled. Here it is for the tests of our own kernels.
  add_library(warpbrot_stand_in OBJECT simt/runtime/stand_in.cpp)
  target_link_libraries(warpbrot_stand_in PRIVATE warpbrot_base CUDA::toolkit)
endif()

warpbrot_layer(render
  SOURCES array_add.cpp census.cpp pipeline.cpp plan.cpp precision_choice.cpp survey.cpp verify.cpp
  USES warpbrot_colour warpbrot_cpu warpbrot_deep warpbrot_gpu)

warpbrot_layer(jobs
  SOURCES batch.cpp camera.cpp field_file.cpp field_store.cpp film.cpp film_colours.cpp film_engine.cpp film_job.cpp
          film_limit.cpp film_path.cpp flight.cpp keyframes.cpp ladder.cpp picture_job.cpp picture_source.cpp poster.cpp
          recolouring.cpp resuming.cpp shard.cpp strip_file.cpp strip_writer.cpp tour.cpp work_folder.cpp work_lock.cpp
          zoom_path.cpp
  USES warpbrot_io warpbrot_render)

warpbrot_layer(lab
  SOURCES bench/embedded.cpp bench/excerpt.cpp bench/facts.cpp bench/lab.cpp bench/nvcc.cpp bench/timing.cpp
          experiments/abs/abs.cpp experiments/basics/add.cpp experiments/basics/squares.cpp experiments/custom/cpu.cpp
          experiments/custom/custom.cpp experiments/custom/simulated.cpp experiments/custom/source.cpp
          experiments/doctor/doctor.cpp experiments/evenodd/classic.cpp experiments/evenodd/evenodd.cpp
          experiments/evenodd/illustrations.cpp experiments/evenodd/verdict.cpp experiments/mandelbrot/mandelbrot.cpp
          experiments/mandelbrot/verdict.cpp experiments/program/builder.cpp experiments/program/describe.cpp
          experiments/program/program.cpp experiments/program/program_json.cpp experiments/program/records.cpp
          report/data.cpp report/heatmap.cpp report/html.cpp report/lane_picture.cpp report/report.cpp report/svg.cpp
          report/terminal.cpp report/trace_picture.cpp
  CUDA_SOURCES bench/gpu_bench.cpp experiments/abs/gpu.cpp experiments/basics/add_gpu.cpp experiments/basics/gpu.cpp
               experiments/basics/palette.cpp experiments/basics/simulated.cpp experiments/basics/transfer.cpp
               experiments/custom/gpu.cpp experiments/evenodd/gpu.cpp experiments/mandelbrot/gpu.cpp
  USES warpbrot_io warpbrot_render warpbrot_simt)
warpbrot_embed(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
  src/base/warp.h src/lab/experiments/custom/host.h src/workloads/classic_parity.h src/workloads/custom_job.h
  kernels/common/probe.cuh kernels/common/step_tally.h kernels/common/threads.cuh kernels/common/tickets.cuh
  kernels/custom/plain/branch_branchless.cuh kernels/custom/plain/branch_divergent.cuh
  kernels/custom/plain/branch_regrouped.cuh kernels/custom/plain/loop_branchless.cuh
  kernels/custom/plain/loop_divergent.cuh kernels/custom/plain/loop_refilling.cuh
  kernels/branches/divergent.cu kernels/branches/partitioned.cu kernels/branches/regrouped.cu kernels/branches/select.cu
  kernels/escape/branchless.cu kernels/escape/divergent.cu kernels/escape/fast.cuh kernels/escape/refill.cu
  kernels/escape/tiled.cu kernels/escape/unrolled.cu kernels/perturb/divergent.cu kernels/perturb/turn.cuh
  kernels/branches/absolute_value.cu kernels/escape/formulas.cu kernels/perturb/formulas.cu
  kernels/custom/forms.cuh src/simt/runtime/simulator_calls.h src/simt/runtime/stand_in.cpp)
target_sources(warpbrot_lab PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)

warpbrot_layer(explorer
  SOURCES autopilot.cpp canvas.cpp canvas_preludes.cpp export_clock.cpp exports.cpp file_kinds.cpp gestures.cpp
          julia_inset.cpp keeper.cpp lattice.cpp lens.cpp navigator.cpp orbit_trace.cpp painter.cpp picture_layer.cpp
          rulings.cpp scout.cpp session.cpp session_files.cpp thumbnails.cpp warp_sampler.cpp worklist.cpp
  USES warpbrot_jobs warpbrot_lab)

# The part of the explorer that needs SDL and ImGui, which the tests reach only through the program.
add_library(warpbrot_explorer_window STATIC)
target_link_libraries(warpbrot_explorer_window PUBLIC warpbrot_explorer)
if(WARPBROT_HAS_WINDOW)
  set(window_sources
    explorer.cpp input.cpp replay.cpp script.cpp window.cpp ui/colour_tab.cpp ui/commands.cpp ui/controls.cpp ui/dialogs.cpp
    ui/export_tab.cpp ui/file_dialog.cpp ui/fonts.cpp ui/lens_tab.cpp ui/overlays.cpp ui/panels.cpp ui/place_tab.cpp
    ui/system_font.cpp ui/theme.cpp ui/widgets.cpp)
  list(TRANSFORM window_sources PREPEND explorer/)
  target_sources(warpbrot_explorer_window PRIVATE ${window_sources})
  target_link_libraries(warpbrot_explorer_window PRIVATE warpbrot_window)
else()
  target_sources(warpbrot_explorer_window PRIVATE explorer/without_window.cpp)
endif()

add_executable(warpbrot
  cli/animate_command.cpp cli/basics_command.cpp cli/command.cpp cli/completion.cpp cli/console.cpp
  cli/doctor_command.cpp cli/explore_command.cpp cli/flags.cpp cli/main.cpp cli/motion_flags.cpp cli/profile_command.cpp
  cli/program_command.cpp cli/render_command.cpp cli/render_report.cpp cli/report_flags.cpp cli/work_flags.cpp)
target_link_libraries(warpbrot PRIVATE warpbrot_explorer_window CLI11::CLI11)

# No time is spent in this code, and the build is much shorter for it.
target_compile_options(warpbrot PRIVATE -O1)
target_compile_options(warpbrot_explorer_window PRIVATE -O1)
target_compile_options(warpbrot_lab PRIVATE -O1)
target_compile_options(warpbrot_simt PRIVATE -O2)
set_source_files_properties(lab/experiments/basics/add.cpp lab/experiments/basics/palette.cpp
                            lab/experiments/basics/squares.cpp lab/experiments/evenodd/evenodd.cpp
                            lab/report/heatmap.cpp PROPERTIES COMPILE_OPTIONS -O2)
set_source_files_properties(cli/command.cpp lab/bench/lab.cpp PROPERTIES
                            COMPILE_DEFINITIONS WARPBROT_VERSION="${PROJECT_VERSION}")

add_subdirectory(api)
