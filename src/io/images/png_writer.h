#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/images/png_text.h"
#include "model/image.h"

namespace warpbrot {

// stb_image_write counts bytes in an int. Throws InputError for a size past that.
void require_png_fits(int width, int height);

std::string encode_png(const Image& image, std::span<const PngText> texts = {});

}  // namespace warpbrot
