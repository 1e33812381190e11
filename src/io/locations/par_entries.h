// The syntax of Fractint's parameter files: "name { key=value ... }", with remarks after a semicolon.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warpbrot {

struct ParValue {
  std::string text;
  std::size_t line;
};

// By their keys in lower case. As in Fractint, the last of two counts.
using ParEntry = std::map<std::string, ParValue, std::less<>>;

// The entry of that name in any letter case, or without a name the only one. Throws InputError, which lists
// the entries if there is a choice.
ParEntry read_par_entry(std::string_view text, std::string_view name);

// The names of the entries that `read` takes without an InputError.
std::vector<std::string> par_entries_for(std::string_view text,
                                         const std::function<void(const ParEntry&)>& read);

}  // namespace warpbrot
