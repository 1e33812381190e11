// Makes a view's grids in one precision. For a perturbed one, it holds the reference and tables that they
// share.
#pragma once

#include <memory>

#include "deep/bla_table.h"

namespace warpbrot {

class GridMaker {
 public:
  GridMaker() = default;
  // For no view yet. Those that are made from it inherit the resources.
  explicit GridMaker(deep::Resources resources) : resources_(std::move(resources)) {}
  // Takes from `earlier` whatever serves this view too. Two references give the same picture, but not the
  // same counts in chaotic pixels, so what must be reproducible has to start from the same one.
  GridMaker(const View& view, Precision precision, Progress& progress, const GridMaker& earlier);
  GridMaker(const View& view, Precision precision, Progress& progress)
      : GridMaker(view, precision, progress, GridMaker()) {}

  // On the start of this one's reference, for a shallower view of the same centre.
  [[nodiscard]] GridMaker shallower(const View& view, Precision precision) const;
  // With nothing but the resources.
  [[nodiscard]] GridMaker afresh() const { return GridMaker(resources_); }

  // Builds the tables in the host's memory now, and not when an engine asks for them.
  void build_tables(const Progress& progress) const;
  [[nodiscard]] double table_bytes() const;

  [[nodiscard]] Precision precision() const { return precision_; }
  // Null in a direct precision.
  [[nodiscard]] const std::shared_ptr<const deep::Reference>& reference() const { return reference_; }
  // For the view that this was made for; as make_grid().
  [[nodiscard]] Grid grid(const View& view, PixelOffset offset = {}) const;

 private:
  deep::Resources resources_;
  Precision precision_ = Precision::f64;
  std::shared_ptr<const deep::Reference> reference_;
  std::shared_ptr<const DeepTables> tables_;
};

}  // namespace warpbrot
