#include "io/locations/unread_formats.h"

#include <fmt/format.h>

#include <array>

#include "base/error.h"
#include "base/text.h"

namespace warpbrot {
namespace {

[[noreturn]] void refuse_format(std::string_view name) {
  throw InputError(fmt::format("it is {}, which Warpbrot does not read", name));
}

}  // namespace

void refuse_unread_binary(std::string_view first_bytes) {
  using namespace std::string_view_literals;
  for (const auto& [signature, name] : {std::pair{"KFB"sv, "a Kalles Fraktaler map (.kfb)"},
                                        {"\xffIMPV"sv, "an Imagina location (.im)"},
                                        {"GIF8"sv, "a GIF picture"}}) {
    if (first_bytes.starts_with(signature)) refuse_format(name);
  }
}

void refuse_unread_text(std::string_view text) {
  struct Marks {
    std::string_view first;
    std::string_view second;
    std::string_view name;
  };
  constexpr std::array<Marks, 3> known{{{"gimp gradient", "", "a GIMP gradient (.ggr)"},
                                        {"mapping:", "formula:", "an Ultra Fractal parameter file"},
                                        {"gradient:", "index=", "an Ultra Fractal gradient (.ugr)"}}};
  const std::string lower = lower_case(text);
  for (const auto& [first, second, name] : known) {
    if (lower.find(first) != std::string::npos && lower.find(second) != std::string::npos)
      refuse_format(name);
  }
}

}  // namespace warpbrot
