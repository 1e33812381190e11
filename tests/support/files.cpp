#include "tests/support/files.h"

#include <gtest/gtest.h>
#include <png.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <optional>
#include <sstream>
#include <stdexcept>

namespace warpbrot::test {

namespace fs = std::filesystem;

// No test sees the user's cached orbits, or another test's.
class PrivateCache : public testing::Environment {
  void SetUp() override { setenv("XDG_CACHE_HOME", folder_.emplace().path().c_str(), 1); }
  void TearDown() override { folder_.reset(); }

  std::optional<TempFolder> folder_;
};
const testing::Environment* const private_cache = testing::AddGlobalTestEnvironment(new PrivateCache);

TempFolder::TempFolder() {
  std::string name = fs::temp_directory_path() / "warpbrot-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::vector<std::string> TempFolder::names() const {
  std::vector<std::string> found;
  for (const auto& entry : fs::directory_iterator(path_)) found.emplace_back(entry.path().filename());
  std::sort(found.begin(), found.end());
  return found;
}

std::string source_path(std::string_view relative) {
  const char* const moved = std::getenv("WARPBROT_SOURCE_DIR");
  return fs::absolute(moved != nullptr ? moved : WARPBROT_SOURCE_DIR) / relative;
}

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

void write_file(const std::string& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << bytes << std::flush)) throw std::runtime_error("cannot write " + path);
}

Image decode_png(std::string_view bytes) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  const auto require = [&](int succeeded) {
    if (succeeded == 0) throw std::runtime_error(std::string("not a PNG: ") + png.message);
  };
  require(png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()));
  png.format = PNG_FORMAT_RGB;
  Image image(static_cast<int>(png.width), static_cast<int>(png.height));
  require(png_image_finish_read(&png, nullptr, image.rgb.data(), 0, nullptr));
  return image;
}

Image read_png(const std::string& path) {
  return decode_png(read_file(path));
}

Npy read_npy(const std::string& path) {
  const auto require = [&](bool holds, const char* what) {
    if (!holds) throw std::runtime_error(path + " has a bad " + what);
  };
  const std::string bytes = read_file(path);
  constexpr std::size_t preamble = 10;
  require(bytes.size() > preamble && bytes.starts_with(std::string_view("\x93NUMPY\1\0", 8)), "signature");
  const std::size_t start = preamble + static_cast<unsigned char>(bytes[8]) +
                            std::size_t{256} * static_cast<unsigned char>(bytes[9]);
  require(start % 64 == 0 && start <= bytes.size() && bytes[start - 1] == '\n', "header length");

  Npy array;
  std::size_t element_bytes = 0;
  const int fields = std::sscanf(bytes.substr(preamble, start - preamble).c_str(),
                                 "{'descr': '<u%zu', 'fortran_order': False, 'shape': (%d, %d)",
                                 &element_bytes, &array.height, &array.width);
  require(fields == 3 && (element_bytes == 4 || element_bytes == 8), "header");
  array.type = "<u" + std::to_string(element_bytes);
  array.values.resize(static_cast<std::size_t>(array.width) * array.height);
  require(bytes.size() == start + array.values.size() * element_bytes, "length");
  for (std::size_t i = 0; i < array.values.size(); ++i)
    std::memcpy(&array.values[i], &bytes[start + i * element_bytes], element_bytes);
  return array;
}

}  // namespace warpbrot::test
