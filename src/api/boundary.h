// Where exceptions become a status and a message.
#pragma once

#include <string>
#include <string_view>

#include "warpbrot/warpbrot.h"

namespace warpbrot::api {

// The calling thread's message. Setting it never allocates, so that a lack of memory can be reported.
const char* message() noexcept;
void set_message(std::string_view text) noexcept;

// Only inside a catch block.
warpbrot_status report_exception() noexcept;

// `call` returns its warnings.
template <typename Call>
warpbrot_status guarded(Call call) noexcept {
  try {
    set_message(call());
    return WARPBROT_OK;
  } catch (...) {
    return report_exception();
  }
}

}  // namespace warpbrot::api
