// The functions that the driver gives to device code: printf, malloc, free and assert.
#include <fmt/format.h>

#include <cstdio>
#include <cstring>

#include "simt/machine/lanewise.h"

namespace warpbrot::simt {
namespace {

class BuiltInCall {
 public:
  BuiltInCall(SimulatedWarp& warp, const Op& op, int lane)
      : warp_(warp), call_(warp.block.program.calls[op.taken]), lane_(lane) {}

  [[nodiscard]] u64 argument(std::size_t index) const {
    u64 value = 0;
    std::memcpy(&value, warp_.in_frame(call_.arguments[index], lane_),
                std::min<u64>(8, call_.arguments[index].bytes));
    return value;
  }

  void give(u64 value) const {
    for (const Extent& result : call_.results)
      std::memcpy(warp_.in_frame(result, lane_), &value, std::min<u64>(8, result.bytes));
  }

  // Moves `address` past the next value of this type.
  template <typename T>
  T take(u64& address) const {
    address = (address + sizeof(T) - 1) / sizeof(T) * sizeof(T);
    T value;
    std::memcpy(&value, warp_.locate(ptx::Space::generic, address, sizeof value, lane_, "read"),
                sizeof value);
    address += sizeof value;
    return value;
  }

  [[nodiscard]] std::string text_at(u64 address) const {
    if (address == 0) return "(null)";
    std::string text;
    while (const char letter = take<char>(address)) text += letter;
    return text;
  }

 private:
  SimulatedWarp& warp_;
  const Call& call_;
  int lane_;
};

template <typename T>
std::string printed(const std::string& specification, T value) {
  std::string text(std::max(0, std::snprintf(nullptr, 0, specification.c_str(), value)), '\0');
  std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
  return text;
}

// `specification` runs from the % up to the `conversion`. It is rebuilt, so that the C library sees only what
// suits the value that it is given.
std::string converted(const BuiltInCall& call, std::string_view specification, char conversion, u64& values) {
  std::string start;
  bool is_long = false;
  for (const char letter : specification) {
    if (letter == '*') start += std::to_string(call.take<s32>(values));
    if (letter == 'l' || letter == 'z') is_long = true;
    if (std::strchr("*lzh", letter) == nullptr) start += letter;
  }
  const auto among = [&](std::string_view conversions) {
    return conversions.find(conversion) != std::string_view::npos;
  };
  if (among("fFeEgGaA")) return printed(start + conversion, call.take<double>(values));
  if (among("s")) return printed(start + conversion, call.text_at(call.take<u64>(values)).c_str());
  if (among("p")) return printed(start + conversion, call.take<void*>(values));
  if (among("diouxX") && is_long) return printed(start + "ll" + conversion, call.take<long long>(values));
  if (among("diouxXc")) return printed(start + conversion, call.take<int>(values));
  return conversion == '%' ? "%" : std::string(specification) + conversion;
}

void print(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  for_each_lane(lanes, [&](int lane) {
    const BuiltInCall call(warp, op, lane);
    const std::string format = call.text_at(call.argument(0));
    u64 values = call.argument(1);
    u64 count = 0;
    for (std::size_t at = 0; at < format.size(); ++at) {
      const std::size_t end =
          format[at] == '%' ? format.find_first_not_of("-+ #0123456789.*hlz", at + 1) : std::string::npos;
      if (end == std::string::npos) {
        warp.block.printed += format[at];
        continue;
      }
      warp.block.printed +=
          converted(call, std::string_view(format).substr(at, end - at), format[end], values);
      count += format[end] != '%' ? 1 : 0;
      at = end;
    }
    call.give(count);
  });
}

void allocate(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  constexpr u64 largest = u64{1} << 32;
  for_each_lane(lanes, [&](int lane) {
    const BuiltInCall call(warp, op, lane);
    call.give(
        call.argument(0) > largest ? 0 : reinterpret_cast<u64>(warp.block.memory.allocate(call.argument(0))));
  });
}

void deallocate(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  for_each_lane(lanes, [&](int lane) {
    const u64 address = BuiltInCall(warp, op, lane).argument(0);
    if (address != 0 && !warp.block.memory.release_after_launch(address))
      warp.fail(lane, "free() of a pointer that malloc() did not give, or that was freed before");
  });
}

void fail_assertion(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  const int lane = std::countr_zero(lanes);
  const BuiltInCall call(warp, op, lane);
  warp.fail(lane, fmt::format("the assertion {} failed", in_quotes(call.text_at(call.argument(0)))));
}

}  // namespace

Handler built_in_function(std::string_view name, const Call& call) {
  if (name == "vprintf" && call.arguments.size() == 2) return print;
  if (call.arguments.empty()) return nullptr;
  return name == "malloc"         ? allocate
         : name == "free"         ? deallocate
         : name == "__assertfail" ? fail_assertion
                                  : nullptr;
}

}  // namespace warpbrot::simt
