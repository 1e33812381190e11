#include "jobs/strip_writer.h"

#include "base/error.h"
#include "io/images/deflated_rows.h"
#include "io/images/exr_field.h"
#include "io/images/jpeg_writer.h"
#include "io/images/tiff_file.h"
#include "io/locations/exr_header.h"
#include "io/locations/recipe_comments.h"
#include "io/locations/recipe_text.h"

namespace warpbrot {

StripBuffer::StripBuffer(const Recipe& recipe, const PictureFormat& format, bool with_counts, int rows)
    : recipe_(recipe),
      type_(format.type),
      image_(recipe.view.width, rows, format.depth),
      counts_(with_counts ? Field(recipe.view.width, rows) : Field()) {
  for (int sample = 0; type_ == FileType::exr && sample < recipe.samples; ++sample)
    samples_.emplace_back(recipe.view.width, rows, ExrLayout::of(recipe).channels);
}

double StripBuffer::bytes_per_pixel(const Recipe& recipe, const PictureFormat& format, bool with_counts) {
  const double fields =
      format.type == FileType::exr ? recipe.samples * ExrLayout::of(recipe).channels.bytes_per_sample() : 0;
  return 3.0 * format.depth / 8 + (with_counts ? sizeof(std::uint64_t) : 0) + fields;
}

PictureTargets StripBuffer::targets() {
  PictureTargets targets{image_.span(), counts_.span()};
  for (Field& sample : samples_) targets.samples.push_back(sample.span());
  return targets;
}

Strip StripBuffer::pack(int rows) {
  Strip strip;
  if (type_ == FileType::png)
    strip.pixels = compress_strip(image_.rgb.data(), image_.width, rows, image_.depth);
  else if (type_ == FileType::exr)
    strip.rows = pack_exr_field(ExrLayout::of(recipe_), targets().samples, image_, rows);
  else  // A JPEG is compressed in one run, so until then its rows are kept as a TIFF's.
    strip.rows = deflate_rows(image_, rows);
  if (!counts_.count.empty())
    strip.counts =
        deflate_counts(std::span(counts_.count).first(static_cast<std::size_t>(image_.width) * rows));
  return strip;
}

StripWriter::StripWriter(OutputFile& file, const Recipe& recipe, const PictureFormat& format,
                         const Census& census)
    : rows_left_(recipe.view.height) {
  const Size size{recipe.view.width, recipe.view.height};
  switch (format.type) {
    case FileType::png:
      png_.emplace(file, size, png_texts_for(recipe), format.depth, format.dpi);
      break;
    case FileType::jpeg:
      rows_ = make_jpeg_writer(file, size, format, recipe_comments(recipe, longest_jpeg_comment));
      break;
    case FileType::tiff:
      rows_ = make_tiff_writer(file, size, format, recipe_comments(recipe).front());
      break;
    case FileType::exr:
      rows_ = make_exr_writer(file, size, ExrLayout::of(recipe).exr_channels(),
                              exr_attributes_for(recipe, census, format.dpi));
      break;
  }
}

void StripWriter::append(const Strip& strip) {
  if (png_) return png_->append(strip.pixels);
  for (const std::string& row : strip.rows) {
    if (--rows_left_ >= 0) rows_->append(row);
  }
}

void StripWriter::finish() {
  if (png_) return png_->finish();
  if (rows_left_ != 0) throw Error("the strips do not add up to the picture");
  rows_->finish();
}

}  // namespace warpbrot
