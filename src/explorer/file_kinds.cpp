#include "explorer/file_kinds.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "base/text.h"
#include "base/text_file.h"
#include "io/images/picture_format.h"
#include "io/locations/par.h"
#include "io/palettes/ugr.h"

namespace warpbrot::explorer {

FileKind kind_of(const std::filesystem::path& file) {
  const std::string ending = lower_case(file.extension().string());
  const auto is_among = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::count(endings, ending) > 0;
  };
  if (file_type_by_ending(file)) return FileKind::picture;
  if (is_among({".kfr", ".toml", ".xpf", ".par"})) return FileKind::location;
  if (is_among({".map", ".ggr", ".gpl", ".ugr", ".kfp"})) return FileKind::palette;
  if (is_among({".mp4", ".mkv", ".mov", ".webm", ".gif"})) return FileKind::video;
  return ending == ".json" ? FileKind::style : FileKind::unknown;
}

std::vector<std::string> entries_in(const std::filesystem::path& file) {
  const std::string ending = ending_of(file);
  if (ending == ".ugr") return ugr_entries(read_text_file(file));
  return ending == ".par" ? drawable_par_entries(read_text_file(file)) : std::vector<std::string>();
}

std::span<const SavedFormat> saved_formats() {
  static constexpr auto formats = std::to_array<SavedFormat>({{"PNG picture", ".png"},
                                                              {"JPEG picture", ".jpg"},
                                                              {"TIFF picture", ".tif"},
                                                              {"OpenEXR, to recolour later", ".exr"},
                                                              {"Kalles Fraktaler location", ".kfr"},
                                                              {"Fraktaler 3 location", ".f3.toml"},
                                                              {"Style: the colours alone", ".json"}});
  return formats;
}

std::string ending_of(const std::filesystem::path& file) {
  std::string ending = lower_case(file.extension().string());
  const bool is_one = ending.size() >= 4 && ending.size() <= 5 && ending[1] >= 'a' && ending[1] <= 'z' &&
                      ending.find(' ') == std::string::npos;
  return is_one ? ending : "";
}

std::filesystem::path completed(const std::filesystem::path& file, std::string_view ending) {
  return ending_of(file).empty() ? file.string().append(ending) : file.string();
}

std::string with_ending(const std::string& name, std::string_view ending) {
  std::filesystem::path path(name);
  if (kind_of(path) != FileKind::unknown) path.replace_extension();
  if (path.extension() == ".f3") path.replace_extension();
  return path.string().append(ending);
}

std::filesystem::path typed_path(std::string_view text, const std::filesystem::path& folder) {
  const std::string_view name = trimmed(text);
  if (name.empty()) throw InputError("type a file's name");
  const char* const home = std::getenv("HOME");
  if (home != nullptr && (name == "~" || name.starts_with("~/")))
    return std::string(home).append(name.substr(1));
  // To the writers, "-" is standard output, and to the readers "home" is a scene.
  const std::filesystem::path path = folder / name;
  return path.has_parent_path() || (path.has_extension() && !name.starts_with('-')) ? path : "." / path;
}

std::vector<FolderEntry> list_folder(const std::filesystem::path& folder, std::span<const FileKind> kinds) {
  std::vector<FolderEntry> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code ignored;
    const bool is_folder = entry->is_directory(ignored);
    std::string name = entry->path().filename();
    if (!name.starts_with('.') && (is_folder || std::ranges::count(kinds, kind_of(name)) > 0))
      entries.push_back({std::move(name), is_folder});
  }
  if (error) throw InputError(fmt::format("cannot list {}: {}", in_quotes(folder.string()), error.message()));
  std::ranges::sort(entries, {}, [](const FolderEntry& entry) {
    return std::pair(!entry.is_folder, lower_case(entry.name));
  });
  return entries;
}

}  // namespace warpbrot::explorer
