#include "gpu/counters.h"

#if __has_include(<cupti_range_profiler.h>)

#include <cuda.h>
#include <cupti_profiler_host.h>
#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <fmt/format.h>

#include <array>
#include <vector>

#include "gpu/check.h"
#include "gpu/cupti_library.h"
#include "gpu/driver.h"

namespace warpbrot::gpu {
namespace {

enum Metric {
  instructions,
  lanes,
  lanes_not_predicated,
  branches,
  uniform_branches,
  occupancy,
  active_cycles,
  elapsed_cycles,
  metric_count
};

// Not const, because CUPTI's structures take a pointer to non-const.
std::array<const char*, metric_count> metric_names{
    "smsp__inst_executed.sum",
    "smsp__average_thread_inst_executed_per_inst_executed.ratio",
    "smsp__average_thread_inst_executed_pred_on_per_inst_executed.ratio",
    "smsp__sass_branch_targets.sum",
    "smsp__sass_average_branch_targets_threads_uniform.pct",
    "sm__warps_active.avg.pct_of_peak_sustained_active",
    "sm__cycles_active.avg",
    "sm__cycles_elapsed.avg"};

constexpr std::size_t most_launches = 64;

// CUPTI's host half: turns metric names into a configuration, and raw counts into metrics.
class Evaluator {
 public:
  Evaluator(const char* chip, const std::uint8_t* available_counters) {
    WARPBROT_CUPTI_PARAMS(CUpti_Profiler_Host_Initialize_Params, start);
    start.profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER;
    start.pChipName = chip;
    start.pCounterAvailabilityImage = available_counters;
    WARPBROT_CUPTI(cuptiProfilerHostInitialize, start);
    host_.reset(start.pHostObject);

    WARPBROT_CUPTI_PARAMS(CUpti_Profiler_Host_ConfigAddMetrics_Params, add);
    add.pHostObject = host_.get();
    add.ppMetricNames = metric_names.data();
    add.numMetrics = metric_names.size();
    WARPBROT_CUPTI(cuptiProfilerHostConfigAddMetrics, add);

    WARPBROT_CUPTI_PARAMS(CUpti_Profiler_Host_GetConfigImageSize_Params, size);
    size.pHostObject = host_.get();
    WARPBROT_CUPTI(cuptiProfilerHostGetConfigImageSize, size);
    configuration.resize(size.configImageSize);

    WARPBROT_CUPTI_PARAMS(CUpti_Profiler_Host_GetConfigImage_Params, image);
    image.pHostObject = host_.get();
    image.configImageSize = configuration.size();
    image.pConfigImage = configuration.data();
    WARPBROT_CUPTI(cuptiProfilerHostGetConfigImage, image);
  }

  [[nodiscard]] std::array<double, metric_count> metrics(const std::vector<std::uint8_t>& data,
                                                         std::size_t launch) const {
    std::array<double, metric_count> values{};
    WARPBROT_CUPTI_PARAMS(CUpti_Profiler_Host_EvaluateToGpuValues_Params, evaluate);
    evaluate.pHostObject = host_.get();
    evaluate.pCounterDataImage = data.data();
    evaluate.counterDataImageSize = data.size();
    evaluate.rangeIndex = launch;
    evaluate.ppMetricNames = metric_names.data();
    evaluate.numMetrics = metric_names.size();
    evaluate.pMetricValues = values.data();
    WARPBROT_CUPTI(cuptiProfilerHostEvaluateToGpuValues, evaluate);
    return values;
  }

  std::vector<std::uint8_t> configuration;

