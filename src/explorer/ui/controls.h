// The panel's controls, made from the settings table.
#pragma once

#include <initializer_list>
#include <map>

#include "explorer/session.h"
#include "explorer/ui/widgets.h"

namespace warpbrot::explorer {

class Controls {
 public:
  // For these settings, which have a Control.
  void show(Session& session, std::initializer_list<std::string_view> names);
  // For the group's other settings that have one, so that a new row of the table needs nothing here.
  void show_rest(Session& session, Group group, std::initializer_list<std::string_view> apart_from = {});
  // Any setting, as text. A whole place may be pasted into it.
  void type(Session& session, std::string_view name, const char* label, std::string_view tip,
            float width = 0);

 private:
  void show_one(Session& session, const Setting& setting);

  std::map<std::string_view, TextField> fields_;
  std::map<std::string_view, Slider> sliders_;
};

// Of sRGB as 0xRRGGBB, with a picker. Returns whether it has changed.
bool edit_colour(const char* name, std::string_view tip, std::uint32_t& rgb, float width);

}  // namespace warpbrot::explorer
