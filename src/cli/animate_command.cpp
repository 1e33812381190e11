#include <fmt/format.h>

#include <optional>

#include "base/stopwatch.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "cli/work_flags.h"
#include "jobs/film_job.h"
#include "lab/bench/facts.h"
#include "model/fit.h"
#include "numbers/big_float.h"

namespace warpbrot::cli {
namespace {

constexpr int most_frames = 999'999;

struct AnimateFlags {
  Text place, output, json, frames, duration, fps, from_zoom, ease, turn;
  bool exact = false;
  SettingFlags settings;
  WorkFlags work;
};

ZoomPath read_path(const AnimateFlags& flags, ZoomPath path, double fps, bool turned_first) {
  if (flags.ease) path.easing = named(easings, *flags.ease, "easing");
  if (flags.turn) path.turn = parse_degrees(*flags.turn, "--turn");
  View first = path.last.view;
  if (turned_first) first.rotation -= path.turn;
  path.first_zoom =
      flags.from_zoom ? parse_zoom(*flags.from_zoom, "--from-zoom") : zoom_showing_whole_set(first);
  if (flags.frames && flags.duration)
    throw InputError("--frames and --duration both set the length: give one");
  const double doublings =
      std::abs(BigFloat(path.last.view.zoom, 64).log2() - BigFloat(path.first_zoom, 64).log2());
  const double seconds =
      flags.duration ? parse_real(*flags.duration, "--duration", 0.001, 1e6) : std::max(2.0, doublings / 2);
  const double frames = flags.frames
                            ? static_cast<double>(parse_whole(*flags.frames, "--frames", 1, most_frames))
                            : std::max(1.0, std::round(seconds * fps));
  if (frames > most_frames)
    throw InputError(fmt::format("{:.0f} frames are past the limit of {}", frames, most_frames));
  path.frames = static_cast<int>(frames);
  return path;
}

lab::Facts film_facts(const FilmOrder& order, const FilmResult& result, double total_ms) {
  const ZoomPath& path = result.path;
  const std::optional<Plan>& plan = result.plan;
  lab::Facts facts{{"schema", 1},
                   {"output", order.output},
                   {"frames", path.frames},
                   {"fps", order.fps},
                   {"exact", result.exact},
                   {"samples", path.last.samples},
                   {"from_zoom", path.first_zoom.text()},
                   {"backend", {}},
                   {"device", {}}};
  if (plan)
    facts.merge({{"backend", name_of(plan->engine->backend())}, {"device", plan->engine->description()}});
  facts.nest("view", lab::view_facts(path.last.view));
  facts.merge({{"frames_made", result.frames_made},
               {"ms.plan", result.plan_ms},
               {"ms.frames", plan ? lab::Value(result.making_ms) : lab::Value()},
               {"ms.total", total_ms}});
  return facts;
}

void animate(const AnimateFlags& flags) {
  const Stopwatch total;
  const double fps = parse_real(flags.fps.value_or("30"), "--fps", 0.01, 1000);
  ZoomPath to{flags.settings.recipe(flags.place.value_or("seahorse")), {}};
  stop_fitting(to.last.style);
  const FilmOrder order{.path = read_path(flags, to, fps, true),
                        .released_path = read_path(flags, to, fps, false),
                        .output = *flags.output,
                        .report = flags.json,
                        .fps = fps,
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
  const View& view = order.path.last.view;
  print_result(fmt::format(
      "{}: {}x{}, {} frames, {} made {}{}, {}\n", order.work.shard ? result.folder.string() : order.output,
      view.width, view.height, result.path.frames, result.frames_made,
      result.exact ? "one by one" : "from keyframes",
      result.plan ? " on " + result.plan->engine->description() : "", duration_text(total.ms() / 1000)));
}

}  // namespace

Command animate_command() {
  const auto flags = std::make_shared<AnimateFlags>();
  const Options own{
      place_option(flags->place),
      {"-o,--output", &flags->output, "FILE|FOLDER/", "an .mp4, .webm or .gif, or a folder of numbered PNGs",
       "Options", true},
      {"--json", &flags->json, "FILE", "what was chosen and how long it took; - is standard output"},
      {"--frames", &flags->frames, "N", "the length in frames", "Motion"},
      {"--duration", &flags->duration, "SECONDS", "or in seconds (two doublings a second)", "Motion"},
      {"--fps", &flags->fps, "N", "frames a second (30)", "Motion"},
      {"--from-zoom", &flags->from_zoom, "Z", "the first frame's zoom (the whole set)", "Motion"},
      {"--ease", &flags->ease, "NAME", names_in(easings) + " (none)", "Motion"},
      {"--turn", &flags->turn, "DEGREES", "how far the camera turns on the way (0)", "Motion"},
      {"--exact", &flags->exact, "", "render each frame alone, without keyframes", "Motion"}};
  return {"animate",
          "Make a video that zooms into a place (seahorse)",
          own + flags->settings.options() + flags->work.options(),
          [flags] { animate(*flags); },
          {}};
}

}  // namespace warpbrot::cli
