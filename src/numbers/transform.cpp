#include "numbers/transform.h"

#include <numbers>

namespace warpbrot {

Transform::Transform(int part_count, int coefficients_in_a_part)
    : parts(part_count), part_length(coefficients_in_a_part) {
  // Angles are whole numbers of 1 / length turns.
  const auto root = [this](int angle) {
    const long double radians = 2 * std::numbers::pi_v<long double> * (angle % length()) / length();
    return Complex<double>{static_cast<double>(std::cos(radians)), static_cast<double>(std::sin(radians))};
  };
  std::vector<int> angles;
  for (int part = 0; part < parts; ++part) roots.push_back(root(angles.emplace_back(part * part_length)));
  for (int block = 0; block < first_twiddles(length(), parts); ++block) {
    const int angle = angles[block] / 4;
    twiddles.push_back({root(angle), root(2 * angle), root(3 * angle)});
    for (int k = 0; k < 4; ++k) angles.push_back(angle + k * (length() / 4));
  }
}

}  // namespace warpbrot
