// What a simulated program is linked with in place of libcudart. Its text is embedded, and the user's nvcc
// compiles it, so that CUDA's structures are those of the user's toolkit. All work is done when its call
// returns, so streams have nothing to order.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <map>
#include <vector>

#include "simt/runtime/simulator_calls.h"

// Set before the program is loaded.
const warpbrot::simt::SimulatorCalls* warpbrot_simulator;

struct CUevent_st {
  std::chrono::steady_clock::time_point recorded;
};

namespace {

constexpr std::size_t device_bytes = std::size_t{8} << 30;
constexpr int multiprocessors = 4;  // few, since programs size their grids by it
constexpr int threads_per_multiprocessor = 2048;

struct Symbol {
  void* module;
  const char* name;
};

struct Configuration {
  dim3 grid, block;
  std::size_t shared_bytes;
  cudaStream_t stream;
};

// By the address of the host's stub or shadow. Written only while the program is loaded.
std::map<const void*, Symbol>& symbols() {
  static std::map<const void*, Symbol> registered;
  return registered;
}

thread_local std::vector<Configuration> configurations;
thread_local cudaError_t last_error = cudaSuccess;

cudaError_t unless(bool ok, cudaError_t error = cudaErrorInvalidValue) {
  return ok ? cudaSuccess : last_error = error;
}

template <typename T, typename Value>
cudaError_t give(T* to, Value value) {
  if (to != nullptr) *to = static_cast<T>(value);
  return cudaSuccess;
}

bool is_on_device(const void* start, std::size_t bytes) {
  return bytes == 0 || warpbrot_simulator->room_at(start) >= bytes;
}

char* address_of(const void* symbol) {
  const auto found = symbols().find(symbol);
  return found == symbols().end()
             ? nullptr
             : static_cast<char*>(warpbrot_simulator->variable(found->second.module, found->second.name));
}

cudaDeviceProp properties() {
  cudaDeviceProp device{};
  std::strncpy(device.name, "Warpbrot's simulator", sizeof device.name - 1);
  device.major = warpbrot_simulator->compute_capability / 10;
  device.minor = warpbrot_simulator->compute_capability % 10;
  device.totalGlobalMem = device.memPitch = device_bytes;
  device.totalConstMem = 64 << 10;
  device.sharedMemPerBlock = 48 << 10;
  device.sharedMemPerMultiprocessor = device.sharedMemPerBlockOptin = 227 << 10;
  device.regsPerBlock = device.regsPerMultiprocessor = 64 << 10;
  device.warpSize = 32;
  device.maxThreadsPerBlock = device.maxThreadsDim[0] = device.maxThreadsDim[1] = 1024;
  device.maxThreadsDim[2] = 64;
  device.maxGridSize[0] = 0x7fffffff;
  device.maxGridSize[1] = device.maxGridSize[2] = 65535;
  device.multiProcessorCount = multiprocessors;
  device.maxThreadsPerMultiProcessor = threads_per_multiprocessor;
  device.maxBlocksPerMultiProcessor = 32;
  device.unifiedAddressing = device.managedMemory = device.concurrentManagedAccess = device.canMapHostMemory =
      1;
  device.memoryPoolsSupported = 1;
  return device;
}

struct ErrorText {
  cudaError_t error;
  const char* name;
  const char* text;
};

const ErrorText& text_of(cudaError_t error) {
  static const std::vector<ErrorText> texts{
      {cudaSuccess, "cudaSuccess", "no error"},
      {cudaErrorInvalidValue, "cudaErrorInvalidValue", "invalid argument"},
      {cudaErrorMemoryAllocation, "cudaErrorMemoryAllocation", "out of memory"},
      {cudaErrorInvalidConfiguration, "cudaErrorInvalidConfiguration", "invalid configuration argument"},
      {cudaErrorInvalidSymbol, "cudaErrorInvalidSymbol", "invalid device symbol"},
      {cudaErrorInvalidDevice, "cudaErrorInvalidDevice", "invalid device ordinal"},
      {cudaErrorInvalidDeviceFunction, "cudaErrorInvalidDeviceFunction", "invalid device function"},
      {cudaErrorUnknown, "cudaErrorUnknown", "unknown error"}};
  return *std::find_if(texts.begin(), texts.end() - 1,
                       [error](const ErrorText& each) { return each.error == error; });
}

}  // namespace

