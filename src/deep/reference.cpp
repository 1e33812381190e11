#include "deep/reference.h"

#include <fmt/format.h>
#include <utility>

#include <algorithm>
#include <array>

#include "base/memory.h"
#include "base/stopwatch.h"
#include "base/thread_pool.h"
#include "deep/orbit_cache.h"

namespace warpbrot::deep {
namespace {

// Indices are ints, with room for a skip's length on top.
constexpr std::uint64_t longest_orbit = 1 << 29;
constexpr double packed_bytes_per_step = 4;

BigFloat::Bits bits_for(const View& view, int spare) {
  return static_cast<BigFloat::Bits>(std::max(0.0, -log2_spacing(view))) + spare;
}

double log2_of_sum(double a, double b) {
  return std::max(a, b) + std::log2(1 + std::exp2(-std::abs(a - b)));
}

OrbitRecord empty_record(Formula formula, const BigComplex& c) {
  return {PackedOrbit(formula, {c.re.to_double(), c.im.to_double()})};
}

void require_room_for_more(std::uint64_t steps) {
  if (steps >= longest_orbit)
    throw InputError(fmt::format("the centre's orbit is longer than the limit of {} steps", longest_orbit));
  require_memory(packed_bytes_per_step * static_cast<double>(steps),
                 fmt::format("a reference orbit of more than {} steps", steps));
}

OrbitRecord compute(const View& view, const BigComplex& c, const Resources& resources, Progress& progress) {
  OrbitRecord record = empty_record(view.formula, c);
  OrbitRecorder recorder(view, record);
  OrbitSource source(view.formula, c, view.escape_radius, resources);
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
    if (!ended && steps > next_check) require_room_for_more(std::exchange(next_check, 2 * next_check));
  }
  record.ties = {source.ties().begin(), source.ties().upper_bound(record.orbit.length())};
  return record;
}

}  // namespace

Reference::Reference(const View& view, Progress& progress, const Resources& resources)
    : formula_(view.formula),
      centre_(centre_of(view, OrbitSource::bits_for(bits_for(view, 64)))),
      escape_radius_(view.escape_radius),
      record_(empty_record(formula_, centre_)) {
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
    : formula_(deeper.formula_),
      centre_(deeper.centre_),
      escape_radius_(deeper.escape_radius_),
      record_(empty_record(formula_, centre_)) {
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
  return formula_ == view.formula && escape_radius_ == view.escape_radius &&
         centre_.re.bits() >= bits_for(view, spare_bits) &&
         (ending() != Ending::limit || static_cast<std::uint64_t>(length()) >= view.iterations) &&
         (ending() != Ending::trapped || proves_interior(view));
}

bool Reference::proves_interior(const View& view) const {
  return log2_reach(view) <= record_.findings.log2_interior_radius;
}

}  // namespace warpbrot::deep
