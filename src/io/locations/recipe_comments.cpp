#include "io/locations/recipe_comments.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "base/error.h"
#include "base/tiling.h"
#include "io/locations/recipe_text.h"

namespace warpbrot {
namespace {

constexpr std::string_view comment_opening = "Warpbrot recipe ";

std::string comment_heading(std::size_t index, std::size_t count) {
  return fmt::format("{}{}/{} ", comment_opening, index + 1, count);
}

}  // namespace

std::vector<std::string> recipe_comments(const Recipe& recipe, std::size_t longest) {
  const std::string text = recipe_to_text(recipe);
  const std::size_t piece = std::min(text.size(), longest - comment_heading(9998, 9999).size());
  std::vector<std::string> comments(divide_up(text.size(), piece));
  for (std::size_t i = 0; i < comments.size(); ++i)
    comments[i] = comment_heading(i, comments.size()) + text.substr(i * piece, piece);
  return comments;
}

std::optional<Recipe> recipe_in_comments(std::span<const std::string> comments) {
  std::vector<std::string_view> own;
  std::ranges::copy_if(comments, std::back_inserter(own),
                       [](const std::string& comment) { return comment.starts_with(comment_opening); });
  if (own.empty()) return std::nullopt;
  std::string text;
  for (std::size_t i = 0; i < own.size(); ++i) {
    const std::string heading = comment_heading(i, own.size());
    if (!own[i].starts_with(heading)) throw InputError("its location is damaged: a part of it is missing");
    // Some editors end a comment as a C string.
    text += own[i].substr(0, own[i].find('\0')).substr(heading.size());
  }
  return recipe_from_text(text);
}

}  // namespace warpbrot
