// The kinds of file that the window opens and saves, and a folder's share of them.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpbrot::explorer {

enum class FileKind { picture, location, palette, style, video, unknown };

// By its ending.
FileKind kind_of(const std::filesystem::path& file);

// What can be opened as FILE:NAME, of a .par or a .ugr. Throws InputError.
std::vector<std::string> entries_in(const std::filesystem::path& file);

struct SavedFormat {
  std::string_view name;
  std::string_view ending;
};

// All that Save As writes.
std::span<const SavedFormat> saved_formats();
// In lower case. Empty if the name has none, as "spiral v1.2" has not.
std::string ending_of(const std::filesystem::path& file);
// With `ending` added, unless it has one.
std::filesystem::path completed(const std::filesystem::path& file, std::string_view ending);
// In place of its own ending, if that is a known one.
std::string with_ending(const std::string& name, std::string_view ending);

// A typed path. "~/" is the home folder, and a relative one starts from `folder`.
std::filesystem::path typed_path(std::string_view text, const std::filesystem::path& folder = {});

struct FolderEntry {
  std::string name;
  bool is_folder;

  bool operator==(const FolderEntry&) const = default;
};

// Its folders, then its files of these kinds, each by name and with no hidden ones. Throws InputError.
std::vector<FolderEntry> list_folder(const std::filesystem::path& folder, std::span<const FileKind> kinds);

}  // namespace warpbrot::explorer
