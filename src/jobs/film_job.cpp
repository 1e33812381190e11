#include "jobs/film_job.h"

#include "base/output_set.h"
#include "base/stopwatch.h"
#include "io/video/video_encoder.h"
#include "jobs/film.h"
#include "jobs/film_limit.h"

namespace warpbrot {
namespace {

// Refuses what is wrong with the outputs before any work. Empty for a folder of frames.
std::optional<VideoFormat> checked_format(const FilmOrder& order, OutputSet& trial,
                                          const Progress& progress) {
  std::error_code ignored;
  const bool to_folder = order.output.ends_with('/') || std::filesystem::is_directory(order.output, ignored);
  if (to_folder && (order.work.folder || !order.work.resume))
    throw InputError("a folder of frames is its own work folder, so it takes neither --work nor --no-resume");
  const View& view = order.path.last.view;
  std::optional<VideoFormat> format;
  if (to_folder)
    make_folder(order.output);
  else
    format = video_format(order.output, {view.width, view.height}, order.fps, order.path.frames);
  if (format) trial.open(order.output);
  trial.open(order.report);
  if (format && !order.work.shard) require_ffmpeg(progress);
  return format;
}

bool is_begun(const FilmOrder& order, const ZoomPath& path, bool is_video) {
  const std::string identity = Film(path, order.exact).identity();
  try {
    return order.work.resume &&
           (is_video ? order.work.folder_for(order.output, identity) : WorkFolder(order.output, identity))
               .pairs()
               .has_value();
  } catch (const InputError&) {
    return false;  // it holds other work, which is refused later unless it is that of today's path
  }
}

ZoomPath choose_path(const FilmOrder& order, bool is_video, Listener& listener, Progress& progress) {
  ZoomPath released = order.released_path;
  if (!order.automatic_iterations) return is_begun(order, released, is_video) ? released : order.path;
  ZoomPath path = order.path;
  std::optional<std::string> warning;
  listener.stage("choosing the limit", [&] {
    const AutomaticLimit last = survey_limit(released.last, order.engine, progress);
    released.last.view.iterations = last.iterations;
    if (is_begun(order, released, is_video)) {
      path = released;
      return;
    }
    const AutomaticLimit limit = limit_for_all_frames(path, last, order.engine, progress);
    path.last.view.iterations = limit.iterations;
    warning = warning_about(limit);
  });
  if (warning) listener.warn(*warning);
  return path;
}

}  // namespace

FilmResult make_film(const FilmOrder& order, const std::function<std::string(const FilmResult&)>& report,
                     Listener& listener, Progress& progress) {
  const Stopwatch clock;
  OutputSet trial;  // opened in earnest at the end, so that a kill leaves nothing beside them
  std::optional<VideoFormat> format = checked_format(order, trial, progress);
  const std::list<OutputFile> held_open = trial.abandon();
  FilmResult result{choose_path(order, format.has_value(), listener, progress)};
  if (format)
    format = video_format(order.output, {result.path.last.view.width, result.path.last.view.height},
                          order.fps, result.path.frames);

  Film film(result.path, order.exact);
  std::optional<ScratchFolder> scratch;
  if (!order.work.resume) scratch.emplace();
  WorkFolder folder = !format   ? WorkFolder(order.output, film.identity())
                      : scratch ? WorkFolder::under(scratch->path("work"), film.identity())
                                : order.work.folder_for(order.output, film.identity());
  const auto lock =
      order.work.lock(folder, format ? WorkLock::Folder::goes : WorkLock::Folder::stays, listener, progress);
  const auto shard =
      order.work.shard ? std::optional(seated(*order.work.shard, folder.path())) : std::nullopt;
  const Parts frames{result.path.frames, "frames",
                     [&](int index) { return !shard || film.belongs_to(*shard, index); },
                     [&](int index) { return film.has_frame(folder, index); }};
  const std::vector<int> wanted = order.work.find_missing(folder, frames, listener, progress);
  const EngineOptions engine = order.work.in_step_with(folder, order.engine);
  if (!wanted.empty()) {
    result.plan = announced_plan(engine, listener, [&] { return film.plan(engine, progress); });
    folder.claim(result.plan->slow_f64);
  }
  result.exact = film.is_exact();
  result.folder = folder.path();
  result.frames_made = wanted.size();
  result.plan_ms = clock.ms();

  OutputSet outputs(folder.path());
  keeping_work(folder, listener, [&] {
    std::optional<VideoEncoder> encoder;
    Film::Sinks sinks{scratch ? nullptr : &folder, nullptr};
    if (format && !shard) {
      encoder.emplace(*format, folder.path());
      sinks.each_frame = [&](const Image& frame) { encoder->add(frame, progress); };
    }
    listener.stage("animating", [&] {
      result.making_ms = film.make(wanted, result.plan ? &*result.plan : nullptr, engine, sinks, progress);
      if (encoder) encoder->finish(*outputs.open(order.output), progress);
    });
  });

  if (OutputFile* const file = outputs.open(order.report)) file->write(report(result));
  outputs.commit();
  if (!shard) format ? folder.clear() : folder.tidy();
  result.used_standard_output = outputs.uses_standard_output();
  return result;
}

}  // namespace warpbrot
