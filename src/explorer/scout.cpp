#include "explorer/scout.h"

#include "deep/minibrot.h"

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
  return show_one_set(from, to) && std::hypot(centre.x, centre.y) < std::exp2(most) &&
         std::abs(log2_spacing(from) - log2_spacing(to)) < most;
}

bool is_inside(const View& outer, const View& view) {
  const PixelOffset centre = map_pixels(view, outer)({view.width / 2.0, view.height / 2.0});
  return show_one_set(outer, view) && log2_spacing(view) <= log2_spacing(outer) && centre.x >= 0 &&
         centre.x <= outer.width && centre.y >= 0 && centre.y <= outer.height;
}

std::optional<View> minibrot_ahead(const View& view, Progress& progress, const deep::Resources& resources) {
  const auto minibrot = deep::minibrot_near_centre(view, progress, resources);
  return minibrot ? std::optional(minibrot->view) : std::nullopt;
}

}  // namespace

bool Scout::provide(GridMaker& grid_maker, const View& view, Precision precision, Progress& progress) {
  if (!is_perturbed(precision)) {
    to_centre_.give_up();
    to_nucleus_.give_up();
    grid_maker = GridMaker(view, precision, progress);
    return true;
  }
  follow_dive(grid_maker, view, precision, progress);
  const bool has_come = to_centre_.has_come();
  for (bool must_wait = !stretches_to(grid_maker, view, precision); has_come || must_wait;) {
    if (!to_centre_.is_out()) to_centre_.set_out(Goal::centre, view, precision, resources);
    GridMaker come = to_centre_.take(progress);
    if (to_centre_.view == view || stretches_to(come, view, precision)) {
      grid_maker = std::move(come);
      if (to_centre_.view == view) return true;
      break;
    }
    if (!must_wait) break;
  }
  if (!to_centre_.is_out() && !grid_maker.reference()->serves(view))
    to_centre_.set_out(Goal::centre, view, precision, resources);
  return false;
}

// Gives up the trips that this view has left behind, and takes a nucleus that has come.
void Scout::follow_dive(GridMaker& grid_maker, const View& view, Precision precision, Progress& progress) {
  if (to_nucleus_.is_out() && (precision != to_nucleus_.precision || !is_inside(to_nucleus_.view, view)))
    to_nucleus_.give_up();
  if (to_nucleus_.has_come()) {
    if (GridMaker come = to_nucleus_.take(progress); stretches_to(come, view, precision)) {
      grid_maker = std::move(come);
      to_centre_.give_up();
    }
  }
  if (!to_centre_.is_out() ||
      (precision == to_centre_.precision && is_within_reach(to_centre_.view, view, precision)))
    return;
  const bool was_outrun = !to_centre_.has_come() && is_inside(to_centre_.view, view);
  to_centre_.give_up();
  if (was_outrun && !to_nucleus_.is_out()) to_nucleus_.set_out(Goal::nucleus, view, precision, resources);
}

void Scout::Trip::set_out(Goal goal, const View& from, Precision in, const deep::Resources& with) {
  view = from;
  precision = in;
  progress_ = std::make_unique<Progress>();
  coming_ = std::async(std::launch::async, [goal, from, in, with, &own = *progress_] {
    const std::optional<View> target = goal == Goal::centre ? from : minibrot_ahead(from, own, with);
    if (!target) return GridMaker();
    GridMaker made(*target, in, own, GridMaker(with));
    made.build_tables(own);
    return made;
  });
}

bool Scout::Trip::has_come() const {
  return is_out() && coming_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

GridMaker Scout::Trip::take(Progress& progress) {
  constexpr std::uint64_t whole = 1 << 20;
  while (coming_.wait_for(std::chrono::milliseconds(2)) != std::future_status::ready) {
    progress.throw_if_cancelled();
    progress.begin(whole);
    progress.advance(static_cast<std::uint64_t>(progress_->fraction() * whole));
  }
  return coming_.get();
}

void Scout::Trip::give_up() {
  if (!is_out()) return;
  progress_->cancel();
  coming_ = {};  // which waits for the thread
}

}  // namespace warpbrot::explorer
