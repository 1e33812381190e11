#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

#include "base/child_process.h"
#include "base/output_file.h"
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
inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(bits); }
)";

constexpr double patience_seconds = 60;

void write_file(const std::string& path, std::string_view text) {
  std::filesystem::create_directories(std::filesystem::path(path).parent_path());
  OutputFile file(path);
  file.write(text);
  file.commit();
}

// Returns the compiler's complaint, or nothing.
std::string build(const UserCode& code, const ScratchFolder& folder, const Progress& progress) {
  for (const gpu::SourceFile& source : embedded_sources()) write_file(folder.path(source.name), source.text);
  write_file(folder.path("cuda_runtime.h"), "");
  write_file(folder.path("main.cpp"),
             std::string(cuda_words) + code.wrapped("lab/experiments/custom/host.h"));
  const char* const compiler = std::getenv("CXX");
  const Exit exit =
      ChildProcess({compiler != nullptr ? compiler : "c++", "-std=c++20", "-O3", "-march=native",
                    "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math", "-w", "-pthread", "-I",
                    folder.path(""), folder.path("main.cpp"), "-o", folder.path("program")})
          .wait(progress, patience_seconds);
  if (exit.ok()) return {};
  for (const std::string_view line : split(exit.output, '\n')) {
    if (line.find("error") != std::string_view::npos) return std::string(line);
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
