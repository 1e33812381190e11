#include "deep/grid_maker.h"

#include "deep/interior.h"

namespace warpbrot {

GridMaker::GridMaker(const View& view, Precision precision, Progress& progress, const GridMaker& earlier)
    : resources_(earlier.resources_), precision_(precision) {
  require_consistent(view);
  if (!is_perturbed(precision)) return;
  reference_ = earlier.reference_ && earlier.reference_->serves(view)
                   ? earlier.reference_
                   : std::make_shared<deep::Reference>(view, progress, resources_);
  tables_ = reference_ == earlier.reference_ && precision == earlier.precision_
                ? earlier.tables_
                : deep::make_tables(reference_, precision, resources_.threads);
}

GridMaker GridMaker::shallower(const View& view, Precision precision) const {
  GridMaker made = afresh();
  made.precision_ = precision;
  if (!is_perturbed(precision)) return made;
  made.reference_ = std::make_shared<deep::Reference>(view, *reference_);
  made.tables_ = deep::make_tables(made.reference_, precision, resources_.threads);
  return made;
}

void GridMaker::build_tables(const Progress& progress) const {
  if (tables_) std::visit([&](const auto& source) { source.on_host(progress); }, tables_->typed);
}

double GridMaker::table_bytes() const {
  return tables_ ? std::visit([](const auto& source) { return source.bytes(); }, tables_->typed) : 0;
}

Grid GridMaker::grid(const View& view, PixelOffset offset) const {
  if (!reference_) return make_grid(view, precision(), offset);
  const int exponent =
      precision() == Precision::perturbed ? 0 : static_cast<int>(std::floor(log2_spacing(view)));
  Grid grid = make_offset_grid(view, reference_->offset_of(view), exponent, offset);
  grid.tables = tables_;
  grid.finer_octaves = deep::finer_octaves_for(*reference_, view);
  if (!grid.formula.is_classic()) return grid;
  grid.interior = reference_->proves_interior(view)
                      ? InteriorTest::always()
                      : deep::minibrot_test(reference_->record().findings.lap, reference_->log2_reach(view),
                                            log2_spacing(view), exponent, runs_on_floats(precision()));
  return grid;
}

}  // namespace warpbrot
