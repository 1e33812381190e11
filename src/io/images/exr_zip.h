// An EXR's ZIP compression, by libdeflate. OpenEXR 3.1 uses zlib, which takes several times as long.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace warpbrot {

// As the format has it, what would not shrink comes back plain.
std::string zip_exr_chunk(std::span<const std::uint8_t> plain);

// False unless it fills `plain` exactly. It is for chunks that did shrink.
bool unzip_exr_chunk(std::span<const std::uint8_t> zipped, std::span<std::uint8_t> plain) noexcept;

}  // namespace warpbrot
