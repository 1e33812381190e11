// Skips by series against the steps that they stand for, and the credit that decides who takes them.
#include <numeric>

#include "deep/grid_maker.h"
#include "fractal/deep_pixel.h"
#include "io/locations/place.h"
#include "render/pipeline.h"
#include "tests/deep/views.h"
#include "tests/support/engines.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

View feigenbaum_view(int width, int height, std::uint64_t limit) {
  View view = scene_view("home", width, height, limit);
  view.re = Decimal("-1.40115518909205060052382685");
  view.zoom = Decimal("1e14");
  return view;
}

// By how many octaves a - b is smaller than `scale`.
template <typename N>
double octaves_below(N scale, N a, N b) {
  b.re = -b.re;
  b.im = -b.im;
  return (static_cast<double>(size_key(scale)) - size_key(normalised(a + b))) / key_octave<N>;
}

template <typename N>
void expect_series_to_equal_steps(const View& view, Precision precision, double dz_octaves) {
  SCOPED_TRACE(describe(view).substr(0, 100) + " in " + std::string(info(precision).name));
  Progress progress;
  const Grid grid = GridMaker(view, precision, progress).grid(view);
  using Maths = Perturbation<N, Mandelbrot, Derivative>;
  const Maths maths(grid, whole(view), grid.tables->on_host<N>(progress), false);
  int compared = 0;
  int highest_level = 0;
  for (int i = 0; i < view.width * view.height; ++i) {
    DeepPixel<Maths> pixel;
    for (pixel.begin(maths, i % view.width, i / view.width); pixel.running; pixel.take_move(maths)) {
      const Skip skip = pixel.best_skip(maths);
      if (!skip.by_series) continue;
      DeepPixel<Maths> skipped = pixel;
      const int end = skipped.move_by_skip(maths, skip);
      auto stepped = pixel.offset;
      for (int m = pixel.m; m < end; ++m)
        stepped =
            maths.stepped(stepped, pixel.dc, maths.reference(m), normalised(maths.reference(m) + stepped.dz));
      ASSERT_GT(octaves_below(stepped.dz, stepped.dz, skipped.offset.dz), dz_octaves) << pixel.m;
      ASSERT_GT(octaves_below(stepped.state, stepped.state, skipped.offset.state), 12) << pixel.m;
      ++compared;
      highest_level = std::max(highest_level, skip.level);
    }
  }
  EXPECT_GT(compared, 100);
  EXPECT_GT(highest_level, series_level + 2);  // so that joined series were among them
}

TEST(Series, SlowSkipsEqualTheirStepsWithTheDerivative) {
  for (const View& view : {scene_view("kf-1e50", 5, 4), feigenbaum_view(4, 2, 100'000)}) {
    expect_series_to_equal_steps<Complex<double>>(view, Precision::perturbed, 23);
    expect_series_to_equal_steps<FloatExp<FloatPair>>(view, Precision::perturbed_f32x2, 22);
  }
  expect_series_to_equal_steps<FloatExp<double>>(scene_view("kf-4e533", 7, 5), Precision::perturbed_floatexp,
                                                 23);
}

// Of the moves in a view's top row.
double share_without_credit(const View& view) {
  Progress progress;
  const Grid grid = GridMaker(view, Precision::perturbed, progress).grid(view);
  using Maths = Perturbation<Complex<double>, Mandelbrot, Untracked>;
  const Maths maths(grid, whole(view), grid.tables->on_host<Complex<double>>(progress), false);
  double moves = 0;
  double without = 0;
  for (int column = 0; column < view.width; ++column) {
    DeepPixel<Maths> pixel;
    for (pixel.begin(maths, column, 0); pixel.running; pixel.take_move(maths)) {
      ++moves;
      without += pixel.has_credit() ? 0 : 1;
    }
  }
  return without / moves;
}

class Skips : public EachBackend {
 protected:
  // The mean for a pixel. They must be those of `scalar`, with every instruction set.
  static double moves(const View& view) {
    Method how = method(Precision::perturbed);
    how.counts_moves = true;
    Method scalar = how;
    scalar.kernel = Kernel::scalar;
    const Field expected = iterate(shared_engine(Backend::cpu), view, whole(view), scalar, Channels());
    for (const std::int64_t target :
         GetParam() == Backend::cpu ? simd_targets() : std::vector<std::int64_t>{0}) {
      const ScopedSimdTarget scoped(target);
      EXPECT_EQ(first_difference(iterate(engine(), view, whole(view), how, Channels()), expected), "")
          << target;
    }
    return std::accumulate(expected.count.begin(), expected.count.end(), 0.0) / (view.width * view.height);
  }
};

TEST_P(Skips, SeriesLeaveFewMoves) {
  EXPECT_LT(moves(scene_view("kf-1e50", 21, 14)), 600);  // about 2000 with BLAs alone
  EXPECT_LT(moves(feigenbaum_view(9, 5, 1'000'000)), 100'000);
}

TEST_P(Skips, SlowAreGivenUpWhereTheyGainLittle) {
  View view = load_place(source_path("examples/places/dense-1e16.kfr")).recipe.view;
  view.width = 11;
  view.height = 7;
  view.iterations = 700'000;
  EXPECT_GT(moves(view), 10 * first_credit);  // so every kernel has met the rule
  EXPECT_GT(share_without_credit(view), 0.5);
  EXPECT_EQ(share_without_credit(scene_view("kf-1e50", 5, 4)), 0);
}

INSTANTIATE_FOR_EACH_BACKEND(Skips);

}  // namespace
}  // namespace warpbrot::test
