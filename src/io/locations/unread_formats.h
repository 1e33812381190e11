// Formats that users may well try, and that Warpbrot does not read.
#pragma once

#include <string_view>

namespace warpbrot {

// Each throws an InputError that names the format, if it is one of them.
void refuse_unread_binary(std::string_view first_bytes);
void refuse_unread_text(std::string_view text);

}  // namespace warpbrot
