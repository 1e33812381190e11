// `warpbrot profile` as a user meets it.
#include "base/text.h"
#include "base/text_file.h"
#include "lab/experiments/custom/custom.h"
#include "lab/experiments/mandelbrot/mandelbrot.h"
#include "tests/support/command.h"

#if WARPBROT_HAS_CUDA
#include "gpu/counters.h"
#endif

namespace warpbrot::test {
namespace {

using Profile = CommandTest;
using SlowGpuProfile = GpuCommandTest;

constexpr const char* endless_loop =
    "int start(unsigned i) { return i; }\nint step(int n) { return n ^ 1; }\nbool done(int n) { return n < "
    "0; }\n";

std::string example(const std::string& name) {
  return source_path("examples/custom/" + name + ".cu");
}

double efficiency(const Json& row, const char* source) {
  return row.at("warp_efficiency_pct").at(source).get<double>();
}

TEST_F(Profile, WithoutAGpuPredictsEachKernelAndTimesNone) {
  const Json report = json_of("profile mandelbrot --backend cpu --size 96x64");
  EXPECT_EQ(report["schema"], 1);
  EXPECT_EQ(report["settings"]["width"], 96);
  EXPECT_TRUE(report["machine"]["gpu"].is_null());
  for (const KernelInfo& kernel : kernel_table) {
    const Json row = row_of(report, std::string(kernel.name));
    const bool on_cpu = kernel.backend == Backend::cpu;
    EXPECT_EQ(row.at("ms").is_null(), !on_cpu) << row;
    EXPECT_EQ(row.at("warp_efficiency_pct").at("predicted").is_null(), on_cpu) << row;
    EXPECT_TRUE(row.at("warp_efficiency_pct").at("counter").is_null()) << row;
  }
  EXPECT_GT(efficiency(row_of(report, "sorted"), "predicted"),
            efficiency(row_of(report, "natural"), "predicted"));
  EXPECT_LT(efficiency(row_of(report, "shuffled"), "predicted"), 30);
}

TEST_F(Profile, FitsAHundredColumnsAndEndsWithAVerdict) {
  for (const char* experiment : {"mandelbrot --size 64x64", "evenodd --n 5000 --length 16"}) {
    const std::string out = run_ok(std::string("profile ") + experiment).out;
    EXPECT_THAT(out, HasSubstr("\nVerdict\n- "));
    for (const std::string_view line : split(out, '\n')) {
      const auto starts_character = [](unsigned char byte) { return byte >> 6 != 2; };
      EXPECT_LE(std::ranges::count_if(line, starts_character), 100) << line;
    }
  }
}

TEST_F(Profile, ShowsEachVariantsSourceAndNoColumnOfDashes) {
  EXPECT_THAT(run_ok("profile mandelbrot --backend cpu --size 32x32").out,
              AllOf(HasSubstr("x = inside ? next_x : x;"), HasSubstr("tickets.draw(wanting)"),
                    Not(HasSubstr("occupancy"))));
  EXPECT_THAT(run_ok("profile mandelbrot kf-1e50 --backend cpu --size 8x8 --no-sweeps").out,
              HasSubstr("pixel.move_by_skip(maths, skip)"));
  EXPECT_THAT(run_ok("profile evenodd --backend cpu --n 64 --length 8 --html r.html").out,
              AllOf(HasSubstr("2 * lane + warp % 2"), HasSubstr("time: 16 instructions"),
                    Not(HasSubstr("occupancy"))));
  EXPECT_THAT(read_file(folder / "r.html"),
              AllOf(HasSubstr("time: 8 instructions"), HasSubstr("k &lt; length")));
}

TEST_F(Profile, HoldsDeepKernelsAgainstTheCeilingByTheirMoves) {
  const Json report = json_of("profile mandelbrot kf-1e14 --backend cpu --size 40x30 --no-sweeps");
  const Json row = row_of(report, "scalar");
  const double per_second = 6000 * report["settings"]["sum_of_turns"].get<double>() / row["ms"].get<double>();
  EXPECT_NEAR(
      row["ceiling_pct"].get<double>() / 100 * report["machine"]["cpu_fma_per_s_one_thread"].get<double>(),
      per_second, per_second / 100);
}

TEST(Verdict, NamesTiesAndDisturbedMeasurements) {
  lab::Report report;
  lab::Table& table = report.add_table("kernels", "", {});
  for (const auto& [name, ms] : {std::pair("a", 1.02), {"b", 1.0}, {"c", 1.2}}) {
    lab::Row& row = table.add(name, Backend::cuda);
    row.set(lab::column::ms, ms);
    row.set(lab::column::ceiling, 101 / ms);
  }
  lab::judge_mandelbrot(report);
  EXPECT_THAT(report.verdict,
              ElementsAre(HasSubstr("Fastest: a tie of b / a, in"), HasSubstr("disturbed measurement: b ")));
}

TEST_F(Profile, WritesEveryFormatAtOnce) {
  run_ok(
      "profile mandelbrot --backend cpu --size 800x40 --heatmap h.png --warp 8x4 --html r.html --csv r.csv");
  EXPECT_EQ(read_png(folder / "h.png").width, 800);
  EXPECT_THAT(read_file(folder / "r.html"),
              AllOf(HasSubstr("<svg"), HasSubstr("data:image/png;base64,"), Not(HasSubstr("http"))));
  EXPECT_THAT(read_file(folder / "r.csv"),
              AllOf(testing::StartsWith("name,backend,ms,"), HasSubstr("machine.cpu")));
}

TEST_F(Profile, PredictsHalfTheLanesForEvenAndOdd) {
  const Json report = json_of("profile evenodd --backend cpu --n 8192 --length 8");
  EXPECT_EQ(efficiency(row_of(report, "divergent", "lane"), "predicted"), 50);
  EXPECT_EQ(efficiency(row_of(report, "regrouped", "lane"), "predicted"), 100);
  EXPECT_EQ(row_of(report, "branchless", "lane")["useful_pct"], 50);
  EXPECT_EQ(efficiency(row_of(report, "divergent, 32 paths"), "predicted"), 100.0 / 32);
}

TEST_F(Profile, RefusesBadInputAndLeavesNoReport) {
  write_file(folder / "half.cu", "bool condition(unsigned i) { return i; }\n// if_true(i)\n");
  const auto refuses = [&](const std::string& line, const std::string& cause) {
    expect_refusal("profile " + line + " --json r.json --html r.html", cause);
  };
  refuses("mandelbrot --warps 8x3", "32 lanes");
  refuses("mandelbrot --blocks 64,,128", "--blocks");
  refuses("mandelbrot --blocks 2048", "1024");
  refuses("mandelbrot nowhere", "neither a file nor a scene");
  refuses("mandelbrot --heatmap missing/h.png", "does not exist");
  refuses("evenodd --paths 33", "--paths");
  refuses("evenodd --n 0", "--n");
  refuses("custom missing.cu", "missing.cu");
  refuses("custom half.cu", "if_true");
  expect_refusal("profile oddeven", "mandelbrot, evenodd, abs, custom");
}

TEST_F(Profile, RunsAUsersLoopHoweverItWasSaved) {
  write_file(folder / "<b>&.cu",
             "\xef\xbb\xbfint start(unsigned i) { return i % 32 == 0 ? 64 : 0; }\r\n"
             "int step(int n) { return n - 1; }\r\nbool done(int n) { return n < 1; }\r\n");
  const Json report = json_of("profile custom <b>&.cu --n 4096 --backend cpu --html r.html");
  EXPECT_GT(row_of(report, "scalar")["ms"], 0);
  EXPECT_THAT(read_file(folder / "r.html"), AllOf(Not(HasSubstr("<b>")), HasSubstr("n &lt; 1")));
}

TEST_F(Profile, StopsALoopThatNeverEnds) {
  write_file(folder / "endless.cu", endless_loop);
  expect_refusal("profile custom endless.cu --json r.json", "step limit");
}

TEST_F(Profile, PointsAtTheLineOfACompileError) {
  write_file(folder / "bad.cu", replaced(endless_loop, "n ^ 1", "oops"));
  const Outcome outcome = run("profile custom bad.cu");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, AllOf(testing::ContainsRegex("bad.cu[(:]2"), HasSubstr("oops")));
}

#if WARPBROT_HAS_CUDA

TEST(Nvrtc, CompilesEachExample) {
  for (const char* name : {"collatz", "random_walk", "two_roots"}) {
    const auto code = lab::UserCode::parse(name, read_text_file(example(name)));
    EXPECT_THAT(code.compile_for_gpu(90, Progress()).ptx, HasSubstr(".entry warpbrot_remedy_instrumented"))
        << name;
  }
}

TEST_F(Profile, ShowsThatTheClassicHasNoBranch) {
  const Json report = json_of("profile evenodd --backend cpu --n 64 --length 1 --no-sweeps");
  EXPECT_EQ(row_of(report, "with if")["ptx_branches"], 0);
  EXPECT_EQ(row_of(report, "with if")["machine_branches"], 0);
  EXPECT_THAT(run_ok("profile evenodd --backend cpu --n 64 --length 1 --no-sweeps").out,
              testing::ContainsRegex("with if +[A-Z0-9 ]*FSEL[A-Z0-9 ]*EXIT\n"));
}

class CustomOnSimulator : public CommandTest {
 protected:
  Json profile(const std::string& code, const std::string& more = "") {
    write_file(folder / "a.cu", code);
    return json_of("profile custom a.cu --n 5000 --backend cpu " + more);
  }
  double predicted(const std::string& code) {
    return efficiency(row_of(profile(code), "divergent"), "predicted");
  }

