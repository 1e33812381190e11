#include "jobs/film_job.h"

#include "base/output_set.h"
#include "base/stopwatch.h"
#include "io/video/video_encoder.h"
#include "jobs/film.h"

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

}  // namespace

FilmResult make_film(const FilmOrder& order, const std::function<std::string(const FilmResult&)>& report,
                     Listener& listener, Progress& progress) {
  const Stopwatch clock;
  OutputSet trial;  // opened in earnest at the end, so that a kill leaves nothing beside them
  const std::optional<VideoFormat> format = checked_format(order, trial, progress);
  const std::list<OutputFile> held_open = trial.abandon();
  FilmResult result{order.path};
  if (order.automatic_iterations) {
    std::optional<std::string> warning;
    listener.stage("choosing the limit",
                   [&] { warning = choose_iterations(result.path.last, order.engine, progress); });
    if (warning) listener.warn(*warning);
  }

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
  const Parts frames{order.path.frames, "frames",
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
