#include "explorer/thumbnails.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>

#include "base/output_file.h"
#include "io/images/png_reader.h"
#include "io/images/png_writer.h"
#include "io/locations/recipe_text.h"
#include "render/census.h"
#include "render/pipeline.h"

namespace warpbrot::explorer {
namespace {

constexpr Size thumbnail = Thumbnails::size;

// The middle of the picture, with each pixel the mean of sixteen.
Image shrunk(const Image& picture) {
  constexpr int taps = 4;
  const double step =
      std::min(1.0 * picture.width / thumbnail.width, 1.0 * picture.height / thumbnail.height) / taps;
  const auto source = [step](int tap, int small, int large) {
    return std::clamp(static_cast<int>(large / 2.0 + (tap + 0.5 - taps * small / 2.0) * step), 0, large - 1);
  };
  Image small(thumbnail.width, thumbnail.height);
  auto level = small.rgb.begin();
  for (int y = 0; y < small.height; ++y) {
    for (int x = 0; x < small.width; ++x) {
      std::array<int, 3> sums{};
      for (int tap = 0; tap < taps * taps; ++tap) {
        const std::uint8_t* const rgb =
            picture.at(source(taps * x + tap % taps, small.width, picture.width),
                       source(taps * y + tap / taps, small.height, picture.height));
        for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += rgb[i];
      }
      for (const int sum : sums) *level++ = static_cast<std::uint8_t>(sum / (taps * taps));
    }
  }
  return small;
}

Image drawn_small(Recipe recipe, Progress& progress) {
  recipe.view.width = thumbnail.width;
  recipe.view.height = thumbnail.height;
  recipe.samples = 2;
  recipe.adaptive = false;
  const Plan plan = make_plan(recipe, {.backend = Backend::cpu, .kernel = {}, .threads = 1}, progress);
  fit_colours(recipe, plan, progress);
  return render_image(recipe, plan.method, *plan.engine, progress, plan.grid_maker);
}

std::optional<Image> cached_thumbnail(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string bytes(std::size_t{4} * thumbnail.width * thumbnail.height, '\0');
  bytes.resize(stream.read(bytes.data(), std::ssize(bytes)).gcount());
  std::optional<Image> image = decode_png_pixels(bytes);
  return image && image->width == thumbnail.width && image->height == thumbnail.height ? image : std::nullopt;
}

void cache_thumbnail(const std::filesystem::path& file, const Image& image) {
  try {
    std::filesystem::create_directories(file.parent_path());
    OutputFile output(file);
    output.write(encode_png(image));
    output.commit();
  } catch (const std::exception&) {
    // Without a cache, the next run draws it again.
  }
}

}  // namespace

std::shared_ptr<const Image> Thumbnails::of(const Recipe& recipe) {
  for (const auto& [known, image] : known_) {
    if (known == recipe) return image;
  }
  start(recipe, nullptr);
  return nullptr;
}

void Thumbnails::take_from(const Recipe& recipe, std::shared_ptr<const Image> picture) {
  start(recipe, std::move(picture));
}

void Thumbnails::start(const Recipe& recipe, std::shared_ptr<const Image> picture) {
  if (task_) return;
  known_.emplace_back(recipe, nullptr);
  task_.emplace([recipe, picture = std::move(picture), folder = folder_](Progress& progress) {
    const auto file = folder / fmt::format("{:016x}.png", std::hash<std::string>()(recipe_to_text(recipe)));
    if (auto cached = folder.empty() ? std::nullopt : cached_thumbnail(file)) return *std::move(cached);
    Image image = picture ? shrunk(*picture) : drawn_small(recipe, progress);
    if (!folder.empty()) cache_thumbnail(file, image);
    return image;
  });
}

void Thumbnails::advance() {
  if (!task_ || !task_->over()) return;
  if (std::optional<Image> image = task_->take())
    known_.back().second = std::make_shared<Image>(*std::move(image));
  task_.reset();
}

}  // namespace warpbrot::explorer
