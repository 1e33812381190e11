// Makes a view's grids in one precision. For a perturbed one, it holds the reference and tables that they
// share.
#pragma once

#include <memory>

#include "deep/bla_table.h"

namespace warpbrot {

class GridMaker {
 public:
  GridMaker() = default;
  // Takes from `earlier` whatever serves this view too. Two references give the same picture, but not the
  // same counts in chaotic pixels, so what must be reproducible has to start from the same one.
  GridMaker(const View& view, Precision precision, Progress& progress, const GridMaker& earlier);
  GridMaker(const View& view, Precision precision, Progress& progress)
      : GridMaker(view, precision, progress, GridMaker()) {}
  // On the start of a reference that was computed for a deeper view of the same centre.
  GridMaker(const View& view, Precision precision, Progress& progress,
            const std::shared_ptr<const deep::Reference>& deeper);

  [[nodiscard]] Precision precision() const { return terms_.precision; }
  // Null in a direct precision.
  [[nodiscard]] const std::shared_ptr<const deep::Reference>& reference() const { return reference_; }
  // For the view that this was made for; as make_grid().
  [[nodiscard]] Grid grid(const View& view, PixelOffset offset = {}) const;

 private:
  void make_tables_for(const View& view, Progress& progress, const GridMaker& earlier);

  deep::TableTerms terms_{Precision::f64};
  std::shared_ptr<const deep::Reference> reference_;
  std::shared_ptr<const DeepTables> tables_;
};

}  // namespace warpbrot
