// Reads what the runs of a program left in their folder.
#pragma once

#include "lab/experiments/program/program.h"
#include "simt/runtime/run_folder.h"

namespace warpbrot::lab {

// `library` is either build of the program. Kernels come in the order of their code.
std::vector<ProfiledKernel> read_records(const simt::RunFolder& folder, const std::string& library);

// Empty if there is no such file.
std::string bytes_of_record(const std::string& path);

}  // namespace warpbrot::lab
