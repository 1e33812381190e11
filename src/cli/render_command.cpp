#include <fmt/format.h>

#include <set>

#include "base/output_set.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/render_job.h"

namespace warpbrot::cli {
namespace {

namespace fs = std::filesystem;

// Named after the place, and neither an earlier picture nor any of the places themselves.
fs::path picture_path(const std::string& place, const RenderFlags& flags, std::set<std::string>& taken) {
  fs::path stem = fs::path(place).stem();
  if (lower_case(stem.extension().string()) == ".f3") stem = stem.stem();
  for (int number = 1;; ++number) {
    const std::string name =
        number == 1 ? stem.string() + ".png" : fmt::format("{}-{}.png", stem.string(), number);
    fs::path path = fs::path(*flags.output) / name;
    std::error_code ignored;
    const bool is_a_place =
        fs::exists(path, ignored) &&
        std::any_of(flags.places.begin(), flags.places.end(),
                    [&](const std::string& other) { return fs::equivalent(other, path, ignored); });
    if (!is_a_place && taken.insert(lower_case(name)).second) return path;
  }
}

void render_batch(RenderFlags flags) {
  if (flags.counts || flags.location)
    throw InputError("--counts and --save-location name one file, so they cannot go with -o FOLDER/");
  if (flags.places.empty()) flags.places = {"home"};
  // A bad flag is refused once, not for every place.
  static_cast<void>(flags.settings.place(std::nullopt));
  static_cast<void>(flags.settings.engine());
  static_cast<void>(flags.work.shard());
  command_progress();
  make_folder(*flags.output);
  OutputSet outputs;
  OutputFile* const json = outputs.open(flags.json);

  lab::FactList renders{"renders", {}};
  std::set<std::string> taken;
  int failures = 0;
  bool all_bad_input = true;
  for (const std::string& place : flags.places) {
    lab::Facts& facts = renders.items.emplace_back(lab::Facts{{"place", place}, {"error", {}}});
    try {
      facts.merge(
          render_place(flags, place, picture_path(place, flags, taken).string(), flags.places.size()));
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
  if (!flags.output && (!flags.location || flags.counts || flags.json))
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
      {"-o,--output", &flags->output, "FILE.png",
       "the picture, which carries its own view and colours; FOLDER/ for several places"},
      {"--save-location", &flags->location, "FILE",
       "the view as a .kfr or .f3.toml file; -o may then be left out"},
      {"--counts", &flags->counts, "FILE.npy", "each pixel's escape count, as a NumPy array"},
      {"--json", &flags->json, "FILE", "what was chosen and the time of each stage; - is standard output"},
      {"--minibrot", &flags->minibrot, "", "go to the nearest minibrot first"},
      {"--verify", &flags->verify, "N", "check N pixels by direct iteration in MPFR"}};
  return {"render",
          "Draw places to PNG files",
          own + flags->settings.options() + flags->work.options(),
          [flags] { render(*flags); },
          {}};
}

}  // namespace warpbrot::cli