 private:
  struct Release {
    void operator()(CUpti_Profiler_Host_Object* host) const {
      WARPBROT_CUPTI_PARAMS(CUpti_Profiler_Host_Deinitialize_Params, stop);
      stop.pHostObject = host;
      WARPBROT_FUNCTION(cupti(), cuptiProfilerHostDeinitialize)(&stop);
    }
  };
  std::unique_ptr<CUpti_Profiler_Host_Object, Release> host_;
};

Evaluator evaluator_for(const Device& device) {
  WARPBROT_CUPTI_PARAMS(CUpti_Device_GetChipName_Params, chip);
  chip.deviceIndex = device.index;
  WARPBROT_CUPTI(cuptiDeviceGetChipName, chip);

  WARPBROT_CUPTI_PARAMS(CUpti_Profiler_GetCounterAvailability_Params, availability);
  WARPBROT_CUPTI(cuptiProfilerGetCounterAvailability, availability);
  std::vector<std::uint8_t> available(availability.counterAvailabilityImageSize);
  availability.pCounterAvailabilityImage = available.data();
  WARPBROT_CUPTI(cuptiProfilerGetCounterAvailability, availability);
  return {chip.pChipName, available.data()};
}

// CUPTI's device half, attached to the context for one reading.
class Recording {
 public:
  Recording() {
    WARPBROT_CUPTI_PARAMS(CUpti_RangeProfiler_Enable_Params, enable);
    enable.ctx = current_context();
    WARPBROT_CUPTI(cuptiRangeProfilerEnable, enable);
    profiler_.reset(enable.pRangeProfilerObject);
  }

  // Returns how many launches `data` then holds.
  std::size_t record(const std::vector<std::uint8_t>& configuration, const std::function<void()>& launch) {
    prepare(configuration);
    WARPBROT_CUPTI_PARAMS(CUpti_RangeProfiler_Start_Params, start);
    WARPBROT_CUPTI_PARAMS(CUpti_RangeProfiler_Stop_Params, stop);
    WARPBROT_CUPTI_PARAMS(CUpti_RangeProfiler_DecodeData_Params, decode);
    start.pRangeProfilerObject = stop.pRangeProfilerObject = decode.pRangeProfilerObject = profiler_.get();
    WARPBROT_CUPTI(cuptiRangeProfilerStart, start);
    launch();
    check(cudaDeviceSynchronize(), "reading counters");
    WARPBROT_CUPTI(cuptiRangeProfilerStop, stop);
    WARPBROT_CUPTI(cuptiRangeProfilerDecodeData, decode);

    WARPBROT_CUPTI_PARAMS(CUpti_RangeProfiler_GetCounterDataInfo_Params, summary);
    summary.pCounterDataImage = data.data();
    summary.counterDataImageSize = data.size();
    WARPBROT_CUPTI(cuptiRangeProfilerGetCounterDataInfo, summary);
    if (decode.numOfRangeDropped > 0 || summary.numTotalRanges >= most_launches) {
      throw GpuError(
          fmt::format("a kernel needed over {} launches: choose a smaller size or limit", most_launches));
    }
    return summary.numTotalRanges;
  }

  std::vector<std::uint8_t> data;

 private:
  void prepare(const std::vector<std::uint8_t>& configuration) {
    WARPBROT_CUPTI_PARAMS(CUpti_RangeProfiler_GetCounterDataSize_Params, size);
    size.pRangeProfilerObject = profiler_.get();
    size.pMetricNames = metric_names.data();
    size.numMetrics = metric_names.size();
    size.maxNumOfRanges = size.maxNumRangeTreeNodes = most_launches;
    WARPBROT_CUPTI(cuptiRangeProfilerGetCounterDataSize, size);
    data.resize(size.counterDataSize);

    WARPBROT_CUPTI_PARAMS(CUpti_RangeProfiler_CounterDataImage_Initialize_Params, clear);
    clear.pRangeProfilerObject = profiler_.get();
    clear.counterDataSize = data.size();
    clear.pCounterData = data.data();
    WARPBROT_CUPTI(cuptiRangeProfilerCounterDataImageInitialize, clear);

    WARPBROT_CUPTI_PARAMS(CUpti_RangeProfiler_SetConfig_Params, set);
    set.pRangeProfilerObject = profiler_.get();
    set.pConfig = configuration.data();
    set.configSize = configuration.size();
    set.pCounterDataImage = data.data();
    set.counterDataImageSize = data.size();
    set.range = CUPTI_AutoRange;
    set.replayMode = CUPTI_KernelReplay;
    set.maxRangesPerPass = most_launches;
    set.numNestingLevels = set.minNestingLevel = set.targetNestingLevel = 1;
    WARPBROT_CUPTI(cuptiRangeProfilerSetConfig, set);
  }

