#include "jobs/film_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <utility>

#include "base/output_set.h"
#include "base/stopwatch.h"
#include "jobs/film.h"
#include "jobs/film_limit.h"
#include "model/fit.h"

namespace warpbrot {
namespace {

class FilmJob {
 public:
  FilmJob(const FilmOrder& order, Listener& listener, Progress& progress)
      : order_(order), listener_(listener), progress_(progress) {}

  FilmResult run(const std::function<std::string(const FilmResult&)>& report) {
    OutputSet trial;  // opened in earnest at the end, so that a kill leaves nothing beside them
    check_outputs(trial);
    const std::list<OutputFile> held_open = trial.abandon();
    open_store();
    choose_path();
    const Film film(result_.path, order_.exact);
    if (format_) format_->frames = film.path().frames();

    const WorkOptions& work = order_.work;
    std::optional<ScratchFolder> scratch;
    if (!work.resume) scratch.emplace();
    WorkFolder folder = scratch ? WorkFolder::under(scratch->path("work"), film.identity()) : folder_of(film);
    const auto lock =
        work.lock(folder, format_ ? WorkLock::Folder::goes : WorkLock::Folder::stays, listener_, progress_);
    const auto shard = work.shard ? std::optional(seated(*work.shard, folder.path())) : std::nullopt;
    const Parts frames{film.path().frames(), "frames",
                       [&](int index) { return !shard || film.belongs_to(*shard, index); },
                       [&](int index) { return film.has_frame(folder, index); }};
    const std::vector<int> wanted = work.find_missing(folder, frames, listener_, progress_);
    std::optional<Film::Crew> crew;
    if (!wanted.empty()) {
      start_engine(film, folder, wanted);
      crew.emplace(
          Film::Crew{{film.ladders(), film.path().places(), *engine_, store()}, colours_for(folder)});
      folder.claim(result_.plan->slow_f64, crew->colours.text());
    }
    result_.exact = film.is_exact();
    result_.folder = folder.path();
    result_.frames_made = wanted.size();
    result_.plan_ms = clock_.ms();

    OutputSet outputs(folder.path());
    keeping_work(folder, listener_, [&] {
      std::optional<VideoEncoder> encoder;
      Film::Sinks sinks{scratch ? nullptr : &folder, nullptr};
      if (format_ && !shard) {
        encoder.emplace(*format_, folder.path());
        sinks.each_frame = [&](const Image& frame) { encoder->add(frame, progress_); };
      }
      listener_.stage("animating", [&] {
        result_.making_ms =
            film.make(wanted, crew ? &*crew : nullptr, order_.engine.threads, sinks, progress_);
        if (encoder) encoder->finish(*outputs.open(order_.output), progress_);
      });
    });
    crew.reset();
    if (store_) {
      result_.fields_made = store_->saved();
      result_.fields_read = store_->loaded();
    }

    if (OutputFile* const file = outputs.open(order_.report)) file->write(report(result_));
    outputs.commit();
    if (!shard) format_ ? folder.clear() : folder.tidy();
    result_.used_standard_output = outputs.uses_standard_output();
    return std::move(result_);
  }

 private:
  // Refuses what is wrong with them before any work.
  void check_outputs(OutputSet& trial) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    const bool to_folder = order_.output.ends_with('/') || fs::is_directory(order_.output, ignored);
    if (to_folder && (order_.work.folder || !order_.work.resume))
      throw InputError(
          "a folder of frames is its own work folder, so it takes neither --work nor --no-resume");
    if (to_folder && order_.quality)
      throw InputError("a folder of frames loses nothing, so it takes no --quality");
    const auto resolved = [&](const fs::path& path) {
      return fs::weakly_canonical(fs::absolute(path, ignored), ignored) / "";
    };
    if (order_.fields && (order_.fields->empty() || resolved(*order_.fields) == resolved(order_.output)))
      throw InputError("--fields needs a folder of its own");
    const View& view = order_.path.last().view;
    if (!to_folder) {
      format_ = video_format(order_.output, {view.width, view.height}, order_.fps, order_.path.frames(),
                             order_.quality);
      trial.open(order_.output);
    }
    trial.open(order_.report);
    if (format_ && !order_.work.shard) require_ffmpeg(progress_);
  }

  void open_store() {
    if (order_.fields) {
      if (order_.path.last().adaptive)
        throw InputError(
            "adaptive samples follow the colours, so --fields cannot keep them: give --no-adaptive");
      store_.emplace(*order_.fields,
                     Film(order_.path, order_.exact).identity_of_fields(order_.automatic_iterations),
                     listener_);
      store_->require_channels(order_.path.places());
      make_folder(*order_.fields);
    }
    if (!format_) make_folder(order_.output);
  }

  [[nodiscard]] FieldStore* store() { return store_ ? &*store_ : nullptr; }
  [[nodiscard]] bool store_is_begun() const { return store_ && !store_->places().empty(); }

  // Work is known by its recipes before the fit.
  [[nodiscard]] WorkFolder folder_of(const Film& film) const {
    return format_ ? order_.work.folder_for(order_.output, film.identity())
                   : WorkFolder(order_.output, film.identity());
  }

