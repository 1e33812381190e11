#include "gpu/program_watch.h"

#include "base/error.h"

#if __has_include(<cupti_range_profiler.h>)

#include <cuda_runtime_api.h>
#include <cupti.h>
#include <cupti_sass_metrics.h>
#include <cupti_target.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "gpu/check.h"
#include "gpu/counters.h"
#include "gpu/cupti_library.h"

namespace warpbrot::gpu {
namespace {

// CUPTI's callbacks take no pointer of ours.
std::FILE* record_file = nullptr;

void open_record(const std::string& path) {
  record_file = std::fopen(path.c_str(), "ae");
  if (record_file == nullptr) throw GpuError("cannot write " + in_quotes(path));
}

void lend_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) {
  *bytes = 1 << 20;
  *buffer = static_cast<std::uint8_t*>(std::malloc(*bytes));
  *most_records = 0;
}

void write_times(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer, std::size_t /*bytes*/,
                 std::size_t used) {
  CUpti_Activity* record = nullptr;
  while (WARPBROT_FUNCTION(cupti(), cuptiActivityGetNextRecord)(buffer, used, &record) == CUPTI_SUCCESS) {
    const auto& kernel = *reinterpret_cast<CUpti_ActivityKernel9*>(record);
    if (kernel.end > kernel.start) fmt::print(record_file, "{} {}\n", kernel.name, kernel.end - kernel.start);
  }
  std::fflush(record_file);
  std::free(buffer);
}

void discard_times(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                   std::size_t /*bytes*/, std::size_t /*used*/) {
  std::free(buffer);
}

void trace_kernels(CUpti_ActivityKind kind, CUpti_BuffersCallbackCompleteFunc take_buffer) {
  check_cupti(WARPBROT_FUNCTION(cupti(), cuptiActivityRegisterCallbacks)(lend_buffer, take_buffer),
              "cuptiActivityRegisterCallbacks");
  check_cupti(WARPBROT_FUNCTION(cupti(), cuptiActivityEnable)(kind), "cuptiActivityEnable");
}

constexpr std::array sass_metrics{"smsp__sass_inst_executed", "smsp__sass_thread_inst_executed",
                                  "smsp__sass_thread_inst_executed_pred_on"};
std::array<CUpti_SassMetrics_Config, sass_metrics.size()> sass_configs;

// CUPTI clears what it has handed over.
void write_instruction_counts() {
  WARPBROT_CUPTI_PARAMS(CUpti_SassMetricsGetDataProperties_Params, size);
  WARPBROT_CUPTI(cuptiSassMetricsGetDataProperties, size);
  if (size.numOfPatchedInstructionRecords == 0) return;
  std::vector<CUpti_SassMetrics_Data> records(size.numOfPatchedInstructionRecords);
  std::vector<CUpti_SassMetrics_InstanceValue> values(records.size() * size.numOfInstances);
  for (std::size_t i = 0; i < records.size(); ++i)
    records[i].pInstanceValues = &values[i * size.numOfInstances];
  WARPBROT_CUPTI_PARAMS(CUpti_SassMetricsFlushData_Params, flush);
  flush.numOfPatchedInstructionRecords = records.size();
  flush.numOfInstances = size.numOfInstances;
  flush.pMetricsData = records.data();
  WARPBROT_CUPTI(cuptiSassMetricsFlushData, flush);
  for (const CUpti_SassMetrics_Data& record : records) {
    std::array<std::uint64_t, sass_metrics.size()> sums{};
    for (std::size_t i = 0; i < size.numOfInstances; ++i) {
      for (std::size_t metric = 0; metric < sums.size(); ++metric) {
        if (record.pInstanceValues[i].metricId == sass_configs[metric].metricId)
          sums[metric] += record.pInstanceValues[i].value;
      }
    }
    if (record.functionName != nullptr && sums != decltype(sums){})
      fmt::print(record_file, "{} {} {} {} {}\n", record.functionName, record.pcOffset, sums[0], sums[1],
                 sums[2]);
  }
  std::fflush(record_file);
}

void (*save_record)() = nullptr;

// Each way of ending that the program has, its kernels may still be running, and a second call finds nothing
// new.
void save_now() {
  try {
    cudaDeviceSynchronize();
    save_record();
  } catch (const GpuError&) {  // NOLINT(bugprone-empty-catch): a kernel's fault has ruined the context
  }
}

void before_call(void* /*ours*/, CUpti_CallbackDomain /*domain*/, CUpti_CallbackId /*id*/, const void* data) {
  const auto& call = *static_cast<const CUpti_CallbackData*>(data);
  if (call.callbackSite == CUPTI_API_ENTER && std::string_view(call.functionName) == "cudaDeviceReset")
    save_now();  // which would take the records with it
}

void save_before_the_end(void (*save)()) {
  save_record = save;
  CUpti_SubscriberHandle subscriber = nullptr;
  check_cupti(WARPBROT_FUNCTION(cupti(), cuptiSubscribe)(&subscriber, before_call, nullptr),
              "cuptiSubscribe");
  check_cupti(WARPBROT_FUNCTION(cupti(), cuptiEnableDomain)(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API),
              "cuptiEnableDomain");
  // Handlers run in reverse, so this one comes before those of CUDA, which has started by now.
  std::atexit(save_now);
}

}  // namespace

void record_kernel_times(const std::string& path) {
  open_record(path);
  trace_kernels(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, write_times);
  check(cudaSetDevice(0), "starting the GPU");
  save_before_the_end([] {
    WARPBROT_FUNCTION(cupti(), cuptiActivityFlushAll)(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  });
}

void record_instruction_counts(const std::string& path) {
  int devices = 0;
  check(cudaGetDeviceCount(&devices), "starting CUDA");
  // Unless launches are traced too, CUPTI 13.0 patches only the first kernel, which may be that of a memset.
  trace_kernels(CUPTI_ACTIVITY_KIND_KERNEL, discard_times);
  CounterReader::start_cupti();
  check(cudaSetDevice(0), "starting the GPU");
  WARPBROT_CUPTI_PARAMS(CUpti_Device_GetChipName_Params, chip);
  WARPBROT_CUPTI(cuptiDeviceGetChipName, chip);
  for (std::size_t i = 0; i < sass_metrics.size(); ++i) {
    WARPBROT_CUPTI_PARAMS(CUpti_SassMetrics_GetProperties_Params, metric);
    metric.pChipName = chip.pChipName;
    metric.pMetricName = sass_metrics[i];
    WARPBROT_CUPTI(cuptiSassMetricsGetProperties, metric);
    sass_configs[i] = {metric.metric.metricId, CUPTI_SASS_METRICS_OUTPUT_GRANULARITY_GPU};
  }
  WARPBROT_CUPTI_PARAMS(CUpti_SassMetricsSetConfig_Params, set);
  set.numOfMetricConfig = sass_configs.size();
  set.pConfigs = sass_configs.data();
  WARPBROT_CUPTI(cuptiSassMetricsSetConfig, set);
  WARPBROT_CUPTI_PARAMS(CUpti_SassMetricsEnable_Params, enable);
  enable.enableLazyPatching = 1;
  WARPBROT_CUPTI(cuptiSassMetricsEnable, enable);
  open_record(path);
  save_before_the_end(write_instruction_counts);
}

}  // namespace warpbrot::gpu

#else

namespace warpbrot::gpu {

void record_kernel_times(const std::string& /*path*/) {
  throw GpuError("this build has no CUPTI: build with CUDA 12.6 or later");
}

void record_instruction_counts(const std::string& path) {
  record_kernel_times(path);
}

}  // namespace warpbrot::gpu

#endif
