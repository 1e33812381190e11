#include "jobs/field_store.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "io/locations/recipe_text.h"
#include "jobs/field_file.h"

namespace warpbrot {
namespace {

std::string name_of_texture(const Texture& texture) {
  if (texture.kind == TextureKind::stripes) return fmt::format("stripes-{}", texture.stripes);
  return texture.trap == Trap::cross   ? "trap-cross"
         : texture.trap == Trap::point ? "trap-point"
                                       : "trap-circle";
}

WorkFolder folder_of_fields(const std::filesystem::path& path, const std::string& identity) {
  try {
    return {path, identity};
  } catch (const InputError& cause) {
    throw InputError(fmt::format(
        "--fields serves one path, size, limit and count of samples, in any colours; {}", cause.what()));
  }
}

}  // namespace

bool FieldKind::serves(const Shading& shading) const {
  return channels.has(shading.channels()) && (!shading.has_texture() || shading.texture() == texture);
}

std::string FieldKind::file_name(const std::string& part) const {
  return fmt::format("{}{}{}.field", part,
                     channels.has(Channel::texture) ? "-" + name_of_texture(texture) : "",
                     channels.has(cycle_channels) ? "-cycles" : "");
}

FieldStore::FieldStore(const std::filesystem::path& path, const std::string& identity, Listener& listener)
    : folder_(folder_of_fields(path, identity)), listener_(listener) {
  if (!folder_.pairs()) return;
  try {
    for (const nlohmann::json& kept : nlohmann::json::parse(folder_.recipe())) {
      places_.push_back({recipe_from_text(kept.at("recipe").get<std::string>()), {}});
      for (const nlohmann::json& census : kept.at("censuses")) {
        const auto list = [&](const char* key) { return census.at(key).get<std::vector<double>>(); };
        places_.back().censuses.push_back({list("counts"), list("nearness"), list("textures")});
      }
    }
  } catch (const nlohmann::json::exception&) {
    throw InputError(fmt::format("the list of what {} holds is damaged: remove .warpbrot.json from it",
                                 in_quotes(path.string())));
  }
}

void FieldStore::claim(bool pairs, std::vector<Place> places) {
  if (folder_.pairs()) return;
  places_ = std::move(places);
  nlohmann::json json = nlohmann::json::array();
  for (const Place& place : places_) {
    nlohmann::json censuses = nlohmann::json::array();
    for (const Census& census : place.censuses)
      censuses.push_back(
          {{"counts", census.counts}, {"nearness", census.nearness}, {"textures", census.textures}});
    json.push_back({{"recipe", recipe_to_text(place.recipe)}, {"censuses", censuses}});
  }
  folder_.claim(pairs, json.dump());
}

FieldKind FieldStore::kind_at(std::size_t place) const {
  return FieldKind::kept_for(places_.at(place).recipe.style.shading);
}

void FieldStore::require_channels(std::span<const Recipe> places) const {
  for (std::size_t place = 0; place < places_.size() && place < places.size(); ++place) {
    const Shading& shading = places[place].style.shading;
    const FieldKind kind = kind_at(place);
    if (kind.serves(shading)) continue;
    const bool lacks_cycles = shading.interior != Interior::plain && !kind.channels.has(cycle_channels);
    throw InputError(fmt::format(
        "the fields in {} lack {}, which these colours need: give --fields a new folder",
        in_quotes(folder_.path().string()),
        lacks_cycles ? "the channels 'period' and 'multiplier'"
                     : fmt::format("the channel 'texture' of {}", name_of_texture(shading.texture()))));
  }
}

bool FieldStore::has(const std::string& name) const {
  std::error_code ignored;
  return std::filesystem::exists(folder_.path() / name, ignored);
}

bool FieldStore::load(const std::string& name, Field& field) {
  if (!has(name)) return false;
  if (read_field_file(folder_.path() / name, field, folder_.stamp() + " " + name)) {
    ++loaded_;
    return true;
  }
  listener_.warn(
      fmt::format("{} is damaged, so it is iterated again", in_quotes((folder_.path() / name).string())));
  return false;
}

void FieldStore::save(const std::string& name, Field& field) {
  write_field_file(folder_.path() / name, field, folder_.stamp() + " " + name);
  ++saved_;
}

}  // namespace warpbrot
