// Writes TIFFs, and reads their descriptions, through libtiff.
#pragma once

#include <istream>
#include <memory>
#include <string>
#include <string_view>

#include "base/output_file.h"
#include "io/images/picture_comments.h"
#include "io/images/picture_format.h"
#include "io/images/row_writer.h"

namespace warpbrot {

// Throws Error if it is missing.
void require_tiff_library();

// It takes the rows of deflate_rows(), and writes BigTIFF if they might pass 4 GiB.
std::unique_ptr<RowWriter> make_tiff_writer(OutputFile& file, Size size, const PictureFormat& format,
                                            const std::string& description);

bool starts_a_tiff(std::string_view first_bytes);
// `file` must be able to seek.
PictureComments read_tiff_comments(std::istream& file);

}  // namespace warpbrot
