#include "render/verify.h"

#include <array>
#include <atomic>
#include <random>
#include <set>

#include "base/thread_pool.h"
#include "render/pipeline.h"

namespace warpbrot {
namespace {

std::uint64_t true_count(const View& view, PixelOffset at, const Progress& progress) {
  const auto bits = static_cast<BigFloat::Bits>(128 - log2_finest_offset(view));
  const BigComplex centre = centre_of(view, bits);
  const BigComplex away = plane_offset(view, {at.x + 0.5 - view.width / 2.0, at.y + 0.5 - view.height / 2.0});
  const Formula formula = view.formula();
  deep::BigOrbit orbit = formula.is_julia
                             ? deep::BigOrbit(formula, julia_parameter(view, bits), centre + away)
                             : deep::BigOrbit(formula, centre + away);
  for (std::uint64_t n = 0; n < view.iterations; ++n, orbit.step()) {
    progress.throw_if_cancelled();
    const BigComplex& z = orbit.z();
    const double length = std::hypot(z.re.to_double(), z.im.to_double());
    const bool too_near_to_tell = std::abs(length / view.escape_radius - 1) < 1e-12;
    if (too_near_to_tell
            ? mpfr_cmp_d((z.re * z.re + z.im * z.im).get(), view.escape_radius * view.escape_radius) > 0
            : length > view.escape_radius)
      return n;
  }
  return view.iterations;
}

}  // namespace

Verification verify_pixels(const View& view, const Plan& plan, int pixels, int threads, Progress& progress) {
  const std::size_t all = whole(view).size();
  std::set<std::size_t> chosen;
  std::mt19937_64 random(1);
  while (chosen.size() < std::min<std::size_t>(pixels, all)) chosen.insert(random() % all);

  const Grid grid = plan.grid_maker.grid(view);
  std::vector<std::pair<PixelOffset, std::uint64_t>> samples;
  for (const std::size_t index : chosen) {
    const Patch pixel{static_cast<int>(index % view.width), static_cast<int>(index / view.width), 1, 1};
    Field field(1, 1);
    plan.engine->run({plan.method, pixel, {{grid, field.span()}}, std::nullopt}, progress);
    samples.emplace_back(PixelOffset{1.0 * pixel.x, 1.0 * pixel.y}, field.count.front());
  }

  std::atomic<int> equal = 0;
  std::atomic<int> chaotic = 0;
  progress.begin(samples.size());
  ThreadPool(threads).for_each(samples.size(), [&](std::size_t index, int /*worker*/) {
    constexpr double nudge = 1.0 / 256;
    constexpr std::array<PixelOffset, 4> nudges{{{nudge, 0}, {-nudge, 0}, {0, nudge}, {0, -nudge}}};
    const PixelOffset at = samples[index].first;
    const std::uint64_t truth = true_count(view, at, progress);
    if (truth == samples[index].second) {
      ++equal;
    } else if (std::any_of(nudges.begin(), nudges.end(), [&](PixelOffset by) {
                 return true_count(view, {at.x + by.x, at.y + by.y}, progress) != truth;
               })) {
      ++chaotic;
    }
    progress.advance(1);
  });
  const auto checked = static_cast<int>(samples.size());
  return {checked, equal, chaotic, checked - equal - chaotic};
}

}  // namespace warpbrot
