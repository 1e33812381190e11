// The way from one view to another: out as far as needed, across, and in.
//
// It is the path of van Wijk and Nuij's "Smooth and efficient zooming and panning": a half circle over the
// line between the centres, with the view's height as the altitude. At a steady pace along it, the picture
// flows steadily. Points are given in logarithms and from the nearer end, so doubles serve at any depth.
// A Julia parameter moves as the centre does, so at depth the camera pulls out before the set changes.
#pragma once

#include "model/view.h"
#include "numbers/complex.h"

namespace warpbrot {

class Flight {
 public:
  Flight(const View& from, const View& to);

  struct Point {
    bool is_nearer_to_end;
    double log2_zoom;
    Complex<double> offset;  // of the centre from that of the nearer end, in heights of the view; at most 1/2
    Complex<double> julia_offset;  // the same for the Julia parameter
  };
  // `share` runs from 0 to 1.
  [[nodiscard]] Point at(double share) const;

  // A zoom with no pan is as long as its doublings.
  [[nodiscard]] double doublings() const;
  [[nodiscard]] double widest_log2_zoom() const;
  // The share at which the ends are equally near.
  [[nodiscard]] double crossing() const { return crossing_; }

 private:
  [[nodiscard]] double log2_zoom_at(double angle) const;

  double first_log2_zoom_ = 0;
  // Hyperbolic angles along the half circle, whose top is at 0.
  double first_angle_ = 0;
  double last_angle_ = 0;
  Complex<double> direction_{0, 0};
  Complex<double> julia_direction_{0, 0};
  double crossing_ = 0;
};

}  // namespace warpbrot
