#include "io/images/picture_format.h"

#include <fmt/format.h>

#include "base/lines.h"
#include "base/text.h"
#include "io/images/exr_field.h"
#include "io/images/jpeg_writer.h"
#include "io/images/tiff_file.h"

namespace warpbrot {
namespace {

void refuse_foreign_ending(const std::filesystem::path& output) {
  constexpr std::string_view others =
      " .avif .bmp .gif .hdr .heic .jxl .pdf .pfm .pgm .ppm .psd .svg .tga .webp "
      ".mkv .mov .mp4 .webm .csv .json .npy .kfb .kfp .kfr .map .par .toml .xpf ";
  if (output.has_extension() && is_among(lower_case(output.extension().string()), others)) {
    throw InputError(
        fmt::format("render writes PNG, JPEG, TIFF and EXR, so {} must end in .png, .jpg, .tif or .exr",
                    in_quotes(output.string())));
  }
}

}  // namespace

FileType parse_file_type(std::string_view text) {
  for (const FileTypeInfo& known : file_types) {
    if (known.ending.substr(1) == lower_case(text)) return known.type;
  }
  return named(file_types, text, "format").type;
}

std::optional<FileType> file_type_by_ending(const std::filesystem::path& path) {
  const std::string ending = lower_case(path.extension().string());
  for (const FileTypeInfo& known : file_types) {
    if (ending == known.ending || ending == known.other_ending) return known.type;
  }
  return std::nullopt;
}

void PictureFormat::require_fit(const Recipe& recipe) const {
  if (type == FileType::jpeg) require_jpeg_fits({recipe.view.width, recipe.view.height});
  if (type == FileType::tiff) require_tiff_library();
  if (type == FileType::exr) require_exr_fits(recipe);
}

PictureFormat FormatChoice::format_for(const std::filesystem::path& output) const {
  refuse_foreign_ending(output);
  const std::optional<FileType> by_ending = file_type_by_ending(output);
  if (type && by_ending && type != by_ending) {
    throw InputError(fmt::format("--format {} contradicts the ending of {}", info(*type).name,
                                 in_quotes(output.string())));
  }
  PictureFormat format{.type = type.value_or(by_ending.value_or(FileType::png)), .dpi = dpi};
  if (quality && format.type != FileType::jpeg)
    throw InputError(fmt::format("--quality is for JPEG; {} loses nothing", info(format.type).title));
  if (depth == 16 && format.type == FileType::jpeg)
    throw InputError("JPEG has 8 bits, so --depth 16 needs PNG or TIFF");
  if (depth && format.type == FileType::exr)
    throw InputError("--depth is for PNG and TIFF; EXR holds floats");
  format.quality = quality.value_or(format.quality);
  format.depth = format.type == FileType::exr ? 16 : depth.value_or(8);
  return format;
}

}  // namespace warpbrot