  const std::string chain =
      "__device__ float chain(float v, float c) { for (int k = 0; k < 999; ++k) v = v * c + c; return v; }\n";
};

TEST_F(CustomOnSimulator, CountsRealInstructions) {
  EXPECT_GT(predicted("bool condition(unsigned i) { return i % 2; } int if_true(unsigned) { return 1; } int "
                      "if_false(unsigned) { return 2; }"),
            99);
  EXPECT_NEAR(predicted(chain + "bool condition(unsigned i) { return i % 32 == 0; } float if_true(unsigned "
                                "i) { return chain(i, 0.5f); } float if_false(unsigned) { return 0; }"),
              4.5, 1.4);
  // Equal trip counts, and a branch inside the step.
  EXPECT_NEAR(
      predicted(chain + "struct S { unsigned i; int n; float v; }; S start(unsigned i) { return {i, 0, 1}; } "
                        "S step(S s) { if (s.i % 4 == 0) s.v = chain(s.v, 0.5f); ++s.n; return s; } bool "
                        "done(S s) { return s.n == 3; } float result(S s) { return s.v; }"),
      26, 2);
}

TEST_F(CustomOnSimulator, TakesWhatNvccTakes) {
  write_file(folder / "mine.h", "#include <stdio.h>\n#include <cuda_fp16.h>\n");
  const Json report = profile(R"(#include "mine.h"
namespace {
__device__ bool condition(unsigned i) { return threadIdx.x % warpSize < 3; }
__device__ float if_true(unsigned i) { return rsqrtf(__powf(i + 1.0f, 1.5f)); }
__device__ float if_false(unsigned i) { return __float2half(i); }
})");
  for (const char* form : {"divergent", "branchless", "regrouped"})
    EXPECT_GT(efficiency(row_of(report, form), "predicted"), 0);
}

TEST_F(CustomOnSimulator, LeavesOutARemedyThatChangesTheResults) {
  const Json report = profile(
      "bool condition(unsigned i) { return i % 2; } int if_true(unsigned) { return threadIdx.x; } int "
      "if_false(unsigned) { return 2; }");
  EXPECT_TRUE(row_of(report, "regrouped")["useful_pct"].is_null());
  EXPECT_THAT(report["advice"].dump(), HasSubstr("moves elements to other threads"));
}

TEST_F(CustomOnSimulator, SavesTheBestFormAsAFileThatRuns) {
  profile(read_file(example("two_roots")), "--save best.cu");
  write_file(folder / "best.cu", read_file(folder / "best.cu") +
                                     "int main() { double* p; cudaMalloc(&p, 8000); run_all(p, 1000); }");
  EXPECT_THAT(json_of("profile program best.cu --backend cpu")["kernels"][0]["name"].get<std::string>(),
              HasSubstr("regrouped"));
  expect_refusal("profile custom a.cu --save ./a.cu", "another name");
}

TEST(Cupti, KnowsOurMetricsOnEachGeneration) {
  if (gpu::runtime_version() >= 13020 && gpu::driver_version() == 0)
    GTEST_SKIP() << "Without a driver, CUPTI 13.2 recurses until the stack ends.";
  for (const char* chip : {"TU102", "GA100", "AD102", "GH100"}) {
    EXPECT_GE(gpu::CounterReader::passes_on(chip), 1U) << chip;
  }
}

TEST(Cupti, ADenialSaysWhatToDo) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // a fresh process, since the library is loaded once
  const auto start_denied = [] {
    setenv("WARPBROT_CUPTI_LIBRARY", denying_cupti().c_str(), 1);
    std::fputs(message_from<GpuError>(gpu::CounterReader::start_cupti).c_str(), stderr);
    std::_Exit(0);
  };
  EXPECT_EXIT(start_denied(), testing::ExitedWithCode(0), "ERR_NVGPUCTRPERM.*run as root");
}

