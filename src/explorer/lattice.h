// The samples of a zoom, kept from frame to frame at their true positions, as in XaoS. They lie where columns
// and rows cross, so a move changes only the positions of those, and a frame iterates only the new ones.
#pragma once

#include "explorer/rulings.h"
#include "explorer/scan.h"
#include "jobs/field_store.h"
#include "model/image.h"

namespace warpbrot::explorer {

class Lattice {
 public:
  struct Effort {
    std::size_t samples = 0;
    StageTimes times;
  };

  // Not if the view has turned, or jumped in zoom.
  static bool can_follow(const View& from, const View& to);

  // From every `stride`th column and row of a picture's field.
  void seed(const View& view, const FieldKind& kind, const FieldSpan& field, int stride);
  // Keeps what is still in sight. That is nothing if it cannot follow, or lacks a channel.
  void follow(const View& view, const Shading& shading);
  // Splits the widest gaps with about so many samples. If it throws, nothing has changed.
  Effort refine(double samples, const Grid& grid, const Method& method, Engine& cpu, Progress& progress);

  [[nodiscard]] std::size_t size() const { return columns_.all().size() * rows_.all().size(); }
  [[nodiscard]] bool is_full() const { return size() == field_.count.size(); }
  [[nodiscard]] const Rulings& columns() const { return columns_; }
  [[nodiscard]] const Rulings& rows() const { return rows_; }

  // These two need a sample.
  void draw(const Shader& shader, Engine& cpu, Image& picture);
  [[nodiscard]] Scan scan();

 private:
  void rescale(float scale, std::uint64_t limit);

  View view_;
  FieldKind kind_;
  Rulings columns_;
  Rulings rows_;
  Field field_;  // by slot
  Image tints_;  // of those samples, and a spare row
};

}  // namespace warpbrot::explorer
