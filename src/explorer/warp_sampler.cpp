#include "explorer/warp_sampler.h"

#include <algorithm>
#include <span>

#include "base/stopwatch.h"
#include "base/tiling.h"
#include "explorer/scattered.h"

namespace warpbrot::explorer {
namespace {

constexpr std::size_t fewest_warps = 16;

}  // namespace

WarpSampler::WarpSampler(const View& view, Grid grid, Precision precision, BlockShape warp)
    : view_(view),
      grid_(std::move(grid)),
      precision_(precision),
      warp_(warp),
      moves_(view.width, view.height) {
  // The cells stay as square as they can.
  while (warps_at(stride_) > 4 * fewest_warps)
    (stride_.across * warp.width < stride_.down * warp.height ? stride_.across : stride_.down) *= 2;
}

std::size_t WarpSampler::warps_at(WarpStride stride) const {
  return static_cast<std::size_t>(divide_up(view_.width, warp_.width * stride.across)) *
         divide_up(view_.height, warp_.height * stride.down);
}

double WarpSampler::share() const {
  return static_cast<double>(done_) / static_cast<double>(warps_at({}));
}

void WarpSampler::plan_round() {
  const WarpStride before = stride_;
  if (done_ > 0) {
    const bool is_wide = stride_.across * warp_.width > stride_.down * warp_.height;
    (stride_.down == 1 || (is_wide && stride_.across > 1) ? stride_.across : stride_.down) /= 2;
  }
  for (int row = 0; row * warp_.height < view_.height; row += stride_.down) {
    for (int column = 0; column * warp_.width < view_.width; column += stride_.across) {
      if (done_ > 0 && column % before.across == 0 && row % before.down == 0) continue;
      warps_.push_back(
          simt::warp_at(view_.width, view_.height, warp_, column * warp_.width, row * warp_.height));
    }
  }
}

bool WarpSampler::work(Engine& cpu, Progress& progress) {
  while (done_ == warps_.size() && share() < 1) plan_round();
  constexpr double piece_ms = 30;
  const auto count = std::min(warps_.size() - done_,
                              std::max(fewest_warps, static_cast<std::size_t>(piece_ms / ms_per_warp_)));
  std::vector<std::size_t> pixels;
  for (const simt::Warp& warp : std::span(warps_).subspan(done_, count))
    pixels.insert(pixels.end(), warp.pixels.begin(), warp.pixels.begin() + warp.lanes);
  Scattered samples(grid_);
  for (const std::size_t pixel : pixels) {
    const std::size_t row = pixel / view_.width;
    samples.add(static_cast<double>(pixel % view_.width) + 0.5, static_cast<double>(row) + 0.5);
  }

  const Stopwatch clock;
  const Field moves = samples.iterate(
      cpu, {precision_, default_kernel(Backend::cpu), true, std::nullopt, true}, {}, progress);
  // It may fall only slowly, since a few warps can be far quicker than the next.
  ms_per_warp_ = std::max(clock.ms() / static_cast<double>(count), done_ > 0 ? ms_per_warp_ / 2 : 1e-4);
  for (std::size_t i = 0; i < pixels.size(); ++i) moves_.count[pixels[i]] = moves.count[i];
  done_ += count;
  return done_ == warps_.size();
}

Field WarpSampler::spread() const {
  Field field(view_.width, view_.height);
  const auto source = [](int at, int side, int stride) { return at - at % (side * stride) + at % side; };
  std::vector<int> columns(view_.width);
  for (int x = 0; x < view_.width; ++x) columns[x] = source(x, warp_.width, stride_.across);
  for (int y = 0; y < view_.height; ++y) {
    const std::uint64_t* const from =
        &moves_.count[static_cast<std::size_t>(source(y, warp_.height, stride_.down)) * view_.width];
    std::ranges::transform(columns, &field.count[static_cast<std::size_t>(y) * view_.width],
                           [from](int x) { return from[x]; });
  }
  return field;
}

simt::WarpSlots WarpSampler::slots() const {
  simt::WarpSlots slots;
  for (const simt::Warp& warp : warps_) slots += simt::slots_of(warp, moves_.count);
  return slots;
}

}  // namespace warpbrot::explorer