#endif

TEST_F(SlowGpuProfile, CarriesOnWhenCountersAreDenied) {
  options.environment["WARPBROT_CUPTI_LIBRARY"] = denying_cupti();
  const Json report = json_of("profile mandelbrot --size 256x256 --no-sweeps");
  const Json row = row_of(report, "divergent");
  EXPECT_TRUE(row["warp_efficiency_pct"]["counter"].is_null());
  EXPECT_GT(row["ms"], 0);
  EXPECT_THAT(report["advice"].dump(), HasSubstr("ERR_NVGPUCTRPERM"));
  for (const char* kernel : {"divergent", "tiled", "branchless", "unrolled"}) {
    EXPECT_NEAR(efficiency(row_of(report, kernel), "instrumented"),
                efficiency(row_of(report, kernel), "predicted"), 1e-3);
  }
}

TEST_F(SlowGpuProfile, SkipsABlockThatHasTooFewRegistersAndSaysSo) {
  const Json report = json_of("profile mandelbrot kf-4e533 --size 64x64 --backend cuda --no-counters");
  EXPECT_GT(row_of(report, "block 256")["ms"], 0);
  EXPECT_TRUE(row_of(report, "block 1024")["ms"].is_null());
  EXPECT_THAT(report["advice"].dump(), AllOf(HasSubstr("block 1024"), HasSubstr("registers")));
}

