#include <fmt/format.h>

#include <filesystem>

#include "base/output_set.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "lab/experiments/program/program.h"

namespace warpbrot::cli {
namespace {

struct ProgramFlags {
  std::vector<std::string> files, include_folders, definitions, arguments;
  Text step_limit, json, html;
  bool no_counters = false;
  bool no_simulation = false;
  SettingFlags settings;
};

bool is_source_file(const std::string& word) {
  const std::string extension = std::filesystem::path(word).extension();
  return extension == ".cu" || extension == ".cpp" || extension == ".cc" || extension == ".cxx" ||
         extension == ".c";
}

lab::ProgramSettings read_program_settings(const ProgramFlags& flags) {
  for (const std::string& file : flags.files) {
    if (!is_source_file(file))
      throw InputError(in_quotes(file) +
                       " is no source file (.cu, .cpp or .c): the program's arguments go after --");
  }
  lab::ProgramSettings settings{flags.files, flags.include_folders, flags.definitions, flags.arguments};
  if (flags.step_limit)
    settings.step_limit = parse_whole(*flags.step_limit, "--step-limit", 1, 1'000'000'000'000'000);
  settings.simulate = !flags.no_simulation;
  return settings;
}

void profile_program(const ProgramFlags& flags) {
  lab::ProgramSettings settings = read_program_settings(flags);
  const lab::LabOptions options{.engine = flags.settings.engine(), .counters = !flags.no_counters};
  Progress& progress = command_progress();
  OutputSet outputs;
  OutputFile* const json_file = outputs.open(flags.json);
  OutputFile* const html_file = outputs.open(flags.html);
  if (outputs.uses_standard_output()) settings.streams = Streams::output_to_error;

  lab::Lab lab(options, progress);
  const lab::ProgramProfile profile = lab::profile_program(lab, settings);
  lab::describe(profile, lab.report);
  if (json_file != nullptr) json_file->write(lab::to_json(profile, lab.report));
  if (html_file != nullptr) html_file->write(lab::to_html(lab.report));
  progress.throw_if_cancelled();
  outputs.commit();
  if (!outputs.uses_standard_output()) print_result("\n" + lab::to_terminal(lab.report));
  if (!profile.failure.empty()) throw Error(profile.failure);
}

}  // namespace

Command program_command() {
  const auto flags = std::make_shared<ProgramFlags>();
  const Options options{
      {"FILES", &flags->files, "", "the program's source files, then -- and its arguments", "Options", true},
      {"-I,--include", &flags->include_folders, "FOLDER", "where its headers are; may be repeated"},
      {"-D,--define", &flags->definitions, "NAME=VALUE", "a macro; may be repeated"},
      {"--step-limit", &flags->step_limit, "N",
       fmt::format("the most instructions that a simulated block may issue ({})", simt::default_step_limit)},
      {"--no-counters", &flags->no_counters, "", "on a GPU, leave out the run that counts lanes"},
      {"--no-simulation", &flags->no_simulation, "",
       "on a GPU, leave out the simulated run, which finds the causes"},
      {"--json", &flags->json, "FILE", "the report as JSON; - is standard output", "Report"},
      {"--html", &flags->html, "FILE", "the report as one page", "Report"}};
  return {"program",
          "A whole CUDA program, line by line, with or without a GPU",
          options + flags->settings.options({Group::hardware}),
          [flags] { profile_program(*flags); },
          {},
          &flags->arguments};
}

}  // namespace warpbrot::cli
