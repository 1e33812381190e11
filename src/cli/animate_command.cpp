#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/stopwatch.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "cli/motion_flags.h"
#include "cli/work_flags.h"
#include "jobs/film_job.h"
#include "lab/bench/facts.h"

namespace warpbrot::cli {
namespace {

struct AnimateFlags {
  std::vector<std::string> places;
  Text output, json, quality, fields;
  bool exact = false;
  MotionFlags motion;
  SettingFlags settings;
  WorkFlags work;
};

lab::Facts film_facts(const FilmOrder& order, const FilmResult& result, double total_ms) {
  const FilmPath& path = result.path;
  const std::optional<Plan>& plan = result.plan;
  const auto* zoom = std::get_if<ZoomPath>(&path.motion);
  lab::Facts facts{
      {"schema", 1},
      {"output", order.output},
      {"frames", path.frames()},
      {"fps", order.fps},
      {"exact", result.exact},
      {"samples", path.last().samples},
      {"from_zoom", (zoom != nullptr ? zoom->first_zoom : path.places().front().view.zoom).text()},
      {"backend", {}},
      {"device", {}}};
  if (plan)
    facts.merge({{"backend", name_of(plan->engine->backend())}, {"device", plan->engine->description()}});
  facts.nest("view", lab::view_facts(path.last().view));
  facts.merge({{"frames_made", result.frames_made},
               {"fields_made", result.fields_made},
               {"fields_read", result.fields_read},
               {"ms.plan", result.plan_ms},
               {"ms.frames", plan ? lab::Value(result.making_ms) : lab::Value()},
               {"ms.total", total_ms}});
  return facts;
}

void animate(const AnimateFlags& flags) {
  const Stopwatch total;
  std::vector<Recipe> places;
  std::vector<Recipe> as_released;
  for (const std::string& name :
       flags.places.empty() ? std::vector{flags.settings.usual_scene()} : flags.places) {
    const Place place = flags.settings.checked_place(name);
    places.push_back(place.recipe);
    as_released.push_back(place.released.laid_over(place.recipe));
  }
  const FilmOrder order{.path = flags.motion.path(places),
                        .released_path = flags.motion.released_path(as_released),
                        .output = *flags.output,
                        .report = flags.json,
                        .fields = flags.fields,
                        .fps = flags.motion.fps(),
                        .quality = flags.quality
                                       ? std::optional(parse_video_quality(*flags.quality, "--quality"))
                                       : std::nullopt,
                        .exact = flags.exact,
                        .automatic_iterations = flags.settings.automatic_iterations(),
                        .engine = flags.work.engine(flags.settings),
                        .work = flags.work.read()};
  const auto report = [&](const FilmResult& result) {
    return lab::to_json(film_facts(order, result, total.ms()));
  };
  ConsoleListener console;
  const FilmResult result = make_film(order, report, console, command_progress());
  if (result.used_standard_output) return;
  const View& view = order.path.last().view;
  const bool only_recoloured = result.fields_made == 0 && result.fields_read > 0;
  print_result(fmt::format(
      "{}: {}x{}, {} frames, {} made {}{}, {}\n", order.work.shard ? result.folder.string() : order.output,
      view.width, view.height, result.path.frames(), result.frames_made,
      only_recoloured ? "from kept fields"
      : result.exact  ? "one by one"
                      : "from keyframes",
      result.plan ? " on " + result.plan->engine->description() : "", duration_text(total.ms() / 1000)));
}

}  // namespace

Command animate_command() {
  const auto flags = std::make_shared<AnimateFlags>();
  Text one_place;
  Option places = place_option(one_place);
  places.target = &flags->places;
  places.help += ". Several are visited in turn";
  const Options files{
      places,
      {"-o,--output", &flags->output, "FILE|FOLDER/",
       "an .mp4, .mkv, .mov, .webm or .gif, or a folder of numbered PNGs", "Options", true},
      {"--quality",
       &flags->quality,
       "N|lossless",
       "from 0 to 100 (70); only .mkv and .mov can be lossless",
       "Options",
       false,
       {"lossless"}},
      {"--fields", &flags->fields, "FOLDER",
       "keep the fields there, so that other colours need no iterating"},
      {"--json", &flags->json, "FILE", "what was chosen and how long it took; - is standard output"}};
  const Options exact{{"--exact", &flags->exact, "", "render each frame alone, without keyframes", "Motion"}};
  return {"animate",
          "Make a video that zooms into a place (seahorse), or travels through several",
          files + flags->motion.options() + exact + flags->settings.options() + flags->work.options(),
          [flags] { animate(*flags); },
          {}};
}

}  // namespace warpbrot::cli
