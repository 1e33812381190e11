#include <fmt/format.h>

#include "base/output_set.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "explorer/explorer.h"
#include "lab/experiments/doctor/doctor.h"

namespace warpbrot::cli {
namespace {

struct DoctorFlags {
  Text json;
  SettingFlags settings;
};

void doctor(const DoctorFlags& flags) {
  Progress& progress = command_progress();
  OutputSet outputs;
  OutputFile* const json = outputs.open(flags.json);
  lab::Lab lab({flags.settings.engine()}, progress);
  std::vector<lab::Finding> findings = lab::examine(lab);
  findings.push_back(
      {"window", explorer::has_window(),
       explorer::has_window()
           ? "built in"
           : "not built in: install libsdl2-dev, libimgui-dev and libfontconfig-dev, and build again"});

  std::string text;
  lab::FactList checks{"checks", {}};
  for (const auto& [name, ok, detail] : findings) {
    text += lab::wrapped(detail, fmt::format("{:<4}{:<15}", ok ? "ok" : "--", name));
    checks.items.push_back({{"name", name}, {"ok", ok}, {"detail", detail}});
  }
  lab::Facts facts{{"schema", 1}};
  facts.nest("machine", lab.report.machine);
  if (json != nullptr) json->write(lab::to_json(facts, {checks}));
  outputs.commit();
  if (!outputs.uses_standard_output()) print_result(text);
}

}  // namespace

Command doctor_command() {
  const auto flags = std::make_shared<DoctorFlags>();
  return {"doctor",
          "Check this machine, and say how to mend what is missing",
          Options{{"--json", &flags->json, "FILE", "the findings as JSON; - is standard output"}} +
              flags->settings.options({Group::hardware}),
          [flags] { doctor(*flags); },
          {}};
}

}  // namespace warpbrot::cli
