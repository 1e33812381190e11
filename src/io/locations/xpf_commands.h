// The syntax of XaoS's files: "(name argument ...)", with remarks after a semicolon.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace warpbrot {

struct XpfWord {
  std::string text;  // in lower case
  std::size_t line;
};

struct XpfCommand {
  std::string name;
  std::size_t line = 0;
  std::vector<XpfWord> arguments;
};

// Throws InputError, with the line.
void for_each_xpf_command(std::string_view text, const std::function<void(const XpfCommand&)>& obey);

}  // namespace warpbrot
