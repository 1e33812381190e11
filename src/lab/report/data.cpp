// A report for programs: JSON and CSV.
#include "base/text.h"
#include "lab/report/report.h"
#include "numbers/decimal.h"

namespace warpbrot::lab {
namespace {

bool is_number(const std::string& text) {
  try {
    return Decimal(text).text() == text;
  } catch (const InputError&) {
    return false;
  }
}

std::string csv_cell(std::string text) {
  // A spreadsheet would run text that starts like a formula.
  if (text.find_first_of("=+-@\t\r") == 0 && !is_number(text)) text.insert(0, "'");
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  return '"' + replaced(text, "\"", "\"\"") + '"';
}

std::vector<Facts> all_rows(const Report& report) {
  std::vector<Facts> rows;
  for (const Table& table : report.tables) rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  return rows;
}

Facts circumstances(const Report& report) {
  Facts facts{{"schema", 1}, {"experiment", report.experiment}};
  facts.nest("machine", report.machine);
  facts.nest("settings", report.settings);
  return facts;
}

}  // namespace

std::string to_json(const Report& report) {
  return to_json(circumstances(report), {{"rows", all_rows(report)}},
                 {{"verdict", report.verdict}, {"advice", report.advice}}, report.values);
}

std::string to_csv(const Report& report) {
  // Every line repeats the machine and the settings, so that files from several runs can be joined.
  const std::vector<Facts> rows = all_rows(report);
  Facts columns;
  for (const Facts& row : rows) {
    for (const Fact& fact : row) columns.set(fact.key, {});
  }
  columns.merge(circumstances(report));

  const auto line = [](const Facts& facts, const auto& cell) {
    std::string text;
    for (const Fact& fact : facts) text += csv_cell(cell(fact)) + ',';
    text.back() = '\n';
    return text;
  };
  std::string csv = line(columns, [](const Fact& fact) { return fact.key; });
  for (const Facts& row : rows) {
    Facts filled = columns;
    filled.merge(row);
    csv += line(filled, [](const Fact& fact) { return fact.value.text(); });
  }
  return csv;
}

}  // namespace warpbrot::lab
