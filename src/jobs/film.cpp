#include "jobs/film.h"

#include <fmt/format.h>

#include <deque>
#include <optional>
#include <sstream>

#include "base/memory.h"
#include "base/stopwatch.h"
#include "base/text_file.h"
#include "io/images/png_reader.h"
#include "io/images/png_writer.h"
#include "io/locations/recipe_text.h"
#include "jobs/background.h"
#include "render/pipeline.h"
#include "render/precision_choice.h"

namespace warpbrot {
namespace {

constexpr std::string_view frame_keyword = "Warpbrot frame";
constexpr double bytes_per_pixel_stored = 15;

std::string name_of_frame(int index) {
  return fmt::format("frame-{:06}.png", index);
}

// Of a frame's file, with its recipe.
std::size_t most_bytes_of(const ZoomPath& path) {
  return 5 * whole(path.last.view).size() + max_text_bytes;
}

std::string label_of_frame(const WorkFolder& folder, int index) {
  return fmt::format("1 {} {}", folder.stamp(), index);
}

}  // namespace

Film::Film(const ZoomPath& path, bool exact) : path_(path), keyframes_(path) {
  if (exact || !keyframes_->cheaper_than_frames()) keyframes_.reset();
}

std::string Film::identity() const {
  return fmt::format("film, {} frames, {}, from zoom {}, easing {}, turn {}, to {}", path_.frames,
                     is_exact() ? "exact" : "keyframes", path_.first_zoom.text(), path_.easing.name,
                     path_.turn, recipe_to_text(path_.last));
}

bool Film::belongs_to(const Shard& shard, int index) const {
  // Neighbouring frames share keyframes, so they stay together.
  constexpr int runs_in_a_shard = 4;
  const std::int64_t runs = std::int64_t{runs_in_a_shard} * shard.count;
  return shard.has(is_exact() || runs >= path_.frames ? index
                                                      : static_cast<int>(index * runs / path_.frames));
}

bool Film::has_frame(const WorkFolder& folder, int index) const {
  const std::optional<std::string> bytes = folder.read(name_of_frame(index), most_bytes_of(path_));
  if (!bytes || !bytes->starts_with(png_signature)) return false;
  std::istringstream file(bytes->substr(png_signature.size()));
  const PngLabels labels = read_png_labels(file);
  if (!labels.damage.empty() && bytes->size() < most_bytes_of(path_)) return false;
  if (std::ranges::count(labels.under(frame_keyword), label_of_frame(folder, index)) > 0) return true;
  throw InputError(fmt::format("{} is not a frame of this zoom: choose another folder, or remove it",
                               in_quotes((folder.path() / name_of_frame(index)).string())));
}

Plan Film::plan(const EngineOptions& options, Progress& progress) const {
  const View& view = path_.last.view;
  require_png_fits(view.width, view.height);
  require_memory(
      2 * bytes_per_pixel_stored * view.width * view.height + (keyframes_ ? keyframes_->bytes() : 0),
      fmt::format("a zoom of {}x{}", view.width, view.height));
  if (keyframes_) return make_plan(keyframes_->deepest(), options, progress, keyframes_->count());
  const Recipe first = path_.frame(0);
  return make_plan(log2_spacing(first.view) < log2_spacing(view) ? first : path_.last, options, progress,
                   path_.frames);
}

void Film::draw_alone(int index, const Plan& plan, const EngineOptions& options, Image& image,
                      Progress& progress) const {
  const Recipe recipe = path_.frame(index);
  const Precision precision = choose_precision(recipe.view, recipe.precision, plan.slow_f64).precision;
  Pipeline(recipe, options.method(plan.engine->backend(), precision),
           GridMaker(recipe.view, precision, progress, plan.grid_maker.afresh()))
      .render(*plan.engine, whole(recipe.view), image.span(), {}, progress);
}

double Film::make(const std::vector<int>& wanted, const Plan* plan, const EngineOptions& options,
                  const Sinks& sinks, Progress& progress) {
  const View& view = path_.last.view;
  Progress within_a_frame(&progress);
  std::deque<Image> images;  // outlives the tasks that read it
  Background background(options.threads, bytes_per_pixel_stored * view.width * view.height);
  progress.begin(sinks.each_frame ? path_.frames : wanted.size());
  double making_ms = 0;
  std::size_t made = 0;
  for (int index = 0; index < path_.frames; ++index) {
    if (made < wanted.size() && wanted[made] == index) {
      if (made < background.buffers()) images.emplace_back(view.width, view.height);
      Image& image = images[made++ % background.buffers()];
      const Stopwatch clock;
      keyframes_ ? keyframes_->draw(index, *plan, options, image, within_a_frame)
                 : draw_alone(index, *plan, options, image, within_a_frame);
      making_ms += clock.ms();
      if (sinks.folder != nullptr) {
        background.add([&, index] {
          std::vector<PngText> texts = png_texts_for(path_.frame(index));
          texts.push_back({std::string(frame_keyword), label_of_frame(*sinks.folder, index)});
          sinks.folder->write(name_of_frame(index), encode_png(image, texts));
          return nullptr;
        });
      }
      if (sinks.each_frame) sinks.each_frame(image);
    } else if (sinks.each_frame) {
      const std::optional<Image> kept =
          decode_png_pixels(sinks.folder->read(name_of_frame(index), most_bytes_of(path_)).value_or(""));
      if (!kept || kept->width != view.width || kept->height != view.height)
        throw Error(fmt::format("frame {} has gone from {}: run the command again", index,
                                in_quotes(sinks.folder->path().string())));
      sinks.each_frame(*kept);
    } else {
      continue;
    }
    progress.advance(1);
  }
  background.finish();
  return making_ms;
}

}  // namespace warpbrot
