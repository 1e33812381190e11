// The types that a row of the settings table may have. Each takes a pointer to the member that it sets, of a
// View, a Shading, a Recipe or the EngineOptions; that member's initial value is the default.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "model/settings.h"

namespace warpbrot::setting_types {

template <typename Owner, typename AnySettings>
auto& owner_in(AnySettings& settings) {
  if constexpr (std::is_same_v<Owner, View>) {
    return settings.recipe.view;
  } else if constexpr (std::is_same_v<Owner, Shading>) {
    return settings.recipe.style.shading;
  } else if constexpr (std::is_same_v<Owner, Recipe>) {
    return settings.recipe;
  } else {
    return settings.engine;
  }
}

// `parse` makes the member's value from a SettingInput, and `print` makes a SettingValue from that.
template <typename Owner, typename T, typename Parse, typename Print>
SettingType of_member(T Owner::*member, std::string placeholder, Parse parse, Print print) {
  return {std::move(placeholder),
          [=](Settings& to, const SettingInput& input) { owner_in<Owner>(to).*member = parse(input); },
          [=](const Settings& from) { return SettingValue(print(owner_in<Owner>(from).*member)); },
          !std::is_same_v<Owner, EngineOptions>};
}

template <typename Owner>
SettingType real(double Owner::*member, Range range) {
  const auto parse = [=](const SettingInput& in) {
    return parse_real(in.text, in.what, range.low, range.high);
  };
  SettingType type = of_member(member, "X", parse, std::identity());
  type.may_be_negative = range.low < 0;
  return type;
}

template <typename Owner>
SettingType whole(int Owner::*member, int low, int high) {
  return of_member(
      member, "N",
      [=](const SettingInput& in) { return static_cast<int>(parse_whole(in.text, in.what, low, high)); },
      [](int value) { return static_cast<std::uint64_t>(value); });
}

enum class Sign { positive, any };

// Decimal text of any length.
template <typename Owner>
SettingType exact(Decimal Owner::*member, Decimal (*parse)(std::string_view, std::string_view), Sign sign) {
  SettingType type = of_member(
      member, "X", [=](const SettingInput& in) { return parse(in.text, in.what); },
      [](const Decimal& value) { return value.text(); });
  type.may_be_negative = sign == Sign::any;
  return type;
}

template <typename T>
struct Choice {
  std::string_view name;
  T value;
};

inline bool parse_switch(const SettingInput& in) {
  constexpr std::array<Choice<bool>, 2> truths{{{"true", true}, {"false", false}}};
  return named(truths, in.text, fmt::format("value of {}", in.what)).value;
}

template <typename Owner>
SettingType on_or_off(bool Owner::*member) {
  return of_member(member, "", parse_switch, std::identity());
}

// An error calls it an unknown `noun`.
template <typename Owner, typename T>
SettingType one_of(T Owner::*member, std::string_view noun, const std::vector<Choice<T>>& choices) {
  SettingType type = of_member(
      member, "NAME", [=](const SettingInput& in) { return named(choices, in.text, noun).value; },
      [=](const T& value) {
        return std::string(std::ranges::find(choices, value, &Choice<T>::value)->name);
      });
  for (const Choice<T>& choice : choices) type.choices.emplace_back(choice.name);
  return type;
}

// "auto", which leaves the member empty, or the `value` of the table's entry with that name.
template <typename Owner, typename T, typename Table, typename Entry>
SettingType auto_or_one_of(std::optional<T> Owner::*member, std::string_view noun, const Table& table,
                           T Entry::*value) {
  std::vector<Choice<std::optional<T>>> choices{{"auto", std::nullopt}};
  for (const Entry& entry : table) choices.push_back({entry.name, entry.*value});
  return one_of(member, noun, choices);
}

}  // namespace warpbrot::setting_types
