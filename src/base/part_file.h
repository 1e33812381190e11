// The hidden file that an output is written to before it takes its name.
#pragma once

#include <filesystem>

namespace warpbrot {

// It is locked while its process lives. A process's first in each folder removes those that killed ones left.
class PartFile {
 public:
  // On failure, descriptor() is negative and errno says why.
  explicit PartFile(const std::filesystem::path& folder);
  PartFile(const PartFile&) = delete;
  PartFile& operator=(const PartFile&) = delete;
  // Removes the file, unless it has been renamed.
  ~PartFile();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
};

}  // namespace warpbrot
