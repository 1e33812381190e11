// Stands in for the window in a build without its libraries.
#include "explorer/explorer.h"

namespace warpbrot::explorer {

bool has_window() {
  return false;
}

void explore(const Options& /*options*/, const Progress& /*interrupt*/,
             const std::function<void()>& /*conclude*/) {
  throw Error(
      "this build has no window, because SDL2 2.0.18, Dear ImGui or fontconfig was missing: install "
      "libsdl2-dev, libimgui-dev and libfontconfig-dev, and build again");
}

}  // namespace warpbrot::explorer
