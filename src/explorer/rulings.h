// The columns of a lattice, or its rows: where each truly lies, and where more are needed.
#pragma once

#include <cstdint>
#include <vector>

namespace warpbrot::explorer {

// At most one lies in each pixel. Positions are in pixels from the picture's edge.
class Rulings {
 public:
  struct Line {
    double at;
    int slot;  // where its samples are stored, which never changes
  };

  struct Wish {
    Line line;
    double gap;  // that it would split
  };

  // The lines on either side of a pixel's centre.
  struct Tap {
    int before;
    int after;
    std::uint32_t weight;  // of `after`, out of 256
    float gap;             // between them; beyond the last line, twice the way to it

    [[nodiscard]] int nearest() const { return weight < 128 ? before : after; }
  };

  Rulings() = default;
  // One in the middle of every `stride`th pixel.
  Rulings(int pixels, int stride);

  // Drops those that leave the picture or crowd into one pixel.
  void move(double origin, double scale);
  // A line for each pixel that has none, those first that help most.
  [[nodiscard]] std::vector<Wish> wishes() const;
  void add(const std::vector<Line>& lines);

  // In order.
  [[nodiscard]] const std::vector<Line>& all() const { return lines_; }
  [[nodiscard]] int slots_in_use() const;
  // One for each pixel. There must be a line.
  [[nodiscard]] std::vector<Tap> taps() const;

 private:
  int pixels_ = 0;
  std::vector<Line> lines_;
};

}  // namespace warpbrot::explorer
