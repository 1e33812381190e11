#include "explorer/scout.h"

#include "explorer/errand.h"

namespace warpbrot::explorer {
namespace {

// How many pixels away a reference may be. Further, dc has too few bits left to tell them apart.
double log2_stretch(Precision precision) {
  return info(precision).mantissa_bits - 17;
}

bool stretches_to(const GridMaker& grid_maker, const View& view, Precision precision) {
  return grid_maker.precision() == precision &&
         grid_maker.reference()->stretches_to(view, log2_stretch(precision));
}

// Whether a reference for `from` may stretch to `to`, as far as can be told before it is there.
bool is_within_reach(const View& from, const View& to, Precision precision) {
  const PixelOffset centre = map_pixels(from, to)({from.width / 2.0, from.height / 2.0});
  const double most = log2_stretch(precision);
  return std::hypot(centre.x, centre.y) < std::exp2(most) &&
         std::abs(log2_spacing(from) - log2_spacing(to)) < most;
}

}  // namespace

bool Scout::provide(GridMaker& grid_maker, const View& view, Precision precision, Progress& progress) {
  if (!is_perturbed(precision)) {
    give_up();
    grid_maker = GridMaker(view, precision, progress);
    return true;
  }
  if (coming_.valid() && (precision != precision_ || !is_within_reach(view_, view, precision))) give_up();
  const bool has_come =
      coming_.valid() && coming_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  for (bool must_wait = !stretches_to(grid_maker, view, precision); has_come || must_wait;) {
    if (!coming_.valid()) set_out(view, precision);
    wait(progress);
    GridMaker come = coming_.get();
    if (view_ == view || stretches_to(come, view, precision)) {
      grid_maker = std::move(come);
      if (view_ == view) return true;
      break;
    }
    if (!must_wait) break;
  }
  if (!coming_.valid() && !grid_maker.reference()->serves(view)) set_out(view, precision);
  return false;
}

void Scout::set_out(const View& view, Precision precision) {
  view_ = view;
  precision_ = precision;
  progress_ = std::make_unique<Progress>();
  coming_ = std::async(std::launch::async, [view, precision, seed = GridMaker(resources), &own = *progress_] {
    yield_to_the_window();
    GridMaker made(view, precision, own, seed);
    made.build_tables(own);
    return made;
  });
}

void Scout::wait(Progress& progress) const {
  constexpr std::uint64_t whole = 1 << 20;
  while (coming_.wait_for(std::chrono::milliseconds(2)) != std::future_status::ready) {
    progress.throw_if_cancelled();
    progress.begin(whole);
    progress.advance(static_cast<std::uint64_t>(progress_->fraction() * whole));
  }
}

void Scout::give_up() {
  if (!coming_.valid()) return;
  progress_->cancel();
  coming_ = {};  // which waits for the thread
}

}  // namespace warpbrot::explorer
