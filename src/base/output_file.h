// A file that appears whole or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "base/part_file.h"

namespace warpbrot {

// Writes beside the target under a hidden name, and renames in commit(). Destroying it earlier removes
// what was written and leaves any existing file alone. Devices and pipes, which cannot be replaced,
// are written directly, and so is "-", which is standard output.
class OutputFile {
 public:
  // Opens at once, so that a bad path is an InputError before any work is done.
  // The hidden file goes into `scratch` instead, if that is on the same file system.
  explicit OutputFile(const std::filesystem::path& path, const std::filesystem::path& scratch = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::span<const std::uint8_t> bytes);
  void write(std::string_view text);

  // Closes the file, which is when a disk may first admit to being full.
  void finish();
  void commit();
  // Instead of commit(): takes the first free name of NAME-001.EXT, NAME-002.EXT, ..., and returns it.
  std::filesystem::path commit_numbered();

  // The path as it was given.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  // What commit() will replace, with links resolved; empty if written directly.
  [[nodiscard]] const std::filesystem::path& target() const { return target_; }
  [[nodiscard]] bool is_standard_output() const { return standard_output_; }

  // For a writer that must seek. It reports an errno through fail().
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[noreturn]] void fail(int error) const;

 private:
  void open_temporary(const std::filesystem::path& folder);

  std::filesystem::path path_;
  std::filesystem::path target_;
  std::optional<PartFile> part_;
  int descriptor_ = -1;
  bool replaces_ = false;
  bool standard_output_ = false;
};

// Renames a file to the first free name of NAME-001.EXT, NAME-002.EXT, ... Never replaces another.
std::filesystem::path rename_to_numbered(const std::filesystem::path& file,
                                         const std::filesystem::path& name);

}  // namespace warpbrot
