// Named values on their way into a report.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/view.h"

namespace warpbrot::lab {

// Empty when it was not measured, which is never the same as 0.
class Value {
 public:
  using Variant = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

  // NOLINTBEGIN(google-explicit-constructor): lists of facts read best without casts.
  Value() = default;
  Value(bool value) : value_(value) {}
  template <std::integral T>
  Value(T value) : value_(static_cast<std::int64_t>(value)) {}
  Value(double value);
  Value(std::string_view value) : value_(std::string(value)) {}
  Value(const char* value) : value_(std::string(value)) {}
  Value(std::string value) : value_(std::move(value)) {}
  template <typename T>
  Value(const std::optional<T>& value) : Value(value ? Value(*value) : Value()) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] const Variant& variant() const { return value_; }
  [[nodiscard]] bool empty() const { return value_.index() == 0; }
  [[nodiscard]] std::optional<double> number() const;
  // Numbers in full; empty text for an empty value.
  [[nodiscard]] std::string text() const;

 private:
  Variant value_;
};

struct Fact {
  std::string key;  // dots nest it in JSON
  Value value;
};

// Keeps the order in which keys were first set.
class Facts {
 public:
  Facts() = default;
  Facts(std::initializer_list<Fact> facts) : facts_(facts) {}

  void set(std::string_view key, Value value);
  void merge(const Facts& other);
  void nest(std::string_view prefix, const Facts& inner);
  [[nodiscard]] Value get(std::string_view key) const;

  [[nodiscard]] auto begin() const { return facts_.begin(); }
  [[nodiscard]] auto end() const { return facts_.end(); }

 private:
  std::vector<Fact> facts_;
};

Facts view_facts(const View& view);

// An array of objects under one key.
struct FactList {
  std::string key;
  std::vector<Facts> items;
};

// An array of strings under one key.
struct TextList {
  std::string key;
  std::vector<std::string> items;
};

std::string to_json(const Facts& facts, const std::vector<FactList>& lists = {},
                    const std::vector<TextList>& texts = {}, const std::vector<std::uint64_t>& values = {});

}  // namespace warpbrot::lab