TEST_F(SlowGpuProfile, MeasuresOneWarpExactly) {
  for (const auto& [trips, expected] : {std::pair{"4096", 100.0}, {"i == 3 ? 4096 : 0", 100.0 / 32}}) {
    write_file(folder / "warp.cu",
               std::string("float start(unsigned i) { return ") + trips +
                   "; }\nfloat step(float n) { return n - 1; }\nbool done(float n) { return n < 1; }\n");
    const Json row =
        row_of(json_of("profile custom warp.cu --n 32 --backend cuda --no-counters"), "divergent");
    EXPECT_EQ(efficiency(row, "instrumented"), expected);
    EXPECT_NEAR(efficiency(row, "predicted"), expected, 0.5);
  }
}

TEST_F(SlowGpuProfile, VerifiesEveryFormAtARaggedSize) {
  for (const std::string& experiment :
       {std::string("evenodd"), "custom " + example("collatz"), "custom " + example("two_roots")}) {
    const Json report = json_of("profile " + experiment + " --n 10007 --backend cuda --no-counters");
    for (const Json& row : report["rows"]) EXPECT_EQ(row.at("verified"), true) << row;
  }
}

TEST_F(SlowGpuProfile, StopsALoopThatNeverEnds) {
  write_file(folder / "endless.cu", endless_loop);
  expect_refusal("profile custom endless.cu --backend cuda", "step limit");
}

}  // namespace
}  // namespace warpbrot::test
