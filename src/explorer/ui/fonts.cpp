#include "explorer/ui/fonts.h"

#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "explorer/ui/system_font.h"

namespace warpbrot::explorer {
namespace {

// From first to last: Latin, Greek and Cyrillic, Vietnamese, and punctuation.
constexpr auto common_letters =
    std::to_array<ImWchar>({0x20, 0x24f, 0x370, 0x52f, 0x1e00, 0x1eff, 0x2010, 0x203a, 0});
// At the largest scale, these take a texture of 4096x4096.
constexpr std::size_t most_rare_letters = 2000;

bool is_rare(unsigned letter) {
  for (std::size_t first = 0; common_letters[first] != 0; first += 2) {
    if (letter <= common_letters[first + 1]) return first > 0 && letter < common_letters[first];
  }
  return true;
}

}  // namespace

void Fonts::want(std::string_view text) {
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at < end && rare_letters_.size() < most_rare_letters;) {
    unsigned letter = 0;
    at += std::max(1, ImTextCharFromUtf8(&letter, at, end));
    if (is_rare(letter) && rare_letters_.find(letter) == std::u32string::npos)
      rare_letters_.push_back(letter);
  }
}

Fonts::Added Fonts::add(const std::string& family, float scale) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontConfig config;
  config.OversampleH = config.OversampleV = 1;  // glyphs are copied, never scaled
  config.PixelSnapH = true;
  const std::vector<FontFile> latin = system_fonts(family, U"a");
  if (latin.empty()) {
    config.SizePixels = 13 * std::max(1.0F, std::floor(scale));
    return {atlas.AddFontDefault(&config), config.SizePixels};
  }
  const float size = std::round(16 * scale);
  config.RasterizerMultiply = 1.15F;
  config.FontNo = latin[0].face;
  ImFont* const font = atlas.AddFontFromFileTTF(latin[0].path.c_str(), size, &config, common_letters.data());
  config.MergeMode = true;
  for (const FontFile& file : system_fonts(family, rare_letters_)) {
    std::vector<ImWchar>& ranges = ranges_.emplace_back();
    for (const char32_t letter : file.letters) ranges.insert(ranges.end(), 2, static_cast<ImWchar>(letter));
    ranges.push_back(0);
    config.FontNo = file.face;
    // The size is that of a line, and fonts for Asian scripts leave more room between theirs.
    const float own_size = file.path == latin[0].path ? size : std::round(1.2F * size);
    atlas.AddFontFromFileTTF(file.path.c_str(), own_size, &config, ranges.data());
  }
  return {font, size};
}

float Fonts::load(float scale) {
  ImGui::GetIO().Fonts->Clear();
  ranges_.clear();
  letters_loaded_ = rare_letters_.size();
  const float size = add("sans-serif", scale).size;
  code_ = add("monospace", scale).font;
  return size;
}

}  // namespace warpbrot::explorer
