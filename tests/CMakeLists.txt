find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(warpbrot_tests
  colour_test.cpp
  files_test.cpp
  gpu_test.cpp
  kernels_test.cpp
  maths_test.cpp
  parsing_test.cpp
  planning_test.cpp
  profile_command_test.cpp
  render_command_test.cpp
  warp_model_test.cpp
  support/engines.cpp
  support/files.cpp
  support/program.cpp)
target_link_libraries(warpbrot_tests PRIVATE warpbrot_lab GTest::gmock_main)
# The heavy loops are in the libraries; optimising assertions would only double the build time.
target_compile_options(warpbrot_tests PRIVATE -O0)
set_source_files_properties(support/files.cpp PROPERTIES
  COMPILE_DEFINITIONS WARPBROT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_library(denying_cupti MODULE denying_cupti.cpp)
set_target_properties(denying_cupti PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(warpbrot_tests warpbrot denying_cupti)

gtest_discover_tests(warpbrot_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                     PROPERTIES TIMEOUT 300)
