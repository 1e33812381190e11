#include <fmt/format.h>

#include <optional>

#include "base/output_set.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "cli/work_flags.h"
#include "io/video/video_encoder.h"
#include "jobs/film.h"
#include "lab/bench/facts.h"

namespace warpbrot::cli {
namespace {

constexpr int most_frames = 999'999;

struct AnimateFlags {
  Text place, output, json, frames, duration, fps, from_zoom, ease, turn;
  bool exact = false;
  SettingFlags settings;
  WorkFlags work;
};

ZoomPath read_path(const AnimateFlags& flags, double fps) {
  ZoomPath path{flags.settings.recipe(flags.place.value_or("seahorse")), {}};
  path.first_zoom =
      flags.from_zoom ? parse_zoom(*flags.from_zoom, "--from-zoom") : zoom_showing_whole_set(path.last.view);
  if (flags.ease) path.easing = named(easings, *flags.ease, "easing");
  if (flags.turn) path.turn = parse_degrees(*flags.turn, "--turn");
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

lab::Facts report(const AnimateFlags& flags, const ZoomPath& path, double fps, const Film& film,
                  const std::optional<Plan>& plan) {
  lab::Facts facts{{"schema", 1},
                   {"output", *flags.output},
                   {"frames", path.frames},
                   {"fps", fps},
                   {"exact", film.is_exact()},
                   {"samples", path.last.samples},
                   {"from_zoom", path.first_zoom.text()},
                   {"backend", {}},
                   {"device", {}}};
  if (plan)
    facts.merge({{"backend", name_of(plan->engine->backend())}, {"device", plan->engine->description()}});
  facts.nest("view", lab::view_facts(path.last.view));
  return facts;
}

void animate(const AnimateFlags& flags) {
  const Stopwatch total;
  const std::string& output = *flags.output;
  const double fps = parse_real(flags.fps.value_or("30"), "--fps", 0.01, 1000);
  ZoomPath path = read_path(flags, fps);
  const View& view = path.last.view;
  EngineOptions options = flags.settings.engine();
  const std::optional<Shard> shard = flags.work.shard();
  Progress& progress = command_progress();

  std::error_code ignored;
  const bool to_folder = output.ends_with('/') || std::filesystem::is_directory(output, ignored);
  if (to_folder && (flags.work.work || flags.work.no_resume))
    throw InputError("a folder of frames is its own work folder, so it takes neither --work nor --no-resume");
  std::optional<VideoFormat> format;
  if (!to_folder) format = video_format(output, {view.width, view.height}, fps, path.frames);
  if (to_folder) make_folder(output);
  const bool encodes = format && !shard;
  {
    OutputSet trial;  // opened in earnest at the end, so that a kill leaves nothing beside them
    if (format) trial.open(output);
    trial.open(flags.json);
  }
  if (encodes) require_ffmpeg(progress);
  if (flags.settings.automatic_iterations()) {
    const ProgressBar bar(progress, "choosing the limit");
    choose_iterations(path.last, options, progress);
  }

  Film film(path, flags.exact);
  std::optional<ScratchFolder> scratch;
  if (flags.work.no_resume) scratch.emplace();
  WorkFolder folder = to_folder ? WorkFolder(output, film.identity())
                      : scratch ? WorkFolder::under(scratch->path("work"), film.identity())
                                : flags.work.folder_for(output, film.identity());
  const std::vector<int> wanted = flags.work.missing(
      folder, path.frames, "frames", [&](int index) { return !shard || film.belongs_to(*shard, index); },
      [&](int index) { return film.has_frame(folder, index); }, progress);
  options = flags.work.in_step_with(folder, options);
  std::optional<Plan> plan;
  if (!wanted.empty()) {
    plan = announced_plan(options, progress, [&] { return film.plan(options, progress); });
    folder.claim(plan->slow_f64);
  }
  const double plan_ms = total.ms();

  OutputSet outputs(folder.path());
  double making_ms = 0;
  keeping_work(folder, [&] {
    std::optional<VideoEncoder> encoder;
    Film::Sinks sinks{scratch ? nullptr : &folder, nullptr};
    if (encodes) {
      encoder.emplace(*format, folder.path());
      sinks.each_frame = [&](const Image& frame) { encoder->add(frame, progress); };
    }
    const ProgressBar bar(progress, "animating");
    making_ms = film.make(wanted, plan ? &*plan : nullptr, options, sinks, progress);
    if (encodes) encoder->finish(*outputs.open(output), progress);
  });

  lab::Facts facts = report(flags, path, fps, film, plan);
  facts.merge({{"frames_made", wanted.size()},
               {"ms.plan", plan_ms},
               {"ms.frames", plan ? lab::Value(making_ms) : lab::Value()},
               {"ms.total", total.ms()}});
  if (OutputFile* const json = outputs.open(flags.json)) json->write(lab::to_json(facts));
  outputs.commit();
  if (!shard) to_folder ? folder.tidy() : folder.remove();
  if (outputs.uses_standard_output()) return;
  print_result(fmt::format(
      "{}: {}x{}, {} frames, {} made {}{}, {}\n", shard ? folder.path().string() : output, view.width,
      view.height, path.frames, wanted.size(), film.is_exact() ? "one by one" : "from keyframes",
      plan ? " on " + plan->engine->description() : "", duration_text(total.ms() / 1000)));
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
