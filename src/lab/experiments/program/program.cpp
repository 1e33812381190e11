#include "lab/experiments/program/program.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "base/text_file.h"
#include "lab/experiments/program/builder.h"
#include "lab/experiments/program/records.h"
#include "simt/runtime/hosting.h"

namespace warpbrot::lab {
namespace {

constexpr int simulated_compute_capability = 90;

// Returns why it did not end well, or nothing.
std::string run_hosted(simt::HostedRun run, simt::RunKind kind, Streams streams, const Progress& progress) {
  run.kind = kind;
  std::filesystem::remove(run.folder.fault());
  const Exit exit = ChildProcess(simt::hosting_command(run), streams).wait(progress);
  const std::string fault = bytes_of_record(run.folder.fault());
  return !fault.empty() || exit.ok() ? fault : fmt::format("the program ended with: {}", exit.how());
}

// Counting patches the kernels, so the times come from a run of their own. Only that one is seen and judged.
std::string run_on_gpu(Lab& lab, const ProgramSettings& settings, const ProgramBuilder& builder,
                       const simt::HostedRun& run) {
  builder.link_for_gpu();
  std::string failure = run_hosted(run, simt::RunKind::timed, settings.streams, lab.progress);
  const auto advise_of = [&](std::string_view column, const std::string& cause) {
    if (!cause.empty() && cause != failure) lab.report.advise(fmt::format("{}: {}.", column, cause));
  };
  advise_of("Times", bytes_of_record(run.folder.denial()));
  std::filesystem::remove(run.folder.denial());
  if (lab.options.counters) {
    advise_of("Counters, in part", run_hosted(run, simt::RunKind::counted, Streams::captured, lab.progress));
    advise_of("Counters", bytes_of_record(run.folder.denial()));
  }
  if (!settings.simulate) return failure;
  try {
    builder.link_for_simulator();
    advise_of("The simulated column, in part",
              run_hosted(run, simt::RunKind::simulated, Streams::captured, lab.progress));
  } catch (const InputError& error) {
    advise_of("The simulated column", error.what());
  }
  return failure;
}

}  // namespace

std::array<std::optional<double>, 2> ProfiledKernel::lanes_at(const simt::SourceLine& line) const {
  const auto lanes = [&](const simt::LineUses* column) {
    return column != nullptr && column->lines.contains(line) ? std::optional(column->lines.at(line).lanes())
                                                             : std::nullopt;
  };
  return {lanes(simulated ? &simulated->uses : nullptr), lanes(counted ? &*counted : nullptr)};
}

ProgramProfile profile_program(Lab& lab, const ProgramSettings& settings) {
  if (!lab.device && !settings.simulate) throw InputError("--no-simulation needs a GPU: " + lab.why_no_gpu);
  for (const std::string& file : settings.files) read_text_file(file);  // for its errors
  lab.report.experiment = "program";
  lab.report.title = fmt::format("Idle lanes in {}", fmt::join(settings.files, ", "));
  const ScratchFolder scratch;
  simt::HostedRun run{simt::RunKind::simulated,
                      {scratch.path(".")},
                      lab.device ? lab.device->compute_capability : simulated_compute_capability,
                      lab.options.engine.device,
                      lab.threads(),
                      settings.step_limit,
                      {std::filesystem::path(settings.files.front()).replace_extension()}};
  run.arguments.insert(run.arguments.end(), settings.arguments.begin(), settings.arguments.end());
  lab.report.settings.merge(
      {{"architecture", fmt::format("sm_{}", run.compute_capability)}, {"step_limit", settings.step_limit}});
  const ProgramBuilder builder(settings, run.folder, run.compute_capability, lab.progress);

  ProgramProfile profile;
  if (lab.device) {
    profile.failure = run_on_gpu(lab, settings, builder, run);
  } else {
    builder.link_for_simulator();
    profile.failure = run_hosted(run, simt::RunKind::simulated, settings.streams, lab.progress);
  }
  profile.kernels =
      read_records(run.folder, lab.device ? run.folder.real_program() : run.folder.simulated_program());
  const auto is_counted = [](const ProfiledKernel& kernel) { return kernel.counted.has_value(); };
  if (lab.device && lab.options.counters && lab.report.advice.empty() &&
      !std::ranges::all_of(profile.kernels, is_counted))
    lab.report.advise("Counters, for some kernels: CUPTI gave none.");
  return profile;
}

std::vector<RankedCause> ranked_causes(const ProgramProfile& profile) {
  std::vector<RankedCause> ranking;
  for (const ProfiledKernel& kernel : profile.kernels) {
    if (!kernel.simulated) continue;
    for (const simt::Cause& cause : kernel.simulated->causes)
      ranking.push_back(
          {&kernel, &cause, cause.idle_slots / warp_size / kernel.simulated->uses.total.instructions});
  }
  std::ranges::stable_sort(ranking, std::greater(), [](const RankedCause& each) {
    return std::pair(each.is_worth_curing(), each.cause->idle_slots);
  });
  return ranking;
}

}  // namespace warpbrot::lab
