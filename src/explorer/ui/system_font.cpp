#include "explorer/ui/system_font.h"

#include <fontconfig/fontconfig.h>

#include <memory>
#include <string_view>

#include "base/error.h"
#include "io/images/codec_library.h"

namespace warpbrot::explorer {
namespace {

// Loaded late, so that other commands start without it. The portable archive brings none: only the system's
// own knows where the system's fonts are.
struct Fontconfig {
  CodecLibrary library{"libfontconfig.so.1", "", "Font"};
  WARPBROT_CODEC_FUNCTION(FcNameParse);
  WARPBROT_CODEC_FUNCTION(FcConfigSubstitute);
  WARPBROT_CODEC_FUNCTION(FcDefaultSubstitute);
  WARPBROT_CODEC_FUNCTION(FcFontMatch);
  WARPBROT_CODEC_FUNCTION(FcPatternGetString);
  WARPBROT_CODEC_FUNCTION(FcPatternGetInteger);
  WARPBROT_CODEC_FUNCTION(FcPatternDestroy);
};

std::optional<FontFile> matching_font(const Fontconfig& fc, const std::string& name) {
  using Pattern = std::unique_ptr<FcPattern, void (*)(FcPattern*)>;
  const Pattern wanted(fc.FcNameParse(reinterpret_cast<const FcChar8*>(name.c_str())), fc.FcPatternDestroy);
  if (!wanted || fc.FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern) == FcFalse) return std::nullopt;
  fc.FcDefaultSubstitute(wanted.get());
  FcResult result{};
  const Pattern match(fc.FcFontMatch(nullptr, wanted.get(), &result), fc.FcPatternDestroy);
  if (!match) return std::nullopt;
  const auto text_under = [&](const char* key) {
    FcChar8* text = nullptr;
    fc.FcPatternGetString(match.get(), key, 0, &text);
    return std::string(text != nullptr ? reinterpret_cast<const char*>(text) : "");
  };
  int index = 0;
  fc.FcPatternGetInteger(match.get(), FC_INDEX, 0, &index);
  const std::string path = text_under(FC_FILE);
  // ImGui reads no other kind, nor the web's packed form of this one.
  if (text_under(FC_FONTFORMAT) != "TrueType" || path.find(".woff") != std::string::npos) return std::nullopt;
  return FontFile{path, index & 0xffff};
}

}  // namespace

std::optional<FontFile> system_font(const std::string& family) {
  try {
    static const Fontconfig fc;
    return matching_font(fc, family + ":fontformat=TrueType");
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace warpbrot::explorer
