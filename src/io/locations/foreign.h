// What the readers of other programs' files share.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/locations/place.h"

namespace warpbrot {

enum class ForeignFormat { kfr, f3_toml, xpf, par };

// By content, since files are renamed and a PNG's text has no name.
std::optional<ForeignFormat> foreign_format_of(std::string_view text);

// Undoes what web pages, chats and terminals do to copied text: no-break spaces, typeset minus signs, code
// fences and colour codes. Lines keep their numbers.
std::string without_paste_marks(std::string_view text);

// What the formulas of Kalles Fraktaler and Fraktaler 3 may do to z before the power, in this order.
struct Folds {
  bool abs_x = false;
  bool abs_y = false;
  bool neg_x = false;
  bool neg_y = false;

  bool operator==(const Folds&) const = default;
};

// Empty unless that is a formula of ours.
std::optional<Formula> formula_of(Folds folds, double power);
Folds folds_of(Family family);

// From a logarithm, so that a factor of up to twelve digits comes back as it was saved. Throws InputError.
void set_stretch(View& view, double log2_factor, double degrees);

// Moves the escape radius to the nearest that suits the formula, with a note. Throws InputError if the view
// still cannot be drawn.
void make_consistent(Place& place);

// Throws InputError for a Julia set, which the format cannot hold.
void require_no_julia(const View& view, std::string_view format);

// For a file that asks for another formula, or another plane. Throws InputError.
[[noreturn]] void refuse_fractal(std::size_t line, std::string_view what);
[[noreturn]] void refuse_projection(std::size_t line, std::string_view what);

}  // namespace warpbrot
