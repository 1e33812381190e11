// A place as people post it: "Re: -0.75 Im: 0.1 Zoom: 50".
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/view.h"

namespace warpbrot {

struct TypedPlace {
  View view;
  bool has_limit = false;
};

// Lays the labelled numbers over `view`, and skips any other words. Empty if the text gives neither a centre
// nor a zoom. Throws InputError for a bad number, or for half a centre.
std::optional<TypedPlace> read_typed_place(std::string_view text, const View& view);

// What read_typed_place() takes back to this place, in its set.
std::string posted_text(const View& view);

}  // namespace warpbrot
