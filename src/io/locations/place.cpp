#include "io/locations/place.h"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "base/text.h"
#include "base/text_file.h"
#include "io/images/exr_reader.h"
#include "io/images/jpeg_reader.h"
#include "io/images/jpeg_writer.h"
#include "io/images/png_reader.h"
#include "io/images/tiff_file.h"
#include "io/locations/exr_header.h"
#include "io/locations/f3_toml.h"
#include "io/locations/foreign.h"
#include "io/locations/kfr.h"
#include "io/locations/par.h"
#include "io/locations/recipe_comments.h"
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

void refuse_entry(std::string_view entry) {
  if (!entry.empty())
    throw InputError(fmt::format("it has no entries, so {} names nothing", in_quotes(entry)));
}

std::optional<Place> read_foreign(std::string_view text, std::optional<Size> size,
                                  std::string_view entry = {}) {
  const std::string plain = without_paste_marks(text);
  const auto format = foreign_format_of(plain);
  if (!format) return std::nullopt;
  if (format != ForeignFormat::par) refuse_entry(entry);
  Place place = format == ForeignFormat::xpf
                    ? read_xpf(plain, size.value_or(Size{View().width, View().height}))
                : format == ForeignFormat::par
                    ? resized(read_par(plain, entry), size)
                    : resized(format == ForeignFormat::kfr ? read_kfr(plain) : read_f3_toml(plain), size);
  if (!place.has_own_colours) leave_to_fit(place.recipe.style);
  return place;
}

Place read_png(std::istream& file, std::optional<Size> size) {
  const PngLabels labels = read_png_labels(file, recipe_keyword);
  if (const auto own = labels.under(recipe_keyword); !own.empty())
    return resized({recipe_from_text(own.front()), {}}, size);
  // Converters carry a JPEG's comment over.
  const std::vector<std::string_view> comments = labels.under("Comment");
  if (auto own = recipe_in_comments(std::vector<std::string>(comments.begin(), comments.end())))
    return resized({*std::move(own), {}}, size);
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

Place read_commented(const PictureComments& comments, std::string_view format, std::optional<Size> size) {
  const bool is_whole = comments.damage.empty();
  try {
    if (auto own = recipe_in_comments(comments.texts)) return resized({*std::move(own), {}}, size);
  } catch (const InputError&) {
    if (is_whole) throw;
  }
  // Kalles Fraktaler's text runs on from one comment to the next, so a part of it might pass for the whole.
  if (!is_whole) throw InputError(comments.damage);
  std::string text;
  for (const std::string& comment : comments.texts) {
    text += comment.substr(0, comment.find('\0'));
    if (comment.size() < longest_jpeg_comment && !text.ends_with('\n')) text += '\n';
  }
  if (auto place = read_foreign(normalised_text(text), size ? size : comments.size)) return *std::move(place);
  throw InputError(fmt::format("the {} holds no location; editors and upload sites often strip it", format));
}

std::istream& seekable(std::istream& file, std::string_view format) {
  file.clear();
  if (!file.seekg(0))
    throw InputError(fmt::format("{} cannot be read from a pipe: save it to a file", format));
  return file;
}

}  // namespace

bool starts_a_picture(std::string_view start) {
  return start.starts_with(png_signature) || start.starts_with(jpeg_signature) || starts_a_tiff(start) ||
         start.starts_with(exr_signature);
}

bool has_exr_field(const ExrReader& file) {
  return file.has_channel("N", true) || file.has_channel("N0", true) || file.has_channel("NF", false) ||
         file.has_channel("DEX", false);
}

Place read_exr_place(const ExrReader& file, std::optional<Size> size) {
  if (const auto own = file.attribute(exr_attribute::recipe))
    return resized({recipe_from_text(*own), {}}, size);
  for (const char* name : {exr_attribute::fraktaler_3, exr_attribute::kalles_fraktaler}) {
    auto place = read_foreign(normalised_text(file.attribute(name).value_or("")), size.value_or(file.size()));
    if (!place) continue;
    if (has_exr_field(file)) place->recipe.samples = 1;  // all that they store
    return *std::move(place);
  }
  throw InputError("the EXR holds no location: it is not from Warpbrot, Kalles Fraktaler or Fraktaler 3");
}

Place read_place(std::istream& file, std::optional<Size> size, std::string_view entry) {
  std::string start(png_signature.size(), '\0');
  file.read(start.data(), static_cast<std::streamsize>(start.size()));
  start.resize(file.gcount());
  if (starts_a_picture(start)) refuse_entry(entry);
  if (start == png_signature) return read_png(file, size);
  if (start.starts_with(jpeg_signature)) return read_commented(read_jpeg_comments(file, start), "JPEG", size);
  if (starts_a_tiff(start)) return read_commented(read_tiff_comments(seekable(file, "a TIFF")), "TIFF", size);
  if (start.starts_with(exr_signature)) return read_exr_place(ExrReader(seekable(file, "an EXR")), size);
  refuse_unread_binary(start);
  const std::string text = read_text(file, start);
  try {
    if (auto place = read_foreign(text, size, entry)) return *std::move(place);
    throw InputError(
        "it holds no location: it is not a PNG, JPEG, TIFF, EXR, .kfr, .f3.toml, .xpf or .par file");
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
  const auto [path, entry] = file_and_entry(name_or_path);
  if (!std::filesystem::exists(path, error)) {
    throw InputError(
        fmt::format("{} is neither a file nor a scene ({})", in_quotes(name_or_path), names_in(scenes())));
  }
  try {
    std::ifstream file = open_input(path);
    return read_place(file, size, entry);
  } catch (const InputError& cause) {
    throw InputError(fmt::format("cannot read {}: {}", in_quotes(name_or_path), cause.what()));
  }
}

}  // namespace warpbrot
