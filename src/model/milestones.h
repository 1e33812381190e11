// The side table that lets a study skip, kept for as long as an engine works on one reference.
#pragma once

#include <memory>
#include <vector>

#include "fractal/routes.h"
#include "fractal/texture.h"
#include "model/table_source.h"

namespace warpbrot {

// It takes 2 bytes for each step of the reference, whose tables it brings to the host.
class Milestones {
 public:
  // Returns whether they have changed.
  bool update(const std::shared_ptr<const DeepTables>& tables, const Texture& texture,
              const Progress& progress);
  [[nodiscard]] const std::vector<Milestone>& all() const { return all_; }

 private:
  std::weak_ptr<const DeepTables> tables_;
  Texture texture_;
  std::vector<Milestone> all_;
};

}  // namespace warpbrot
