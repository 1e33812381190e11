#include "io/place.h"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "core/scenes.h"
#include "core/text.h"

namespace warpbrot {
namespace {

Place read_place(std::istream& file) {
  std::string signature(png_signature.size(), '\0');
  file.read(signature.data(), static_cast<std::streamsize>(signature.size()));
  if (signature != png_signature) throw InputError("it is not a PNG");
  const std::vector<PngText> texts = read_png_texts(file, {recipe_keyword});
  if (texts.empty()) throw InputError("the PNG holds no location; editors and upload sites often strip it");
  return {recipe_from_text(texts.front().text), {}};
}

}  // namespace

Place load_place(const std::string& name_or_path) {
  if (const Scene* scene = find_named(scenes(), name_or_path)) {
    Place place;
    place.recipe.view = scene->view();
    return place;
  }
  std::error_code error;
  if (!std::filesystem::exists(name_or_path, error)) {
    throw InputError(
        fmt::format("{} is neither a file nor a scene ({})", in_quotes(name_or_path), names_in(scenes())));
  }
  try {
    std::ifstream file = open_input(name_or_path);
    return read_place(file);
  } catch (const InputError& cause) {
    throw InputError(fmt::format("cannot read {}: {}", in_quotes(name_or_path), cause.what()));
  }
}

}  // namespace warpbrot
