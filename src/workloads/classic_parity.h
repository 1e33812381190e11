// The classic example of divergence, beside its classic cure. The compiler turns the first into the
// second, so neither wins. Free of includes: the lab also hands this text to NVRTC and shows the result.
#pragma once

namespace warpbrot {

constexpr float parity_with_if(unsigned thread, float sum) {
  if (thread % 2 == 0) {
    sum++;
  } else {
    sum += 2;
  }
  return sum;
}

constexpr float parity_with_arithmetic(unsigned thread, float sum) {
  return sum + static_cast<float>(1 + thread % 2);
}

}  // namespace warpbrot
