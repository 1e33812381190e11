#include "jobs/film.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <optional>
#include <sstream>
#include <utility>

#include "base/memory.h"
#include "base/stopwatch.h"
#include "base/text_file.h"
#include "io/images/png_reader.h"
#include "io/images/png_writer.h"
#include "io/locations/recipe_text.h"
#include "jobs/background.h"
#include "render/pipeline.h"

namespace warpbrot {
namespace {

constexpr std::string_view frame_keyword = "Warpbrot frame";
constexpr double bytes_per_pixel_stored = 15;

std::string name_of_frame(int index) {
  return fmt::format("frame-{:06}.png", index);
}

// Of a frame's file, with its recipe.
std::size_t most_bytes_of(const FilmPath& path) {
  return 5 * whole(path.last().view).size() + max_text_bytes;
}

std::string label_of_frame(const WorkFolder& folder, int index) {
  return fmt::format("1 {} {}", folder.stamp(), index);
}

}  // namespace

Film::Film(FilmPath path, bool exact) : path_(std::move(path)) {
  if (!exact && !path_.last().adaptive) ladders_ = ladders_for(path_);
}

std::string Film::identity() const {
  return fmt::format("film, {} frames, {}, {}", path_.frames(), is_exact() ? "exact" : "keyframes",
                     path_.text());
}

std::string Film::identity_of_fields(bool automatic_iterations) const {
  FilmPath plain{path_.motion};
  for (Recipe& place : plain.places()) {
    place.style = {};
    if (automatic_iterations) place.view.iterations = 1;
  }
  // A plain zoom has the same keyframes at any pace, unless its frames choose the limit.
  if (auto* zoom = std::get_if<ZoomPath>(&plain.motion);
      zoom != nullptr && !is_exact() && !automatic_iterations)
    *zoom = {zoom->last, zoom->first_zoom, 1, easings.front(), zoom->turn != 0 ? 1.0 : 0.0};
  return fmt::format("fields, {} frames, {}, {} limit, {}", plain.frames(),
                     is_exact() ? "exact" : "keyframes", automatic_iterations ? "automatic" : "given",
                     plain.text());
}

bool Film::belongs_to(const Shard& shard, int index) const {
  // Neighbouring frames share keyframes, so they stay together.
  constexpr int runs_in_a_shard = 4;
  const std::int64_t runs = std::int64_t{runs_in_a_shard} * shard.count;
  return shard.has(is_exact() || runs >= path_.frames() ? index
                                                        : static_cast<int>(index * runs / path_.frames()));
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

std::vector<Recipe> Film::deepest() const {
  std::vector<Recipe> recipes;
  for (std::size_t place = 0; place < path_.places().size(); ++place) {
    const ZoomPath approach = path_.approach(place);
    const Recipe first = approach.frame(0);
    recipes.push_back(!is_exact() ? ladders_[place].deepest()
                      : log2_spacing(first.view) < log2_spacing(approach.last.view) ? first
                                                                                    : approach.last);
  }
  return recipes;
}

double Film::pictures() const {
  double keyframes = 0;
  for (const Ladder& ladder : ladders_) keyframes += ladder.count();
  return is_exact() ? path_.frames() : keyframes;
}

void Film::require_room(const FieldStore* store) const {
  const View& view = path_.last().view;
  require_png_fits(view.width, view.height);
  const double pixels = 1.0 * view.width * view.height;
  const bool is_stored = store != nullptr && !store->places().empty();
  Channels channels = store != nullptr ? Channels::tracked() : Channels();
  bool kinds_differ = false;
  for (std::size_t place = 0; place < path_.places().size(); ++place) {
    const Shading& shading = path_.places()[place].style.shading;
    channels = channels | (is_stored ? store->kind_at(place).channels : shading.channels());
    kinds_differ |= FieldKind::needed_by(shading) != FieldKind::needed_by(path_.last().style.shading);
  }
  double fields =
      store != nullptr && is_exact() ? channels.bytes_per_sample() * pixels * path_.last().samples : 0;
  for (const Ladder& ladder : ladders_)
    fields =
        std::max(fields, ladder.bytes(channels) * ((kinds_differ ? 2 : 1) + (store != nullptr ? 0.5 : 0)));
  require_memory(2 * bytes_per_pixel_stored * pixels + fields,
                 fmt::format("a zoom of {}x{}", view.width, view.height));
}

double Film::make(const std::vector<int>& wanted, Crew* crew, int threads, const Sinks& sinks,
                  Progress& progress) const {
  const View& view = path_.last().view;
  Progress within_a_frame(&progress);
  std::deque<Image> images;  // outlives the tasks that read it
  Background background(threads, bytes_per_pixel_stored * view.width * view.height);
  progress.begin(sinks.each_frame ? path_.frames() : wanted.size());
  double making_ms = 0;
  std::size_t made = 0;
  std::optional<Look> look_before;  // a hold is drawn once
  for (int index = 0; index < path_.frames(); ++index) {
    if (made < wanted.size() && wanted[made] == index) {
      if (made < background.buffers()) images.emplace_back(view.width, view.height);
      const Image& before = images[(made + images.size() - 1) % images.size()];
      Image& image = images[made++ % background.buffers()];
      const Stopwatch clock;
      const Shot shot = path_.shot(index);
      const Look look = crew->colours.look(shot, index);
      if (look == look_before)
        image = before;
      else
        crew->camera.draw(shot, look, image, within_a_frame);
      look_before = look;
      making_ms += clock.ms();
      if (sinks.folder != nullptr) {
        background.add([&, index, recipe = look.recipe] {
          std::vector<PngText> texts = png_texts_for(recipe);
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
