#include "deep/bla_table.h"

#include <algorithm>
#include <bit>

#include "base/thread_pool.h"
#include "base/tiling.h"
#include "deep/folded_table.h"
#include "deep/linear_run.h"
#include "deep/series_run.h"

namespace warpbrot::deep {
namespace {

// dz -> a dz + b dc. No step in it drops more than by_dz |dz| + by_dc |dc| of its own dz; those two are real.
struct Linear {
  FloatExp64 a;
  FloatExp64 b;
  FloatExp64 by_dz;
  FloatExp64 by_dc;

  void forbid_beyond(int exponent) {
    if (std::max(a.exponent, b.exponent) >= exponent) by_dz = never;
  }
};

// `first`, then `second`.
Linear joined(const Linear& first, const Linear& second) {
  return {normalised(product(second.a, first.a)), normalised(product(second.a, first.b) + second.b),
          greater(first.by_dz, normalised(product(length_of(first.a), second.by_dz))),
          greater(first.by_dc, normalised(product(length_of(first.b), second.by_dz) + second.by_dc))};
}

class BlockMaker {
 public:
  // Where a pixel could escape, it must stop and be tested.
  explicit BlockMaker(double escape_radius) : furthest_(escape_radius * (1 - 0x1p-20)) {}

  [[nodiscard]] Linear run_of(std::span<const FloatExp64> values) const {
    // Eight of these multiply within a double's range.
    if (std::ranges::all_of(values, [](FloatExp64 z) { return z.exponent > -60 && z.exponent < 2; }))
      return in_doubles(values);
    Linear run = one_step(values.front());
    for (const FloatExp64 z : values.subspan(1)) run = joined(run, one_step(z));
    return run;
  }

 private:
  // A step drops dz^2 beside 2 Z dz.
  [[nodiscard]] Linear one_step(FloatExp64 z) const {
    const bool stops = reaches(z, furthest_) || (z.re == 0 && z.im == 0);
    return {Mandelbrot::derivative(z), floatexp_one, stops ? never : reciprocal(length_of(z)), floatexp_zero};
  }

  [[nodiscard]] Linear in_doubles(std::span<const FloatExp64> values) const {
    const auto squared = [](const Complex<Unfused>& x) { return (x.re * x.re + x.im * x.im).value; };
    Complex<Unfused> a = unfused({1, 0});
    Complex<Unfused> b = unfused({0, 0});
    double by_dz = 0;
    double by_dc = 0;
    double largest = 0;
    for (const FloatExp64 value : values) {
      const Complex<Unfused> z = unfused(unscaled(value));
      const double inverse = 1 / squared(z);
      largest = std::max(largest, squared(z));
      by_dz = std::max(by_dz, squared(a) * inverse);
      by_dc = std::max(by_dc, squared(b) * inverse);
      a = Mandelbrot::derivative(z) * a;
      b = Mandelbrot::derivative(z) * b;
      b.re.value += 1;
    }
    const auto wide = [](double re, double im) { return normalised(FloatExp64{re, im, 0}); };
    return {wide(a.re.value, a.im.value), wide(b.re.value, b.im.value),
            largest >= furthest_ * furthest_ ? never : wide(std::sqrt(by_dz), 0), wide(std::sqrt(by_dc), 0)};
  }

  double furthest_;
};

TableSizes sizes_for(const Reference& reference) {
  TableSizes sizes = linear_sizes_for(reference);
  if (sizes.levels > series_level)
    sizes.series =
        first_bla_of(divide_up(blocks_of(reference), 1 << series_level), sizes.levels - series_level);
  return sizes;
}

// Each stretch of the packed orbit makes one piece, with all the BLAs that lie within it. The few longer ones
// follow.
template <typename N>
class Builder {
 public:
  Builder(const Reference& reference, const typename TableSource<N>::Sink& sink)
      : reference_(reference),
        record_(reference.record()),
        escape_radius_(reference.escape_radius()),
        sink_(sink),
        sizes_(sizes_for(reference)),
        blocks_(blocks_of(reference)),
        stretch_runs_(record_.orbit.stretches().size()),
        stretch_series_(stretch_runs_.size()) {}

  void build(int threads, const Progress& progress) {
    const auto stretches = static_cast<int>(stretch_runs_.size());
    ThreadPool(std::min(stretches, threads > 0 ? threads : available_threads()))
        .for_each(stretches, [&](std::size_t stretch, int /*worker*/) {
          progress.throw_if_cancelled();
          build_stretch(static_cast<int>(stretch));
        });
    if (sizes_.levels - 1 > stretch_level) {
      run_from<N>(
          0, sizes_.levels - 1, stretch_level, blocks_,
          [&](int block) { return stretch_runs_[block / stretch_blocks]; },
          [&](int block, int level, const Linear& run) {
            if (level == stretch_level) return;
            const Bla<N> bla = bla_of(run);
            const BlaRadii radii = radii_of(run);
            sink_({.first_bla = bla_index(block, level), .blas = {&bla, 1}, .radii = {&radii, 1}});
          });
      run_from<N>(
          0, sizes_.levels - 1, stretch_level, blocks_,
          [&](int block) { return stretch_series_[block / stretch_blocks]; },
          [&](int block, int level, const SeriesRun& run) {
            if (level == stretch_level) return;
            const Series<N> series = narrowed_series<N>(run);
            const BlaRadii radii = radii_of(run);
            sink_({.first_series = series_index(block, level),
                   .series = {&series, 1},
                   .series_radii = {&radii, 1}});
          });
    }
    send_values<N>(reference_, 0, std::array{floatexp_zero}, sink_);
    send_values<N>(reference_, sizes_.length + 1, std::vector(block_steps, floatexp_zero), sink_);
  }

