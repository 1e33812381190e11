// Whether one core, several or the GPU is fastest depends on the size, the machine and what else it is doing.
// They all give the same digits, so each stretch of the orbit goes to whichever was fastest lately.
#include <algorithm>

#include <deque>
#include <utility>
#include "base/stopwatch.h"
#include "base/thread_pool.h"
#include "deep/cpu_steppers.h"
#include "deep/fixed_orbit.h"

namespace warpbrot::deep {
namespace {

// Below these, no machine gains.
constexpr int fewest_slots_for_a_thread = 384;
constexpr int fewest_slots_for_a_gpu = 1024;

class DigitOrbit final : public FixedOrbit {
 public:
  DigitOrbit(const BigComplex& c, const Resources& resources)
      : c_(to_digits(c)),
        z_(c_.shape),
        while_short_(make_integer_stepper(c_, 16)),
        sure_(make_integer_stepper(c_)) {
    if (c_.shape.slots >= fewest_slots_for_a_gpu) make_gpu_stepper_ = resources.gpu;
    const int threads = std::min(resources.threads > 0 ? resources.threads : available_threads(),
                                 c_.shape.slots / fewest_slots_for_a_thread);
    rivals_.push_back({make_transform_stepper(c_, 1)});
    // Half of the threads may be the second of a core.
    if (threads >= 4) rivals_.push_back({make_transform_stepper(c_, threads / 2)});
    if (threads >= 2) rivals_.push_back({make_transform_stepper(c_, threads)});
  }

  std::size_t advance(std::span<FloatExp64> values, double radius) override {
    if (const std::size_t taken = while_short_ ? while_short_->advance(z_, values, radius) : 0) return taken;
    while_short_.reset();
    if (auto gpu = make_gpu_stepper_ ? make_gpu_stepper_(c_) : nullptr) {
      rivals_.push_back({std::move(gpu)});
      make_gpu_stepper_ = nullptr;
    }
    Rival& best = *std::ranges::min_element(rivals_, {}, &Rival::ms_per_step);
    // A trial is short, in case it goes badly.
    constexpr std::size_t trial_steps = 32;
    if (&best != std::exchange(last_, &best)) values = values.first(std::min(values.size(), trial_steps));
    const Stopwatch clock;
    const std::size_t taken = best.stepper->advance(z_, values, radius);
    // The others' times fade, so that one bad trial is not their last.
    constexpr double fading = 0.99;
    for (Rival& rival : rivals_) rival.ms_per_step *= fading;
    best.ms_per_step = clock.ms() / static_cast<double>(std::max<std::size_t>(taken, 1));
    return taken > 0 ? taken : sure_->advance(z_, values.first(1), radius);
  }

  [[nodiscard]] BigComplex z() const override {
    const auto part = [&](const std::vector<double>& digits) {
      return from_balanced(std::vector<std::int64_t>(digits.begin(), digits.end()), z_.shape.digit_bits, 0);
    };
    return {part(z_.re), part(z_.im)};
  }

 private:
  struct Rival {
    std::unique_ptr<DigitStepper> stepper;
    double ms_per_step = 0;
  };

  Digits c_;
  Digits z_;
  std::unique_ptr<DigitStepper> while_short_;
  std::unique_ptr<DigitStepper> sure_;
  MakeDigitStepper make_gpu_stepper_;
  std::deque<Rival> rivals_;
  const Rival* last_ = nullptr;
};

}  // namespace

DigitShape digit_shape_for(BigFloat::Bits wanted) {
  for (int slots = 192;; slots += slots % 3 == 0 ? slots / 3 : slots / 2) {
    // A transform's errors grow as radix^2 sqrt(slots). With these they stay near a tenth.
    const DigitShape shape{slots, slots <= 2048 ? 21 : slots <= 24576 ? 20 : 19};
    if (shape.fraction_bits() >= wanted) return shape;
  }
}

Digits to_digits(const BigComplex& value) {
  Digits digits(digit_shape_for(value.re.bits()));
  const DigitShape shape = digits.shape;
  std::ranges::copy(to_balanced(value.re, shape.digits(), shape.digit_bits, 0), digits.re.begin());
  std::ranges::copy(to_balanced(value.im, shape.digits(), shape.digit_bits, 0), digits.im.begin());
  return digits;
}

std::unique_ptr<FixedOrbit> make_digit_orbit(const BigComplex& c, const Resources& resources) {
  return std::make_unique<DigitOrbit>(c, resources);
}

}  // namespace warpbrot::deep