// For calls that need not read their arguments, whose types differ between toolkits.
#define WARPBROT_QUOTED(name) #name
#define WARPBROT_SUCCEEDS(name)                                 \
  cudaError_t succeeds_##name() __asm__(WARPBROT_QUOTED(name)); \
  cudaError_t succeeds_##name() {                               \
    return cudaSuccess;                                         \
  }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): CUDA's headers name them in their own
// style
extern "C" {

// What nvcc's generated code calls.

void** __cudaRegisterFatBinary(void* wrapper) {
  struct Wrapper {
    int magic, version;
    const void* fat_binary;
  };
  return static_cast<void**>(warpbrot_simulator->load(static_cast<Wrapper*>(wrapper)->fat_binary));
}
void __cudaRegisterFunction(void** module, const char* stub, char* /*device_function*/, const char* name) {
  symbols()[stub] = {module, name};
}
void __cudaRegisterVar(void** module, char* shadow, char* /*device_address*/, const char* name) {
  symbols()[shadow] = {module, name};
}
void __cudaRegisterManagedVar(void** module, void** pointer, char* /*device_address*/, const char* name) {
  *pointer = warpbrot_simulator->variable(module, name);
  symbols()[*pointer] = {module, name};
}
char __cudaInitModule(void** /*module*/) {
  return 1;
}
WARPBROT_SUCCEEDS(__cudaRegisterFatBinaryEnd)
WARPBROT_SUCCEEDS(__cudaUnregisterFatBinary)

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream) {
  configurations.push_back({grid, block, shared_bytes, stream});
  return 0;
}
cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes,
                                       cudaStream_t* stream) {
  if (configurations.empty()) return unless(false, cudaErrorInvalidConfiguration);
  *grid = configurations.back().grid;
  *block = configurations.back().block;
  *shared_bytes = configurations.back().shared_bytes;
  *stream = configurations.back().stream;
  configurations.pop_back();
  return cudaSuccess;
}
cudaError_t __cudaGetKernel(const void** kernel, const void* stub) {
  return give(kernel, stub);
}
cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               std::size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

// Kernels.

cudaError_t cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared_bytes, cudaStream_t /*stream*/) {
  const auto found = symbols().find(stub);
  if (found == symbols().end()) return unless(false, cudaErrorInvalidDeviceFunction);
  const unsigned sides[] = {grid.x, grid.y, grid.z, block.x, block.y, block.z};
  return unless(warpbrot_simulator->launch(found->second.module, found->second.name, sides, sides + 3,
                                           shared_bytes, arguments),
                cudaErrorInvalidConfiguration);
}
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* how, const void* stub, void** arguments) {
  return cudaLaunchKernel(stub, how->gridDim, how->blockDim, arguments, how->dynamicSmemBytes, how->stream);
}
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* stub) {
  const auto found = symbols().find(stub);
  if (found == symbols().end()) return unless(false, cudaErrorInvalidDeviceFunction);
  const auto limits = warpbrot_simulator->limits_of(found->second.module, found->second.name);
  *attributes = {};
  attributes->sharedSizeBytes = limits.shared_bytes;
  attributes->localSizeBytes = limits.local_bytes;
  attributes->maxThreadsPerBlock = limits.most_threads;
  attributes->maxDynamicSharedSizeBytes =
      static_cast<int>(properties().sharedMemPerBlock - limits.shared_bytes);
  attributes->ptxVersion = attributes->binaryVersion = warpbrot_simulator->compute_capability;
  return cudaSuccess;
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* /*stub*/, int threads,
                                                          std::size_t /*shared_bytes*/) {
  return threads > 0 ? give(blocks, std::min(32, threads_per_multiprocessor / threads)) : unless(false);
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* stub, int threads,
                                                                   std::size_t shared_bytes,
                                                                   unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, stub, threads, shared_bytes);
}
WARPBROT_SUCCEEDS(cudaFuncSetAttribute)
WARPBROT_SUCCEEDS(cudaFuncSetCacheConfig)

// Memory.

