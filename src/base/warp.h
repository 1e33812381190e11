#pragma once

namespace warpbrot {

constexpr int warp_size = 32;

}  // namespace warpbrot
