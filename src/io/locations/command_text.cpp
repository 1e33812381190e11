#include "io/locations/command_text.h"

#include <fmt/format.h>

#include <utility>

#include "base/error.h"

namespace warpbrot {

std::string render_command_for(const Recipe& recipe) {
  const View& view = recipe.view;
  std::string command =
      fmt::format("warpbrot render --re={} --im={} --zoom {} --size {}x{} --iterations {}", view.re.text(),
                  view.im.text(), view.zoom.text(), view.width, view.height, view.iterations);
  const auto unless_usual = [&](std::string_view name, auto value, auto usual) {
    if (value != usual) command += fmt::format(" --{}={}", name, value);
  };
  unless_usual("escape-radius", view.escape_radius, View().escape_radius);
  unless_usual("rotate", view.rotation, 0.0);
  if (view.flip) command += " --flip";
  if (recipe.precision) command += fmt::format(" --precision {}", info(*recipe.precision).name);
  unless_usual("samples", recipe.samples, 1);
  if (recipe.style.palette != Style().palette)
    command += fmt::format(" --palette '{}'", palette_text(recipe.style.palette));
  for (const StyleSetting& setting : style_settings)
    unless_usual(setting.name, recipe.style.shading.*setting.member, Style().shading.*setting.member);
  return command + " -o view.png";
}

std::vector<std::string> shell_words(std::string_view line) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  const auto word = [&]() -> std::string& {
    return std::exchange(in_word, true) ? words.back() : words.emplace_back();
  };
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    const bool escapes = letter == '\\' && at + 1 < line.size() && quote != '\'' &&
                         (quote == 0 || std::string_view("\"\\$`\n").find(line[at + 1]) != line.npos);
    if (escapes) {
      if (line[++at] != '\n') word() += line[at];
    } else if (quote != 0 ? letter == quote : letter == '\'' || letter == '"') {
      quote = quote != 0 ? '\0' : letter;
      word();
    } else if (quote == 0 && (letter == ' ' || letter == '\t' || letter == '\n')) {
      in_word = false;
    } else {
      word() += letter;
    }
  }
  if (quote != 0) throw InputError("a quotation mark is not closed");
  return words;
}

}  // namespace warpbrot
