// `warpbrot doctor`: what this machine and this build can do, and how to mend what they cannot.
#pragma once

#include "lab/bench/lab.h"

namespace warpbrot::lab {

struct Finding {
  std::string name;
  bool ok;
  std::string detail;  // for a fault, with what to do about it
};

std::vector<Finding> examine(Lab& lab);

}  // namespace warpbrot::lab
