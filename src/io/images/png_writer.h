#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/thread_pool.h"
#include "io/images/png_text.h"
#include "model/image.h"

namespace warpbrot {

// The pixels go into one chunk, which holds less than 2 GiB. Throws InputError for a size past that.
void require_png_fits(int width, int height);

// Of 8 bits. With `pair`, two threads share a large picture; a pool of one gives the same bytes.
std::string encode_png(const Image& image, std::span<const PngText> texts = {}, std::optional<int> dpi = {},
                       ThreadPool* pair = nullptr);

}  // namespace warpbrot
