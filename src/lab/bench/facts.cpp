#include "lab/bench/facts.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "model/settings.h"

namespace warpbrot::lab {
namespace {

using Json = nlohmann::ordered_json;

Json object_of(const Facts& facts) {
  Json object = Json::object();
  for (const Fact& fact : facts) {
    Json* place = &object;
    for (const std::string_view part : split(fact.key, '.')) place = &(*place)[std::string(part)];
    std::visit(
        [place]<typename T>(const T& value) {
          if constexpr (!std::is_same_v<T, std::monostate>) *place = value;
        },
        fact.value.variant());
  }
  return object;
}

}  // namespace

Value::Value(double value) {
  if (std::isfinite(value)) value_ = value;
}

std::optional<double> Value::number() const {
  if (const auto* whole = std::get_if<std::int64_t>(&value_)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value_)) return *real;
  return std::nullopt;
}

std::string Value::text() const {
  return std::visit(
      []<typename T>(const T& value) -> std::string {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return {};
        } else {
          return fmt::format("{}", value);
        }
      },
      value_);
}

void Facts::set(std::string_view key, Value value) {
  for (Fact& fact : facts_) {
    if (fact.key == key) {
      fact.value = std::move(value);
      return;
    }
  }
  facts_.push_back({std::string(key), std::move(value)});
}

void Facts::merge(const Facts& other) {
  for (const Fact& fact : other) set(fact.key, fact.value);
}

void Facts::nest(std::string_view prefix, const Facts& inner) {
  for (const Fact& fact : inner) set(fmt::format("{}.{}", prefix, fact.key), fact.value);
}

Value Facts::get(std::string_view key) const {
  for (const Fact& fact : facts_) {
    if (fact.key == key) return fact.value;
  }
  return {};
}

Facts view_facts(const View& view) {
  Settings settings;
  settings.recipe.view = view;
  Facts facts;
  for (const Setting* setting : in_stored_order()) {
    if (setting->group != Group::view && setting->group != Group::formula) continue;
    for (const Setting& part : setting->stored_parts()) {
      std::visit(
          [&]<typename T>(const T& typed) {
            if constexpr (std::is_constructible_v<Value, T>) facts.set(part.key(), typed);
          },
          part.type.value(settings));
    }
  }
  if (!view.formula().is_julia) facts.merge({{"julia_re", {}}, {"julia_im", {}}});
  return facts;
}

std::string to_json(const Facts& facts, const std::vector<FactList>& lists,
                    const std::vector<TextList>& texts, const std::vector<std::uint64_t>& values) {
  Json json = object_of(facts);
  for (const FactList& list : lists) {
    Json& array = json[list.key] = Json::array();
    for (const Facts& item : list.items) array.push_back(object_of(item));
  }
  for (const TextList& list : texts) json[list.key] = list.items;
  // A file name need not be valid UTF-8.
  if (!values.empty()) json["values"] = values;
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace warpbrot::lab
