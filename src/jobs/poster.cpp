#include "jobs/poster.h"

#include <fmt/format.h>

#include <deque>
#include <numeric>
#include <optional>
#include <span>

#include "base/tiling.h"
#include "io/images/npy_writer.h"
#include "io/locations/recipe_text.h"
#include "jobs/background.h"
#include "render/pipeline.h"

namespace warpbrot {
namespace {

// Enough to fill a GPU, and enough strips to share out. Stored work depends on this, so it is part of the
// format.
int rows_in_a_strip(const Recipe& recipe) {
  constexpr int fewest_strips = 16;
  const int pixels = std::max((1 << 22) / recipe.samples, 1 << 19);
  return std::clamp(pixels / recipe.view.width, 1, divide_up(recipe.view.height, fewest_strips));
}

std::string name_of_strip(int index) {
  return fmt::format("strip-{:06}", index);
}

std::string label_of_strip(const WorkFolder& folder, int index) {
  return fmt::format("{} {}", folder.stamp(), index);
}

}  // namespace

class Poster::Writer {
 public:
  Writer(const Poster& poster, OutputFile& png, OutputFile* counts)
      : poster_(poster),
        png_(png, {poster.recipe_.view.width, poster.recipe_.view.height}, png_texts_for(poster.recipe_)) {
    if (counts != nullptr) counts_.emplace(*counts, poster.recipe_.view);
  }

  void append(int index, const Strip& strip) {
    png_.append(strip.pixels);
    if (counts_) counts_->append(inflate_counts(strip.counts, poster_.patch_of(index).size()));
    if (index + 1 == poster_.strips()) png_.finish();
  }

 private:
  const Poster& poster_;
  PngStripWriter png_;
  std::optional<NpyWriter> counts_;
};

Poster::Poster(Recipe recipe, bool with_counts)
    : recipe_(std::move(recipe)), with_counts_(with_counts), rows_(rows_in_a_strip(recipe_)) {}

bool Poster::is_large() const {
  const std::size_t pixels = whole(recipe_.view).size();
  return pixels > 9'000'000 || pixels * recipe_.samples > 40'000'000;
}

int Poster::strips() const {
  return divide_up(recipe_.view.height, rows_);
}

std::string Poster::identity() const {
  return fmt::format("poster, {} rows a strip, {} counts, {}", rows_, with_counts_ ? "with" : "no",
                     recipe_to_text(recipe_));
}

Patch Poster::patch_of(int index) const {
  return {0, index * rows_, recipe_.view.width, std::min(rows_, recipe_.view.height - index * rows_)};
}

std::optional<Strip> Poster::load(const WorkFolder& folder, int index) const {
  // A row has 3 bytes a pixel and 1 more, a count has 8, and deflating adds little.
  const std::size_t most_bytes = 13 * patch_of(index).size() + (1 << 16);
  return strip_from_bytes(folder.read(name_of_strip(index), most_bytes).value_or(""),
                          label_of_strip(folder, index));
}

StageTimes Poster::render(const Plan& plan, int threads, const std::vector<int>& wanted,
                          const Receiver& receive, Progress& progress) const {
  struct Buffer {
    Image image;
    Field counts;
  };
  const Pipeline pipeline(recipe_, plan.method, plan.grid_maker);
  std::deque<Buffer> buffers;  // outlives the tasks that read it
  Background background(threads, static_cast<double>(patch_of(0).size()) * (with_counts_ ? 20 : 8));
  std::uint64_t pixels = 0;
  for (const int index : wanted) pixels += patch_of(index).size();
  progress.begin(pixels * pipeline.samples_per_pixel(with_counts_));

  StageTimes times;
  for (std::size_t made = 0; made < wanted.size(); ++made) {
    const int index = wanted[made];
    const Patch patch = patch_of(index);
    if (made < background.buffers())
      buffers.push_back({Image(patch.width, rows_), with_counts_ ? Field(patch.width, rows_) : Field()});
    Buffer& buffer = buffers[made % background.buffers()];
    times += pipeline.render(*plan.engine, patch, buffer.image.span(), buffer.counts.span(), progress);
    background.add([&, index, patch] {
      return receive(index, {compress_strip(buffer.image.rgb.data(), patch.width, patch.height),
                             with_counts_ ? deflate_counts(std::span(buffer.counts.count).first(patch.size()))
                                          : std::string()});
    });
  }
  background.finish();
  return times;
}

StageTimes Poster::write(const Plan& plan, int threads, OutputFile& png, OutputFile* counts,
                         Progress& progress) const {
  Writer writer(*this, png, counts);
  std::vector<int> all(strips());
  std::iota(all.begin(), all.end(), 0);
  return render(
      plan, threads, all,
      [&](int index, Strip strip) {
        return [&writer, index, strip = std::move(strip)] { writer.append(index, strip); };
      },
      progress);
}

StageTimes Poster::store(const Plan& plan, int threads, const std::vector<int>& wanted,
                         const WorkFolder& folder, Progress& progress) const {
  return render(
      plan, threads, wanted,
      [&](int index, const Strip& strip) {
        folder.write(name_of_strip(index), strip_to_bytes(strip, label_of_strip(folder, index)));
        return nullptr;
      },
      progress);
}

void Poster::assemble(const WorkFolder& folder, OutputFile& png, OutputFile* counts,
                      Progress& progress) const {
  Writer writer(*this, png, counts);
  progress.begin(strips());
  for (int index = 0; index < strips(); ++index) {
    progress.throw_if_cancelled();
    const std::optional<Strip> strip = load(folder, index);
    if (!strip)
      throw Error(fmt::format("strip {} has gone from {}: run the command again", index,
                              in_quotes(folder.path().string())));
    writer.append(index, *strip);
    progress.advance(1);
  }
}

}  // namespace warpbrot