  struct Release {
    void operator()(CUpti_RangeProfiler_Object* profiler) const {
      WARPBROT_CUPTI_PARAMS(CUpti_RangeProfiler_Disable_Params, disable);
      disable.pRangeProfilerObject = profiler;
      WARPBROT_FUNCTION(cupti(), cuptiRangeProfilerDisable)(&disable);
    }
  };
  std::unique_ptr<CUpti_RangeProfiler_Object, Release> profiler_;
};

}  // namespace

struct CounterReader::Session {
  Evaluator evaluator;
};

void CounterReader::start_cupti() {
  WARPBROT_CUPTI_PARAMS(CUpti_Profiler_Initialize_Params, start);
  WARPBROT_CUPTI(cuptiProfilerInitialize, start);
}

CounterReader::CounterReader(const Device& device) {
  start_cupti();
  session_ = std::make_unique<Session>(Session{evaluator_for(device)});
}

std::size_t CounterReader::passes_on(const std::string& chip) {
  Evaluator evaluator(chip.c_str(), nullptr);
  WARPBROT_CUPTI_PARAMS(CUpti_Profiler_Host_GetNumOfPasses_Params, passes);
  passes.configImageSize = evaluator.configuration.size();
  passes.pConfigImage = evaluator.configuration.data();
  WARPBROT_CUPTI(cuptiProfilerHostGetNumOfPasses, passes);
  return passes.numOfPasses;
}

Counters CounterReader::read(const std::function<void()>& launch) {
  Recording recording;
  const std::size_t launches = recording.record(session_->evaluator.configuration, launch);

  // Each ratio is weighted by its own denominator, which gives the ratio of the totals.
  std::array<double, metric_count> total{};
  for (std::size_t i = 0; i < launches; ++i) {
    const auto value = session_->evaluator.metrics(recording.data, i);
    for (const Metric sum : {instructions, branches, active_cycles, elapsed_cycles}) total[sum] += value[sum];
    total[lanes] += value[lanes] * value[instructions];
    total[lanes_not_predicated] += value[lanes_not_predicated] * value[instructions];
    total[uniform_branches] += value[uniform_branches] * value[branches];
    total[occupancy] += value[occupancy] * value[active_cycles];
  }
  return {.warp_efficiency = 100 * total[lanes] / total[instructions] / warp_size,
          .non_predicated_efficiency = 100 * total[lanes_not_predicated] / total[instructions] / warp_size,
          .branch_efficiency =
              total[branches] > 0 ? std::optional(total[uniform_branches] / total[branches]) : std::nullopt,
          .branches = total[branches],
          .occupancy = total[occupancy] / total[active_cycles],
          .multiprocessors_busy = 100 * total[active_cycles] / total[elapsed_cycles]};
}

}  // namespace warpbrot::gpu

#else

namespace warpbrot::gpu {

struct CounterReader::Session {};

void CounterReader::start_cupti() {
  throw GpuError("this build has no CUPTI range profiler: build with CUDA 12.6 or later");
}

CounterReader::CounterReader(const Device& /*device*/) {
  start_cupti();
}

std::size_t CounterReader::passes_on(const std::string& /*chip*/) {
  start_cupti();
  return 0;
}

Counters CounterReader::read(const std::function<void()>& /*launch*/) {
  return {};  // no reader can be constructed
}

}  // namespace warpbrot::gpu

#endif

warpbrot::gpu::CounterReader::~CounterReader() = default;
