// Hardware counters, read in-process through CUPTI's range profiler.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "gpu/device.h"

namespace warpbrot::gpu {

// Percentages, over all the kernels that were launched.
struct Counters {
  double warp_efficiency;
  double non_predicated_efficiency;
  std::optional<double> branch_efficiency;  // empty if no branch was executed
  double branches;                          // how many were, counted once for each warp
  double occupancy;
  double multiprocessors_busy;
};

class CounterReader {
 public:
  // Throws GpuError, with advice, if counters cannot be read here.
  explicit CounterReader(const Device& device);
  CounterReader(const CounterReader&) = delete;
  CounterReader& operator=(const CounterReader&) = delete;
  ~CounterReader();

  // CUPTI replays each kernel that `launch` starts, restoring device memory in between.
  Counters read(const std::function<void()>& launch);

  // How many replays our metrics need on a chip such as "GH100". Needs no GPU; throws if a name is unknown.
  static std::size_t passes_on(const std::string& chip);
  // Loads and starts CUPTI, which is where it first refuses. Throws as the constructor does.
  static void start_cupti();

 private:
  struct Session;
  std::unique_ptr<Session> session_;
};

}  // namespace warpbrot::gpu
