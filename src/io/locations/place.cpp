#include "io/locations/place.h"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "base/text.h"
#include "base/text_file.h"
#include "io/images/png_reader.h"
#include "io/locations/f3_toml.h"
#include "io/locations/foreign.h"
#include "io/locations/kfr.h"
#include "io/locations/recipe_text.h"
#include "io/locations/unread_formats.h"
#include "io/locations/xpf.h"
#include "model/fit.h"
#include "model/scenes.h"

namespace warpbrot {
namespace {

Place resized(Place place, std::optional<Size> size) {
  if (size) {
    place.recipe.view.width = size->width;
    place.recipe.view.height = size->height;
  }
  return place;
}

std::optional<Place> read_foreign(std::string_view text, std::optional<Size> size) {
  const std::string plain = without_paste_marks(text);
  const auto format = foreign_format_of(plain);
  if (!format) return std::nullopt;
  Place place = format == ForeignFormat::xpf
                    ? read_xpf(plain, size.value_or(Size{View().width, View().height}))
                    : resized(format == ForeignFormat::kfr ? read_kfr(plain) : read_f3_toml(plain), size);
  leave_to_fit(place.recipe.style);
  return place;
}

Place read_png(std::istream& file, std::optional<Size> size) {
  const PngLabels labels = read_png_labels(file, recipe_keyword);
  if (const auto own = labels.under(recipe_keyword); !own.empty())
    return resized({recipe_from_text(own.front()), {}}, size);
  // Kalles Fraktaler and Fraktaler 3 use the first of these keywords, and XaoS the second.
  for (const char* keyword : {"Comment", "Metadata"}) {
    for (const std::string_view text : labels.under(keyword)) {
      if (auto place = read_foreign(normalised_text(std::string(text)), size ? size : labels.size))
        return *std::move(place);
    }
  }
  if (!labels.damage.empty()) throw InputError(labels.damage);
  throw InputError("the PNG holds no location; editors and upload sites often strip it");
}

}  // namespace

Place read_place(std::istream& file, std::optional<Size> size) {
  std::string start(png_signature.size(), '\0');
  file.read(start.data(), static_cast<std::streamsize>(start.size()));
  start.resize(file.gcount());
  if (start == png_signature) return read_png(file, size);
  refuse_unread_binary(start);
  const std::string text = read_text(file, start);
  try {
    if (auto place = read_foreign(text, size)) return *std::move(place);
    throw InputError("it holds no location: it is not a PNG, .kfr, .f3.toml or .xpf file");
  } catch (const InputError&) {
    refuse_unread_text(text);  // some have lines that look like TOML
    throw;
  }
}

Place load_place(const std::string& name_or_path, std::optional<Size> size) {
  if (const Scene* scene = find_named(scenes(), name_or_path)) {
    Place place;
    place.recipe.view = scene->view();
    leave_to_fit(place.recipe.style);
    return resized(place, size);
  }
  std::error_code error;
  if (!std::filesystem::exists(name_or_path, error)) {
    throw InputError(
        fmt::format("{} is neither a file nor a scene ({})", in_quotes(name_or_path), names_in(scenes())));
  }
  try {
    std::ifstream file = open_input(name_or_path);
    return read_place(file, size);
  } catch (const InputError& cause) {
    throw InputError(fmt::format("cannot read {}: {}", in_quotes(name_or_path), cause.what()));
  }
}

}  // namespace warpbrot
