#include "cli/report_flags.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "cli/console.h"

namespace warpbrot::cli {

Options ReportFlags::options() {
  return {{"--json", &json, "FILE", "the report as JSON; - is standard output", "Report"},
          {"--csv", &csv, "FILE", "its rows as CSV", "Report"},
          {"--html", &html, "FILE", "one page with the tables and charts", "Report"}};
}

void ReportFlags::run(const lab::LabOptions& options, OutputSet& outputs,
                      const std::function<void(lab::Lab&)>& experiment) const {
  Progress& progress = command_progress();
  OutputFile* const json_file = outputs.open(json);
  OutputFile* const csv_file = outputs.open(csv);
  OutputFile* const html_file = outputs.open(html);

  lab::Lab lab(options, progress);
  lab.report.settings.set("backend", options.engine.backend ? name_of(*options.engine.backend) : "auto");
  {
    const ProgressBar bar(progress, "measuring");
    experiment(lab);
  }
  if (json_file != nullptr) json_file->write(lab::to_json(lab.report));
  if (csv_file != nullptr) csv_file->write(lab::to_csv(lab.report));
  if (html_file != nullptr) html_file->write(lab::to_html(lab.report));
  progress.throw_if_cancelled();
  outputs.commit();
  if (!outputs.uses_standard_output()) print_result(lab::to_terminal(lab.report));
}

std::vector<int> parse_sweep(const std::string& text, std::string_view what, int low, int high) {
  std::vector<int> values;
  for (const std::string_view part : split(text, ',')) {
    const auto value = static_cast<int>(parse_whole(part, fmt::format("each value of {}", what), low, high));
    if (std::find(values.begin(), values.end(), value) != values.end())
      throw InputError(fmt::format("{} names {} twice", what, value));
    values.push_back(value);
  }
  return values;
}

}  // namespace warpbrot::cli
