#include "jobs/batch.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace warpbrot {

namespace fs = std::filesystem;

fs::path BatchNames::path_for(const std::string& place) {
  fs::path stem = fs::path(place).stem();
  if (lower_case(stem.extension().string()) == ".f3") stem = stem.stem();
  for (int number = 1;; ++number) {
    const std::string name =
        number == 1 ? stem.string() + ".png" : fmt::format("{}-{}.png", stem.string(), number);
    fs::path path = folder_ / name;
    std::error_code ignored;
    const bool is_a_place = fs::exists(path, ignored) &&
                            std::any_of(places_.begin(), places_.end(), [&](const std::string& other) {
                              return fs::equivalent(other, path, ignored);
                            });
    if (!is_a_place && taken_.insert(lower_case(name)).second) return path;
  }
}

}  // namespace warpbrot
