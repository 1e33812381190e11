// The simulator as a hosted program sees it, through the stand-in runtime.
#pragma once

#include "simt/runtime/hosting.h"
#include "simt/runtime/simulator_calls.h"

namespace warpbrot::simt {

// Once in a process. Counts go to the run's folder as they are made. Without a folder they are not kept,
// and a fault goes to standard error.
const SimulatorCalls& start_simulated_device(const HostedRun& run);

}  // namespace warpbrot::simt
