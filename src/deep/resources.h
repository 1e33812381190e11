#pragma once

#include <filesystem>
#include <optional>

#include "model/digit_stepper.h"

namespace warpbrot::deep {

struct CacheOptions {
  std::filesystem::path folder;
  std::uintmax_t most_bytes = std::uintmax_t{2} << 30;
  double least_ms = 250;  // a reference that is quicker to compute is not kept
};

// What computing a reference may use. None of it changes the result.
struct Resources {
  int threads = 0;  // 0 for one on each core
  std::optional<CacheOptions> cache = {};
  MakeDigitStepper gpu = {};
};

}  // namespace warpbrot::deep
