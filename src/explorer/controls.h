// The panel's controls, made from the settings table.
#pragma once

#include "explorer/session.h"

namespace warpbrot::explorer {

// One for each of the group's settings that has a Control.
void show_controls(Session& session, Group group);

}  // namespace warpbrot::explorer
