// A command and its options, as plain data. Values stay text until the command reads them, so that flags
// and files share one set of readers and messages.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace warpbrot::cli {

using Text = std::optional<std::string>;

struct Option {
  std::string names;  // "-o,--output", or "PLACE" for a positional argument
  std::variant<Text*, bool*, std::vector<std::string>*> target;
  std::string value_name;
  std::string help;
  std::string group = "Options";
  bool required = false;
  std::vector<std::string> choices = {};  // what completion offers
};

using Options = std::vector<Option>;

inline Options operator+(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// `run` owns whatever the options point to. A command has either `run` or subcommands.
struct Command {
  std::string name;
  std::string help;
  Options options;
  std::function<void()> run;
  std::vector<Command> subcommands;
  std::vector<std::string>* after_dashes = nullptr;  // for a command that passes on all that follows --
};

// Parses the arguments and runs the command that they name, or prints the help that they ask for.
// Throws InputError for arguments that do not parse.
void dispatch(const Command& root, int argc, const char* const* argv);

}  // namespace warpbrot::cli
