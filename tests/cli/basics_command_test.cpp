// `warpbrot basics` and `warpbrot doctor`.
#include <numeric>

#include "lab/experiments/basics/basics.h"
#include "render/array_add.h"
#include "tests/support/command.h"
#include "tests/support/engines.h"

namespace warpbrot::test {
namespace {

using Basics = CommandTest;
using GpuBasics = GpuCommandTest;

TEST_F(Basics, SquaresAreRightPast32Bits) {
  EXPECT_THAT(run_ok("basics squares").out, AllOf(HasSubstr(" 784  841\n"), Not(HasSubstr(" 900\n"))));
  const Json values = json_of("basics squares --n 70001")["values"];
  ASSERT_EQ(values.size(), 70001U);
  EXPECT_EQ(values[70000], 4'900'000'000U);
}

TEST_F(Basics, AddShowsItsCpuRowsInEveryFormat) {
  const Json report = json_of("basics add --n 100003 --backend cpu --csv r.csv --html r.html");
  for (const char* name : {"scalar", "simd", "threaded"}) {
    EXPECT_EQ(row_of(report, name)["verified"], true);
    EXPECT_GT(row_of(report, name)["ms"], 0);
    EXPECT_THAT(read_file(folder / "r.csv"), HasSubstr(name));
    EXPECT_THAT(read_file(folder / "r.html"), HasSubstr(name));
  }
}

TEST_F(Basics, RefusesBadSizesBeforeAnyWork) {
  for (const std::string command : {"basics add", "basics squares"}) {
    expect_refusal(command + " --n 0 --json r.json", "--n must be");
    expect_refusal(command + " --n -5", "--n must be");
  }
  expect_refusal("basics add --n 1e14 --json r.json", "of memory");
  expect_refusal("basics hello --threads 1025", "from 1 to 1024");
}

TEST_F(Basics, HelloAndSquaresRunOnTheSimulator) {
  if (gpu::built_architectures().find("PTX") == std::string::npos) GTEST_SKIP() << "this build has no PTX";
  options.environment = {{"CUDA_VISIBLE_DEVICES", ""}};
  EXPECT_THAT(
      run_ok("basics hello --threads 34").out,
      AllOf(HasSubstr("Hello from block 1, thread 33: warp 1, lane 1\n"), HasSubstr("on the simulator")));
  EXPECT_THAT(run_ok("basics squares --n 70001").out, HasSubstr("ran on the simulator"));
}

TEST_F(Basics, TransferSaysWhyItCannotRun) {
  options.environment = {{"CUDA_VISIBLE_DEVICES", ""}};
  expect_refusal("basics transfer", "needs a GPU, and ", 1);
}

TEST_F(Basics, DoctorWorksWithoutAGpu) {
  options.environment = {{"CUDA_VISIBLE_DEVICES", ""}};
  EXPECT_THAT(run_ok("doctor").out,
              AllOf(HasSubstr("ok  CPU"), HasSubstr("--  GPU"), HasSubstr("--  counters")));
}

TEST(Addends, TheCheckFindsOneWrongOrUnwrittenElement) {
  Progress progress;
  lab::Lab lab({{.backend = Backend::cpu, .kernel = {}}}, progress);
  const std::vector<float> ones(600'001, 1);
  std::vector<float> sum(ones.size(), 2);
  const lab::Addends addends{ones.data(), ones.data(), sum.data(), sum.size()};
  sum.back() = 3;
  EXPECT_EQ(addends.count_wrong(lab), 1U);
  addends.poison(lab);
  EXPECT_EQ(addends.count_wrong(lab), sum.size());
}

using ArrayAdd = EachBackend;

TEST_P(ArrayAdd, AddsInPlaceAtAnySize) {
  for (const std::size_t count : {0, 1, 7, 1'300'003}) {
    std::vector<float> a(count);
    std::iota(a.begin(), a.end(), 0.0F);
    std::vector<float> expected(count);
    std::iota(expected.begin(), expected.end(), 0.5F);
    add_arrays(a, std::vector<float>(count, 0.5F), a, {.backend = GetParam(), .kernel = {}});
    EXPECT_TRUE(a == expected) << count;
  }
}

INSTANTIATE_FOR_EACH_BACKEND(ArrayAdd);

TEST_F(GpuBasics, EveryThreadSaysHello) {
  const std::string out = run_ok("basics hello --blocks 40 --threads 1000").out;
  EXPECT_THAT(out, AllOf(HasSubstr("block 0, thread 0: warp 0, lane 0\n"),
                         HasSubstr("block 39, thread 999: warp 31, lane 7\n")));
  EXPECT_GE(std::count(out.begin(), out.end(), '\n'), 40'000);
  EXPECT_EQ(json_of("basics hello --blocks 1 --threads 34")["rows"][33]["warp"], 1);
}

TEST_F(GpuBasics, SquaresAgreeAndTheSlipIsCaught) {
  EXPECT_EQ(row_of(json_of("basics squares --n 70001"), "one thread each")["verified"], true);
  const Json report = json_of("basics add --n 1000003");
  for (const char* name : {"pageable", "pinned", "overlapped", "resident"})
    EXPECT_EQ(row_of(report, name)["verified"], true);
  EXPECT_EQ(row_of(report, "<<<1, 100>>>")["wrong_elements"], 1000003 - 100);
}

}  // namespace
}  // namespace warpbrot::test
