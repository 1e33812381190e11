# The stand-in defines every function of CUDA's runtime that we call, so the linker takes nothing from the real one.
add_executable(warpbrot_simulated_tests simulated_kernels_test.cpp ../support/engines.cpp)
target_link_libraries(warpbrot_simulated_tests PRIVATE warpbrot_stand_in warpbrot_render warpbrot_simt GTest::gmock_main)
target_compile_options(warpbrot_simulated_tests PRIVATE -O0)
gtest_discover_tests(warpbrot_simulated_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                     PROPERTIES TIMEOUT 300)
