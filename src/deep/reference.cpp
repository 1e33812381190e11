#include "deep/reference.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/memory.h"

namespace warpbrot::deep {
namespace {

// Indices are ints, with room for a skip's length on top.
constexpr std::size_t longest_orbit = 1 << 29;
// The orbit, its copy in the kernel's type, and the skips.
constexpr double bytes_per_step = 100;

BigFloat::Bits bits_for(const View& view, int spare) {
  return static_cast<BigFloat::Bits>(std::max(0.0, -log2_spacing(view))) + spare;
}

double log2_of_sum(double a, double b) {
  return std::max(a, b) + std::log2(1 + std::exp2(-std::abs(a - b)));
}

}  // namespace

template <typename Next>
void Reference::follow(const View& view, std::uint64_t most_steps, Next next) {
  EndingRules rules(view);
  orbit_.push_back(floatexp_zero);
  for (std::uint64_t n = 1; n <= most_steps; ++n) {
    if (const auto end = rules.after(orbit_.emplace_back(next(n)))) {
      orbit_.resize(end->length + 1);
      end_ = *end;
      return;
    }
  }
}

Reference::Reference(const View& view, Progress& progress)
    : formula_(view.formula),
      centre_(centre_of(view, OrbitSource::bits_for(bits_for(view, 64)))),
      escape_radius_(view.escape_radius) {
  OrbitSource source(formula_, centre_, escape_radius_, {});
  std::vector<FloatExp64> batch;
  std::size_t taken = 0;
  progress.begin(view.iterations);
  follow(view, view.iterations, [&](std::uint64_t n) {
    progress.throw_if_cancelled();
    if (n % 64 == 0) progress.advance(64);
    if (n == orbit_.capacity()) {
      if (n >= longest_orbit)
        throw InputError(
            fmt::format("the centre's orbit is longer than the limit of {} steps", longest_orbit));
      require_memory(bytes_per_step * static_cast<double>(n),
                     fmt::format("a reference orbit of more than {} steps", n));
    }
    if (taken == batch.size()) {
      source.next(view.iterations - n + 1, batch);
      taken = 0;
    }
    return batch[taken++];
  });
  ties_ = source.ties();
}

Reference::Reference(const View& view, const Reference& deeper)
    : formula_(deeper.formula_),
      centre_(deeper.centre_),
      escape_radius_(deeper.escape_radius_),
      ties_(deeper.ties_),
      end_(deeper.end_) {
  follow(view, deeper.length(), [&](std::uint64_t n) { return deeper.orbit_[n]; });
}

BigComplex Reference::offset_of(const View& view) const {
  constexpr BigFloat::Bits ample = 128;
  const BigComplex centre = centre_of(view, centre_.re.bits());
  return {(centre.re - centre_.re).with_bits(ample), (centre.im - centre_.im).with_bits(ample)};
}

double Reference::log2_reach(const View& view) const {
  return log2_of_sum(log2_length(to_floatexp(offset_of(view))), log2_view_radius(view));
}

double Reference::log2_reach_in_pixels(const View& view) const {
  return log2_of_sum(log2_reach(view), end_.log2_to_nucleus) - log2_spacing(view);
}

bool Reference::serves(const View& view) const {
  const double log2_furthest = log2_view_radius(view) + 7;
  const double log2_furthest_nucleus =
      end_.why == Ending::far_period ? log2_spacing(view) + log2_pixels_to_far_nucleus : log2_furthest;
  return formula_ == view.formula && centre_.re.bits() >= bits_for(view, 40) &&
         escape_radius_ == view.escape_radius &&
         (end_.why != Ending::limit || static_cast<std::uint64_t>(length()) >= view.iterations) &&
         log2_reach(view) < log2_furthest && end_.log2_to_nucleus < log2_furthest_nucleus;
}

}  // namespace warpbrot::deep
