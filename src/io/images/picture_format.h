// The kind of file that a picture goes into. It belongs to the output, so no recipe holds it.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string_view>

#include "model/recipe.h"

namespace warpbrot {

enum class FileType { png, jpeg, tiff, exr };

struct FileTypeInfo {
  FileType type;
  std::string_view name;  // for --format
  std::string_view title;
  std::string_view ending;
  std::string_view other_ending = ending;
};

constexpr std::array<FileTypeInfo, 4> file_types{{{FileType::png, "png", "PNG", ".png"},
                                                  {FileType::jpeg, "jpeg", "JPEG", ".jpg", ".jpeg"},
                                                  {FileType::tiff, "tiff", "TIFF", ".tif", ".tiff"},
                                                  {FileType::exr, "exr", "EXR", ".exr"}}};

constexpr const FileTypeInfo& info(FileType type) {
  return file_types[static_cast<int>(type)];
}

// By its name or an ending. Throws InputError.
FileType parse_file_type(std::string_view text);
std::optional<FileType> file_type_by_ending(const std::filesystem::path& path);

struct PictureFormat {
  FileType type = FileType::png;
  int depth = 8;     // as in RgbSpan
  int quality = 95;  // of a JPEG
  std::optional<int> dpi = {};

  [[nodiscard]] bool is_plain_png() const { return type == FileType::png && depth == 8; }
  // Throws InputError if a file of this type cannot hold the picture, and Error if its library is missing.
  void require_fit(const Recipe& recipe) const;
};

// What the user asked for.
struct FormatChoice {
  std::optional<FileType> type = {};
  std::optional<int> depth = {};
  std::optional<int> quality = {};
  std::optional<int> dpi = {};

  // The type is the one chosen, or the ending's, or PNG. Throws InputError for what does not go together.
  [[nodiscard]] PictureFormat format_for(const std::filesystem::path& output) const;
};

}  // namespace warpbrot
