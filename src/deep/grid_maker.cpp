#include "deep/grid_maker.h"

namespace warpbrot {

GridMaker::GridMaker(const View& view, Precision precision, Progress& progress, const GridMaker& earlier)
    : terms_{precision} {
  if (!is_perturbed(precision)) return;
  reference_ = earlier.reference_ && earlier.reference_->serves(view)
                   ? earlier.reference_
                   : std::make_shared<deep::Reference>(view, progress);
  make_tables_for(view, progress, earlier);
}

GridMaker::GridMaker(const View& view, Precision precision, Progress& progress,
                     const std::shared_ptr<const deep::Reference>& deeper)
    : terms_{precision} {
  if (!is_perturbed(precision)) return;
  reference_ = std::make_shared<deep::Reference>(view, *deeper);
  make_tables_for(view, progress, {});
}

void GridMaker::make_tables_for(const View& view, Progress& progress, const GridMaker& earlier) {
  terms_ = deep::table_terms(*reference_, view, terms_.precision);
  tables_ = reference_ == earlier.reference_ && terms_ == earlier.terms_
                ? earlier.tables_
                : std::make_shared<DeepTables>(deep::make_tables(*reference_, terms_, progress));
}

Grid GridMaker::grid(const View& view, PixelOffset offset) const {
  if (!reference_) return make_grid(view, precision(), offset);
  const int exponent =
      precision() == Precision::perturbed ? 0 : static_cast<int>(std::floor(log2_spacing(view)));
  Grid grid = make_offset_grid(view, reference_->offset_of(view), exponent, offset);
  grid.tables = tables_;
  return grid;
}

}  // namespace warpbrot
