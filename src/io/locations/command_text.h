// A recipe as a command line, and command lines as words.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/recipe.h"

namespace warpbrot {

// A `warpbrot render` command that draws the recipe, safe to paste into a POSIX shell.
std::string render_command_for(const Recipe& recipe, std::string_view output = "view.png");
// Its flags but for the output, each after a space. Those that are `left_to_fit` are "auto".
std::string flags_for(const Recipe& recipe, std::span<const std::string_view> left_to_fit = {});

// In quotes, if a shell would read it as anything else.
std::string shell_word(std::string_view text);

// Splits as a shell would, with quotes and backslashes, but expands nothing. Throws InputError.
std::vector<std::string> shell_words(std::string_view line);

}  // namespace warpbrot
