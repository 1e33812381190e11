// The frames of a journey through several places.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "jobs/flight.h"
#include "jobs/zoom_path.h"

namespace warpbrot {

// Gives the places what a film cannot change on the way: one size, flip, radius, precision and count of
// samples. Returns a note for each thing that it changed. Throws InputError if their formulas differ.
std::vector<std::string> make_alike(std::vector<Recipe>& places);

struct Pace {
  double fps = 30;
  std::optional<int> frames = {};  // with the holds; else two doublings a second
  std::vector<std::optional<double>> holds =
      {};                             // seconds, for each place; else one, or less in a short film
  std::optional<Easing> easing = {};  // of each leg; else steady, with a soft start and stop
  double turn = 0;                    // degrees, on top of the places' own rotations
};

// Where the camera is, in numbers that are quick to compute at any depth.
struct Pose {
  std::size_t place;  // the nearest
  double log2_zoom;
  Complex<double> offset;  // of the centre from the place's, in heights of the view
  double rotation;
  std::uint64_t limit;
  Blend blend;
  std::optional<int> resting_since = {};  // the frame at which it arrived, if it is at the place
  Complex<double> julia_offset = {};      // as `offset`
  double share = 0;                       // of the leg
};

class Tour {
 public:
  // Of at least two places that are alike. Throws InputError if the frames are too few or too many.
  Tour(std::vector<Recipe> places, const Pace& pace);

  [[nodiscard]] int frames() const { return stops_.back().departure + 1; }
  // Their limits and styles may be changed.
  [[nodiscard]] std::span<Recipe> places() { return places_; }
  [[nodiscard]] std::span<const Recipe> places() const { return places_; }

  [[nodiscard]] Pose pose(int index) const;
  [[nodiscard]] Shot shot(int index) const;
  // Whether every frame is a turned and scaled part of one picture, as keyframes need.
  [[nodiscard]] bool is_rigid() const;
  // A plain zoom into the place, from as far out as the tour gets on either side of it.
  [[nodiscard]] ZoomPath approach(std::size_t place) const;
  // All that decides its frames.
  [[nodiscard]] std::string text() const;

 private:
  struct Stop {
    int arrival;
    int departure;
    double rotation;  // not wrapped, so that it can be interpolated
  };

  [[nodiscard]] double eased(double time, int leg_frames) const;

  std::vector<Recipe> places_;
  std::vector<Flight> legs_;
  std::vector<Stop> stops_;
  std::optional<Easing> easing_;
  double fps_;
};

}  // namespace warpbrot
