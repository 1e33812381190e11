#include "lab/report/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpbrot::lab {

Row::Row(std::string name, Backend backend)
    : Facts{{"name", std::move(name)}, {"backend", name_of(backend)}} {
  for (const Column& promised : {column::ms, column::spread, column::ceiling, column::predicted,
                                 column::instrumented, column::counter}) {
    set(promised, {});
  }
}

Row& Table::add(std::string name, Backend backend) {
  Row& row = rows.emplace_back(std::move(name), backend);
  row.set("table", id);
  for (const Column& shown : columns) row.set(shown, row.get(shown.key));
  return row;
}

const Row* Table::find(std::string_view name) const {
  const auto found =
      std::find_if(rows.begin(), rows.end(), [name](const Row& row) { return row.name() == name; });
  return found != rows.end() ? &*found : nullptr;
}

std::optional<double> Table::number(std::string_view row, const Column& column) const {
  const Row* found = find(row);
  return found != nullptr ? (*found)[column] : std::nullopt;
}

void Table::compare_with(std::string_view baseline, const Column& result, const Column& cost) {
  const auto base = number(baseline, cost);
  for (Row& row : rows) {
    if (const auto own = row[cost]; base && own) row.set(result, *base / *own);
  }
}

Table Table::without_blanks() const {
  const auto is_filled = [](const Row& row, const Column& each) { return !row.get(each.key).empty(); };
  Table shown = *this;
  std::erase_if(shown.rows, [&](const Row& row) {
    return row.source.code.empty() && std::ranges::none_of(columns, [&](const Column& each) {
             return each.key != column::backend.key && is_filled(row, each);
           });
  });
  std::erase_if(shown.columns, [&](const Column& each) {
    return std::ranges::none_of(shown.rows, [&](const Row& row) { return is_filled(row, each); });
  });
  return shown;
}

Table& Report::add_table(std::string id, std::string heading, std::vector<Column> columns) {
  return tables.emplace_back(Table{std::move(id), std::move(heading), std::move(columns), {}, {}, {}});
}

void Report::advise(const std::string& line) {
  if (std::find(advice.begin(), advice.end(), line) == advice.end()) advice.push_back(line);
}

std::string cell_text(const Value& value, Format format) {
  if (value.empty()) return "-";
  const auto number = value.number();
  if (!number || format == Format::text) return value.text();
  const auto decimals_for = [&](int figures) {
    return *number == 0
               ? 0
               : std::clamp(figures - 1 - static_cast<int>(std::floor(std::log10(std::abs(*number)))), 0, 6);
  };
  switch (format) {
    case Format::percent:
      return fmt::format("{:.1f}%", *number);
    case Format::ratio:
      return fmt::format("{:.{}f}x", *number, *number < 1 ? std::max(2, decimals_for(2)) : decimals_for(3));
    case Format::figures:
      return fmt::format("{:.{}f}", *number, decimals_for(3));
    default:
      return fmt::format("{:.0f}", *number);
  }
}

std::string row_summary(const Row& row) {
  std::string text;
  for (const Column& each : {column::ms, column::predicted}) {
    if (row[each])
      text +=
          fmt::format("{}{} {}", text.empty() ? "" : ", ", cell_text(row[each], each.format), each.heading);
  }
  return text;
}

std::string machine_line(const Report& report) {
  const auto fact = [&](std::string_view key) { return report.machine.get(key).text(); };
  const std::string cpu = fmt::format("{}, {} thread{}, {}", fact("cpu"), fact("threads"),
                                      fact("threads") == "1" ? "" : "s", fact("simd"));
  return fact("gpu").empty() ? cpu
                             : fmt::format("{} (CUDA {} driver); {}", fact("gpu"), fact("cuda_driver"), cpu);
}

}  // namespace warpbrot::lab
