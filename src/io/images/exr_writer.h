// Writes EXRs, through OpenEXR. Each row is compressed by itself, so that rows can be packed apart.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "base/output_file.h"
#include "io/images/row_writer.h"
#include "model/view.h"

namespace warpbrot {

enum class ExrType { whole, half, real };

// By name, which is also their order in a file.
using ExrChannels = std::map<std::string, ExrType>;
using ExrAttributes = std::map<std::string, std::variant<int, float, std::string>>;

// One row of each channel: whole numbers, or the bits of floats.
using ExrRow = std::map<std::string, std::vector<std::uint32_t>>;

// Throws Error if it is missing.
void require_exr_library();

// `fill` gives the values of each row in turn.
std::vector<std::string> pack_exr_rows(const ExrChannels& channels, Size size,
                                       const std::function<void(int y, ExrRow& row)>& fill);

std::unique_ptr<RowWriter> make_exr_writer(OutputFile& file, Size size, const ExrChannels& channels,
                                           const ExrAttributes& attributes);

}  // namespace warpbrot
