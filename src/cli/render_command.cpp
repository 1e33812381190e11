#include <fmt/format.h>

#include "base/output_set.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "cli/render_report.h"
#include "cli/work_flags.h"
#include "jobs/batch.h"

namespace warpbrot::cli {
namespace {

namespace fs = std::filesystem;

struct RenderFlags {
  std::vector<std::string> places;
  Text output, counts, json, location, style, verify;
  Text format, depth, quality, dpi;
  bool minibrot = false;
  bool iterate = false;
  SettingFlags settings;
  WorkFlags work;
};

FormatChoice format_choice(const RenderFlags& flags) {
  FormatChoice choice;
  if (flags.format) choice.type = parse_file_type(*flags.format);
  if (flags.depth && flags.depth != "8" && flags.depth != "16")
    throw InputError(fmt::format("--depth is 8 or 16 bits, not {}", in_quotes(*flags.depth)));
  if (flags.depth) choice.depth = flags.depth == "8" ? 8 : 16;
  if (flags.quality) choice.quality = static_cast<int>(parse_whole(*flags.quality, "--quality", 1, 100));
  // JPEG has 16 bits for it.
  if (flags.dpi) choice.dpi = static_cast<int>(parse_whole(*flags.dpi, "--dpi", 1, 65'535));
  return choice;
}

Options format_options(RenderFlags& flags) {
  const std::string group = "File";
  std::vector<std::string> types;
  types.reserve(file_types.size());
  for (const FileTypeInfo& type : file_types) types.emplace_back(type.name);
  return {
      {"--format", &flags.format, "NAME",
       names_in(file_types) + ", where no ending tells: for FOLDER/ and for - (png)", group, false, types},
      {"--depth", &flags.depth, "BITS", "8 or 16, for PNG and TIFF (8)", group, false, {"8", "16"}},
      {"--quality", &flags.quality, "N",
       fmt::format("of a JPEG, from 1 to 100 ({})", PictureFormat().quality), group},
      {"--dpi", &flags.dpi, "N", "the pixels to an inch in print", group},
      {"--iterate", &flags.iterate, "", "iterate even if PLACE is an EXR that could be recoloured", group}};
}

// Returns what --json reports. In a batch of so many `pictures`, writing that is left to the caller.
lab::Facts render_place(const RenderFlags& flags, const Text& place, const Text& output,
                        std::optional<std::size_t> pictures) {
  const Stopwatch total;
  const Place loaded = flags.settings.checked_place(place);
  const PictureOrder order{
      .settings = {loaded.recipe, flags.work.engine(flags.settings), flags.settings.automatic_iterations()},
      .files = {output, flags.counts, pictures ? std::nullopt : flags.json, flags.location, flags.style},
      .format = format_choice(flags),
      .field = flags.iterate ? std::nullopt : place,
      .work = flags.work.read(),
      .go_to_minibrot = flags.minibrot,
      .pixels_to_verify =
          flags.verify ? static_cast<int>(parse_whole(*flags.verify, "--verify", 1, 1'000'000)) : 0,
      .pictures = static_cast<double>(pictures.value_or(1)),
      .released = loaded.released};
  lab::Facts facts;
  const auto report = [&](const PictureResult& result) {
    if (output) facts = picture_facts(order, result, total.ms());
    return lab::to_json(facts);
  };
  ConsoleListener console;
  const PictureResult result = make_picture(order, report, console, command_progress());
  if (!result.used_standard_output && flags.json != "-") print_result(picture_summary(order, result));
  if (const auto& found = result.verification; found && found->wrong > 0)
    throw Error(fmt::format("{} of {} sampled pixels have a wrong count", found->wrong, found->checked));
  return facts;
}

void render_batch(RenderFlags flags) {
  if (flags.counts || flags.location || flags.style)
    throw InputError(
        "--counts, --save-location and --save-style name one file, so they cannot go with -o FOLDER/");
  if (flags.places.empty()) flags.places = {"home"};
  // A bad flag is refused once, not for every place.
  static_cast<void>(flags.settings.place(std::nullopt));
  static_cast<void>(flags.settings.engine());
  static_cast<void>(flags.work.read());
  const FileType type = format_choice(flags).format_for({}).type;
  command_progress();
  make_folder(*flags.output);
  OutputSet outputs;
  OutputFile* const json = outputs.open(flags.json);

  lab::FactList renders{"renders", {}};
  BatchNames names(*flags.output, flags.places, info(type).ending);
  int failures = 0;
  bool all_bad_input = true;
  for (const std::string& place : flags.places) {
    lab::Facts& facts = renders.items.emplace_back(lab::Facts{{"place", place}, {"error", {}}});
    try {
      facts.merge(render_place(flags, place, names.path_for(place).string(), flags.places.size()));
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      const std::string_view message = error.what();
      complain(message.find(in_quotes(place)) != std::string_view::npos
                   ? std::string(message)
                   : fmt::format("{}: {}", in_quotes(place), message));
      facts.set("error", message);
      ++failures;
      all_bad_input = all_bad_input && dynamic_cast<const InputError*>(&error) != nullptr;
    }
  }
  if (json != nullptr) json->write(lab::to_json({{"schema", 1}}, {renders}));
  outputs.commit();
  if (failures == 0) return;
  const std::string summary = fmt::format("{} of {} places failed", failures, flags.places.size());
  if (all_bad_input) throw InputError(summary);
  throw Error(summary);
}

void render(const RenderFlags& flags) {
  if (!flags.output && (!(flags.location || flags.style) || flags.counts || flags.json))
    throw InputError("warpbrot render needs -o FILE.png");
  std::error_code ignored;
  const bool several = flags.places.size() > 1;
  if (flags.output && (flags.output->ends_with('/') || (several && fs::is_directory(*flags.output, ignored))))
    return render_batch(flags);
  if (several)
    throw InputError(
        fmt::format("unexpected argument {}: several places need -o FOLDER/", in_quotes(flags.places[1])));
  render_place(flags, flags.places.empty() ? Text() : flags.places.front(), flags.output, std::nullopt);
}

}  // namespace

Command render_command() {
  const auto flags = std::make_shared<RenderFlags>();
  Text unused;
  Option places = place_option(unused);
  places.target = &flags->places;
  const Options own{
      places,
      {"-o,--output", &flags->output, "FILE",
       "a .png, .jpg, .tif or .exr, which carries its own view and colours; FOLDER/ for several places"},
      {"--save-location", &flags->location, "FILE",
       "the view as a .kfr or .f3.toml file; -o may then be left out"},
      {"--save-style", &flags->style, "FILE", "the colour settings, for --style; -o may then be left out"},
      {"--counts", &flags->counts, "FILE.npy", "each pixel's escape count, as a NumPy array"},
      {"--json", &flags->json, "FILE", "what was chosen and the time of each stage; - is standard output"},
      {"--minibrot", &flags->minibrot, "", "go to the nearest minibrot first"},
      {"--verify", &flags->verify, "N", "check N pixels by direct iteration in MPFR"}};
  return {"render",
          "Draw places to PNG, JPEG, TIFF or EXR files",
          own + format_options(*flags) + flags->settings.options() + flags->work.options(),
          [flags] { render(*flags); },
          {}};
}

}  // namespace warpbrot::cli
