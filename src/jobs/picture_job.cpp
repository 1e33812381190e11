#include "jobs/picture_job.h"

#include <fmt/format.h>

#include "base/lines.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "io/images/npy_writer.h"
#include "io/images/png_writer.h"
#include "io/locations/location_output.h"
#include "io/locations/recipe_text.h"
#include "jobs/poster.h"
#include "model/fit.h"
#include "render/census.h"
#include "render/pipeline.h"

namespace warpbrot {
namespace {

void check_ending(const std::filesystem::path& output, Listener& listener) {
  const std::string ending = lower_case(output.extension().string());
  if (ending.empty() || ending == ".png") return;
  constexpr std::string_view others =
      " .avif .bmp .exr .gif .hdr .heic .jpeg .jpg .jxl .pdf .pfm .pgm .ppm .psd .svg .tga .tif .tiff .webp "
      ".mkv .mov .mp4 .webm .csv .json .npy .kfb .kfp .kfr .map .par .toml .xpf ";
  if (is_among(ending, others))
    throw InputError(fmt::format("render writes PNG, so {} must end in .png", in_quotes(output.string())));
  listener.warn(fmt::format("{} will be a PNG, whatever its ending says", in_quotes(output.string())));
}

struct OpenFiles {
  explicit OpenFiles(const PictureFiles& files, const std::filesystem::path& scratch = {})
      : set(scratch),
        png(set.open(files.png)),
        counts(set.open(files.counts)),
        report(set.open(files.report)),
        location(set, files.location) {}

  OutputSet set;
  OutputFile* png;
  OutputFile* counts;
  OutputFile* report;
  LocationOutput location;
};

class PictureJob {
 public:
  PictureJob(const PictureOrder& order, Listener& listener, Progress& progress)
      : order_(order), listener_(listener), progress_(progress) {}

  PictureResult run(const std::function<std::string(const PictureResult&)>& report) {
    if (order_.files.png) check_ending(*order_.files.png, listener_);
    files_.emplace(order_.files);
    choose_view();
    if (order_.files.png) draw();
    result_.drawn_ms = clock_.ms();
    if (order_.pixels_to_verify > 0) verify();
    files_->location.write(recipe_);
    const std::string text = report(result_);
    if (files_->report != nullptr) files_->report->write(text);
    progress_.throw_if_cancelled();
    files_->set.commit();
    if (folder_ && !order_.work.shard) folder_->clear();
    result_.used_standard_output = files_->set.uses_standard_output();
    return std::move(result_);
  }

 private:
  void choose_view() {
    const auto choose_limit = [&] {
      if (!order_.settings.automatic_iterations) return;
      std::optional<std::string> warning;
      listener_.stage("choosing the limit",
                      [&] { warning = choose_iterations(recipe_, engine_, progress_); });
      if (warning) listener_.warn(*warning);
    };
    choose_limit();
    if (!order_.go_to_minibrot) return;
    listener_.stage("looking for a minibrot", [&] {
      result_.minibrot = deep::find_minibrot(recipe_.view, progress_, resources_for(engine_));
    });
    recipe_.view = result_.minibrot->view;
    choose_limit();
  }

  const Plan& plan() {
    if (result_.plan) return *result_.plan;
    result_.plan = announced_plan(engine_, listener_,
                                  [&] { return make_plan(recipe_, engine_, progress_, order_.pictures); });
    result_.plan_ms = clock_.ms();
    return *result_.plan;
  }

  void fit() {
    if (!needs_census(recipe_.style)) return;
    const Plan& chosen = plan();
    const Stopwatch clock;
    listener_.stage("fitting the colours", [&] { fit_colours(recipe_, chosen, progress_); });
    result_.fit_ms = clock.ms();
  }

  // Work is known by its recipe before the fit. The first release fitted nothing, and kept no recipe.
  [[nodiscard]] WorkFolder find_folder() {
    const auto folder_of = [&](const Recipe& recipe) {
      return order_.work.folder_for(*order_.files.png,
                                    Poster(recipe, order_.files.counts.has_value()).identity());
    };
    Recipe released = recipe_;
    stop_fitting(released.style);
    if (WorkFolder folder = folder_of(released); folder.pairs() && folder.recipe().empty()) {
      recipe_ = released;
      return folder;
    }
    return folder_of(recipe_);
  }

