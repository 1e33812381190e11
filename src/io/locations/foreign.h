// What the readers of other programs' files share.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warpbrot {

enum class ForeignFormat { kfr, f3_toml, xpf };

// By content, since files are renamed and a PNG's text has no name.
std::optional<ForeignFormat> foreign_format_of(std::string_view text);

// Undoes what web pages, chats and terminals do to copied text: no-break spaces, typeset minus signs, code
// fences and colour codes. Lines keep their numbers.
std::string without_paste_marks(std::string_view text);

// For a file that asks for something other than z^2 + c in the plain plane. Throws InputError.
[[noreturn]] void refuse_fractal(std::size_t line, std::string_view what);
[[noreturn]] void refuse_projection(std::size_t line, std::string_view what);

}  // namespace warpbrot
