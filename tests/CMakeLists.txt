find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(warpbrot_tests
  base/output_test.cpp
  base/text_test.cpp
  base/thread_pool_test.cpp
  cli/basics_command_test.cpp
  cli/explore_command_test.cpp
  cli/formulas_test.cpp
  cli/print_formats_test.cpp
  cli/profile_command_test.cpp
  cli/program_command_test.cpp
  cli/raw_data_test.cpp
  cli/render_command_test.cpp
  colour/adaptive_test.cpp
  colour/colour_test.cpp
  colour/fit_test.cpp
  colour/methods_test.cpp
  colour/stops_test.cpp
  deep/deep_test.cpp
  deep/formulas_test.cpp
  deep/interior_test.cpp
  deep/morph_test.cpp
  deep/orbit_cache_test.cpp
  deep/orbit_source_test.cpp
  deep/reference_test.cpp
  deep/skips_test.cpp
  explorer/autopilot_test.cpp
  explorer/canvas_reuse_test.cpp
  explorer/explorer_test.cpp
  explorer/export_clock_test.cpp
  explorer/navigator_test.cpp
  explorer/orbit_trace_test.cpp
  explorer/sampled_lens_test.cpp
  explorer/studio_test.cpp
  fractal/formulas_test.cpp
  fractal/maths_test.cpp
  gpu/gpu_test.cpp
  io/images/png_test.cpp
  io/locations/locations_test.cpp
  io/locations/par_test.cpp
  io/locations/typed_place_test.cpp
  io/palettes/gradients_test.cpp
  io/palettes/palette_file_test.cpp
  jobs/film_test.cpp
  jobs/production_test.cpp
  jobs/tour_test.cpp
  lab/report_test.cpp
  model/parsing_test.cpp
  model/settings_test.cpp
  numbers/decimal_test.cpp
  render/kernels_test.cpp
  render/planning_test.cpp
  simt/simulator_test.cpp
  simt/warp_model_test.cpp
  support/engines.cpp
  support/files.cpp
  support/program.cpp)
set_target_properties(warpbrot_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 8)
target_link_libraries(warpbrot_tests PRIVATE warpbrot_explorer GTest::gmock_main)
# The heavy loops are in the libraries; optimising assertions would only double the build time.
target_compile_options(warpbrot_tests PRIVATE -O0)
set_source_files_properties(support/files.cpp PROPERTIES
  COMPILE_DEFINITIONS WARPBROT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_library(denying_cupti MODULE cli/denying_cupti.cpp)
set_target_properties(denying_cupti PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(warpbrot_tests warpbrot denying_cupti)

gtest_discover_tests(warpbrot_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                     PROPERTIES TIMEOUT 300)

target_compile_definitions(warpbrot_tests PRIVATE WARPBROT_HAS_WINDOW=$<BOOL:${WARPBROT_HAS_WINDOW}>)
if(WARPBROT_HAS_WINDOW)
  add_test(NAME RealWindowSlow COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/explorer/real_window.sh $<TARGET_FILE:warpbrot>)
  set_tests_properties(RealWindowSlow PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endif()

# The part of the suite that tools/check-arm runs under an emulator.
add_executable(warpbrot_kernel_tests EXCLUDE_FROM_ALL
  deep/deep_test.cpp deep/formulas_test.cpp deep/interior_test.cpp deep/orbit_source_test.cpp deep/reference_test.cpp
  fractal/formulas_test.cpp fractal/maths_test.cpp render/kernels_test.cpp support/engines.cpp)
target_link_libraries(warpbrot_kernel_tests PRIVATE warpbrot_render warpbrot_simt GTest::gmock_main)
target_compile_options(warpbrot_kernel_tests PRIVATE -O0)
set_target_properties(warpbrot_kernel_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # or lint reads its files twice

add_subdirectory(api)
if(WARPBROT_HAS_CUDA)
  add_subdirectory(kernels)
endif()
