// `profile program`: which lines of a user's whole CUDA program leave lanes idle, why, and what to write
// instead.
#pragma once

#include "base/child_process.h"
#include "lab/bench/lab.h"
#include "simt/machine/simulator.h"
#include "simt/profile/kernel_profile.h"

namespace warpbrot::lab {

struct ProgramSettings {
  std::vector<std::string> files;
  std::vector<std::string> include_folders = {};
  std::vector<std::string> definitions = {};
  std::vector<std::string> arguments = {};
  std::uint64_t step_limit = simt::default_step_limit;
  bool simulate = true;  // beside a run on a GPU
  Streams streams = Streams::inherited;
};

// Over all its launches.
struct ProfiledKernel {
  std::string name;
  std::uint64_t launches = 0;
  std::optional<simt::KernelProfile> simulated = {};
  std::optional<simt::LineUses> counted = {};
  std::optional<double> ms = {};

  // The simulator's if there are any, since they go with the causes. Null if there are neither.
  [[nodiscard]] const simt::LineUses* uses() const {
    return simulated ? &simulated->uses : counted ? &*counted : nullptr;
  }
  [[nodiscard]] std::optional<double> simulated_percent() const {
    return simulated ? std::optional(simulated->uses.total.percent()) : std::nullopt;
  }
  [[nodiscard]] std::optional<double> counted_percent() const {
    return counted ? std::optional(counted->total.percent()) : std::nullopt;
  }
  // Of a line: by the simulator, then by the counters.
  [[nodiscard]] std::array<std::optional<double>, 2> lanes_at(const simt::SourceLine& line) const;
};

struct ProgramProfile {
  std::vector<ProfiledKernel> kernels;
  std::string failure;  // why the program did not end well; the rest is then what it did before
};

// Compiles and runs it. Throws InputError if it does not compile, or needs what the simulator lacks.
ProgramProfile profile_program(Lab& lab, const ProgramSettings& settings);

struct RankedCause {
  const ProfiledKernel* kernel;
  const simt::Cause* cause;
  double kernel_share;  // of its kernel's lane slots, which is also the most of its instructions that a cure
                        // can save

  // Predicated code has no branch to cure.
  [[nodiscard]] bool is_worth_curing() const { return !cause->is_predicated && kernel_share >= 0.03; }
};

// Those worth curing first, and then by idle lane slots.
std::vector<RankedCause> ranked_causes(const ProgramProfile& profile);

void describe(const ProgramProfile& profile, Report& report);
std::string to_json(const ProgramProfile& profile, const Report& report);

}  // namespace warpbrot::lab
