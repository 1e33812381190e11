#include "cli/completion.h"

#include <algorithm>
#include <memory>
#include <span>

#include "base/text.h"
#include "cli/console.h"

namespace warpbrot::cli {
namespace {

// The words that fit what has been typed, one a line, each followed by a tab and its help if it has any.
struct Offers {
  std::string_view typed;
  std::string text = {};

  void add(std::string_view word, std::string_view help = "") {
    if (word.starts_with(typed)) text.append(word).append(help.empty() ? "" : "\t").append(help).append("\n");
  }
};

void offer_values(const Option& option, Offers& offers) {
  for (const std::string& choice : option.choices) offers.add(choice);
}

// The option that `word` names, if a value must follow it.
const Option* wants_value(const Command& command, std::string_view word) {
  for (const Option& option : command.options) {
    if (std::ranges::count(split(option.names, ','), word) != 0 &&
        !std::holds_alternative<bool*>(option.target))
      return &option;
  }
  return nullptr;
}

// `line` runs from the program's name to the cursor.
std::string complete(const Command& root, std::string_view line) {
  const std::vector<std::string_view> words = split(line, ' ');
  if (words.size() < 2) return {};
  const Command* command = &root;
  const Option* pending = nullptr;
  bool has_argument = false;
  for (const std::string_view word : std::span(words).subspan(1, words.size() - 2)) {
    if (word.empty() || word == "=") continue;  // bash makes a word of the sign in --name=value
    if (pending != nullptr) {
      pending = nullptr;
    } else if (word.starts_with('-')) {
      pending = wants_value(*command, word);
    } else if (const Command* subcommand = find_named(command->subcommands, word)) {
      command = subcommand;
    } else {
      has_argument = true;
    }
  }

  Offers offers{words.back() == "=" ? "" : words.back()};
  if (pending != nullptr) {
    offer_values(*pending, offers);
  } else if (offers.typed.starts_with('-')) {
    for (const Option& option : command->options) {
      for (const std::string_view name : split(option.names, ',')) offers.add(name, option.help);
    }
    offers.add("--help");
    if (command == &root) offers.add("--version");
  } else if (!has_argument) {
    for (const Command& subcommand : command->subcommands) offers.add(subcommand.name, subcommand.help);
    for (const Option& option : command->options) {
      if (!option.names.starts_with('-')) offer_values(option, offers);
    }
  }
  return offers.text;
}

}  // namespace

Command with_completion(Command root) {
  const auto line = std::make_shared<Text>();
  root.subcommands.push_back(
      {"completion",
       "List the words that could end a command line, for the shells' completion scripts",
       {{"--line", line.get(), "TEXT", "the command line up to the cursor", "Options", true}},
       nullptr,
       {}});
  root.subcommands.back().run = [line, table = root] { print_result(complete(table, **line)); };
  return root;
}

}  // namespace warpbrot::cli
