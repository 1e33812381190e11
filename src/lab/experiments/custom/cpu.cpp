#include <fmt/format.h>

#include <cstdlib>

#include "base/child_process.h"
#include "base/text.h"
#include "base/text_file.h"
#include "lab/bench/embedded.h"
#include "lab/bench/timing.h"
#include "lab/experiments/custom/custom.h"

namespace warpbrot::lab {
namespace {

// Enough of CUDA's vocabulary for plain arithmetic to compile as C++.
constexpr std::string_view cuda_words = R"(
#include <math.h>
#include <stdint.h>
#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline
template <typename T> T min(T a, T b) { return b < a ? b : a; }
template <typename T> T max(T a, T b) { return a < b ? b : a; }
constexpr int warpSize = 32;
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(bits); }
)";

constexpr double patience_seconds = 60;

// Returns the compiler's complaint, or nothing.
std::string build(const UserCode& code, const ScratchFolder& folder, const Progress& progress) {
  write_embedded_sources(folder.path("."));
  write_source(folder.path("cuda_runtime.h"), "");
  write_source(folder.path("main.cpp"),
               std::string(cuda_words) + code.wrapped("lab/experiments/custom/host.h"));
  const char* const compiler = std::getenv("CXX");
  std::vector<std::string> command{compiler != nullptr ? compiler : "c++",
                                   "-std=c++20",
                                   "-O3",
                                   "-march=native",
                                   "-ffp-contract=off",
                                   "-fno-math-errno",
                                   "-fno-trapping-math",
                                   "-w",
                                   "-pthread",
                                   "-I",
                                   folder.path(""),
                                   folder.path("main.cpp"),
                                   "-o",
                                   folder.path("program")};
  for (const std::string& include : code.include_folders) command.insert(command.end(), {"-I", include});
  const Exit exit = ChildProcess(command).wait(progress, patience_seconds);
  if (exit.ok()) return {};
  for (const std::string_view line : split(exit.output, '\n')) {
    const std::size_t undefined = line.find("undefined reference");
    if (undefined != std::string_view::npos)
      return fmt::format("as plain C++, it has an {}", line.substr(undefined));
    if (line.find("error") != std::string_view::npos) return fmt::format("as plain C++, {}", line);
  }
  return "the C++ compiler failed with " + exit.how();
}

std::vector<Timing> read_times(const std::string& output, const CustomSettings& settings) {
  std::vector<Timing> timings;
  for (const std::string_view line : split(output, '\n')) {
    const auto words = split(line, ' ');
    if (words.size() < 2 || words[0] != "warpbrot") continue;  // the user's code may print too
    if (words[1] == "differs")
      throw InputError(
          "the forms disagree on the CPU: the functions must depend on nothing but their arguments");
    if (words[1] == "stuck") throw_stuck(settings, static_cast<unsigned>(Decimal(words.at(2)).to_double()));
    std::vector<double> samples;
    for (std::size_t i = 2; i < words.size(); ++i) samples.push_back(Decimal(words[i]).to_double());
    timings.push_back(Timing::of(samples));
  }
  return timings;
}

}  // namespace

std::optional<CustomResults> measure_custom_on_cpu(Lab& lab, const UserCode& code,
                                                   const CustomSettings& settings, Table& table,
                                                   std::string& why_not) {
  const std::array<Row*, 3> rows{&table.add("scalar", Backend::cpu),
                                 &table.add("simd, 1 thread", Backend::cpu),
                                 &table.add("simd, all threads", Backend::cpu)};
  const ScratchFolder folder;
  try {
    why_not = build(code, folder, lab.progress);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    why_not = std::string(error.what()) + "; install a C++ compiler or set CXX";
  }
  if (!why_not.empty()) return std::nullopt;

  const Exit exit = ChildProcess({folder.path("program"), std::to_string(settings.elements),
                                  std::to_string(settings.step_limit), std::to_string(lab.threads()),
                                  folder.path("results")})
                        .wait(lab.progress, patience_seconds);
  if (exit.timed_out) {
    throw InputError(
        fmt::format("{} ran for over {} s on the CPU: look for an endless loop inside a function, lower --n, "
                    "or use --backend cuda",
                    in_quotes(code.name), patience_seconds));
  }
  if (!exit.ok()) throw InputError(fmt::format("{} failed on the CPU: {}", in_quotes(code.name), exit.how()));
  const std::vector<Timing> timings = read_times(exit.output, settings);
  if (timings.size() != rows.size())
    throw InputError(fmt::format("{} prints too much, or ends the program", in_quotes(code.name)));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i]->set("verified", true);
    timings[i].write_to(*rows[i]);
  }

  CustomResults results(settings.elements);
  open_input(folder.path("results"))
      .read(reinterpret_cast<char*>(results.data()),
            static_cast<std::streamsize>(results.size() * sizeof(CustomResult)));
  return results;
}

}  // namespace warpbrot::lab
