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
#include "jobs/strip_writer.h"
#include "render/pipeline.h"

namespace warpbrot {
namespace {

// Enough to fill a GPU, and enough strips to share out. Stored work depends on this, so it is part of the
// format.
int rows_in_a_strip(const Recipe& recipe, FileType type) {
  constexpr int fewest_strips = 16;
  // An EXR's strip holds every sample.
  const int pixels =
      type == FileType::exr ? (1 << 21) / recipe.samples : std::max((1 << 22) / recipe.samples, 1 << 19);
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
  Writer(const Poster& poster, OutputFile& picture, OutputFile* counts)
      : poster_(poster), picture_(picture, poster.recipe_, poster.format_, poster.census_) {
    if (counts != nullptr) counts_.emplace(*counts, poster.recipe_.view);
  }

  void append(int index, const Strip& strip) {
    picture_.append(strip);
    if (counts_) counts_->append(inflate_counts(strip.counts, poster_.patch_of(index).size()));
    if (index + 1 == poster_.strips()) picture_.finish();
  }

 private:
  const Poster& poster_;
  StripWriter picture_;
  std::optional<NpyWriter> counts_;
};

Poster::Poster(Recipe recipe, bool with_counts, const PictureFormat& format, Census census)
    : recipe_(std::move(recipe)),
      with_counts_(with_counts),
      format_(format),
      census_(std::move(census)),
      rows_(rows_in_a_strip(recipe_, format.type)) {}

bool Poster::is_large() const {
  const std::size_t pixels = whole(recipe_.view).size();
  return pixels > 9'000'000 || pixels * recipe_.samples > 40'000'000;
}

int Poster::strips() const {
  return divide_up(recipe_.view.height, rows_);
}

std::string Poster::identity() const {
  // The quality and the resolution matter only when the strips are joined.
  const std::string kind =
      format_.is_plain_png() ? "" : fmt::format("{} of {} bits, ", info(format_.type).name, format_.depth);
  return fmt::format("poster, {}{} rows a strip, {} counts, {}", kind, rows_, with_counts_ ? "with" : "no",
                     recipe_to_text(recipe_));
}

Patch Poster::patch_of(int index) const {
  return {0, index * rows_, recipe_.view.width, std::min(rows_, recipe_.view.height - index * rows_)};
}

double Poster::strip_bytes(const Patch& patch) const {
  return static_cast<double>(patch.size()) * StripBuffer::bytes_per_pixel(recipe_, format_, with_counts_);
}

std::optional<Strip> Poster::load(const WorkFolder& folder, int index) const {
  // Deflating adds little, and so does each row.
  const Patch patch = patch_of(index);
  const auto most_bytes =
      static_cast<std::size_t>(1.1 * strip_bytes(patch) + 64.0 * patch.height + (1 << 16));
  return strip_from_bytes(folder.read(name_of_strip(index), most_bytes).value_or(""),
                          label_of_strip(folder, index));
}

StageTimes Poster::render(const PictureSource& source, int threads, const std::vector<int>& wanted,
                          const Receiver& receive, Progress& progress) const {
  std::deque<StripBuffer> buffers;  // outlives the tasks that read it
  Background background(threads, 2.5 * strip_bytes(patch_of(0)));
  std::uint64_t pixels = 0;
  for (const int index : wanted) pixels += patch_of(index).size();
  progress.begin(pixels * source.samples_per_pixel(with_counts_));

  StageTimes times;
  for (std::size_t made = 0; made < wanted.size(); ++made) {
    const int index = wanted[made];
    const Patch patch = patch_of(index);
    if (made < background.buffers()) buffers.emplace_back(recipe_, format_, with_counts_, rows_);
    StripBuffer& buffer = buffers[made % background.buffers()];
    times += source.render(patch, buffer.targets(), progress);
    background.add([&, index, patch] { return receive(index, buffer.pack(patch.height)); });
  }
  background.finish();
  return times;
}

StageTimes Poster::write(const PictureSource& source, int threads, OutputFile& picture, OutputFile* counts,
                         Progress& progress) const {
  Writer writer(*this, picture, counts);
  std::vector<int> all(strips());
  std::iota(all.begin(), all.end(), 0);
  return render(
      source, threads, all,
      [&](int index, Strip strip) {
        return [&writer, index, strip = std::move(strip)] { writer.append(index, strip); };
      },
      progress);
}

StageTimes Poster::store(const PictureSource& source, int threads, const std::vector<int>& wanted,
                         const WorkFolder& folder, Progress& progress) const {
  return render(
      source, threads, wanted,
      [&](int index, const Strip& strip) {
        folder.write(name_of_strip(index), strip_to_bytes(strip, label_of_strip(folder, index)));
        return nullptr;
      },
      progress);
}

void Poster::assemble(const WorkFolder& folder, OutputFile& picture, OutputFile* counts,
                      Progress& progress) const {
  Writer writer(*this, picture, counts);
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
