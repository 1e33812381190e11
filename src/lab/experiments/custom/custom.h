// `profile custom`: the user's own branch or loop, in each of the forms that might suit it.
#pragma once

#include "gpu/runtime_compiler.h"
#include "lab/bench/lab.h"
#include "workloads/custom_job.h"

namespace warpbrot::lab {

struct CustomSettings {
  std::string path;
  unsigned elements = 1 << 20;
  unsigned step_limit = 100'000;
  std::vector<std::string> include_folders = {};
};

// Fills in lab.report. Returns the user's code in its best form, as a file of its own, or nothing if no
// GPU form could be judged.
std::string profile_custom(Lab& lab, const CustomSettings& settings);

// What the files of this experiment share.
struct UserCode {
  std::string name;
  std::string text;
  bool is_loop;
  bool has_result;
  std::vector<std::string> include_folders = {};

  // Throws InputError unless the text defines a whole branch or a whole loop.
  static UserCode parse(std::string name, std::string text);
  // The user's text, under its own name and line numbers, followed by an include of `forms`.
  [[nodiscard]] std::string wrapped(std::string_view forms) const;
  // Throws InputError with the compiler's messages, or GpuError if it is for want of a compiler.
  [[nodiscard]] gpu::Compiled compile_for_gpu(int compute_capability, const Progress& progress) const;
  // What to add to the user's text to run it in the form of this name.
  [[nodiscard]] std::string plain_form(std::string_view form, unsigned longest) const;
};

using CustomResults = std::vector<CustomResult>;

struct CustomRows {
  Row* divergent;
  Row* branchless;
  Row* remedy;
};

namespace column {
constexpr Column slots_for_each{"lane_slots_per_element", "slots", Format::figures};
}

// Refilling uses this many blocks on each multiprocessor.
constexpr int custom_resident_blocks = 4;

[[noreturn]] void throw_stuck(const CustomSettings& settings, unsigned element);
[[noreturn]] void throw_impure(const Row& form);
// For a remedy whose results differ.
void advise_of_bound_threads(Lab& lab, const Row& remedy);
bool same_results(const CustomResults& a, const CustomResults& b);

// Builds the code with the system's C++ compiler and adds its rows. If that compiler is missing or
// refuses, returns nothing and sets `why_not`.
std::optional<CustomResults> measure_custom_on_cpu(Lab& lab, const UserCode& code,
                                                   const CustomSettings& settings, Table& table,
                                                   std::string& why_not);
CustomResults measure_custom_on_gpu(Lab& lab, const UserCode& code, const gpu::Compiled& compiled,
                                    const CustomSettings& settings, const CustomRows& rows);
// Fills in the predictions. `longest` is the most steps that any loop is known to take, and it returns the
// same after its own sample. Throws simt::Fault if the simulator stops the code.
unsigned simulate_custom(Lab& lab, const UserCode& code, const gpu::Compiled& compiled,
                         const CustomSettings& settings, const CustomRows& rows, unsigned longest);

}  // namespace warpbrot::lab
