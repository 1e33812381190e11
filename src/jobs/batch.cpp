#include "jobs/batch.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <optional>

#include "base/text.h"
#include "base/text_file.h"

namespace warpbrot {

namespace fs = std::filesystem;

namespace {

std::optional<std::pair<dev_t, ino_t>> file_id(const fs::path& path) {
  struct stat file {};
  if (stat(path.c_str(), &file) != 0) return std::nullopt;
  return std::pair(file.st_dev, file.st_ino);
}

}  // namespace

BatchNames::BatchNames(fs::path folder, const std::vector<std::string>& places, std::string_view ending)
    : folder_(std::move(folder)), ending_(ending) {
  for (const std::string& place : places) {
    if (const auto id = file_id(file_and_entry(place).first)) places_.insert(*id);
  }
}

fs::path BatchNames::path_for(const std::string& place) {
  const auto [file, entry] = file_and_entry(place);
  fs::path stem = fs::path(file).stem();
  if (lower_case(stem.extension().string()) == ".f3") stem = stem.stem();
  if (!entry.empty()) stem += "-" + replaced(entry, "/", "-");
  for (int& number = last_numbers_[lower_case(stem.string())];;) {
    const std::string name =
        ++number == 1 ? stem.string() + ending_ : fmt::format("{}-{}{}", stem.string(), number, ending_);
    fs::path path = folder_ / name;
    const auto id = file_id(path);
    if (!(id && places_.contains(*id)) && taken_.insert(lower_case(name)).second) return path;
  }
}

}  // namespace warpbrot
