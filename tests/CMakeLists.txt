find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(warpbrot_tests
  basics_command_test.cpp
  colour_test.cpp
  deep_test.cpp
  explore_command_test.cpp
  explorer_test.cpp
  files_test.cpp
  gpu_test.cpp
  kernels_test.cpp
  locations_test.cpp
  maths_test.cpp
  navigator_test.cpp
  palette_file_test.cpp
  parsing_test.cpp
  planning_test.cpp
  production_test.cpp
  profile_command_test.cpp
  render_command_test.cpp
  warp_model_test.cpp
  support/engines.cpp
  support/files.cpp
  support/program.cpp)
target_link_libraries(warpbrot_tests PRIVATE warpbrot_explorer GTest::gmock_main)
# The heavy loops are in the libraries; optimising assertions would only double the build time.
target_compile_options(warpbrot_tests PRIVATE -O0)
set_source_files_properties(support/files.cpp PROPERTIES
  COMPILE_DEFINITIONS WARPBROT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_library(denying_cupti MODULE denying_cupti.cpp)
set_target_properties(denying_cupti PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(warpbrot_tests warpbrot denying_cupti)

gtest_discover_tests(warpbrot_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                     PROPERTIES TIMEOUT 300)

target_compile_definitions(warpbrot_tests PRIVATE WARPBROT_HAS_WINDOW=$<BOOL:${WARPBROT_HAS_WINDOW}>)
if(WARPBROT_HAS_WINDOW)
  add_test(NAME RealWindowSlow COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/real_window.sh $<TARGET_FILE:warpbrot>)
  set_tests_properties(RealWindowSlow PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endif()

# The part of the suite that tools/check-arm runs under an emulator.
add_executable(warpbrot_kernel_tests EXCLUDE_FROM_ALL kernels_test.cpp maths_test.cpp support/engines.cpp)
target_link_libraries(warpbrot_kernel_tests PRIVATE warpbrot_render GTest::gmock_main)
target_compile_options(warpbrot_kernel_tests PRIVATE -O0)
set_target_properties(warpbrot_kernel_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # or lint reads its files twice

add_subdirectory(api)