cudaError_t cudaMalloc(void** start, std::size_t bytes) {
  *start = bytes > 0 ? warpbrot_simulator->allocate(bytes) : nullptr;
  return unless(bytes == 0 || *start != nullptr, cudaErrorMemoryAllocation);
}
cudaError_t cudaMallocHost(void** start, std::size_t bytes) {
  return cudaMalloc(start, bytes);
}
cudaError_t cudaHostAlloc(void** start, std::size_t bytes, unsigned /*flags*/) {
  return cudaMalloc(start, bytes);
}
cudaError_t cudaMallocManaged(void** start, std::size_t bytes, unsigned /*flags*/) {
  return cudaMalloc(start, bytes);
}
cudaError_t cudaMallocAsync(void** start, std::size_t bytes, cudaStream_t /*stream*/) {
  return cudaMalloc(start, bytes);
}
cudaError_t cudaMallocPitch(void** start, std::size_t* pitch, std::size_t width, std::size_t height) {
  *pitch = (width + 511) / 512 * 512;
  return cudaMalloc(start, *pitch * height);
}
cudaError_t cudaFree(void* start) {
  return unless(start == nullptr || warpbrot_simulator->release(start));
}
cudaError_t cudaFreeHost(void* start) {
  return cudaFree(start);
}
cudaError_t cudaFreeAsync(void* start, cudaStream_t /*stream*/) {
  return cudaFree(start);
}
cudaError_t cudaHostRegister(void* start, std::size_t bytes, unsigned /*flags*/) {
  warpbrot_simulator->admit(start, bytes);
  return cudaSuccess;
}
cudaError_t cudaHostUnregister(void* start) {
  return cudaFree(start);
}
cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  return is_on_device(on_host, 1) ? give(on_device, on_host) : unless(false);
}
cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total) {
  give(free_bytes, device_bytes);
  return give(total, device_bytes);
}
WARPBROT_SUCCEEDS(cudaMemAdvise)
WARPBROT_SUCCEEDS(cudaMemPrefetchAsync)
WARPBROT_SUCCEEDS(cudaStreamAttachMemAsync)

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  const bool to_device =
      kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice || is_on_device(to, 1);
  const bool from_device =
      kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice || is_on_device(from, 1);
  if ((to_device && !is_on_device(to, bytes)) || (from_device && !is_on_device(from, bytes)))
    return unless(false);
  if (bytes > 0) std::memmove(to, from, bytes);
  return cudaSuccess;
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t /*stream*/) {
  return cudaMemcpy(to, from, bytes, kind);
}
cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                         std::size_t width, std::size_t height, cudaMemcpyKind kind) {
  cudaError_t error = unless(width <= to_pitch && width <= from_pitch);
  for (std::size_t row = 0; row < height && error == cudaSuccess; ++row)
    error = cudaMemcpy(static_cast<char*>(to) + row * to_pitch,
                       static_cast<const char*>(from) + row * from_pitch, width, kind);
  return error;
}
cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                              std::size_t width, std::size_t height, cudaMemcpyKind kind,
                              cudaStream_t /*stream*/) {
  return cudaMemcpy2D(to, to_pitch, from, from_pitch, width, height, kind);
}
cudaError_t cudaMemset(void* start, int value, std::size_t bytes) {
  if (!is_on_device(start, bytes)) return unless(false);
  if (bytes > 0) std::memset(start, value, bytes);
  return cudaSuccess;
}
cudaError_t cudaMemsetAsync(void* start, int value, std::size_t bytes, cudaStream_t /*stream*/) {
  return cudaMemset(start, value, bytes);
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  *address = address_of(symbol);
  return unless(*address != nullptr, cudaErrorInvalidSymbol);
}
cudaError_t cudaGetSymbolSize(std::size_t* bytes, const void* symbol) {
  *bytes = warpbrot_simulator->room_at(address_of(symbol));
  return unless(*bytes > 0, cudaErrorInvalidSymbol);
}
cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, std::size_t bytes, std::size_t offset,
                               cudaMemcpyKind kind) {
  char* const to = address_of(symbol);
  return to != nullptr ? cudaMemcpy(to + offset, from, bytes, kind) : unless(false, cudaErrorInvalidSymbol);
}
cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                                 cudaMemcpyKind kind) {
  const char* const from = address_of(symbol);
  return from != nullptr ? cudaMemcpy(to, from + offset, bytes, kind) : unless(false, cudaErrorInvalidSymbol);
}
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, std::size_t bytes,
                                    std::size_t offset, cudaMemcpyKind kind, cudaStream_t /*stream*/) {
  return cudaMemcpyToSymbol(symbol, from, bytes, offset, kind);
}
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t /*stream*/) {
  return cudaMemcpyFromSymbol(to, symbol, bytes, offset, kind);
}

