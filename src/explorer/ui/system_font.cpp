#include "explorer/ui/system_font.h"

#include <fontconfig/fontconfig.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>

#include "base/error.h"
#include "base/text.h"
#include "io/images/codec_library.h"

namespace warpbrot::explorer {
namespace {

// Loaded late, so that other commands start without it. The portable archive brings none: only the system's
// own knows where the system's fonts are.
struct Fontconfig {
  CodecLibrary library{"libfontconfig.so.1", "", "Font"};
  WARPBROT_CODEC_FUNCTION(FcInitLoadConfigAndFonts);
  WARPBROT_CODEC_FUNCTION(FcConfigDestroy);
  WARPBROT_CODEC_FUNCTION(FcNameParse);
  WARPBROT_CODEC_FUNCTION(FcConfigSubstitute);
  WARPBROT_CODEC_FUNCTION(FcDefaultSubstitute);
  WARPBROT_CODEC_FUNCTION(FcFontSort);
  WARPBROT_CODEC_FUNCTION(FcFontSetDestroy);
  WARPBROT_CODEC_FUNCTION(FcCharSetHasChar);
  WARPBROT_CODEC_FUNCTION(FcPatternGetBool);
  WARPBROT_CODEC_FUNCTION(FcPatternGetCharSet);
  WARPBROT_CODEC_FUNCTION(FcPatternGetString);
  WARPBROT_CODEC_FUNCTION(FcPatternGetInteger);
  WARPBROT_CODEC_FUNCTION(FcPatternDestroy);
  // Not the default one, which cannot be freed while a window's decorations may be using it.
  std::unique_ptr<FcConfig, void (*)(FcConfig*)> config{FcInitLoadConfigAndFonts(), FcConfigDestroy};
};

// ImGui reads the plain outlines of TrueType and OpenType files: no bitmaps, no colour, and of variable fonts
// only TrueType's, in their default instance.
std::optional<FontFile> readable_file(const Fontconfig& fc, const FcPattern* font) {
  const auto text_under = [&](const char* key) {
    FcChar8* text = nullptr;
    fc.FcPatternGetString(font, key, 0, &text);
    return std::string(text != nullptr ? reinterpret_cast<const char*>(text) : "");
  };
  const auto is = [&](const char* key) {
    FcBool answer = FcFalse;
    fc.FcPatternGetBool(font, key, 0, &answer);
    return answer == FcTrue;
  };
  int index = 0;  // the face, and above its 16 bits the instance of a variable font
  fc.FcPatternGetInteger(font, FC_INDEX, 0, &index);
  const std::string path = text_under(FC_FILE);
  const std::string ending = lower_case(std::filesystem::path(path).extension().string());
  const bool is_variable = is(FC_VARIABLE) || index > 0xffff;
  if ((ending != ".ttf" && ending != ".ttc" && ending != ".otf" && ending != ".otc") || !is(FC_OUTLINE) ||
      is(FC_COLOR) || (is_variable && text_under(FC_FONTFORMAT) != "TrueType") ||
      access(path.c_str(), R_OK) != 0)
    return std::nullopt;
  return FontFile{path, index & 0xffff, {}};
}

std::vector<FontFile> matching_fonts(const Fontconfig& fc, const std::string& name, std::u32string letters) {
  const std::unique_ptr<FcPattern, void (*)(FcPattern*)> wanted(
      fc.FcNameParse(reinterpret_cast<const FcChar8*>(name.c_str())), fc.FcPatternDestroy);
  FcConfig* const config = fc.config.get();
  if (!config || !wanted || fc.FcConfigSubstitute(config, wanted.get(), FcMatchPattern) == FcFalse) return {};
  fc.FcDefaultSubstitute(wanted.get());
  FcResult result{};
  const std::unique_ptr<FcFontSet, void (*)(FcFontSet*)> sorted(
      fc.FcFontSort(config, wanted.get(), FcFalse, nullptr, &result), fc.FcFontSetDestroy);
  if (!sorted) return {};
  std::vector<FontFile> files;
  for (const FcPattern* const font : std::span(sorted->fonts, sorted->nfont)) {
    FcCharSet* known = nullptr;
    if (fc.FcPatternGetCharSet(font, FC_CHARSET, 0, &known) != FcResultMatch) continue;
    const auto drawn = std::partition(letters.begin(), letters.end(), [&](char32_t letter) {
      return fc.FcCharSetHasChar(known, letter) == FcFalse;
    });
    std::optional<FontFile> file = drawn == letters.end() ? std::nullopt : readable_file(fc, font);
    if (!file) continue;
    file->letters.assign(drawn, letters.end());
    letters.erase(drawn, letters.end());
    files.push_back(std::move(*file));
  }
  return files;
}

}  // namespace

std::vector<FontFile> system_fonts(const std::string& family, std::u32string letters) {
  if (letters.empty()) return {};
  try {
    static const Fontconfig fc;
    return matching_fonts(fc, family, std::move(letters));
  } catch (const Error&) {
    return {};
  }
}

}  // namespace warpbrot::explorer
