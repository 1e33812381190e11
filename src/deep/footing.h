// What a view's grids stand on: nothing in a direct precision, a reference and its tables in a perturbed one.
#pragma once

#include <memory>

#include "deep/bla_table.h"

namespace warpbrot {

class Footing {
 public:
  Footing() = default;
  // Takes from `earlier` whatever serves this view too. Two references give the same picture, but not the
  // same counts in chaotic pixels, so what must be reproducible has to start from the same one.
  Footing(const View& view, Precision precision, Progress& progress, const Footing& earlier);
  Footing(const View& view, Precision precision, Progress& progress)
      : Footing(view, precision, progress, Footing()) {}
  // On the start of a reference that was computed for a deeper view of the same centre.
  Footing(const View& view, Precision precision, Progress& progress,
          const std::shared_ptr<const deep::Reference>& deeper);

  [[nodiscard]] Precision precision() const { return terms_.precision; }
  // Null in a direct precision.
  [[nodiscard]] const std::shared_ptr<const deep::Reference>& reference() const { return reference_; }
  // For the view that this was made for; as make_grid().
  [[nodiscard]] Grid grid(const View& view, PixelOffset offset = {}) const;

 private:
  void stand_on(const View& view, Progress& progress, const Footing& earlier);

  deep::TableTerms terms_{Precision::f64};
  std::shared_ptr<const deep::Reference> reference_;
  std::shared_ptr<const DeepTables> tables_;
};

}  // namespace warpbrot
