// `profile program`, with the real nvcc.
#include <csignal>

#include "tests/support/command.h"

namespace warpbrot::test {
namespace {

class ProfileProgram : public CommandTest {
 protected:
  void SetUp() override {
    if (!gpu::built_with_cuda) GTEST_SKIP() << "a build without CUDA may have no nvcc";
  }

  // `launch` may use `p`, which points to 1024 zeros.
  void write_program(const std::string& kernels, const std::string& launch) {
    write_file(folder / "a.cu", kernels +
                                    "\n#include <cstdio>\n#include <cstdlib>\nint main(int argc, char** "
                                    "argv) { int* p; cudaMalloc(&p, 4096);"
                                    "cudaMemset(p, 0, 4096); " +
                                    launch + "; cudaDeviceSynchronize(); }\n");
  }

  Outcome simulate(const std::string& more = "a.cu") {
    return run("profile program --backend cpu --json r.json " + more);
  }
  Json report() { return Json::parse(read_file(folder / "r.json")); }

  // What it prints itself.
  std::string output_of(const std::string& name, const std::string& backend) {
    return run_ok("profile program --json - --backend " + backend + " " +
                  source_path("tests/simt/programs/" + name))
        .err;
  }

  const std::string all_features =
      "memories right\ngrid right\nrecursion right\nvirtual right\nlock right\nmaths right\nhalves right\n"
      "curand right\ntoo wide right\nprintf -3  2.50 text 1099511627776\n";
};

TEST_F(ProfileProgram, GivesEachInstructionTheResultsOfARealCard) {
  EXPECT_EQ(output_of("instructions.cu", "cpu"),
            read_file(source_path("tests/simt/programs/instructions.txt")));
}

TEST_F(ProfileProgram, RunsWhatCoursesUse) {
  EXPECT_EQ(output_of("features.cu", "cpu"), all_features);
}

TEST_F(ProfileProgram, RunsThrustAndCubSlow) {
  EXPECT_EQ(output_of("libraries.cu", "cpu"), "reduce right\ncopy_if right\nsort right\nscan right\n");
}

TEST_F(ProfileProgram, FindsEveryPlainFormOfProfileCustomRight) {
  EXPECT_EQ(output_of("plain_forms.cu", "cpu"), "0 wrong\n");
}

TEST_F(ProfileProgram, TellsTheKindsApart) {
  write_program(R"(__device__ float work(float v) { for (int k = 0; k < 99; ++k) v = v * v + 0.1f; return v; }
__global__ void fill(int* p) { p[threadIdx.x] = threadIdx.x * 2654435761u >> 27; }
__global__ void by_index(int* p) { if (threadIdx.x % 2) p[512] = work(p[0]); }
__global__ void by_data(int* p) { if (p[threadIdx.x] < 4) p[512] = work(p[0]); }
__global__ void uneven(int* p) { int v = 1; for (int k = p[threadIdx.x]; k > 0; --k) v = v * v + k; p[512] = v; }
__global__ void ragged(int* p) { if (blockIdx.x * 32 + threadIdx.x < 40) p[512] = work(p[0]); }
__global__ void short_side(int* p) { if (threadIdx.x % 2) p[600] = 1; p[threadIdx.x] = 2; } // <b>&)",
                "fill<<<1, 256>>>(p); by_index<<<1, 256>>>(p); by_data<<<1, 256>>>(p); uneven<<<1, "
                "256>>>(p); ragged<<<2, 32>>>(p); short_side<<<1, 256>>>(p)");
  const Outcome outcome = simulate("a.cu --html r.html");
  ASSERT_EQ(outcome.status, 0) << outcome;
  std::map<std::string, std::string> first_causes;
  const Json found = report();
  for (const Json& cause : found["causes"])
    first_causes.emplace(cause["kernel"], cause["predicated"] ? "predicated" : cause["kind"]);
  EXPECT_EQ(first_causes, (std::map<std::string, std::string>{{"by_index", "thread_index"},
                                                              {"by_data", "data"},
                                                              {"uneven", "loop_length"},
                                                              {"ragged", "ragged_edge"},
                                                              {"short_side", "predicated"}}));
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("Remedy: chosen by data"), HasSubstr("atomicAdd(&listed"),
                                 HasSubstr("The worst warp at a.cu:")));
  EXPECT_THAT(read_file(folder / "r.html"),
              AllOf(HasSubstr("&lt;b&gt;&amp;"), Not(HasSubstr("<b>")), HasSubstr("<svg")));
}

// ptxas turns this loop's exit into a branch back, which every lane takes.
TEST_F(ProfileProgram, SeesNoIdleLanesInAnEvenLoop) {
  write_program("__global__ void k(int* p) { for (int i = 0; i < 999; ++i) atomicAdd(p + threadIdx.x, i); }",
                "k<<<1, 64>>>(p)");
  simulate();
  EXPECT_GT(report()["kernels"][0]["non_predicated_pct"]["simulated"], 99);
}

