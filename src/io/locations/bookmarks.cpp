#include "io/locations/bookmarks.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "base/output_file.h"
#include "base/text.h"
#include "base/text_file.h"
#include "base/user_folders.h"
#include "io/locations/recipe_text.h"

namespace warpbrot {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int bookmarks_format = 1;

// Throws InputError if the text is damaged.
Json parse_file(const std::string& text) {
  if (trimmed(text).empty()) return {{"format", bookmarks_format}, {"bookmarks", Json::array()}};
  // Copying a deep tree would overflow the stack.
  const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) { return depth <= 32; };
  try {
    Json json = Json::parse(text, shallow);
    if (json.at("format").get<double>() > bookmarks_format)
      throw Error("the bookmarks are from a newer Warpbrot, so this one leaves them alone");
    if (json.at("bookmarks").is_array()) return json;
  } catch (const Json::exception&) {  // which the line below explains
  }
  throw InputError("it is not a list of bookmarks");
}

// Throws InputError.
Bookmark bookmark_in(const Json& entry) {
  if (!entry.contains("name") || !entry["name"].is_string() || !entry.contains("location"))
    throw InputError("it lacks a name or a location");
  return {entry["name"].get<std::string>(), recipe_from_text(entry["location"].dump())};
}

}  // namespace

fs::path default_bookmarks_path() {
  return data_folder() / "bookmarks.json";
}

std::optional<Recipe> find_bookmark(const fs::path& file, const std::string& name) {
  std::error_code ignored;
  if (!fs::exists(file, ignored)) return std::nullopt;
  try {
    std::ifstream stream = open_input(file);
    const Json json = parse_file(read_text(stream));
    const Json* newest = nullptr;
    for (const Json& entry : json["bookmarks"]) {
      if (entry.contains("name") && entry["name"] == name) newest = &entry;
    }
    return newest != nullptr ? std::optional(bookmark_in(*newest).recipe) : std::nullopt;
  } catch (const InputError& cause) {
    throw InputError(fmt::format("cannot read the bookmark {} from {}: {}", in_quotes(name),
                                 in_quotes(file.string()), cause.what()));
  }
}

struct Bookmarks::File {
  Json json;
  std::vector<std::size_t> places;  // in the file's list, of each bookmark that could be read
};

void Bookmarks::load() {
  read();
}

Bookmarks::File Bookmarks::read() {
  std::error_code ignored;
  all_.clear();
  File file{parse_file(""), {}};
  if (!fs::exists(path_, ignored)) return file;
  std::ifstream stream(path_, std::ios::binary);
  if (!stream || fs::is_directory(path_, ignored)) throw Error("cannot open " + in_quotes(path_.string()));
  try {
    file.json = parse_file(read_text(stream));
  } catch (const InputError& cause) {
    const fs::path aside = rename_to_numbered(path_, fs::path(path_).replace_extension(".damaged.json"));
    tell_(fmt::format("The bookmarks file is damaged ({}). It is kept as {}.", cause.what(), aside.string()));
  }
  const Json& entries = file.json["bookmarks"];
  for (std::size_t place = 0; place < entries.size(); ++place) {
    try {
      all_.push_back(bookmark_in(entries[place]));
      file.places.push_back(place);
    } catch (const InputError& cause) {
      if (!std::exchange(has_told_of_an_entry_, true))
        tell_(
            fmt::format("Bookmark {} cannot be shown ({}). It stays in the file.", place + 1, cause.what()));
    }
  }
  return file;
}

void Bookmarks::add(Bookmark bookmark, std::optional<std::size_t> before) {
  File file = read();
  Json& entries = file.json["bookmarks"];
  const std::size_t index = std::min(before.value_or(all_.size()), all_.size());
  const std::size_t place = index < all_.size() ? file.places[index] : entries.size();
  entries.insert(entries.begin() + static_cast<std::ptrdiff_t>(place),
                 Json{{"name", bookmark.name}, {"location", Json::parse(recipe_to_text(bookmark.recipe))}});
  write(file);
  all_.insert(all_.begin() + static_cast<std::ptrdiff_t>(index), std::move(bookmark));
}

void Bookmarks::rename(const Bookmark& bookmark, const std::string& name) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): as in remove()
  const Bookmark old = bookmark;
  File file = read();
  const auto found = std::ranges::find(all_, old);
  if (found == all_.end()) throw Error("another window has removed or renamed " + in_quotes(old.name));
  file.json["bookmarks"][file.places[found - all_.begin()]]["name"] = name;
  write(file);
  found->name = name;
}

void Bookmarks::remove(const Bookmark& bookmark) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it may be one of all_, which read() replaces
  const Bookmark gone = bookmark;
  File file = read();
  const auto found = std::ranges::find(all_, gone);
  if (found == all_.end()) return;
  file.json["bookmarks"].erase(file.places[found - all_.begin()]);
  write(file);
  all_.erase(found);
}

void Bookmarks::write(const File& file) const {
  const std::string text = file.json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
  if (text.size() > max_text_bytes) throw Error("the bookmarks would pass the limit of 16 MiB: remove some");
  std::error_code ignored;  // opening the file names the cause
  fs::create_directories(path_.parent_path(), ignored);
  OutputFile output(path_);
  output.write(text);
  output.commit();
}

}  // namespace warpbrot
