// What a long job tells whoever started it.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace warpbrot {

class Listener {
 public:
  Listener() = default;
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  virtual ~Listener() = default;

  virtual void note(std::string_view text) = 0;
  virtual void warn(std::string_view text) = 0;
  // Runs `work`, which counts in the job's Progress.
  virtual void stage(const std::string& label, const std::function<void()>& work) = 0;
};

}  // namespace warpbrot
