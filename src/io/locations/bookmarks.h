// Named recipes, kept in one file.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "model/recipe.h"

namespace warpbrot {

struct Bookmark {
  std::string name;
  Recipe recipe;

  bool operator==(const Bookmark&) const = default;
};

// Under $XDG_DATA_HOME, or ~/.local/share.
std::filesystem::path default_bookmarks_path();

// The newest of that name. It changes no file. Throws InputError if the file or that entry is damaged.
std::optional<Recipe> find_bookmark(const std::filesystem::path& file, const std::string& name);

// Every call reads the file afresh, so that two windows keep each other's bookmarks. A damaged file is set
// aside, which `tell` hears of. One that is from a newer release, or cannot be opened, is an Error. An entry
// that is damaged or newer is not listed, but stays as it is.
class Bookmarks {
 public:
  Bookmarks(std::filesystem::path path, std::function<void(const std::string&)> tell)
      : path_(std::move(path)), tell_(std::move(tell)) {}

  [[nodiscard]] const std::vector<Bookmark>& all() const { return all_; }
  void load();
  // Before the one that is now `before` in all(), or else last.
  void add(Bookmark bookmark, std::optional<std::size_t> before = {});
  void rename(const Bookmark& bookmark, const std::string& name);
  void remove(const Bookmark& bookmark);

 private:
  struct File;
  File read();
  void write(const File& file) const;

  std::filesystem::path path_;
  std::function<void(const std::string&)> tell_;
  std::vector<Bookmark> all_;
  bool has_told_of_an_entry_ = false;
};

}  // namespace warpbrot
