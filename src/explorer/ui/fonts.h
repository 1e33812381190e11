// Fills ImGui's atlas from the system's fonts. It cannot hold every script, so beyond the common letters it
// holds those that have been shown, such as a folder's name in Japanese.
#pragma once

#include <imgui.h>

#include <list>
#include <string>
#include <string_view>
#include <vector>

namespace warpbrot::explorer {

class Fonts {
 public:
  // Called with any text of a user's that is drawn.
  void want(std::string_view text);
  // Whether the atlas lacks letters that have been wanted since it was filled.
  [[nodiscard]] bool are_stale() const { return rare_letters_.size() != letters_loaded_; }
  // Between two frames. Returns the height of a line of text, in pixels.
  float load(float scale);
  [[nodiscard]] ImFont* code() const { return code_; }

 private:
  struct Added {
    ImFont* font;
    float size;
  };
  Added add(const std::string& family, float scale);

  std::u32string rare_letters_;
  std::size_t letters_loaded_ = 0;
  std::list<std::vector<ImWchar>> ranges_;  // the atlas keeps pointers to them
  ImFont* code_ = nullptr;
};

}  // namespace warpbrot::explorer
