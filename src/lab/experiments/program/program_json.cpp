// A program's profile for other programs.
#include <nlohmann/json.hpp>
#include <set>

#include "lab/experiments/program/program.h"
#include "lab/experiments/program/remedies.h"

namespace warpbrot::lab {
namespace {

using ProfileJson = nlohmann::ordered_json;

ProfileJson or_null(std::optional<double> number) {
  return number ? ProfileJson(*number) : ProfileJson();
}

ProfileJson by_source(std::optional<double> simulated, std::optional<double> counted) {
  return {{"simulated", or_null(simulated)}, {"counter", or_null(counted)}};
}

// Of one line, or of all.
ProfileJson instructions_json(const ProfiledKernel& kernel, const simt::SourceLine* line) {
  const auto issued = [&](const simt::LineUses& uses) -> std::optional<double> {
    if (line == nullptr) return uses.total.instructions;
    return uses.lines.contains(*line) ? std::optional(uses.lines.at(*line).instructions) : std::nullopt;
  };
  return by_source(kernel.simulated ? issued(kernel.simulated->uses) : std::nullopt,
                   kernel.counted ? issued(*kernel.counted) : std::nullopt);
}

ProfileJson kernel_json(const ProfiledKernel& kernel) {
  std::set<simt::SourceLine> known;
  for (const simt::LineUses* uses : {kernel.uses(), kernel.counted ? &*kernel.counted : nullptr}) {
    if (uses == nullptr) continue;
    for (const auto& [line, use] : uses->lines) known.insert(line);
  }
  ProfileJson lines = ProfileJson::array();
  for (const simt::SourceLine& line : known) {
    const auto [simulated, counted] = kernel.lanes_at(line);
    lines.push_back({{"file", line.file},
                     {"line", line.line},
                     {"lanes", by_source(simulated, counted)},
                     {"warp_instructions", instructions_json(kernel, &line)}});
  }
  return {{"name", kernel.name},
          {"launches", kernel.launches},
          {"ms", or_null(kernel.ms)},
          {"non_predicated_pct", by_source(kernel.simulated_percent(), kernel.counted_percent())},
          {"warp_instructions", instructions_json(kernel, nullptr)},
          {"lines", lines}};
}

}  // namespace

std::string to_json(const ProgramProfile& profile, const Report& report) {
  ProfileJson json = ProfileJson::parse(to_json(report));
  json["failure"] = profile.failure.empty() ? ProfileJson() : ProfileJson(profile.failure);
  json["kernels"] = json["causes"] = ProfileJson::array();
  for (const ProfiledKernel& kernel : profile.kernels) json["kernels"].push_back(kernel_json(kernel));
  for (const auto& [kernel, cause, share] : ranked_causes(profile)) {
    json["causes"].push_back({{"kernel", kernel->name},
                              {"file", cause->line.file},
                              {"line", cause->line.line},
                              {"kind", remedy_for(cause->kind).key},
                              {"predicated", cause->is_predicated},
                              {"idle_lane_slots", cause->idle_slots},
                              {"kernel_pct", 100 * share}});
  }
  json.erase("rows");  // the two lists hold all that they do
  return json.dump(2, ' ', false, ProfileJson::error_handler_t::replace) + '\n';
}

}  // namespace warpbrot::lab
