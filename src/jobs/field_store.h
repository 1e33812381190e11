// A film's fields, kept in a folder so that it can be drawn in other colours without iterating.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fractal/field.h"
#include "jobs/listener.h"
#include "jobs/work_folder.h"
#include "model/recipe.h"

namespace warpbrot {

// What a field holds.
struct FieldKind {
  Channels channels;
  Texture texture;

  static FieldKind needed_by(const Shading& shading) { return {shading.channels(), shading.texture()}; }
  // With the distances, which cost little and which most colours need.
  static FieldKind kept_for(const Shading& shading) {
    return {shading.channels() | Channels::tracked(), shading.texture()};
  }

  [[nodiscard]] bool serves(const Shading& shading) const;
  // The name of the file for a `part`, such as a keyframe.
  [[nodiscard]] std::string file_name(const std::string& part) const;
  bool operator==(const FieldKind&) const = default;
};

class FieldStore {
 public:
  // What else took iterations, or says what the fields are.
  struct Place {
    Recipe recipe;  // as it was first drawn, with its limit
    std::vector<Census> censuses;
  };

  // `identity` tells the film from all that need other fields. Throws InputError if the folder has those.
  FieldStore(const std::filesystem::path& path, const std::string& identity, Listener& listener);

  // Both are empty until a run has claimed the folder.
  [[nodiscard]] const std::vector<Place>& places() const { return places_; }
  [[nodiscard]] std::optional<bool> pairs() const { return folder_.pairs(); }
  void claim(bool pairs, std::vector<Place> places);

  [[nodiscard]] FieldKind kind_at(std::size_t place) const;
  // Throws InputError if the fields lack a channel that one of these places' styles needs.
  void require_channels(std::span<const Recipe> places) const;

  [[nodiscard]] bool has(const std::string& name) const;
  // `field` has the size and the channels to expect. False if it is missing or damaged.
  bool load(const std::string& name, Field& field);
  void save(const std::string& name, Field& field);

  [[nodiscard]] int loaded() const { return loaded_; }
  [[nodiscard]] int saved() const { return saved_; }

 private:
  WorkFolder folder_;
  Listener& listener_;
  std::vector<Place> places_;
  int loaded_ = 0;
  int saved_ = 0;
};

}  // namespace warpbrot
