// What an experiment found, apart from how it is shown.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "lab/bench/facts.h"
#include "model/kernel.h"

namespace warpbrot::lab {

enum class Format { text, whole, figures, percent, ratio };

struct Column {
  std::string_view key;
  std::string_view heading;
  Format format;
};

namespace column {
constexpr Column name{"name", "", Format::text};
constexpr Column backend{"backend", "on", Format::text};
constexpr Column ms{"ms", "ms", Format::figures};
constexpr Column spread{"spread_pct", "spread", Format::percent};
constexpr Column over_scalar{"speedup_vs_scalar", "/scalar", Format::ratio};
constexpr Column over_divergent{"speedup_vs_divergent", "/divergent", Format::ratio};
constexpr Column ceiling{"ceiling_pct", "ceiling", Format::percent};
constexpr Column predicted{"warp_efficiency_pct.predicted", "predicted", Format::percent};
constexpr Column instrumented{"warp_efficiency_pct.instrumented", "instrumented", Format::percent};
constexpr Column counter{"warp_efficiency_pct.counter", "counter", Format::percent};
constexpr Column useful{"useful_pct", "useful", Format::percent};
constexpr Column not_predicated{"non_predicated_efficiency_pct", "non-predicated", Format::percent};
constexpr Column branch_efficiency{"branch_efficiency_pct", "branch eff.", Format::percent};
constexpr Column branches{"branches", "branches", Format::whole};
constexpr Column occupancy{"occupancy_pct", "occupancy", Format::percent};
constexpr Column busy{"multiprocessors_busy_pct", "SMs busy", Format::percent};
constexpr Column elements{"elements", "elements", Format::whole};
constexpr Column per_element{"ns_per_element", "ns/element", Format::figures};
}  // namespace column

struct Excerpt {
  std::string file;
  std::string code;
};

class Row : public Facts {
 public:
  // With every key that the schema promises, empty until it is measured.
  Row(std::string name, Backend backend);

  using Facts::set;
  void set(const Column& column, Value value) { set(column.key, std::move(value)); }
  [[nodiscard]] std::optional<double> operator[](const Column& column) const {
    return get(column.key).number();
  }
  [[nodiscard]] std::string name() const { return get(column::name.key).text(); }

  Excerpt source;  // of the variant, for people; it may be empty
};

// Rows with the same "series" make one line.
struct Chart {
  Column x;
  Column y;
  bool log_x = false;
  bool log_y = false;
};

// Rows and tables keep their addresses, so that later measurements can fill them in.
struct Table {
  std::string id;
  std::string title;
  std::vector<Column> columns;  // after the name
  std::deque<Row> rows;
  std::vector<Chart> charts;
  std::vector<Column> stacked;  // parts of a whole, drawn as one bar for each row
  bool in_terminal = true;

  Row& add(std::string name, Backend backend);
  [[nodiscard]] const Row* find(std::string_view name) const;
  [[nodiscard]] std::optional<double> number(std::string_view row, const Column& column) const;
  // Sets `result` to the baseline's `cost` over each row's.
  void compare_with(std::string_view baseline, const Column& result, const Column& cost = column::ms);
  // As people see it: without the rows and columns in which nothing was measured.
  [[nodiscard]] Table without_blanks() const;
};

// Shown in the HTML report, and a listing also in the terminal if it is `brief`. A sketch is a
// picture made of text, for the terminal alone.
struct Figure {
  enum class Kind { png, svg, listing, sketch };
  Kind kind;
  std::string title;
  std::string content;
  bool brief = false;
};

struct Report {
  std::string experiment;
  std::string title;
  Facts machine;
  Facts settings;
  std::deque<Table> tables;
  std::vector<Figure> figures;
  std::vector<std::string> legend;  // what the columns mean
  std::vector<std::string> advice;  // why something is missing, and what to do
  std::vector<std::string> verdict;
  std::vector<std::uint64_t> values;  // an array that the experiment made, for JSON

  Table& add_table(std::string id, std::string heading, std::vector<Column> columns);
  void advise(const std::string& line);
};

// A cell as people read it: a dash if it was not measured.
std::string cell_text(const Value& value, Format format);

// "2.17 ms, 71.1% predicted", or as much of that as is known.
std::string row_summary(const Row& row);

// The machine in one line.
std::string machine_line(const Report& report);

// Within 100 columns, with later lines indented as far as the first.
std::string wrapped(std::string_view text, std::string_view first_indent = "");

std::string to_terminal(const Report& report);
std::string to_json(const Report& report);
std::string to_csv(const Report& report);
std::string to_html(const Report& report);

}  // namespace warpbrot::lab
