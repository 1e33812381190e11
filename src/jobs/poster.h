// A picture of any size, strip by strip, in bounded memory.
#pragma once

#include <functional>
#include <optional>

#include "io/images/picture_format.h"
#include "jobs/picture_source.h"
#include "jobs/strip_file.h"
#include "jobs/work_folder.h"
#include "render/plan.h"

namespace warpbrot {

class Poster {
 public:
  // Only an EXR stores the `census`, and only when the file is written.
  Poster(Recipe recipe, bool with_counts, const PictureFormat& format = {}, Census census = {});

  // Whether it is too large to hold in memory, or to lose to an interruption.
  [[nodiscard]] bool is_large() const;
  [[nodiscard]] int strips() const;
  // For its WorkFolder.
  [[nodiscard]] std::string identity() const;

  // Straight into the files. `counts` may be null.
  StageTimes write(const PictureSource& source, int threads, OutputFile& picture, OutputFile* counts,
                   Progress& progress) const;
  StageTimes write(const Plan& plan, int threads, OutputFile& picture, OutputFile* counts,
                   Progress& progress) const {
    return write(iterating_source(recipe_, plan), threads, picture, counts, progress);
  }

  // Or by way of a folder, from which it can be resumed.
  [[nodiscard]] bool has_strip(const WorkFolder& folder, int index) const {
    return load(folder, index).has_value();
  }
  StageTimes store(const PictureSource& source, int threads, const std::vector<int>& wanted,
                   const WorkFolder& folder, Progress& progress) const;
  void assemble(const WorkFolder& folder, OutputFile& picture, OutputFile* counts, Progress& progress) const;

 private:
  class Writer;
  // Runs on a worker, and returns what to do next on the caller's thread, in order.
  using Receiver = std::function<std::function<void()>(int index, Strip strip)>;

  [[nodiscard]] Patch patch_of(int index) const;
  [[nodiscard]] double strip_bytes(const Patch& patch) const;
  [[nodiscard]] std::optional<Strip> load(const WorkFolder& folder, int index) const;
  StageTimes render(const PictureSource& source, int threads, const std::vector<int>& wanted,
                    const Receiver& receive, Progress& progress) const;

  Recipe recipe_;
  bool with_counts_;
  PictureFormat format_;
  Census census_;
  int rows_;  // in a strip
};

}  // namespace warpbrot
