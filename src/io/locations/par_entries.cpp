#include "io/locations/par_entries.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/lines.h"

namespace warpbrot {
namespace {

struct ParSection {
  std::string_view name;
  std::string_view body;
  std::size_t line;
  bool is_closed;
};

std::string_view without_remark(std::string_view line) {
  return trimmed(line.substr(0, line.find(';')));
}

std::vector<ParSection> sections_of(std::string_view text) {
  std::vector<ParSection> sections;
  std::string_view before;  // a name may stand above its brace
  bool is_inside = false;
  for (Lines lines(text); lines.next();) {
    for (std::string_view rest = without_remark(lines.text()); !rest.empty();) {
      const std::size_t brace = rest.find_first_of(is_inside ? "{}" : "{");
      if (brace == std::string_view::npos) {
        before = rest;
        break;
      }
      const char* const at = &rest[brace];
      if (*at == '}') {
        ParSection& section = sections.back();
        section.body = {section.body.data(), at};
        section.is_closed = true;
      } else {
        sections.push_back({brace > 0 ? trimmed(rest.substr(0, brace)) : before, rest.substr(brace + 1, 0),
                            lines.number(), false});
      }
      is_inside = *at == '{';
      before = {};
      rest = trimmed(rest.substr(brace + 1));
    }
  }
  // Formulas, and the like, that travel in the same file.
  std::erase_if(sections, [](const ParSection& section) {
    const std::string name = lower_case(section.name);
    return name == "comment" || name.starts_with("frm:") || name.starts_with("ifs:") ||
           name.starts_with("lsys:");
  });
  return sections;
}

ParEntry entry_of(const ParSection& section) {
  if (!section.is_closed)
    throw InputError(
        on_line(section.line, fmt::format("the entry {} has no closing brace", in_quotes(section.name))));
  ParEntry entry;
  std::string word;
  std::size_t first_line = 0;
  const auto end_word = [&] {
    constexpr std::size_t most_keys = 1000;
    const std::size_t sign = std::min(word.find('='), word.size());
    if (!word.empty())
      entry[lower_case(word.substr(0, sign))] = {word.substr(std::min(sign + 1, word.size())), first_line};
    if (entry.size() > most_keys)
      throw InputError(on_line(first_line, fmt::format("the entry is past the limit of {} keys", most_keys)));
    word.clear();
  };
  for (Lines lines(section.body); lines.next();) {
    std::string_view line = without_remark(lines.text());
    const bool goes_on = line.ends_with('\\');
    line.remove_suffix(goes_on ? 1 : 0);
    for (const char letter : line) {
      if (word.empty()) first_line = section.line + lines.number() - 1;
      letter == ' ' || letter == '\t' ? end_word() : word.push_back(letter);
    }
    if (!goes_on) end_word();
  }
  end_word();
  return entry;
}

std::string list_of(const std::vector<ParSection>& sections) {
  constexpr std::size_t most_listed = 500;
  std::string list;
  for (std::size_t i = 0; i < std::min(sections.size(), most_listed); ++i)
    list += (i > 0 ? ", " : "") + in_quotes(sections[i].name);
  return sections.size() > most_listed ? fmt::format("{} and {} more", list, sections.size() - most_listed)
                                       : list;
}

}  // namespace

ParEntry read_par_entry(std::string_view text, std::string_view name) {
  const std::vector<ParSection> sections = sections_of(text);
  if (sections.empty()) throw InputError("it has no entry, such as 'name { type=mandel }'");
  if (name.empty()) {
    if (sections.size() == 1) return entry_of(sections.front());
    throw InputError(fmt::format("it has {} entries, so give FILE:NAME with one of {}", sections.size(),
                                 list_of(sections)));
  }
  auto found = std::ranges::find(sections, name, &ParSection::name);
  if (found == sections.end())
    found = std::ranges::find(sections, lower_case(name),
                              [](const ParSection& each) { return lower_case(each.name); });
  if (found == sections.end())
    throw InputError(fmt::format("it has no entry {}: choose from {}", in_quotes(name), list_of(sections)));
  return entry_of(*found);
}

std::vector<std::string> par_entries_for(std::string_view text,
                                         const std::function<void(const ParEntry&)>& read) {
  std::vector<std::string> names;
  for (const ParSection& section : sections_of(text)) {
    try {
      read(entry_of(section));
      names.emplace_back(section.name);
    } catch (const InputError&) {
      continue;
    }
  }
  return names;
}

}  // namespace warpbrot
