// Warpbrot's own folders, by the XDG Base Directory Specification.
#pragma once

#include <cstdlib>
#include <filesystem>

namespace warpbrot {

inline std::filesystem::path user_folder(const char* variable, const char* under_home) {
  const char* const given = std::getenv(variable);
  const char* const home = std::getenv("HOME");
  const std::filesystem::path base = given != nullptr && *given == '/'
                                         ? std::filesystem::path(given)
                                         : std::filesystem::path(home != nullptr ? home : ".") / under_home;
  return base / "warpbrot";
}

inline std::filesystem::path data_folder() {
  return user_folder("XDG_DATA_HOME", ".local/share");
}

inline std::filesystem::path cache_folder() {
  return user_folder("XDG_CACHE_HOME", ".cache");
}

}  // namespace warpbrot
