// A libFuzzer target for each reader, chosen by WARPBROT_FUZZ_TARGET. A reader may throw InputError and
// nothing else, its message is one line, and what it accepts survives being saved.
#include <array>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <sstream>

#include "base/text.h"
#include "base/text_file.h"
#include "colour/gradient.h"
#include "io/images/jpeg_reader.h"
#include "io/images/tiff_file.h"
#include "io/locations/f3_toml.h"
#include "io/locations/kfr.h"
#include "io/locations/par.h"
#include "io/locations/recipe_text.h"
#include "io/locations/stored_field.h"
#include "io/locations/xpf.h"
#include "io/palettes/palette_file.h"
#include "simt/machine/program.h"

namespace warpbrot {
namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

Place place_in(const std::string& bytes) {
  std::istringstream file(bytes);
  return read_place(file);
}

void check(const Place& place) {
  const Recipe& recipe = place.recipe;
  try {
    require(recipe_from_text(recipe_to_text(recipe)).view == recipe.view);
    if (recipe.view.formula().is_julia) return;
    for (const std::string& text : {kfr_text(recipe), f3_toml_text(recipe)}) {
      // They hold a stretch as a logarithm, and its angle in their own terms.
      View view = place_in(text).recipe.view;
      require(std::abs(view.stretch / recipe.view.stretch - 1) < 1e-11);
      require(view.stretch == 1 ||
              std::abs(std::remainder(view.stretch_angle - recipe.view.stretch_angle, 180)) < 1e-5);
      view.stretch = recipe.view.stretch;
      view.stretch_angle = recipe.view.stretch_angle;
      require(view == recipe.view);
    }
  } catch (const InputError&) {
    std::abort();
  }
}

void check_par(const std::string& bytes) {
  const std::string text = normalised_text(bytes);
  const std::size_t brace = text.find('{');
  // The name of the first entry, if it has one.
  const std::string_view before = trimmed(std::string_view(text).substr(0, brace));
  check(read_par(text, before.substr(before.rfind('\n') + 1)));
}

void check_palette(const std::string& bytes) {
  Palette palette = read_palette(normalised_text(bytes));
  palette.name = "custom";
  require(!palette.keys.empty() && parse_palette(palette_text(palette)) == palette);
  require(std::ranges::all_of(palette_planes(palette), [](float light) { return light >= 0 && light <= 1; }));
}

// Mutation cannot get past a checksum, so the input is also tried as the content of a sound chunk.
void check_png(const std::string& bytes) {
  if (bytes.starts_with(png_signature) || bytes.empty()) return check(place_in(bytes));
  constexpr std::array<std::string_view, 3> types{"tEXt", "zTXt", "iTXt"};
  const std::string keyword = bytes.front() == '{' ? "Warpbrot" : "Comment";
  const std::string header = big_endian(6) + big_endian(2) + std::string("\x08\x02\0\0\0", 5);
  check(place_in(std::string(png_signature) + png_chunk("IHDR", header) +
                 png_chunk(types[bytes.size() % types.size()], keyword + '\0' + bytes)));
}

void check_jpeg(const std::string& bytes) {
  if (bytes.starts_with(jpeg_signature)) return check(place_in(bytes));
  const std::string comment = "\xff\xfe" + big_endian(bytes.size() + 2).substr(2) + bytes;
  check(place_in("\xff\xd8" + comment + "\xff\xda"));
}

void check_tiff(const std::string& bytes) {
  if (starts_a_tiff(bytes)) check(place_in(bytes));
}

// What is read must be safe to shade.
void check_exr(const std::string& bytes) {
  if (!bytes.starts_with(exr_signature)) return;
  check(place_in(bytes));
  StoredField stored(std::make_unique<std::istringstream>(bytes), "fuzz.exr");
  stored.prepare({}, {});
  const View& view = stored.recipe().view;
  Field row(view.width, 1, stored.channels());
  const FieldSpan span = row.span();
  ThreadPool pool(1);
  for (const int y : {0, view.height - 1}) {
    stored.read(y, 1, {&span, 1}, pool);
    for (int x = 0; x < view.width; ++x) {
      const Sample sample = span.read(x);
      require(sample.count <= view.iterations);
      for (const float value : sample.values) require(std::isfinite(value));
    }
  }
}

void check_ptx(const std::string& bytes) {
  const simt::ptx::Module module = simt::ptx::parse(bytes);
  for (const simt::ptx::Function& function : module.functions) {
    if (function.is_kernel) simt::link(module, function, {}, [](const std::string&) { return 0; });
  }
}

struct Target {
  std::string_view name;
  void (*run)(const std::string& bytes);
};

constexpr std::array<Target, 11> targets{{
    {"kfr", [](const std::string& bytes) { check(read_kfr(normalised_text(bytes))); }},
    {"f3", [](const std::string& bytes) { check(read_f3_toml(normalised_text(bytes))); }},
    {"xpf",
     [](const std::string& bytes) {
       check(read_xpf(normalised_text(bytes), {640, 480}));
     }},
    {"par", check_par},
    {"recipe",
     [](const std::string& bytes) {
       check({recipe_from_text(bytes), {}});
     }},
    {"palette", check_palette},
    {"png", check_png},
    {"jpeg", check_jpeg},
    {"tiff", check_tiff},
    {"exr", check_exr},
    {"ptx", check_ptx},
}};

const Target& chosen_target() {
  const char* const name = std::getenv("WARPBROT_FUZZ_TARGET");
  return named(targets, name != nullptr ? name : "", "WARPBROT_FUZZ_TARGET");
}

}  // namespace
}  // namespace warpbrot

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const warpbrot::Target& target = warpbrot::chosen_target();
  try {
    target.run(std::string(data, data + size));
  } catch (const warpbrot::InputError& error) {
    warpbrot::require(std::string_view(error.what()).find('\n') == std::string_view::npos);
  }
  return 0;
}
