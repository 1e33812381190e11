#include "jobs/picture_job.h"

#include <fmt/format.h>

#include "base/stopwatch.h"
#include "base/text.h"
#include "base/text_file.h"
#include "io/images/npy_writer.h"
#include "io/images/png_writer.h"
#include "io/locations/exr_header.h"
#include "io/locations/location_output.h"
#include "io/locations/recipe_text.h"
#include "io/palettes/style_file.h"
#include "jobs/poster.h"
#include "jobs/recolouring.h"
#include "model/fit.h"
#include "render/census.h"
#include "render/pipeline.h"

namespace warpbrot {
namespace {

constexpr const char* census_part = "census";

struct OpenFiles {
  explicit OpenFiles(const PictureFiles& files, const std::filesystem::path& scratch = {})
      : set(scratch),
        picture(set.open(files.picture)),
        counts(set.open(files.counts)),
        report(set.open(files.report)),
        style(set.open(files.style)),
        location(set, files.location) {}

  OutputSet set;
  OutputFile* picture;
  OutputFile* counts;
  OutputFile* report;
  OutputFile* style;
  LocationOutput location;
};

class PictureJob {
 public:
  PictureJob(const PictureOrder& order, Listener& listener, Progress& progress)
      : order_(order), listener_(listener), progress_(progress) {}

  PictureResult run(const std::function<std::string(const PictureResult&)>& report) {
    if (order_.files.picture) choose_format(*order_.files.picture);
    files_.emplace(order_.files);
    if (order_.files.picture && order_.field) open_field();
    choose_view();
    files_->location.write(recipe_);  // first, as its format may not hold the view
    if (order_.files.picture) draw();
    result_.drawn_ms = clock_.ms();
    if (order_.pixels_to_verify > 0) verify();
    if (files_->style != nullptr) files_->style->write(style_file_text(recipe_.style));
    const std::string text = report(result_);
    if (files_->report != nullptr) files_->report->write(text);
    progress_.throw_if_cancelled();
    files_->set.commit();
    if (folder_ && !order_.work.shard) folder_->clear();
    result_.used_standard_output = files_->set.uses_standard_output();
    return std::move(result_);
  }

 private:
  void choose_format(const std::filesystem::path& output) {
    format_ = order_.format.format_for(output);
    format_.require_fit(recipe_);
    if (output.has_extension() && !order_.format.type && !file_type_by_ending(output))
      listener_.warn(fmt::format("{} will be a PNG, whatever its ending says", in_quotes(output.string())));
  }

  [[nodiscard]] std::optional<std::string> why_to_iterate() const {
    if (order_.settings.automatic_iterations) return "the limit is to be chosen";
    if (order_.go_to_minibrot) return "--minibrot moves the view";
    if (order_.pixels_to_verify > 0) return "--verify checks the engine";
    if (order_.files.counts && recipe_.samples > 1) return "--counts needs the centres of the pixels";
    return why_field_is_no_use(*field_, recipe_);
  }

  void open_field() {
    field_ = StoredField::open(*order_.field);
    if (!field_) return;
    if (const auto reason = why_to_iterate()) {
      listener_.note(
          fmt::format("iterating instead of recolouring {}: {}", in_quotes(field_->name()), *reason));
      field_.reset();
      return;
    }
    const Shading& shading = recipe_.style.shading;
    field_->prepare(keeps_field() ? ExrLayout::of(recipe_).channels : shading.channels(), shading.texture());
    std::error_code ignored;
    const bool is_in_place =
        std::filesystem::equivalent(field_->name(), order_.files.picture.value_or(""), ignored);
    if (is_in_place && keeps_field() && !ExrLayout::of(recipe_).channels.has(field_->channels()))
      throw InputError(
          fmt::format("{} has channels that these colours do not need, and would lose them: "
                      "write to another file",
                      in_quotes(field_->name())));
    result_.recoloured = true;
  }

  [[nodiscard]] bool keeps_field() const { return format_.type == FileType::exr; }

