// The failures that reach a user. Each message is one line that names the cause.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace warpbrot {

// Something went wrong although the request was sound: exit status 1.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The request cannot be met as it stands: exit status 2.
class InputError : public Error {
 public:
  using Error::Error;
};

// The GPU is missing or failed; the CPU can still do the work.
class GpuError : public Error {
 public:
  using Error::Error;
};

class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

// A user's text for use in a message: in quotes, on one line, and shortened if it is long.
std::string in_quotes(std::string_view text);

}  // namespace warpbrot
