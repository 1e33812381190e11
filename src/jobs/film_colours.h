// The colours of each frame of a film.
//
// A place has one mapping from counts to colours for all its frames, so a point keeps its colour as the
// camera moves. Two places' shadings are cross-faded: blending their numbers would spin the palette.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "jobs/film_path.h"
#include "model/image.h"

namespace warpbrot {

// Whether a film has anything to fit in this style.
bool follows_the_view(const Style& style);

// The views of a zoom whose censuses its colours are fitted to, from the widest to the deepest. They do not
// depend on its size or its length.
std::vector<Recipe> views_to_sample(const ZoomPath& approach);

// What a frame shows.
struct Look {
  Recipe recipe;                    // with the style that has the larger share
  std::optional<Style> other = {};  // during a cross-fade
  double share = 0;                 // of the other

  bool operator==(const Look&) const = default;
};

class FilmColours {
 public:
  // `censuses` has a list for each place: one of each of its views_to_sample(), if it follows the view.
  FilmColours(const FilmPath& path, const std::vector<std::vector<Census>>& censuses);
  // From text(). Throws InputError.
  FilmColours(const FilmPath& path, const std::string& text);
  [[nodiscard]] std::string text() const;

  [[nodiscard]] Look look(const Shot& shot, int index) const;

 private:
  struct Fitted {
    Recipe recipe;
    // Where wider views are crowded, the outline pales between two depths, which are log2 of a zoom.
    double pale_opacity = 0;
    double own_depth = 0;
    double pale_depth = 0;
    // Stripes lose contrast as orbits grow, so each depth has its own density. A value at `pivot` keeps its
    // colour.
    std::map<double, double> densities = {};
    double pivot = 0;
  };

  static Fitted fit(const ZoomPath& approach, const std::vector<Census>& censuses);
  [[nodiscard]] Style style_of(std::size_t place, const View& view, int index) const;

  std::vector<Fitted> places_;
  double cycles_;
  int frames_;
};

// Mixes `share` of `other` into `image`, in linear light.
void cross_fade(Image& image, const Image& other, double share);

}  // namespace warpbrot