 private:
  static constexpr int stretch_blocks = PackedOrbit::stretch_steps / block_steps;
  static constexpr int stretch_level = std::countr_zero(unsigned{stretch_blocks});

  void build_stretch(int stretch) {
    const std::vector<FloatExp64> values = record_.orbit.unpack(stretch);
    send_values<N>(reference_, 1 + stretch * PackedOrbit::stretch_steps, values, sink_);
    const int first_block = stretch * stretch_blocks;
    if (first_block >= blocks_) return;
    stretch_runs_[stretch] = build_blas(first_block, values);
    if (sizes_.series > 0) stretch_series_[stretch] = build_series(first_block, values);
  }

  // The values from which a run takes its steps.
  [[nodiscard]] std::span<const FloatExp64> part_of(std::span<const FloatExp64> stretch, int block,
                                                    int level) const {
    return stretch.subspan(std::size_t{block_steps} * (block % stretch_blocks),
                           std::min(block_steps << level, sizes_.length - 1 - block * block_steps));
  }

  [[nodiscard]] Linear build_blas(int first_block, std::span<const FloatExp64> values) const {
    const int first = first_bla_of(first_block, sizes_.levels);
    std::vector<Bla<N>> blas(first_bla_of(std::min(first_block + stretch_blocks, blocks_), sizes_.levels) -
                             first);
    std::vector<BlaRadii> radii(blas.size());
    const BlockMaker maker(escape_radius_);
    const auto of_block = [&](int block) {
      Linear run = maker.run_of(part_of(values, block, 0));
      const int crowded = crowding_of(record_, block);
      run.by_dz.exponent += crowded;
      run.by_dc.exponent += crowded;
      return run;
    };
    const Linear whole = run_from<N>(first_block, std::min(stretch_level, sizes_.levels - 1), 0, blocks_,
                                     of_block, [&](int block, int level, const Linear& run) {
                                       blas[bla_index(block, level) - first] = bla_of(run);
                                       radii[bla_index(block, level) - first] = radii_of(run);
                                     });
    sink_({.first_bla = first, .blas = blas, .radii = radii});
    return whole;
  }

  [[nodiscard]] SeriesRun build_series(int first_block, std::span<const FloatExp64> values) const {
    const int first = first_series_of(first_block, sizes_.levels);
    const int end = std::min(first_series_of(first_block + stretch_blocks, sizes_.levels), sizes_.series);
    std::vector<Series<N>> series(end - first);
    std::vector<BlaRadii> radii(series.size());
    const SeriesRun whole = run_from<N>(
        first_block, std::min(stretch_level, sizes_.levels - 1), series_level, blocks_,
        [&](int block) { return series_of(part_of(values, block, series_level), escape_radius_); },
        [&](int block, int level, const SeriesRun& run) {
          series[series_index(block, level) - first] = narrowed_series<N>(run);
          radii[series_index(block, level) - first] = radii_of(run);
        });
    sink_({.first_series = first, .series = series, .series_radii = radii});
    return whole;
  }

  [[nodiscard]] int bla_index(int block, int level) const {
    return first_bla_of(block, sizes_.levels) + level;
  }
  [[nodiscard]] int series_index(int block, int level) const {
    return first_series_of(block, sizes_.levels) + level - series_level;
  }

  static Bla<N> bla_of(const Linear& run) { return {narrowed_to<N>(run.a), narrowed_to<N>(run.b)}; }

  static BlaRadii radii_of(const Linear& run) { return linear_radii<N>(run.by_dz, run.by_dc); }

  static BlaRadii radii_of(const SeriesRun& run) {
    return radii_within<N>(run.bend_by_dz, largest_series_x, run.bend_by_dc, largest_series_y);
  }

  const Reference& reference_;
  const OrbitRecord& record_;
  double escape_radius_;
  const typename TableSource<N>::Sink& sink_;
  TableSizes sizes_;
  int blocks_;
  std::vector<Linear> stretch_runs_;
  std::vector<SeriesRun> stretch_series_;
};

}  // namespace

std::shared_ptr<const DeepTables> make_tables(const std::shared_ptr<const Reference>& reference,
                                              Precision precision, int threads) {
  if (!reference->formula().is_classic()) return make_folded_tables(reference, precision);
  return with_deep_type(precision, [&]<typename N>(N /*zero*/) {
    return std::make_shared<const DeepTables>(
        std::in_place_type<TableSource<N>>, sizes_for(*reference),
        [reference, threads](const typename TableSource<N>::Sink& sink, const Progress& progress) {
          Builder<N>(*reference, sink).build(threads, progress);
        });
  });
}

int finer_octaves_for(const Reference& reference, const View& view) {
  constexpr int log2_pixels_moved = -13;
  return std::max(0, static_cast<int>(std::ceil(reference.log2_reach_in_pixels(view))) + log2_bla_tolerance -
                         log2_pixels_moved);
}

}  // namespace warpbrot::deep
