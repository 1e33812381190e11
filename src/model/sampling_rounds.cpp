#include "model/sampling_rounds.h"

#include <algorithm>
#include <limits>

namespace warpbrot {
namespace {

// In 128ths of a pixel. The first is its centre. The rest were moved by gradient descent until those up to
// the end of each round best integrate over the pixel a colour whose mean squared difference grows as the
// distance to the power 0.8, as it does near the set. The rounds that end at 12, 16 and 22 count for most.
constexpr std::array<Complex<int>, 32> first_offsets{
    {{0, 0},    {-48, -48}, {50, -6},  {-34, 16},  {25, 50},  {51, -46},  {-8, -45}, {-50, 46},
     {18, -22}, {-2, 30},   {54, 42},  {-54, -10}, {29, 16},  {-29, -24}, {22, -54}, {-22, 53},
     {-18, -6}, {4, 52},    {39, -29}, {51, 18},   {-55, 21}, {-27, -55}, {-42, 57}, {-1, -24},
     {-38, -5}, {27, -4},   {-20, 30}, {-52, -34}, {6, -60},  {17, 25},   {59, -31}, {46, 57}}};
constexpr auto first_ends = std::to_array({1, 3, 5, 8, 12, 16, 22, 32});

// Past those, Martin Roberts's R2 sequence, in 1024ths.
Complex<float> offset_of(int index) {
  if (index < static_cast<int>(first_offsets.size()))
    return {static_cast<float>(first_offsets[index].re) / 128,
            static_cast<float>(first_offsets[index].im) / 128};
  const auto part = [&](std::uint32_t step) {
    return (static_cast<float>(static_cast<std::uint32_t>(index) * step >> 22) - 511.5F) / 1024;
  };
  return {part(3242174889U), part(2447445414U)};
}

}  // namespace

std::vector<SamplingRound> sampling_rounds(int like_samples, bool is_textured) {
  // For a given effort, the error is least if each pixel's samples are in proportion to their deviation.
  // Stripes and traps vary gently nearly everywhere, which uniform samples follow well.
  const float deviation_for_a_sample = (is_textured ? 16.0F : 37.0F) / static_cast<float>(like_samples);
  std::vector<SamplingRound> rounds;
  for (int taken = 0; taken < 2 * like_samples;) {
    const int end =
        rounds.size() < first_ends.size() ? first_ends[rounds.size()] : taken + most_samples_in_a_round;
    const float deviation = deviation_for_a_sample * static_cast<float>(end);
    SamplingRound& round = rounds.emplace_back();
    round.samples_then = std::min(end, 2 * like_samples);
    round.samples = round.samples_then - taken;
    round.tolerance = deviation * deviation;
    for (int i = 0; i < round.samples; ++i) round.offsets[i] = offset_of(taken++);
  }
  rounds.back().tolerance = std::numeric_limits<float>::infinity();
  return rounds;
}

}  // namespace warpbrot
