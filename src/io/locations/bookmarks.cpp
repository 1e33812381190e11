#include "io/locations/bookmarks.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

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
std::vector<Bookmark> parse_bookmarks(const std::string& text) {
  if (trimmed(text).empty()) return {};
  const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) { return depth <= 5; };
  try {
    const Json json = Json::parse(text, shallow);
    if (json.at("format").get<double>() > bookmarks_format)
      throw Error("the bookmarks are from a newer Warpbrot, so this one leaves them alone");
    std::vector<Bookmark> bookmarks;
    for (const Json& entry : json.at("bookmarks").get_ref<const Json::array_t&>())
      bookmarks.push_back(
          {entry.at("name").get<std::string>(), recipe_from_text(entry.at("location").dump())});
    return bookmarks;
  } catch (const Json::exception&) {
    throw InputError("it is not a list of bookmarks");
  }
}

}  // namespace

fs::path default_bookmarks_path() {
  return data_folder() / "bookmarks.json";
}

void Bookmarks::load() {
  std::error_code ignored;
  all_.clear();
  if (!fs::exists(path_, ignored)) return;
  std::ifstream file(path_, std::ios::binary);
  if (!file || fs::is_directory(path_, ignored)) throw Error("cannot open " + in_quotes(path_.string()));
  try {
    all_ = parse_bookmarks(read_text(file));
  } catch (const InputError& cause) {
    const fs::path aside = rename_to_numbered(path_, fs::path(path_).replace_extension(".damaged.json"));
    tell_(fmt::format("The bookmarks file is damaged ({}). It is kept as {}.", cause.what(), aside.string()));
  }
}

void Bookmarks::add(Bookmark bookmark) {
  change([&](std::vector<Bookmark>& all) { all.push_back(std::move(bookmark)); });
}

void Bookmarks::remove(const Bookmark& bookmark) {
  change([gone = bookmark](std::vector<Bookmark>& all) {
    if (const auto found = std::find(all.begin(), all.end(), gone); found != all.end()) all.erase(found);
  });
}

void Bookmarks::change(const std::function<void(std::vector<Bookmark>&)>& edit) {
  load();
  std::vector<Bookmark> edited = all_;
  edit(edited);
  Json json{{"format", bookmarks_format}, {"bookmarks", Json::array()}};
  for (const Bookmark& bookmark : edited)
    json["bookmarks"].push_back(
        {{"name", bookmark.name}, {"location", Json::parse(recipe_to_text(bookmark.recipe))}});
  const std::string text = json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
  if (text.size() > max_text_bytes) throw Error("the bookmarks would pass the limit of 16 MiB: remove some");
  std::error_code ignored;  // opening the file names the cause
  fs::create_directories(path_.parent_path(), ignored);
  OutputFile file(path_);
  file.write(text);
  file.commit();
  all_ = std::move(edited);
}

}  // namespace warpbrot
