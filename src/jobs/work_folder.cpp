#include "jobs/work_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/output_file.h"
#include "base/text_file.h"
#include "jobs/work_lock.h"

namespace warpbrot {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int work_format = 1;
constexpr const char* manifest_name = ".warpbrot.json";

// FNV-1a.
std::string stamp_of(const std::string& identity) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : identity) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

}  // namespace

void make_folder(const fs::path& path) {
  std::error_code error;
  // Another job may remove an empty parent just as this one needs it.
  for (int attempt = 0; attempt < 3 && (attempt == 0 || error); ++attempt)
    fs::create_directories(path, error);
  if (error)
    throw InputError(
        fmt::format("cannot create the folder {}: {}", in_quotes(path.string()), error.message()));
}

WorkFolder WorkFolder::under(const fs::path& parent, const std::string& identity) {
  return {parent / stamp_of(identity), identity};
}

WorkFolder::WorkFolder(fs::path path, const std::string& identity)
    : path_(std::move(path)), identity_(identity), stamp_(stamp_of(identity)) {
  read_manifest();
}

void WorkFolder::read_manifest() {
  pairs_.reset();
  recipe_.clear();
  const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) { return depth <= 1; };
  const Json manifest = Json::parse(read(manifest_name, max_text_bytes).value_or(""), shallow, false);
  // Each part carries the stamp too, so a manifest that is lost or damaged is simply written again.
  if (!manifest.is_object() || !manifest.contains("identity") || !manifest.contains("format")) return;
  if (manifest["format"] != work_format)
    throw InputError(fmt::format("{} holds the work of a newer Warpbrot", in_quotes(path_.string())));
  if (manifest["identity"] != identity_)
    throw InputError(
        fmt::format("{} holds work with other settings: choose another folder, or remove this one",
                    in_quotes(path_.string())));
  pairs_ = manifest.contains("pairs") && manifest["pairs"] == true;
  if (manifest.contains("recipe") && manifest["recipe"].is_string()) recipe_ = manifest["recipe"];
}

void WorkFolder::claim(bool pairs, const std::string& recipe) {
  if (pairs_) return;
  make_folder(path_);
  Json manifest{{"format", work_format}, {"pairs", pairs}, {"identity", identity_}};
  if (!recipe.empty()) manifest["recipe"] = recipe;
  write(manifest_name, manifest.dump() + '\n');
  pairs_ = pairs;
  recipe_ = recipe;
}

std::optional<std::string> WorkFolder::read(const std::string& name, std::size_t most_bytes) const {
  std::error_code error;
  const std::uintmax_t size = std::min<std::uintmax_t>(fs::file_size(path_ / name, error), most_bytes);
  if (error) return std::nullopt;
  std::string bytes(size, '\0');
  if (!std::ifstream(path_ / name, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size)))
    throw Error("cannot read " + in_quotes((path_ / name).string()));
  return bytes;
}

void WorkFolder::write(const std::string& name, std::string_view bytes) const {
  OutputFile file(path_ / name);
  file.write(bytes);
  file.commit();
}

void WorkFolder::tidy() const {
  std::error_code ignored;
  for (auto entry = fs::directory_iterator(path_, ignored); entry != fs::directory_iterator();
       entry.increment(ignored)) {
    const fs::path ending = entry->path().extension();
    if (entry->path().filename().string().starts_with(".warpbrot-") &&
        (ending == ".part" || ending == ".seat"))
      fs::remove(entry->path(), ignored);
  }
}

void WorkFolder::clear() const {
  std::error_code ignored;
  for (auto entry = fs::directory_iterator(path_, ignored); entry != fs::directory_iterator();
       entry.increment(ignored)) {
    if (entry->path().filename() != WorkLock::file_name) fs::remove_all(entry->path(), ignored);
  }
}

}  // namespace warpbrot
