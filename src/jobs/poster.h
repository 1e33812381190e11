// A picture of any size, strip by strip, in bounded memory.
#pragma once

#include <functional>
#include <optional>

#include "jobs/strip_file.h"
#include "jobs/work_folder.h"
#include "render/plan.h"

namespace warpbrot {

class Poster {
 public:
  Poster(Recipe recipe, bool with_counts);

  // Whether it is too large to hold in memory, or to lose to an interruption.
  [[nodiscard]] bool is_large() const;
  [[nodiscard]] int strips() const;
  // For its WorkFolder.
  [[nodiscard]] std::string identity() const;

  // Straight into the files. `counts` may be null.
  StageTimes write(const Plan& plan, int threads, OutputFile& png, OutputFile* counts,
                   Progress& progress) const;

  // Or by way of a folder, from which it can be resumed.
  [[nodiscard]] bool has_strip(const WorkFolder& folder, int index) const {
    return load(folder, index).has_value();
  }
  StageTimes store(const Plan& plan, int threads, const std::vector<int>& wanted, const WorkFolder& folder,
                   Progress& progress) const;
  void assemble(const WorkFolder& folder, OutputFile& png, OutputFile* counts, Progress& progress) const;

 private:
  class Writer;
  // Runs on a worker, and returns what to do next on the caller's thread, in order.
  using Receiver = std::function<std::function<void()>(int index, Strip strip)>;

  [[nodiscard]] Patch patch_of(int index) const;
  [[nodiscard]] std::optional<Strip> load(const WorkFolder& folder, int index) const;
  StageTimes render(const Plan& plan, int threads, const std::vector<int>& wanted, const Receiver& receive,
                    Progress& progress) const;

  Recipe recipe_;
  bool with_counts_;
  int rows_;  // in a strip
};

}  // namespace warpbrot
