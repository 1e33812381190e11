#include "api/boundary.h"

#include <algorithm>
#include <array>
#include <new>

#include "base/error.h"

namespace warpbrot::api {
namespace {

thread_local std::array<char, 2048> last_message{};

warpbrot_status failure(warpbrot_status status, std::string_view cause) noexcept {
  set_message(cause);
  return status;
}

}  // namespace

const char* message() noexcept {
  return last_message.data();
}

void set_message(std::string_view text) noexcept {
  const std::size_t length = std::min(text.size(), last_message.size() - 1);
  *std::copy_n(text.begin(), length, last_message.begin()) = '\0';
}

warpbrot_status report_exception() noexcept {
  try {
    throw;
  } catch (const InputError& error) {
    return failure(WARPBROT_BAD_INPUT, error.what());
  } catch (const Cancelled& error) {
    return failure(WARPBROT_CANCELLED, error.what());
  } catch (const GpuError& error) {
    return failure(WARPBROT_GPU_FAILED, error.what());
  } catch (const std::bad_alloc&) {
    return failure(WARPBROT_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return failure(WARPBROT_FAILED, error.what());
  } catch (...) {
    return failure(WARPBROT_FAILED, "an exception of unknown type was thrown");
  }
}

}  // namespace warpbrot::api
