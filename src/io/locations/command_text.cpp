#include "io/locations/command_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "model/fit.h"
#include "model/settings.h"

namespace warpbrot {
namespace {

// The flag that gives the setting this value, after a space.
std::string flag_for(const Setting& setting, const SettingValue& value) {
  if (const bool* on = std::get_if<bool>(&value))
    return fmt::format(" --{}{}", *on ? "" : "no-", setting.name);
  const std::string text = text_of(value);
  // Names and numbers are Warpbrot's own, so a colour's # is all that a shell could misread.
  if (setting.name == "palette" || text.starts_with('#'))
    return fmt::format(" --{} '{}'", setting.name, text);
  const bool is_extra_number =
      !std::holds_alternative<std::string>(value) && setting.written != Written::always_stored_and_copied;
  return fmt::format(" --{}{}{}", setting.name, setting.type.may_be_negative || is_extra_number ? '=' : ' ',
                     text);
}

}  // namespace

std::string flags_for(const Recipe& recipe, std::span<const std::string_view> left_to_fit) {
  Settings settings{recipe};
  std::string extras = " --no-fit";  // the fitted numbers follow
  stop_fitting(settings.recipe.style);
  std::string essentials;
  for (const Setting& setting : settings_table()) {
    if (setting.written == Written::always_stored_and_copied)
      essentials += flag_for(setting, setting.type.value(settings));
    else if (std::ranges::count(left_to_fit, setting.name) > 0)
      extras += flag_for(setting, std::string("auto"));
    else if (!setting.is_at_default(settings))
      extras += flag_for(setting, setting.type.value(settings));
  }
  return essentials + extras;
}

std::string render_command_for(const Recipe& recipe, std::string_view output) {
  return "warpbrot render" + flags_for(recipe) + " -o " + shell_word(output);
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char letter) {
    return (letter < 128 && std::isalnum(letter) != 0) || letter == '.' || letter == '/' || letter == '_' ||
           letter == '-';
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  return "'" + replaced(text, "'", "'\\''") + "'";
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
