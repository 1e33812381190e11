// A field as a part of kept work, as docs/formats.md describes it.
#pragma once

#include <filesystem>
#include <string_view>

#include "fractal/field.h"

namespace warpbrot {

// `label` ties the file to one part of one job.
void write_field_file(const std::filesystem::path& path, Field& field, std::string_view label);

// Fills `field`, whose size and channels say what to expect. False if the file is missing, damaged or another
// part's. Throws InputError if it is of a newer format.
bool read_field_file(const std::filesystem::path& path, Field& field, std::string_view label);

}  // namespace warpbrot
