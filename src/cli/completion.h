// Shell completion. The scripts in tools/completion/ know no command: they ask the program, which reads its
// own table. So they never go stale, and a cross build need not run anything to install them.
#pragma once

#include "cli/command.h"

namespace warpbrot::cli {

// `root` with one more subcommand, `completion`.
Command with_completion(Command root);

}  // namespace warpbrot::cli
