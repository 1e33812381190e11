#include "lab/bench/excerpt.h"

#include <algorithm>

#include "base/text.h"
#include "lab/bench/embedded.h"

namespace warpbrot::lab {

Excerpt excerpt(std::string_view file, std::string_view start, int count) {
  std::vector<std::string_view> lines = split(embedded_source(file), '\n');
  std::erase(lines, "");
  const auto first = std::ranges::find_if(
      lines, [&](std::string_view line) { return line.find(start) != std::string_view::npos; });
  if (lines.end() - first < count) throw Error(in_quotes(file) + " has no line with " + in_quotes(start));
  const std::size_t indent = first->find_first_not_of(' ');
  Excerpt cut{std::string(file), ""};
  for (auto line = first; line != first + count; ++line)
    cut.code.append(line->substr(std::min(indent, line->find_first_not_of(' ')))).append("\n");
  return cut;
}

}  // namespace warpbrot::lab
