// The only file that sees CLI11, which is slow to compile.
#include "cli/command.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <filesystem>
#include <span>

#include "base/text.h"

namespace warpbrot::cli {
namespace {

// A picture or a location may take its source's place. Anything else would lose it.
void refuse_to_replace_an_input(const Options& options) {
  constexpr auto by_products =
      std::to_array<std::string_view>({"--counts", "--csv", "--heatmap", "--html", "--json", "--save-style"});
  std::vector<std::string> inputs;
  for (const Option& option : options) {
    if (option.names.starts_with('-')) continue;
    if (Text* const* one = std::get_if<Text*>(&option.target)) inputs.push_back((*one)->value_or(""));
    if (auto* const* many = std::get_if<std::vector<std::string>*>(&option.target))
      inputs.insert(inputs.end(), (*many)->begin(), (*many)->end());
    // A scene's name wins over a file's.
    for (const std::string& scene : option.choices) std::erase(inputs, scene);
  }
  std::error_code ignored;
  for (const Option& option : options) {
    Text* const* output = std::get_if<Text*>(&option.target);
    if (output == nullptr || std::ranges::count(by_products, option.names) == 0) continue;
    for (const std::string& input : inputs) {
      if (std::filesystem::is_regular_file(input, ignored) &&
          std::filesystem::equivalent(input, (*output)->value_or(""), ignored))
        throw InputError(
            fmt::format("{} would replace {}, which is being read", option.names, in_quotes(input)));
    }
  }
}

CLI::Option* add_option(CLI::App& app, const Option& option) {
  if (bool* const* flag = std::get_if<bool*>(&option.target))
    return app.add_flag(option.names, **flag, option.help);
  if (Text* const* text = std::get_if<Text*>(&option.target)) {
    auto* added = app.add_option_function<std::string>(
        option.names, [target = *text](const std::string& value) { *target = value; }, option.help);
    // The last one wins, so that a pasted command can be amended at its end.
    return option.names.starts_with('-') ? added->take_last() : added;
  }
  // A flag takes one value each time that it is given, so that it leaves the positional arguments alone.
  return app.add_option(option.names, *std::get<std::vector<std::string>*>(option.target), option.help)
      ->allow_extra_args(!option.names.starts_with('-'));
}

void declare(CLI::App& app, const Command& command, std::span<const char* const> arguments) {
  app.allow_extras();  // reported by us, with the names that would have been right
  for (const Option& option : command.options) {
    add_option(app, option)->option_text(option.value_name)->group(option.group);
  }
  if (!command.subcommands.empty()) app.require_subcommand(0, 1);
  for (const Command& subcommand : command.subcommands) {
    CLI::App& inner = *app.add_subcommand(subcommand.name, subcommand.help);
    // CLI11 compares each option with all before it, which for every command would take a millisecond.
    if (std::find(arguments.begin(), arguments.end(), subcommand.name) != arguments.end())
      declare(inner, subcommand, arguments);
  }
}

void run_chosen(const CLI::App& app, const Command& command, const std::string& path) {
  for (const std::string& extra : app.remaining()) {
    if (extra == "--") continue;
    if (!command.run && !extra.starts_with('-')) {
      throw InputError(
          fmt::format("unknown command {}: choose from {}", in_quotes(extra), names_in(command.subcommands)));
    }
    throw InputError(fmt::format("{} {}: see '{} --help'",
                                 extra.starts_with('-') ? "unknown option" : "unexpected argument",
                                 in_quotes(extra), path));
  }
  for (const Command& subcommand : command.subcommands) {
    const CLI::App& parsed = *app.get_subcommand(subcommand.name);
    if (parsed.parsed()) return run_chosen(parsed, subcommand, path + " " + subcommand.name);
  }
  if (!command.run) {
    throw InputError(
        fmt::format("name a command ({}), or see '{} --help'", names_in(command.subcommands), path));
  }
  for (const Option& option : command.options) {
    const std::string name(split(option.names, ',').front());
    if (option.required && app.count(name) == 0) {
      throw InputError(fmt::format("{} needs {}", path, trimmed(name + " " + option.value_name)));
    }
  }
  refuse_to_replace_an_input(command.options);
  command.run();
}

// Returns how many arguments are left to parse.
int set_aside_passed_on(const Command& root, int argc, const char* const* argv) {
  const Command* command = &root;
  for (int i = 1; i < argc; ++i) {
    if (command->after_dashes != nullptr && std::string_view(argv[i]) == "--") {
      command->after_dashes->assign(argv + i + 1, argv + argc);
      return i;
    }
    if (const Command* inner = find_named(command->subcommands, argv[i])) command = inner;
  }
  return argc;
}

}  // namespace

void dispatch(const Command& root, int argc, const char* const* argv) {
  CLI::App app(root.help, root.name);
  app.set_version_flag("--version", root.name + " " WARPBROT_VERSION);
  declare(app, root, {argv, argv + argc});
  try {
    app.parse(set_aside_passed_on(root, argc, argv), argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return;
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string_view message = error.what();
    throw InputError(message.ends_with("missing")
                         ? fmt::format("{} needs a value", split(message, ':').front())
                         : error.what());
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }
  run_chosen(app, root, root.name);
}

}  // namespace warpbrot::cli
