// A program's profile for people: the ranking, the source with its margin, a warp's picture and the remedies.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "base/text.h"
#include "base/text_file.h"
#include "lab/experiments/program/program.h"
#include "lab/experiments/program/remedies.h"
#include "lab/report/trace_picture.h"

namespace warpbrot::lab {
namespace {

constexpr double least_share_shown = 0.005;
constexpr std::size_t most_causes_shown = 12;
constexpr std::size_t most_causes_explained = 3;

// Templates can make names of any length.
std::string short_name(const ProfiledKernel& kernel) {
  constexpr std::size_t longest = 32;
  if (kernel.name.size() <= longest) return kernel.name;
  const std::string plain = kernel.name.substr(0, kernel.name.find('<'));
  return plain.substr(plain.rfind(':') + 1, longest) + (plain == kernel.name ? "" : "<...>");
}

void add_kernel_table(const ProgramProfile& profile, Report& report) {
  constexpr Column launches{"launches", "launches", Format::whole};
  constexpr Column issued{"warp_instructions", "instructions", Format::whole};
  constexpr Column simulated{"non_predicated_pct.simulated", "simulated", Format::percent};
  constexpr Column counted{"non_predicated_pct.counter", "counter", Format::percent};
  Table& table = report.add_table("kernels", "Kernels, and the share of their lanes that work",
                                  {launches, issued, simulated, counted, column::ms});
  for (const ProfiledKernel& kernel : profile.kernels) {
    Row& row = table.add(short_name(kernel), kernel.ms ? Backend::cuda : Backend::cpu);
    row.set(launches, kernel.launches);
    if (kernel.uses() != nullptr)
      row.set(issued, std::llround((kernel.counted ? *kernel.counted : *kernel.uses()).total.instructions));
    row.set(simulated, kernel.simulated_percent());
    row.set(counted, kernel.counted_percent());
    row.set(column::ms, kernel.ms);
  }
}

std::string kind_text(const simt::Cause& cause) {
  return cause.is_predicated ? "predicated" : std::string(remedy_for(cause.kind).kind);
}

void add_cause_table(const std::vector<RankedCause>& ranking, Report& report) {
  constexpr Column kernel{"kernel", "kernel", Format::text};
  constexpr Column kind{"kind", "kind", Format::text};
  constexpr Column idle{"idle_lane_slots", "idle slots", Format::whole};
  constexpr Column share{"kernel_pct", "of kernel", Format::percent};
  Table& table = report.add_table("causes", "Branches and loops, by the idle lane slots that they cause",
                                  {kernel, kind, idle, share});
  for (const RankedCause& each : ranking) {
    if (each.kernel_share < least_share_shown || table.rows.size() == most_causes_shown) continue;
    Row& row = table.add(each.cause->line.text(), Backend::cpu);
    row.set(kernel, short_name(*each.kernel));
    row.set(kind, kind_text(*each.cause));
    row.set(idle, std::llround(each.cause->idle_slots));
    row.set(share, 100 * each.kernel_share);
  }
}

// A source file may hold escape codes, which a terminal would obey.
std::string printable(std::string_view line) {
  std::string text = replaced(line, "\t", "    ");
  std::ranges::replace_if(
      text, [](unsigned char each) { return each < ' ' || each == 0x7f; }, '?');
  return text;
}

std::string margin_of(const ProfiledKernel& kernel, const simt::SourceLine& line) {
  const auto [simulated, counted] = kernel.lanes_at(line);
  const auto cell = [](std::optional<double> lanes) {
    return fmt::format("{:>8}", lanes ? fmt::format("{:.1f}", *lanes) : "");
  };
  const simt::LineUses& uses = *kernel.uses();
  const auto use = uses.lines.find(line);
  return fmt::format("{}{}{:>7}", kernel.simulated ? cell(simulated) : "",
                     kernel.counted ? cell(counted) : "",
                     use != uses.lines.end()
                         ? fmt::format("{:.1f}%", 100 * use->second.instructions / uses.total.instructions)
                         : "");
}

std::string listing_of(const ProfiledKernel& kernel, const std::string& file,
                       const std::vector<RankedCause>& ranking) {
  constexpr int context = 2;
  std::string source;
  try {
    source = read_text_file(file);
  } catch (const InputError& error) {
    return std::string(error.what()) + '\n';
  }
  const std::vector<std::string_view> lines = split(source, '\n');
  std::set<int> shown;
  for (const auto& [line, use] : kernel.uses()->lines) {
    if (line.file != file) continue;
    for (int near = std::max(1, line.line - context);
         near <= std::min<int>(line.line + context, lines.size()); ++near)
      shown.insert(near);
  }
  std::string text = fmt::format("{}{}   cost  line\n", kernel.simulated ? "   lanes" : "",
                                 kernel.counted ? " counter" : "");
  for (const int number : shown) {
    const simt::SourceLine line{file, number};
    if (number != *shown.begin() && !shown.contains(number - 1)) text += '\n';
    text += fmt::format("{} {:>5}  {}", margin_of(kernel, line), number, printable(lines[number - 1]));
    for (const RankedCause& each : ranking) {
      if (each.kernel == &kernel && each.cause->line == line &&
          (each.kernel_share >= least_share_shown || each.cause->is_predicated))
        text += fmt::format("   <-- {}, {:.0f}% idle", kind_text(*each.cause), 100 * each.kernel_share);
    }
    text += '\n';
  }
  return text;
}

void add_listings(const ProgramProfile& profile, const std::vector<RankedCause>& ranking, Report& report) {
  for (const ProfiledKernel& kernel : profile.kernels) {
    if (kernel.uses() == nullptr) continue;
    std::set<std::string> files;
    for (const auto& [line, use] : kernel.uses()->lines) {
      if (!simt::is_library_header(line.file)) files.insert(line.file);
    }
    for (const std::string& file : files) {
      const std::string title =
          fmt::format("{} in {}", short_name(kernel), std::filesystem::path(file).filename().string());
      report.figures.push_back({Figure::Kind::listing, title, listing_of(kernel, file, ranking), true});
    }
  }
}

void add_warp_picture(const RankedCause& worst, Report& report) {
  const std::optional<simt::WarpTrace>& trace = worst.cause->worst;
  if (!trace) return;
  const std::string title = fmt::format("The worst warp at {}: warp {} of block ({})",
                                        worst.cause->line.text(), trace->warp, fmt::join(trace->block, ", "));
  report.figures.push_back({Figure::Kind::svg, title, trace_svg(*trace)});
  report.figures.push_back({Figure::Kind::sketch, title, trace_text(*trace), true});
}

void add_verdict(const ProgramProfile& profile, const std::vector<RankedCause>& ranking, Report& report) {
  std::set<simt::CauseKind> explained;
  for (const RankedCause& each : std::span(ranking).first(std::min(ranking.size(), most_causes_explained))) {
    if (!each.is_worth_curing()) break;
    const Remedy& remedy = remedy_for(each.cause->kind);
    if (simt::is_library_header(each.cause->line.file)) {
      report.verdict.push_back(
          fmt::format("{} leaves {:.0f}% of the lane slots of {} idle, in a library's code.",
                      each.cause->line.text(), 100 * each.kernel_share, short_name(*each.kernel)));
      continue;
    }
    if (explained.empty()) add_warp_picture(each, report);
    report.verdict.push_back(
        fmt::format("{}: {}. A cure could save at most {:.0f}% of the instructions that {} issues. {}.",
                    each.cause->line.text(), remedy.kind, 100 * each.kernel_share, short_name(*each.kernel),
                    remedy.advice));
    if (explained.insert(each.cause->kind).second)
      report.figures.push_back(
          {Figure::Kind::listing, fmt::format("Remedy: {}", remedy.kind), std::string(remedy.code), true});
  }
  const bool is_simulated = std::ranges::any_of(
      profile.kernels, [](const ProfiledKernel& each) { return each.simulated.has_value(); });
  if (report.verdict.empty() && is_simulated && profile.failure.empty())
    report.verdict.emplace_back("Nothing to fix: no branch or loop leaves 3% of a kernel's lane slots idle.");
  if (profile.kernels.empty()) report.verdict.emplace_back("No kernel ran.");
  for (const ProfiledKernel& kernel : profile.kernels) {
    if (kernel.simulated && !kernel.simulated->warning.empty())
      report.verdict.push_back(kernel.simulated->warning);
  }
  if (!profile.failure.empty())
    report.verdict.push_back("This is only what ran before the failure: " + profile.failure + ".");
}

}  // namespace

void describe(const ProgramProfile& profile, Report& report) {
  const std::vector<RankedCause> ranking = ranked_causes(profile);
  add_kernel_table(profile, report);
  add_cause_table(ranking, report);
  add_listings(profile, ranking, report);
  add_verdict(profile, ranking, report);
  if (profile.kernels.empty()) return;
  report.legend = {
      "A warp issues each instruction for 32 lanes, which makes 32 lane slots. A slot is idle if its lane "
      "waits at a branch, or a predicate turns it off.",
      "lanes: how many of the 32 work, on average, by the simulator; counter: the same by the GPU. cost: the "
      "line's share of its kernel's instructions.",
      "predicated: the compiler replaced the branch by a few instructions that each lane turns on or off. "
      "There is no branch to cure.",
      "Lanes are not time, so no speed-up is predicted. Times that a simulated program prints are the "
      "simulator's."};
}

}  // namespace warpbrot::lab
