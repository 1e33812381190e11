// Puts the figures of `profile evenodd` into words.
#include <fmt/format.h>

#include <map>

#include "lab/experiments/evenodd/evenodd.h"

namespace warpbrot::lab {
namespace {

// Empty unless both rows were timed.
std::string versus(const Table& table, std::string_view own, std::string_view other,
                   std::string_view own_words, std::string_view other_words) {
  const auto a = table.number(own, column::ms);
  const auto b = table.number(other, column::ms);
  return a && b ? fmt::format(" {} {} {}.", own_words, compared(*a, *b), other_words) : "";
}

std::string judge_classic(const Table& table) {
  const auto branches = table.number("with if", column::machine_branches);
  const std::string code = !branches ? ""
                           : *branches == 0
                               ? " The compiler leaves no branch in `if (i % 2 == 0) sum++; else sum += 2;`, "
                                 "so there is nothing to fix."
                               : " The compiler kept a branch in `if (i % 2 == 0) sum++; else sum += 2;`.";
  return code + versus(table, "with arithmetic", "with if", "The arithmetic form runs", "the if");
}

std::string judge_lane(const Table& table) {
  return fmt::format(
             " Long sides chosen by index keep {:.0f}% of the lanes busy, and {:.0f}% once each warp takes "
             "one side.",
             *table.number("divergent", column::predicted), *table.number("regrouped", column::predicted)) +
         versus(table, "regrouped", "divergent", "Regrouped runs", "divergent") +
         versus(table, "branchless", "divergent", "Branchless, which pays for both sides, runs", "divergent");
}

std::string judge_data(const Table& table) {
  const auto with_cost = table.number("partitioned", column::ms);
  if (!with_cost) return {};
  return versus(table, "partitioned", "divergent", "When the data chooses, partitioning first runs",
                "divergent") +
         fmt::format(
             " That counts the {} ms of the partition itself.",
             cell_text(*with_cost - *table.number("already partitioned", column::ms), Format::figures));
}

std::string judge_misprediction(const Table& table) {
  return versus(table, "branch, random order", "branch, partitioned",
                "On the CPU, a short branch over random data runs", "over the same data partitioned") +
         versus(table, "select, random order", "branch, random order", "Computing both sides runs",
                "that branch");
}

std::string judge_folklore(const Table& table) {
  const std::string_view plain = "int counter, no barrier";
  return versus(table, "with __syncthreads()", plain, "With __syncthreads() the divergent kernel runs",
                "without") +
         versus(table, "unsigned counter", plain, "An unsigned loop counter runs", "an int");
}

using Sweep = std::map<double, std::map<std::string, double>>;  // time by position and series

Sweep sweep_of(const Table& table, const Column& axis) {
  Sweep sweep;
  for (const Row& row : table.rows) {
    if (row[column::ms]) sweep[*row[axis]][row.get("series").text()] = *row[column::ms];
  }
  return sweep;
}

// The first position from which `remedy` always beats the divergent form by more than noise.
std::optional<double> break_even(const Sweep& sweep, const std::string& remedy) {
  std::optional<double> from;
  for (auto point = sweep.rbegin();
       point != sweep.rend() && point->second.at(remedy) * 1.05 < point->second.at("divergent"); ++point)
    from = point->first;
  return from;
}

std::string judge_paths(const Table& table) {
  const Sweep sweep = sweep_of(table, column::paths);
  if (sweep.empty()) return {};
  const auto& [most, times] = *sweep.rbegin();
  const auto from = break_even(sweep, "regrouped");
  return fmt::format(" {} With {} paths it runs {} divergent.",
                     from ? fmt::format("Regrouping pays from {} paths on.", *from)
                          : "Regrouping does not pay in this sweep.",
                     most, compared(times.at("regrouped"), times.at("divergent")));
}

std::string judge_length(const Table& table) {
  const Sweep sweep = sweep_of(table, column::length);
  const auto from = break_even(sweep, "partitioned");
  if (!from) return " Break-even: none. The partition does not pay at any length tried.";
  if (*from == sweep.begin()->first)
    return fmt::format(" The partition pays at every length tried, from {} FMAs a side.", *from);
  return fmt::format(" Break-even: the partition pays from {} FMAs a side on, and not at {}.", *from,
                     std::prev(sweep.find(*from))->first);
}

}  // namespace

void judge_evenodd(Report& report) {
  const std::map<std::string_view, std::string (*)(const Table&)> judges{
      {"classic", judge_classic},   {"lane", judge_lane},
      {"data", judge_data},         {"misprediction", judge_misprediction},
      {"folklore", judge_folklore}, {"paths", judge_paths},
      {"length", judge_length}};
  for (const Table& table : report.tables) {
    // Each sentence comes with a space before it.
    if (const std::string sentences = judges.at(table.id)(table); !sentences.empty())
      report.verdict.push_back(sentences.substr(1));
  }
}

}  // namespace warpbrot::lab
