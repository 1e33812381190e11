// The files of one command, which are replaced together or not at all.
#pragma once

#include <algorithm>
#include <list>
#include <optional>
#include <string>

#include "base/error.h"
#include "base/output_file.h"

namespace warpbrot {

class OutputSet {
 public:
  OutputSet() = default;
  // As for OutputFile.
  explicit OutputSet(std::filesystem::path scratch) : scratch_(std::move(scratch)) {}

  // Null if no path is given.
  OutputFile* open(const std::optional<std::string>& path) {
    if (!path) return nullptr;
    OutputFile& file = files_.emplace_back(*path, scratch_);
    for (const OutputFile& other : files_) {
      const bool same = file.target().empty() ? file.is_standard_output() && other.is_standard_output()
                                              : file.target() == other.target();
      if (same && &other != &file)
        throw InputError("two outputs would both be written to " + in_quotes(*path));
    }
    return &file;
  }

  [[nodiscard]] bool uses_standard_output() const {
    return std::any_of(files_.begin(), files_.end(),
                       [](const OutputFile& file) { return file.is_standard_output(); });
  }

  // Gives up every file. Pipes and devices are returned still open: a pipe's reader would take their closing
  // for the end, and opening it again would then wait for ever.
  [[nodiscard]] std::list<OutputFile> abandon() {
    files_.remove_if([](const OutputFile& file) { return !file.target().empty(); });
    return std::move(files_);
  }

  void commit() {
    for (OutputFile& file : files_) file.finish();
    for (OutputFile& file : files_) file.commit();
  }

 private:
  std::filesystem::path scratch_;
  std::list<OutputFile> files_;
};

}  // namespace warpbrot