// Streams and events. An event's time is the simulator's, and says nothing of a GPU.

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return give(stream, cudaStreamPerThread);
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return cudaStreamCreate(stream);
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned /*flags*/, int /*priority*/) {
  return cudaStreamCreate(stream);
}
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  give(least, 0);
  return give(greatest, 0);
}
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned /*flags*/) {
  callback(stream, cudaSuccess, data);
  return cudaSuccess;
}
cudaError_t cudaLaunchHostFunc(cudaStream_t /*stream*/, cudaHostFn_t function, void* data) {
  function(data);
  return cudaSuccess;
}
WARPBROT_SUCCEEDS(cudaStreamDestroy)
WARPBROT_SUCCEEDS(cudaStreamQuery)
WARPBROT_SUCCEEDS(cudaStreamSynchronize)
WARPBROT_SUCCEEDS(cudaStreamWaitEvent)

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return give(event, new CUevent_st);
}
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  return cudaEventCreate(event);
}
cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t /*stream*/) {
  return give(&event->recorded, std::chrono::steady_clock::now());
}
cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
  return give(ms, std::chrono::duration<float, std::milli>(end->recorded - start->recorded).count());
}
WARPBROT_SUCCEEDS(cudaEventQuery)
WARPBROT_SUCCEEDS(cudaEventSynchronize)

// The device.

cudaError_t cudaGetDeviceCount(int* count) {
  return give(count, 1);
}
cudaError_t cudaGetDevice(int* device) {
  return give(device, 0);
}
cudaError_t cudaSetDevice(int device) {
  return unless(device == 0, cudaErrorInvalidDevice);
}
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) {
  return give(device, 0);
}
cudaError_t cudaDriverGetVersion(int* version) {
  return give(version, CUDART_VERSION);
}
cudaError_t cudaRuntimeGetVersion(int* version) {
  return give(version, CUDART_VERSION);
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* to, int device) {
  *to = properties();
  return cudaSetDevice(device);
}
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  static const cudaDeviceProp all = properties();
  static const std::map<cudaDeviceAttr, std::size_t> values{
      {cudaDevAttrComputeCapabilityMajor, all.major},
      {cudaDevAttrComputeCapabilityMinor, all.minor},
      {cudaDevAttrWarpSize, all.warpSize},
      {cudaDevAttrClockRate, 1000000},
      {cudaDevAttrSingleToDoublePrecisionPerfRatio, 2},
      {cudaDevAttrMultiProcessorCount, all.multiProcessorCount},
      {cudaDevAttrMaxThreadsPerBlock, all.maxThreadsPerBlock},
      {cudaDevAttrMaxThreadsPerMultiProcessor, all.maxThreadsPerMultiProcessor},
      {cudaDevAttrMaxBlocksPerMultiprocessor, all.maxBlocksPerMultiProcessor},
      {cudaDevAttrMaxBlockDimX, all.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, all.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, all.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, all.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, all.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, all.maxGridSize[2]},
      {cudaDevAttrMaxRegistersPerBlock, all.regsPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlock, all.sharedMemPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, all.sharedMemPerBlockOptin},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, all.sharedMemPerMultiprocessor},
      {cudaDevAttrTotalConstantMemory, all.totalConstMem},
      {cudaDevAttrUnifiedAddressing, 1},
      {cudaDevAttrCanMapHostMemory, 1},
      {cudaDevAttrManagedMemory, 1},
      {cudaDevAttrConcurrentManagedAccess, 1},
      {cudaDevAttrMemoryPoolsSupported, 1}};
  // The rest are features, which 0 says that it lacks.
  give(value, values.count(attribute) > 0 ? values.at(attribute) : 0);
  return cudaSetDevice(device);
}
WARPBROT_SUCCEEDS(cudaDeviceSynchronize)
WARPBROT_SUCCEEDS(cudaDeviceReset)
WARPBROT_SUCCEEDS(cudaDeviceSetLimit)
WARPBROT_SUCCEEDS(cudaDeviceSetCacheConfig)
WARPBROT_SUCCEEDS(cudaDeviceSetSharedMemConfig)
WARPBROT_SUCCEEDS(cudaSetDeviceFlags)
WARPBROT_SUCCEEDS(cudaProfilerStart)
WARPBROT_SUCCEEDS(cudaProfilerStop)

cudaError_t cudaPeekAtLastError() {
  return last_error;
}
cudaError_t cudaGetLastError() {
  const cudaError_t error = last_error;
  last_error = cudaSuccess;
  return error;
}
const char* cudaGetErrorName(cudaError_t error) {
  return text_of(error).name;
}
const char* cudaGetErrorString(cudaError_t error) {
  return text_of(error).text;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
