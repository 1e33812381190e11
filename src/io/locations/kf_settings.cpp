#include "io/locations/kf_settings.h"

#include <fmt/format.h>

#include "base/lines.h"
#include "numbers/decimal.h"

namespace warpbrot {
namespace {

// Kalles Fraktaler has about 150.
constexpr std::size_t max_keys = 10'000;

bool continues_a_number(std::string_view line) {
  if (line.find(':') != std::string_view::npos) return false;
  const std::size_t first = line.find_first_not_of("eE+-.,\\");
  if (first == std::string_view::npos) return line.size() <= 2;  // a longer run is a ruled line
  return decimal_digits.find(line[first]) != std::string_view::npos;
}

bool may_wrap(std::string_view key) {
  return is_among(key, " re im zoom colors ");
}

}  // namespace

KfSettings::KfSettings(std::string_view text) {
  Lines lines(text);
  for (bool more = lines.next(); more;) {
    const std::string_view line = lines.text();
    const std::size_t number = last_line_ = lines.number();
    const std::size_t colon = line.find(':');
    more = lines.next();
    if (colon == std::string_view::npos) {
      // A title or a remark, unless it is a key that has lost its colon.
      const std::string_view word = line.substr(0, line.find_first_of(" \t="));
      const std::size_t value = line.find_first_not_of(" \t=", word.size());
      if (value != std::string_view::npos && continues_a_number(line.substr(value)))
        blame(lower_case(word), number, fmt::format("{} needs a colon after it", in_quotes(word)));
      continue;
    }
    const std::string_view name = trimmed(line.substr(0, colon));
    const std::string key = lower_case(name);
    Entry entry{std::string(trimmed(line.substr(colon + 1))), number};
    for (; more && continues_a_number(lines.text()); more = lines.next()) {
      if (!may_wrap(key) && !entry.value.empty()) {
        blame(key, lines.number(), "this number has no key, and the value above it is too short to wrap");
        break;
      }
      entry.value += lines.text();
    }
    if (may_wrap(key)) entry.value = unwrapped(std::move(entry.value));
    if (const auto old = entries_.find(key); old != entries_.end() && old->second.value != entry.value) {
      blame(key, number,
            fmt::format("{} has another value on line {}: keep one", in_quotes(name), old->second.line));
    }
    add(key, std::move(entry));
  }
}

void KfSettings::add(const std::string& key, Entry entry) {
  if (entries_.size() == max_keys)
    throw InputError(on_line(entry.line, fmt::format("it is past the limit of {} keys", max_keys)));
  entries_.emplace(key, std::move(entry));
}

void KfSettings::blame(const std::string& key, std::size_t line, std::string_view fault) {
  if (faults_.size() == max_keys)
    throw InputError(on_line(line, fmt::format("it is past the limit of {} keys", max_keys)));
  faults_.emplace(key, on_line(line, fault));
}

const KfSettings::Entry* KfSettings::find(std::string_view key) const {
  const std::string wanted = lower_case(key);
  if (const auto fault = faults_.find(wanted); fault != faults_.end()) throw InputError(fault->second);
  const auto found = entries_.find(wanted);
  return found == entries_.end() ? nullptr : &found->second;
}

bool KfSettings::is_on(std::string_view key) const {
  const Entry* entry = find(key);
  if (entry == nullptr) return false;
  const std::string word = lower_case(entry->value);
  return word == "true" ||
         (word != "false" && at_line(entry->line, [&] { return parse_whole(entry->value, key, 0, 1); }) == 1);
}

bool KfSettings::has(std::string_view key) const {
  return entries_.contains(lower_case(key));
}

}  // namespace warpbrot
