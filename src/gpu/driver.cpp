#include "gpu/driver.h"

namespace warpbrot::gpu {
namespace {

const SharedLibrary& driver() {
  static const SharedLibrary library("libcuda.so.1", "WARPBROT_DRIVER_LIBRARY");
  return library;
}

// The runtime gives its errors the driver's numbers.
void check_driver(CUresult result, std::string_view doing) {
  check(static_cast<cudaError_t>(result), doing);
}

}  // namespace

CUcontext current_context() {
  CUcontext context = nullptr;
  check_driver(WARPBROT_FUNCTION(driver(), cuCtxGetCurrent)(&context), "finding its context");
  return context;
}

Module::Module(const std::string& image) {
  check_driver(WARPBROT_FUNCTION(driver(), cuModuleLoadData)(&module_, image.c_str()),
               "loading compiled code");
}

Module::~Module() {
  WARPBROT_FUNCTION(driver(), cuModuleUnload)(module_);
}

void Module::launch(const std::string& kernel, unsigned blocks, unsigned threads, void* argument,
                    const Stream& stream) const {
  CUfunction function = nullptr;
  check_driver(WARPBROT_FUNCTION(driver(), cuModuleGetFunction)(&function, module_, kernel.c_str()),
               "finding a kernel");
  check_driver(WARPBROT_FUNCTION(driver(), cuLaunchKernel)(function, blocks, 1, 1, threads, 1, 1, 0,
                                                           stream.get(), &argument, nullptr),
               "launching a kernel");
}

}  // namespace warpbrot::gpu
