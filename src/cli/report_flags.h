// What `profile` and `basics` share: running an experiment and writing its report.
#pragma once

#include <functional>

#include "base/output_set.h"
#include "cli/flags.h"
#include "lab/bench/lab.h"

namespace warpbrot::cli {

struct ReportFlags {
  Text json, csv, html;

  Options options();

  // Opens the files, runs the experiment, and only then replaces them and prints. `outputs` may hold
  // more files that the experiment writes.
  void run(const lab::LabOptions& options, OutputSet& outputs,
           const std::function<void(lab::Lab&)>& experiment) const;
};

// "1,2,4": each from `low` to `high`, and none twice.
std::vector<int> parse_sweep(const std::string& text, std::string_view what, int low, int high);

}  // namespace warpbrot::cli