  // Takes this path if there is work on it. The first release fitted nothing, and kept no colours.
  bool carries_on(FilmPath path) {
    const auto is_begun = [&](bool by_release) {
      try {
        const WorkFolder folder = folder_of(Film(path, order_.exact));
        return folder.pairs().has_value() && (!by_release || folder.recipe().empty());
      } catch (const InputError&) {
        return false;  // it holds other work, which is refused later unless it is that of today's path
      }
    };
    if (!order_.work.resume || store_) return false;
    if (!is_begun(false)) {
      for (Recipe& place : path.places()) stop_fitting(place.style);
      if (!is_begun(true)) return false;
    }
    result_.path = std::move(path);
    return true;
  }

  void choose_path() {
    std::optional<ZoomPath> released = order_.released_path;
    const std::span<Recipe> places = result_.path.places();
    if (!order_.automatic_iterations) {
      if (released && !carries_on({*released})) carries_on(order_.path);
    } else if (store_is_begun()) {
      for (std::size_t i = 0; i < places.size(); ++i)
        places[i].view.iterations = store_->places().at(i).recipe.view.iterations;
    } else {
      std::optional<std::string> warning;
      listener_.stage("choosing the limit", [&] {
        for (std::size_t i = 0; i < places.size(); ++i) {
          const AutomaticLimit last = survey_limit(places[i], order_.engine, progress_);
          if (released) released->last.view.iterations = last.iterations;
          if (released && carries_on({*released})) return;
          const AutomaticLimit limit =
              limit_for_all_frames(order_.path.approach(i), last, order_.engine, progress_);
          places[i].view.iterations = limit.iterations;
          if (!warning) warning = warning_about(limit);
        }
        if (released) carries_on(result_.path);
      });
      if (warning) listener_.warn(*warning);
    }
  }

  void start_engine(const Film& film, const WorkFolder& folder, const std::vector<int>& wanted) {
    EngineOptions options = order_.work.in_step_with(folder, order_.engine);
    if (store_is_begun()) {
      if (folder.pairs() && folder.pairs() != store_->pairs())
        throw InputError(
            fmt::format("the frames in {} and the fields in {} were begun in different precisions",
                        in_quotes(folder.path().string()), in_quotes(*order_.fields)));
      options.pairs = store_->pairs();
    }
    film.require_room(store());
    std::vector<Recipe> deepest = film.deepest();
    const auto spacing = [](const Recipe& recipe) { return log2_spacing(recipe.view); };
    std::optional<std::size_t> planned = std::ranges::min_element(deepest, {}, spacing) - deepest.begin();
    Recipe recipe = deepest[*planned];
    double pictures = film.pictures();
    const auto is_stored = [&](int index) {
      return Camera::is_stored(film.path().shot(index), film.ladders(), *store_);
    };
    if (store_ && std::ranges::all_of(wanted, is_stored)) {
      // Only shading is left, so the engine is chosen for a view that needs no reference and no steps.
      const Recipe& last = film.path().last();
      recipe = Recipe();
      recipe.view = {.width = last.view.width, .height = last.view.height, .iterations = 1};
      recipe.samples = last.samples;
      pictures = static_cast<double>(wanted.size());
      planned.reset();
    }
    result_.plan =
        announced_plan(options, listener_, [&] { return make_plan(recipe, options, progress_, pictures); });
    engine_.emplace(*result_.plan, options, std::move(deepest), planned);
  }

  // A store gets them whether or not these colours need them, since the next may.
  std::vector<std::vector<Census>> censuses() {
    const FilmPath& path = result_.path;
    std::vector<std::vector<Census>> all(path.places().size());
    std::vector<FieldStore::Place> kept;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (store_is_begun()) {
        all[i] = store_->places().at(i).censuses;
      } else if (store_ || follows_the_view(path.places()[i].style)) {
        listener_.stage("fitting the colours", [&] {
          for (const Recipe& view : views_to_sample(path.approach(i)))
            all[i].push_back(engine_->census_at(i, view, progress_));
        });
      }
      kept.push_back({path.places()[i], all[i]});
    }
    if (store_) store_->claim(result_.plan->slow_f64, std::move(kept));
    return all;
  }

  FilmColours colours_for(const WorkFolder& folder) {
    if (folder.recipe().empty()) return {result_.path, censuses()};
    if (store_) censuses();
    try {
      return {result_.path, folder.recipe()};
    } catch (const InputError& cause) {
      throw InputError(
          fmt::format("cannot carry on in {}: {}", in_quotes(folder.path().string()), cause.what()));
    }
  }

  Stopwatch clock_;
  const FilmOrder& order_;
  Listener& listener_;
  Progress& progress_;
  FilmResult result_{order_.path};
  std::optional<VideoFormat> format_;  // empty for a folder of frames
  std::optional<FieldStore> store_;
  std::optional<FilmEngine> engine_;
};

}  // namespace

FilmResult make_film(const FilmOrder& order, const std::function<std::string(const FilmResult&)>& report,
                     Listener& listener, Progress& progress) {
  return FilmJob(order, listener, progress).run(report);
}

}  // namespace warpbrot