  void draw() {
    const WorkOptions& work = order_.work;
    const bool is_large = poster().is_large();
    const bool is_file = !files_->png->target().empty();
    const bool is_shared = work.shard || work.only_assemble;
    if (!is_file && !work.folder && is_shared)
      throw InputError("the output is not a file, so name a folder for the strips with --work");
    if (work.resume && (is_file || work.folder)) folder_ = find_folder();
    if (folder_ && !(is_large || folder_->pairs() || is_shared || work.folder)) folder_.reset();

    if (folder_) {
      lock_ = work.lock(*folder_, WorkLock::Folder::goes, listener_, progress_);
      keeping_work(*folder_, listener_, [&] { draw_resumably(); });
    } else if (is_large) {
      fit();
      const Plan& chosen = plan();
      listener_.stage("rendering", [&] {
        result_.stages = poster().write(chosen, engine_.threads, *files_->png, files_->counts, progress_);
      });
    } else {
      draw_in_memory();
    }
  }

  [[nodiscard]] Poster poster() const { return {recipe_, order_.files.counts.has_value()}; }

  void draw_in_memory() {
    fit();
    const View& view = recipe_.view;
    const Plan& chosen = plan();
    const bool with_counts = files_->counts != nullptr;
    Image image(view.width, view.height);
    Field centres = with_counts ? Field(view.width, view.height) : Field();
    const Pipeline pipeline(recipe_, chosen.method, chosen.grid_maker);
    progress_.begin(whole(view).size() * pipeline.samples_per_pixel(with_counts));
    listener_.stage("rendering", [&] {
      result_.stages = pipeline.render(*chosen.engine, whole(view), image.span(), centres.span(), progress_);
    });
    Stopwatch stage;
    const std::string encoded = encode_png(image, png_texts_for(recipe_));
    result_.encode_ms = stage.lap_ms();
    files_->png->write(encoded);
    files_->png->finish();
    if (with_counts) NpyWriter(*files_->counts, view).append(centres.count);
    result_.write_ms = stage.ms();
  }

  void draw_resumably() {
    // The paths have been tried. They are opened again at the end, so that a kill leaves nothing beside them.
    held_open_ = files_->set.abandon();
    files_.reset();
    if (order_.work.shard) result_.shard = seated(*order_.work.shard, folder_->path());
    const std::optional<Shard>& shard = result_.shard;
    if (!folder_->recipe().empty()) recipe_.style = recipe_from_text(folder_->recipe()).style;
    const Parts strips{poster().strips(), "strips", [&](int index) { return !shard || shard->has(index); },
                       [&](int index) { return poster().has_strip(*folder_, index); }};
    const std::vector<int> wanted = order_.work.find_missing(*folder_, strips, listener_, progress_);
    engine_ = order_.work.in_step_with(*folder_, engine_);
    if (!wanted.empty() || !shard) fit();
    if (!wanted.empty()) {
      const Plan& chosen = plan();
      folder_->claim(chosen.slow_f64, recipe_to_text(recipe_));
      listener_.stage("rendering", [&] {
        result_.stages = poster().store(chosen, engine_.threads, wanted, *folder_, progress_);
      });
    }
    result_.folder = folder_->path();
    result_.strips = strips.count;
    result_.strips_made = static_cast<int>(wanted.size());
    if (shard) {
      files_.emplace(PictureFiles{.report = order_.files.report});
      return;
    }
    const Stopwatch assembling;
    files_.emplace(order_.files, folder_->path());
    listener_.stage("assembling",
                    [&] { poster().assemble(*folder_, *files_->png, files_->counts, progress_); });
    result_.write_ms = assembling.ms();
  }

  void verify() {
    const Plan& chosen = plan();
    listener_.stage("verifying", [&] {
      result_.verification =
          verify_pixels(recipe_.view, chosen, order_.pixels_to_verify, engine_.threads, progress_);
    });
  }

  Stopwatch clock_;
  const PictureOrder& order_;
  Listener& listener_;
  Progress& progress_;
  PictureResult result_{order_.settings.recipe};
  Recipe& recipe_ = result_.recipe;
  EngineOptions engine_ = order_.settings.engine;
  std::unique_ptr<WorkLock> lock_;  // outlives the files in its folder
  std::list<OutputFile> held_open_;
  std::optional<OpenFiles> files_;
  std::optional<WorkFolder> folder_;
};

}  // namespace

PictureResult make_picture(const PictureOrder& order,
                           const std::function<std::string(const PictureResult&)>& report, Listener& listener,
                           Progress& progress) {
  return PictureJob(order, listener, progress).run(report);
}

}  // namespace warpbrot
