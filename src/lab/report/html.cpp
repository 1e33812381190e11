// A report as one page that needs no other file, no script and no network.
#include <fmt/format.h>

#include "lab/report/report.h"
#include "lab/report/svg.h"

namespace warpbrot::lab {
namespace {

constexpr std::string_view style = R"(
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2128; background: #fff; max-width: 1150px; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.5em; margin-bottom: 0; overflow-wrap: anywhere }
h2 { font-size: 1.1em; margin-top: 2em }
.quiet { color: #57606a }
.verdict { background: #f0f6fc; border-left: 4px solid #0072b2; padding: .1em 1.2em; margin-top: 1.5em }
.verdict h2 { margin-top: 1em }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; margin-bottom: 1em }
th, td { padding: .25em .6em; text-align: right; border-bottom: 1px solid #e2e4e8; white-space: nowrap }
th:first-child, .facts td { text-align: left }
.facts td { white-space: normal; overflow-wrap: anywhere }
thead th { white-space: normal; vertical-align: bottom }
.sources { width: 100%; table-layout: fixed }
.sources th { width: 19em; vertical-align: top; padding-top: .8em }
.sources pre { text-align: left; margin: 0; padding: .6em }
tbody th { font-weight: 500 }
svg, img { max-width: 100%; height: auto; font-size: 12px }
pre { background: #f6f8fa; padding: 1em; font-size: 13px; white-space: pre-wrap; overflow-wrap: anywhere }
)";

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    unsigned bits = 0;
    for (std::size_t i = 0; i < group.size(); ++i)
      bits |= static_cast<unsigned char>(group[i]) << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i) text += i <= group.size() ? digits[(bits >> (18 - 6 * i)) & 63] : '=';
  }
  return text;
}

std::string list(std::string_view heading, const std::vector<std::string>& lines) {
  if (lines.empty()) return {};
  std::string html = fmt::format("<h2>{}</h2>\n<ul>\n", heading);
  for (const std::string& line : lines) html += "<li>" + escaped(line) + "</li>\n";
  return html + "</ul>\n";
}

std::string sources_html(const Table& table) {
  std::string rows;
  for (const Row& row : table.rows) {
    if (row.source.code.empty()) continue;
    rows += fmt::format("<tr><th>{}<div class=\"quiet\">{}<br>{}</div></th><td><pre>{}</pre></td></tr>\n",
                        escaped(row.name()), escaped(row_summary(row)), escaped(row.source.file),
                        escaped(row.source.code));
  }
  return rows.empty() ? rows : "<table class=\"sources\"><tbody>\n" + rows + "</tbody></table>\n";
}

std::string table_html(const Table& table) {
  std::string html = "<h2>" + escaped(table.title) + "</h2>\n";
  for (const Chart& chart : table.charts) html += line_chart(table, chart);
  html += stacked_chart(table) + "<div class=\"scroll\"><table>\n<thead><tr><th></th>";
  for (const Column& column : table.columns) html += "<th>" + escaped(column.heading) + "</th>";
  html += "</tr></thead>\n<tbody>\n";
  for (const Row& row : table.rows) {
    html += "<tr><th>" + escaped(row.name()) + "</th>";
    for (const Column& column : table.columns)
      html += "<td>" + escaped(cell_text(row.get(column.key), column.format)) + "</td>";
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n" + sources_html(table);
}

std::string figure_html(const Figure& figure) {
  if (figure.kind == Figure::Kind::sketch) return {};
  const std::string heading = "<h2>" + escaped(figure.title) + "</h2>\n";
  if (figure.kind == Figure::Kind::svg) return heading + figure.content + "\n";
  if (figure.kind == Figure::Kind::listing) return heading + "<pre>" + escaped(figure.content) + "</pre>\n";
  return heading + fmt::format("<img alt=\"{}\" src=\"data:image/png;base64,{}\">\n", escaped(figure.title),
                               base64(figure.content));
}

std::string facts_html(std::string_view heading, const Facts& facts) {
  std::string html = fmt::format("<h2>{}</h2>\n<table class=\"facts\"><tbody>\n", heading);
  for (const Fact& fact : facts) {
    html += fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", escaped(fact.key),
                        escaped(cell_text(fact.value, Format::text)));
  }
  return html + "</tbody></table>\n";
}

}  // namespace

std::string to_html(const Report& report) {
  std::string html = fmt::format(
      "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>{0}</title>\n<style>{1}</style>\n</head>\n<body>\n<h1>{0}</h1>\n<p class=\"quiet\">{2}</p>\n",
      escaped(report.title), style, escaped(machine_line(report)));
  html += "<div class=\"verdict\">\n" + list("Verdict", report.verdict) + "</div>\n" +
          list("Not measured", report.advice);
  for (const Table& table : report.tables) {
    if (const Table shown = table.without_blanks(); !shown.rows.empty()) html += table_html(shown);
  }
  for (const Figure& figure : report.figures) html += figure_html(figure);
  return html + list("Columns", report.legend) + facts_html("Machine", report.machine) +
         facts_html("Settings", report.settings) + "</body>\n</html>\n";
}

}  // namespace warpbrot::lab
