#include "io/locations/xpf_commands.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/lines.h"

namespace warpbrot {
namespace {

// Room for numbers of two million digits, wrapped.
constexpr std::size_t max_arguments = 200'000;

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  // A bracket, a string or a word; empty at the end.
  XpfWord next() {
    take(rest_.find_first_not_of(" \t\n"));
    while (rest_.starts_with(';')) {
      take(rest_.find('\n'));
      take(rest_.find_first_not_of(" \t\n"));
    }
    const std::size_t line = line_;
    if (rest_.starts_with('"')) return {lower_case(take(string_length())), line};
    return {lower_case(take(std::max<std::size_t>(1, rest_.find_first_of(" \t\n();\"")))), line};
  }

 private:
  [[nodiscard]] std::size_t string_length() const {
    for (std::size_t at = 1; at < rest_.size(); at += rest_[at] == '\\' ? 2 : 1) {
      if (rest_[at] == '"') return at + 1;
    }
    throw InputError(on_line(line_, "a quotation mark is not closed"));
  }

  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    line_ += std::count(taken.begin(), taken.end(), '\n');
    return taken;
  }

  std::string_view rest_;
  std::size_t line_ = 1;
};

}  // namespace

void for_each_xpf_command(std::string_view text, const std::function<void(const XpfCommand&)>& obey) {
  Scanner scanner(text);
  for (XpfWord opening = scanner.next(); !opening.text.empty(); opening = scanner.next()) {
    if (opening.text != "(") {
      throw InputError(on_line(opening.line, fmt::format("{} is outside a command; a remark starts with ';'",
                                                         in_quotes(opening.text))));
    }
    XpfCommand command{"", opening.line, {}};
    for (XpfWord word = scanner.next(); word.text != ")"; word = scanner.next()) {
      if (word.text.empty() || word.text == "(" || command.arguments.size() == max_arguments)
        throw InputError(on_line(opening.line, "a bracket is not closed"));
      if (command.name.empty()) {
        command.name = std::move(word.text);
      } else {
        command.arguments.push_back(std::move(word));
      }
    }
    if (!command.name.empty()) obey(command);
  }
}

}  // namespace warpbrot