TEST_F(ProfileProgram, TakesFilesHeadersMacrosAndArguments) {
  std::filesystem::create_directory(folder / "headers");
  write_file(folder / "headers/b.h", "int twice(int x);\n");
  write_file(folder / "b.cpp", "int twice(int x) { return 2 * x; }\n");
  write_program("#include <b.h>\n__global__ void k(int* p) { p[threadIdx.x] = 1; }",
                R"(k<<<1, 32>>>(p); printf("%d %s %s\n", twice(N), argv[1], argv[2]))");
  const Outcome outcome = simulate("-I headers -DN=21 a.cu b.cpp -- --help x.cu");
  EXPECT_THAT(outcome.out, AllOf(testing::StartsWith("42 --help x.cu\n"), HasSubstr("Nothing to fix")))
      << outcome;
}

TEST_F(ProfileProgram, ReportsWhatRanBeforeAFailure) {
  write_program(
      "__global__ void k(int* p) {\n  p[threadIdx.x + 1000] = 1;\n}",
      "k<<<1, 8>>>(p); if (*argv[1] == 'a') abort(); if (*argv[1] == 'e') exit(3); k<<<1, 32>>>(p)");
  for (const auto& [argument, cause] : {std::pair("a", "Aborted"),
                                        {"e", "exit status 3"},
                                        {"b", "a.cu:2: in k, block (0, 0, 0), thread (24, 0, 0): a write"}}) {
    const Outcome outcome = simulate(std::string("a.cu -- ") + argument);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(report()["kernels"][0]["name"], "k");
  }
}

TEST_F(ProfileProgram, RefusesByNameAndLine) {
  expect_refusal("profile program missing.cu", "missing.cu");
  expect_refusal("profile program notes.txt", "no source file");
  write_program("\n__global__ void k() { oops(); }", "");
  EXPECT_THAT(simulate().err, AllOf(HasSubstr("a.cu(2)"), HasSubstr("oops")));
  write_program("\nvoid f() { cudaDestroyTextureObject(0); }", "f()");
  expect_refusal("profile program a.cu --backend cpu --json r.json",
                 "a.cu:2: the simulator lacks cudaDestroyTextureObject");
  options.environment["WARPBROT_NVCC"] = "/no/nvcc";
  expect_refusal("profile program a.cu", "WARPBROT_NVCC", 1);
}

TEST_F(ProfileProgram, LeavesNothingBehindWhenInterrupted) {
  write_program("__global__ void k(volatile int* p) { while (*p == 0) {} }",
                R"(puts("started"); fflush(stdout); k<<<1, 32>>>(p))");
  options.environment["TMPDIR"] = folder.path();
  Program program(words("profile program a.cu --backend cpu --json r.json --step-limit 1e15"), options);
  ASSERT_TRUE(program.wait_until([](const Outcome& so_far) { return !so_far.out.empty(); }));
  program.send(SIGINT);
  EXPECT_EQ(program.finish().signal, SIGINT);
  EXPECT_THAT(folder.names(), ElementsAre("a.cu"));
}

TEST_F(ProfileProgram, FindsThatTheExamplesCureDoesTheSameInFewerInstructions) {
  const auto profile_of = [&](const std::string& name) {
    const std::string out = simulate(source_path("examples/program/" + name) + " -- 200").out;
    return std::pair(out.substr(0, out.find('\n')),
                     report()["kernels"][0]["warp_instructions"]["simulated"].get<double>());
  };
  const auto before = profile_of("mandelbrot_before.cu");
  const auto after = profile_of("mandelbrot_after.cu");
  EXPECT_THAT(before.first, HasSubstr("total steps: "));
  EXPECT_EQ(after.first, before.first);
  EXPECT_LT(after.second, before.second / 2);
}

class GpuProfileProgramSlow : public ProfileProgram {
 protected:
  void SetUp() override { REQUIRE_GPU(); }
};

TEST_F(GpuProfileProgramSlow, TheRecordedResultsAreThisCardsToo) {
  EXPECT_EQ(output_of("instructions.cu", "cuda"),
            read_file(source_path("tests/simt/programs/instructions.txt")));
  EXPECT_EQ(output_of("features.cu", "cuda"), all_features);
  EXPECT_EQ(output_of("plain_forms.cu", "cuda"), "0 wrong\n");
}

TEST_F(GpuProfileProgramSlow, CountsAndTimesEveryKernel) {
  write_program(
      R"(__global__ void k(int* p) { if (threadIdx.x % 4 == 0) for (int i = 0; i < 999; ++i) atomicAdd(p + threadIdx.x, i); }
__global__ void second(int* p) { for (int i = 0; i < 999; ++i) atomicAdd(p + threadIdx.x, i); })",
      "k<<<4, 64>>>(p); second<<<4, 64>>>(p); k<<<4, 64>>>(p); cudaDeviceReset()");
  const Json kernels = json_of("profile program a.cu --backend cuda")["kernels"];
  ASSERT_EQ(kernels.size(), 2U);
  for (const Json& kernel : kernels) {
    EXPECT_GT(kernel["ms"], 0);
    EXPECT_EQ(kernel["launches"], kernel["name"] == "k" ? 2 : 1);
    for (const char* source : {"simulated", "counter"})
      EXPECT_NEAR(kernel["non_predicated_pct"][source].get<double>(), kernel["name"] == "k" ? 25 : 100, 5)
          << source;
  }
}

}  // namespace
}  // namespace warpbrot::test
