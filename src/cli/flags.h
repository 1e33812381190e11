// The groups of flags that several commands share.
#pragma once

#include <array>

#include "cli/command.h"
#include "io/locations/place.h"
#include "model/recipe.h"
#include "render/plan.h"

namespace warpbrot::cli {

struct ViewFlags {
  Text re, im, zoom, size, iterations, escape_radius, rotate;
  bool flip = false;
  bool no_flip = false;

  Options options();
  void apply(View& view) const;
  [[nodiscard]] bool automatic_iterations() const;
};

struct ColourFlags {
  Text palette, samples;
  std::array<Text, style_settings.size()> settings;

  Options options();
  void apply(Recipe& recipe) const;
};

struct EngineFlags {
  Text backend, precision, kernel, threads, device;
  bool no_shortcuts = false;

  Options options();
  // For commands that do not iterate the Mandelbrot set.
  Options hardware_options();
  [[nodiscard]] EngineOptions read() const;
};

// PLACE and everything that overrides it.
struct PictureFlags {
  ViewFlags view;
  ColourFlags colour;
  EngineFlags engine;

  static Option place_option(Text& place);
  Options options() { return view.options() + colour.options() + engine.options(); }
  [[nodiscard]] Place place(const Text& name) const;
  // Prints the place's notes. `--iterations auto` is left for the caller, since it takes time.
  [[nodiscard]] Recipe recipe(const Text& name) const;
};

}  // namespace warpbrot::cli
