// From a strip's pixels to a file, in each format.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "io/images/picture_format.h"
#include "io/images/row_writer.h"
#include "jobs/picture_source.h"
#include "jobs/strip_file.h"
#include "model/image.h"

namespace warpbrot {

// Room for one strip, with all that its format stores.
class StripBuffer {
 public:
  StripBuffer(const Recipe& recipe, const PictureFormat& format, bool with_counts, int rows);

  // Before it is compressed.
  static double bytes_per_pixel(const Recipe& recipe, const PictureFormat& format, bool with_counts);

  [[nodiscard]] PictureTargets targets();
  // Compresses the first `rows` rows.
  [[nodiscard]] Strip pack(int rows);

 private:
  const Recipe& recipe_;
  FileType type_;
  Image image_;
  Field counts_;
  std::vector<Field> samples_;
};

class StripWriter {
 public:
  // Only an EXR stores the `census`.
  StripWriter(OutputFile& file, const Recipe& recipe, const PictureFormat& format, const Census& census);

  // From the top down.
  void append(const Strip& strip);
  // Throws Error unless the strips made up the whole picture.
  void finish();

 private:
  std::optional<PngStripWriter> png_;
  std::unique_ptr<RowWriter> rows_;
  std::int64_t rows_left_;
};

}  // namespace warpbrot
