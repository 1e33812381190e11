// GoogleTest, and this project's additions to it.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "base/error.h"
#include "tests/support/engines.h"

// Skips the test where there is no GPU, or fails it under WARPBROT_REQUIRE_GPU=1. A test that uses this
// has "Gpu" in its suite or instantiation name, and no other test has.
#define REQUIRE_GPU()                                             \
  do {                                                            \
    const std::string& problem = ::warpbrot::test::gpu_problem(); \
    if (problem.empty()) break;                                   \
    if (::warpbrot::test::gpu_is_required()) FAIL() << problem;   \
    GTEST_SKIP() << problem;                                      \
  } while (false)

// Runs the tests of an EachBackend fixture as Cpu/Suite and Gpu/Suite.
#define INSTANTIATE_FOR_EACH_BACKEND(Suite)                                          \
  INSTANTIATE_TEST_SUITE_P(Cpu, Suite, ::testing::Values(::warpbrot::Backend::cpu)); \
  INSTANTIATE_TEST_SUITE_P(Gpu, Suite, ::testing::Values(::warpbrot::Backend::cuda))

namespace warpbrot::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class EachBackend : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam() == Backend::cuda) REQUIRE_GPU();
  }

  static Engine& engine() { return shared_engine(GetParam()); }
  static Method method(Precision precision = Precision::f64) {
    return {precision, default_kernel(GetParam()), true};
  }
};

// The message of the exception that `action` must throw.
template <typename Exception = InputError, typename Action>
std::string message_from(Action action) {
  try {
    action();
  } catch (const Exception& error) {
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return {};
}

}  // namespace warpbrot::test
