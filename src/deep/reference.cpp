#include "deep/reference.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/stopwatch.h"
#include "base/thread_pool.h"
#include "deep/any_orbit.h"
#include "deep/orbit_cache.h"

namespace warpbrot::deep {
namespace {

constexpr double packed_bytes_per_step = 4;

BigFloat::Bits bits_for(const View& view, int spare) {
  return static_cast<BigFloat::Bits>(-log2_finest_offset(view)) + spare;
}

double log2_of_sum(double a, double b) {
  return std::max(a, b) + std::log2(1 + std::exp2(-std::abs(a - b)));
}

OrbitRecord empty_record(const BigComplex& c) {
  return {PackedOrbit({c.re.to_double(), c.im.to_double()})};
}

OrbitRecord compute(const View& view, const BigComplex& c, const Resources& resources, Progress& progress) {
  if (!view.formula().is_classic()) return compute_any_orbit(view, c, progress);
  OrbitRecord record = empty_record(c);
  OrbitRecorder recorder(view, record);
  OrbitSource source(c, view.escape_radius, resources);
  std::vector<FloatExp64> made;
  std::vector<FloatExp64> making;
  std::uint64_t steps = 0;
  bool ended = false;
  const auto make = [&] {
    making.clear();
    if (steps < view.iterations) source.next(view.iterations - steps, making);
  };

  // Once batches are long, one is recorded while the next is made.
  constexpr std::size_t long_batch = 4096;
  std::optional<ThreadPool> pair;
  progress.begin(view.iterations);
  for (std::uint64_t next_check = 1 << 20; !ended; std::swap(made, making)) {
    progress.throw_if_cancelled();
    if (made.size() >= long_batch && resources.threads != 1) {
      if (!pair) pair.emplace(2);
      pair->for_each(2, [&](std::size_t task, int /*worker*/) {
        if (task == 0)
          make();
        else
          ended = recorder.take(made);
      });
    } else if (ended = recorder.take(made); !ended) {
      make();
    }
    progress.advance(making.size());
    steps += making.size();
    if (!ended && steps > next_check)
      require_room_for_more(std::exchange(next_check, 2 * next_check), packed_bytes_per_step);
  }
  record.ties = {source.ties().begin(), source.ties().upper_bound(record.orbit.length())};
  return record;
}

}  // namespace

Reference::Reference(const View& view, Progress& progress, const Resources& resources)
    : made_for_(view),
      centre_(centre_of(view, OrbitSource::bits_for(bits_for(view, 64)))),
      record_(empty_record(centre_)) {
  const Stopwatch clock;
  std::optional<OrbitCache> cache;
  if (resources.cache) cache.emplace(*resources.cache, view, centre_);
  std::optional<OrbitRecord> cached = cache ? cache->load() : std::nullopt;
  was_cached_ = cached.has_value();
  record_ = cached ? std::move(*cached) : compute(view, centre_, resources, progress);
  if (cache && !was_cached_ && clock.ms() >= resources.cache->least_ms) cache->store(record_);
  ms_ = clock.ms();
}

Reference::Reference(const View& view, const Reference& deeper)
    : made_for_(deeper.made_for_), centre_(deeper.centre_), record_(empty_record(centre_)) {
  if (!formula().is_classic()) {
    record_ = deeper.record_;
    return;
  }
  record_.ties = deeper.record_.ties;
  if (!OrbitRecorder(view, record_).take(deeper.record_.orbit)) record_.findings = deeper.record_.findings;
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
  return log2_of_sum(log2_reach(view), record_.findings.end.log2_to_nucleus) - log2_spacing(view);
}

bool Reference::serves(const View& view) const {
  const double log2_furthest = log2_view_radius(view) + 7;
  const double log2_furthest_nucleus =
      ending() == Ending::far_period ? log2_spacing(view) + log2_pixels_to_far_nucleus : log2_furthest;
  return suits(view, 40) && log2_reach(view) < log2_furthest &&
         record_.findings.end.log2_to_nucleus < log2_furthest_nucleus;
}

bool Reference::stretches_to(const View& view, double log2_pixels) const {
  return suits(view, 24) && log2_reach_in_pixels(view) < log2_pixels;
}

bool Reference::suits(const View& view, int spare_bits) const {
  // Where an orbit with folds may end depends on the view's shape.
  const bool is_alike = formula().is_classic() ||
                        (view.stretch == made_for_.stretch && view.stretch_angle == made_for_.stretch_angle);
  return show_one_set(made_for_, view) && is_alike && escape_radius() == view.escape_radius &&
         centre_.re.bits() >= bits_for(view, spare_bits) &&
         record_.findings.serves_limit >= view.iterations &&
         (ending() != Ending::trapped || proves_interior(view));
}

bool Reference::proves_interior(const View& view) const {
  return log2_reach(view) <= record_.findings.log2_interior_radius;
}

}  // namespace warpbrot::deep
