#include "base/output_set.h"
#include "base/user_folders.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "explorer/explorer.h"
#include "io/locations/bookmarks.h"
#include "io/locations/command_text.h"
#include "io/locations/explorer_state.h"

namespace warpbrot::cli {
namespace {

struct ExploreFlags {
  Text place, replay, json, ui_scale;
  bool last = false;
  SettingFlags settings;
};

// Only the picture's flags count. Nothing is run, and no output that the text names is written.
Place read_command(const std::string& text) {
  const bool may_be_one =
      text.find("render") != std::string::npos || text.find("explore") != std::string::npos;
  std::vector<std::string> words = shell_words(may_be_one ? text : "");
  const auto verb = std::find_if(words.begin(), words.end(), [](const std::string& word) {
    return word == "render" || word == "explore";
  });
  if (verb == words.end() || std::count(verb, words.end(), "-h") + std::count(verb, words.end(), "--help") +
                                     std::count(verb, words.end(), "--version") >
                                 0)
    throw InputError(
        "that is not a 'warpbrot render' command, nor a place such as Re: -0.75 Im: 0.1 Zoom: 50");
  std::vector<const char*> arguments;
  for (auto word = verb; word != words.end(); ++word) arguments.push_back(word->c_str());

  ExploreFlags flags;
  Text ignored;
  Place place;
  const Options own{place_option(flags.place), {"-o,--output,--counts,--json", &ignored, "", ""}};
  dispatch({"warpbrot render",
            "",
            own + flags.settings.options(),
            [&] { place = flags.settings.place(flags.place); },
            {}},
           static_cast<int>(arguments.size()), arguments.data());
  return place;
}

Recipe first_recipe(const ExploreFlags& flags) {
  if (!flags.last) return flags.settings.recipe(flags.place);
  if (flags.place) throw InputError("PLACE and --last both choose the view: give one");
  std::optional<Recipe> last = load_explorer_state(default_explorer_state_path(), note).last_view;
  if (!last) throw InputError("--last finds no view that an earlier window has kept");
  return flags.settings.recipe(*std::move(last));
}

void explore(const ExploreFlags& flags) {
  constexpr int usual_samples = 4;
  constexpr int most_stored_samples = 16;
  if (flags.json && !flags.replay) throw InputError("--json reports on a replay, so it needs --replay");
  const SettingFlags& given = flags.settings;
  explorer::Options options{.recipe = first_recipe(flags),
                            .engine = given.engine(),
                            .bookmarks = default_bookmarks_path(),
                            .thumbnails = cache_folder() / "thumbnails-1",
                            .read_command = read_command,
                            .replay = flags.replay};
  if (!flags.replay) options.state = default_explorer_state_path();
  if (flags.ui_scale) options.ui_scale = parse_real(*flags.ui_scale, "--ui-scale", 0.75, 4);
  if (!given.has("samples"))
    options.recipe.samples = std::clamp(options.recipe.samples, usual_samples, most_stored_samples);
  if (given.has("iterations"))
    options.limit = given.automatic_iterations() ? explorer::LimitMode::follow : explorer::LimitMode::fixed;
  const Progress& interrupt = command_progress();
  OutputSet outputs;
  options.report = outputs.open(flags.json);
  explorer::explore(options, interrupt, [&] { outputs.commit(); });
}

}  // namespace

Command explore_command() {
  const auto flags = std::make_shared<ExploreFlags>();
  const Options own{
      place_option(flags->place),
      {"--last", &flags->last, "", "start where the last window was, even if it crashed"},
      {"--ui-scale", &flags->ui_scale, "F", "the size of text and controls (the display's scale)"},
      {"--replay", &flags->replay, "FILE", "play a script of input, then quit"},
      {"--json", &flags->json, "FILE", "the replay's frame times; - is standard output"}};
  return {"explore", "Zoom in a window", own + flags->settings.options(), [flags] { explore(*flags); }, {}};
}

}  // namespace warpbrot::cli
