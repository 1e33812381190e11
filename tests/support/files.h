// Files for tests: a scratch folder, fixtures, and readers written apart from the product's writers.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "model/image.h"

namespace warpbrot::test {

// Removed, with all that it holds, on destruction.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string operator/(std::string_view name) const { return path_ / name; }
  // Sorted, hidden ones included.
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::filesystem::path path_;
};

// A path in the source tree, which the environment variable WARPBROT_SOURCE_DIR can move.
std::string source_path(std::string_view relative);

// A library that stands in for CUPTI, and denies everything.
inline std::string denying_cupti() {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename("libdenying_cupti.so");
}

// These throw if the file is missing or malformed.
std::string read_file(const std::string& path);
void write_file(const std::string& path, std::string_view bytes);

Image decode_png(std::string_view bytes);
Image read_png(const std::string& path);

struct Npy {
  std::string type;  // "<u4" or "<u8"
  int width = 0;
  int height = 0;
  std::vector<std::uint64_t> values;
};

Npy read_npy(const std::string& path);

}  // namespace warpbrot::test
