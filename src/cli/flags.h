// PLACE, and the flags that the settings table gives.
#pragma once

#include <initializer_list>

#include "cli/command.h"
#include "io/locations/place.h"
#include "model/settings.h"

namespace warpbrot::cli {

Option place_option(Text& place);

class SettingFlags {
 public:
  Options options(std::initializer_list<Group> groups = {Group::view, Group::formula, Group::colour,
                                                         Group::hardware, Group::method});

  [[nodiscard]] bool has(std::string_view name) const;
  // `--iterations auto` is left for the caller, since it takes time.
  [[nodiscard]] bool automatic_iterations() const;
  [[nodiscard]] EngineOptions engine() const;
  // The place, with the flags laid over it.
  [[nodiscard]] Place place(const Text& name) const;
  // The first scene of the formula that the flags choose, other than `home` if there is one.
  [[nodiscard]] std::string usual_scene() const;
  // As place(), once it is checked and its notes are printed.
  [[nodiscard]] Place checked_place(const Text& name) const;
  [[nodiscard]] Recipe recipe(const Text& name) const { return checked_place(name).recipe; }
  [[nodiscard]] Recipe recipe(Recipe stored) const;

 private:
  struct Given {
    Text value;
    bool on = false;
    bool off = false;
  };

  [[nodiscard]] Text text_for(const Setting& setting) const;
  void apply(const Setting& setting, Settings& settings) const;
  [[nodiscard]] View with_formula_flags(View view) const;
  // `file` is the one that it came from, if any.
  [[nodiscard]] Place laid_over(Place loaded, const Text& file) const;

  Text style_;
  bool own_colours_ = false;
  std::vector<Given> given_ = std::vector<Given>(settings_table().size());
};

}  // namespace warpbrot::cli
