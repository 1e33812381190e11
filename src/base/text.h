// Small string helpers that ignore the locale.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace warpbrot {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);
std::vector<std::string_view> split(std::string_view text, char separator);

// "31 ms", "2.4 s", "3 min 20 s", "5 h 2 min".
std::string duration_text(double seconds);

// "a, b, c" from the `name` of each entry.
template <typename Table>
std::string names_in(const Table& table) {
  std::string names;
  for (const auto& entry : table) names.append(names.empty() ? "" : ", ").append(entry.name);
  return names;
}

// The entry with this `name` in any letter case, or null.
template <typename Table>
const typename Table::value_type* find_named(const Table& table, std::string_view name) {
  const std::string wanted = lower_case(name);
  for (const auto& entry : table) {
    if (entry.name == wanted) return &entry;
  }
  return nullptr;
}

// The same, but an unknown name is an InputError that lists the known ones.
template <typename Table>
const typename Table::value_type& named(const Table& table, std::string_view name, std::string_view what) {
  if (const auto* entry = find_named(table, name)) return *entry;
  throw InputError("unknown " + std::string(what) + " " + in_quotes(name) + ": choose from " +
                   names_in(table));
}

}  // namespace warpbrot
