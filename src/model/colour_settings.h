// The rows of the settings table that make up a Style.
#pragma once

#include "model/settings.h"

namespace warpbrot {

SettingTable colour_settings();

}  // namespace warpbrot
