#pragma once

#include "cli/command.h"

namespace warpbrot::cli {

Command render_command();
Command explore_command();
Command animate_command();
Command profile_command();
Command program_command();  // `profile program`
Command basics_command();
Command doctor_command();

}  // namespace warpbrot::cli
