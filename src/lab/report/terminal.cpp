// A report as text, at most 100 columns wide.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "lab/report/report.h"

namespace warpbrot::lab {
namespace {

constexpr std::size_t page_width = 100;
constexpr std::size_t gap = 2;

std::size_t width_of(const Table& table, const Column& column) {
  std::size_t width = column.heading.size();
  for (const Row& row : table.rows)
    width = std::max(width, cell_text(row.get(column.key), column.format).size());
  return width;
}

// `skip_blank_rows` is for the blocks that continue a table too wide for the page.
std::string block(const Table& table, const std::vector<Column>& columns, bool skip_blank_rows) {
  const auto line = [&](const std::string& name, const auto& cell) {
    std::string text = fmt::format("{:<{}}", name, width_of(table, column::name));
    for (const Column& column : columns)
      text += fmt::format("{:>{}}", cell(column), width_of(table, column) + gap);
    return text + '\n';
  };
  std::string body;
  for (const Row& row : table.rows) {
    const bool blank = std::all_of(columns.begin(), columns.end(),
                                   [&](const Column& column) { return row.get(column.key).empty(); });
    if (!blank || !skip_blank_rows)
      body += line(row.name(),
                   [&](const Column& column) { return cell_text(row.get(column.key), column.format); });
  }
  return body.empty() ? body : (skip_blank_rows ? "\n" : "") + line("", [](const Column& column) {
                                 return column.heading;
                               }) + body;
}

std::string stacked_bars(const Table& table) {
  constexpr std::string_view marks = ".:=#~+";
  const std::size_t name_width = width_of(table, column::name);
  const std::size_t room = page_width - name_width - gap;
  std::string text = "\n";
  for (const Row& row : table.rows) {
    double total = 0;
    for (const Column& part : table.stacked) total += row[part].value_or(0);
    if (total == 0) continue;
    std::string bar;
    double so_far = 0;
    for (std::size_t i = 0; i < table.stacked.size(); ++i) {
      so_far += row[table.stacked[i]].value_or(0);
      bar.resize(static_cast<std::size_t>(std::lround(so_far / total * static_cast<double>(room))), marks[i]);
    }
    text += fmt::format("{:<{}}{}\n", row.name(), name_width + gap, bar);
  }
  text += fmt::format("{:<{}}", "share of each row:", name_width);
  for (std::size_t i = 0; i < table.stacked.size(); ++i)
    text += fmt::format("  {} {}", marks[i], table.stacked[i].heading);
  return text + '\n';
}

std::string source_text(const Row& row) {
  if (row.source.code.empty()) return {};
  const std::string summary = row_summary(row);
  std::string text = "\n" + wrapped(fmt::format("{}{}{}, from {}", row.name(), summary.empty() ? "" : ": ",
                                                summary, row.source.file));
  for (const std::string_view line : split(trimmed(row.source.code), '\n')) {
    const std::size_t indent = line.find_first_not_of(' ');
    text += wrapped(line.substr(indent), std::string(gap + indent, ' '));
  }
  return text;
}

std::string table_text(const Table& table) {
  std::string text = "\n" + wrapped(table.title);
  const std::size_t name_width = width_of(table, column::name);
  for (auto first = table.columns.begin(); first != table.columns.end();) {
    auto end = first + 1;
    for (std::size_t used = name_width + gap + width_of(table, *first); end != table.columns.end(); ++end) {
      used += gap + width_of(table, *end);
      // The three sources of warp efficiency stay side by side.
      const std::size_t companions = end->key == column::predicted.key ? 31 : 0;
      if (used + companions > page_width) break;
    }
    text += block(table, {first, end}, first != table.columns.begin());
    first = end;
  }
  for (const Row& row : table.rows) text += source_text(row);
  return table.stacked.empty() ? text : text + stacked_bars(table);
}

std::string section(std::string_view heading, const std::vector<std::string>& lines) {
  std::string text = lines.empty() ? "" : fmt::format("\n{}\n", heading);
  for (const std::string& line : lines) text += wrapped(line, "- ");
  return text;
}

}  // namespace

std::string wrapped(std::string_view text, std::string_view first_indent) {
  std::string result(first_indent);
  std::size_t line_start = 0;
  bool line_empty = true;
  for (const std::string_view word : split(text, ' ')) {
    if (!line_empty && result.size() - line_start + 1 + word.size() > page_width) {
      result += '\n';
      line_start = result.size();
      result.append(first_indent.size(), ' ');
      line_empty = true;
    }
    result.append(line_empty ? "" : " ").append(word);
    line_empty = false;
  }
  return result + '\n';
}

std::string to_terminal(const Report& report) {
  std::string text = wrapped(report.title) + wrapped(machine_line(report));
  for (const Table& table : report.tables) {
    if (const Table shown = table.without_blanks(); !shown.rows.empty() && table.in_terminal)
      text += table_text(shown);
  }
  for (const Figure& figure : report.figures) {
    if (figure.brief) text += "\n" + wrapped(figure.title) + figure.content;
  }
  return text + section("Columns", report.legend) + section("Not measured", report.advice) +
         section("Verdict", report.verdict);
}

}  // namespace warpbrot::lab