  void choose_view() {
    const auto choose_limit = [&] {
      if (!order_.settings.automatic_iterations) return;
      std::optional<std::string> warning;
      listener_.stage("choosing the limit",
                      [&] { warning = choose_iterations(recipe_, engine_, progress_); });
      if (warning) listener_.warn(*warning);
    };
    if (order_.go_to_minibrot) deep::require_minibrots(recipe_.view.formula());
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

  PictureSource source() {
    return field_ ? recolouring_source(recipe_, *field_, engine_.threads) : iterating_source(recipe_, plan());
  }

  // An EXR has a census even if its own colours need none, for the colours that it may be given later.
  void fit() {
    Style& style = recipe_.style;
    if (field_) {
      census_ = census_of_stored(*field_, style.shading, engine_.threads);
      return fit_to_stored(style, *field_, *census_);
    }
    if (!needs_census(style) && (census_ || !keeps_field())) return;
    const Plan& chosen = plan();
    const Stopwatch clock;
    listener_.stage("fitting the colours",
                    [&] { census_ = take_census(recipe_, chosen, chosen.grid_maker, progress_); });
    if (needs_census(style)) style = fitted_to(style, *census_);
    result_.fit_ms = clock.ms();
  }

  // Work is known by its recipe before the fit. The first release fitted nothing, and kept no recipe.
  [[nodiscard]] WorkFolder find_folder() {
    const auto folder_of = [&](const Recipe& recipe) {
      const std::string identity = Poster(recipe, order_.files.counts.has_value(), format_).identity();
      return order_.work.folder_for(*order_.files.picture, field_ ? identity + field_->identity() : identity);
    };
    Recipe released = order_.released.laid_over(recipe_);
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
    const bool is_file = !files_->picture->target().empty();
    const bool is_shared = work.shard || work.only_assemble;
    if (!is_file && !work.folder && is_shared)
      throw InputError("the output is not a file, so name a folder for the strips with --work");
    if (work.resume && (is_file || work.folder)) folder_ = find_folder();
    const bool is_long = is_large && !field_;
    if (folder_ && !(is_long || folder_->pairs() || is_shared || work.folder)) folder_.reset();

    if (folder_) {
      lock_ = work.lock(*folder_, WorkLock::Folder::goes, listener_, progress_);
      keeping_work(*folder_, listener_, [&] { draw_resumably(); });
    } else if (is_large || !format_.is_plain_png()) {
      fit();
      const PictureSource chosen = source();
      listener_.stage("rendering", [&] {
        result_.stages = poster().write(chosen, engine_.threads, *files_->picture, files_->counts, progress_);
      });
    } else {
      draw_in_memory();
    }
  }

  [[nodiscard]] Poster poster() const {
    return {recipe_, order_.files.counts.has_value(), format_, census_.value_or(Census())};
  }

  void draw_in_memory() {
    fit();
    const View& view = recipe_.view;
    const PictureSource chosen = source();
    const bool with_counts = files_->counts != nullptr;
    Image image(view.width, view.height);
    Field centres = with_counts ? Field(view.width, view.height) : Field();
    progress_.begin(whole(view).size() * chosen.samples_per_pixel(with_counts));
    listener_.stage("rendering", [&] {
      result_.stages = chosen.render(whole(view), {image.span(), centres.span()}, progress_);
    });
    Stopwatch stage;
    ThreadPool pair(std::min(2, engine_.threads > 0 ? engine_.threads : available_threads()));
    const std::string encoded = encode_png(image, png_texts_for(recipe_), format_.dpi, &pair);
    result_.encode_ms = stage.lap_ms();
    files_->picture->write(encoded);
    files_->picture->finish();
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
    if (keeps_field()) census_ = kept_census();
    if (!wanted.empty() || !shard) fit();
    if (!wanted.empty()) {
      const PictureSource chosen = source();
      folder_->claim(result_.plan && result_.plan->slow_f64, recipe_to_text(recipe_));
      if (keeps_field()) folder_->write(census_part, census_to_text(*census_));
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
                    [&] { poster().assemble(*folder_, *files_->picture, files_->counts, progress_); });
    result_.write_ms = assembling.ms();
  }

  // So that assembling needs no reference orbit. A damaged one is simply taken again.
  [[nodiscard]] std::optional<Census> kept_census() const {
    try {
      return census_from_text(folder_->read(census_part, max_text_bytes).value_or(""));
    } catch (const InputError&) {
      return std::nullopt;
    }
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
  PictureFormat& format_ = result_.format;
  std::unique_ptr<StoredField> field_;  // if it is recoloured
  std::optional<Census> census_;        // of this very view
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
