#include "cli/commands.h"
namespace warpbrot::cli {
Command profile_command() {
  return {"profile", "", {}, [] {}, {}};
}
}  // namespace warpbrot::cli
