// Writes JPEGs, through libjpeg.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "base/output_file.h"
#include "io/images/picture_format.h"
#include "io/images/row_writer.h"

namespace warpbrot {

constexpr std::size_t longest_jpeg_comment = 65'533;

// Throws InputError for a size past the format's, and Error if the library is missing.
void require_jpeg_fits(Size size);

// It takes the rows of deflate_rows().
std::unique_ptr<RowWriter> make_jpeg_writer(OutputFile& file, Size size, const PictureFormat& format,
                                            std::span<const std::string> comments);

}  // namespace warpbrot
