#include "io/images/npy_writer.h"

#include <fmt/format.h>

#include <bit>
#include <limits>
#include <vector>

namespace warpbrot {
namespace {

static_assert(std::endian::native == std::endian::little);

template <typename T>
void write_elements(OutputFile& file, std::span<const T> elements) {
  file.write({reinterpret_cast<const std::uint8_t*>(elements.data()), elements.size_bytes()});
}

}  // namespace

NpyWriter::NpyWriter(OutputFile& file, const View& view)
    : file_(file), wide_(view.iterations > std::numeric_limits<std::uint32_t>::max()) {
  // Padded so that the data starts at a multiple of 64 bytes; 118 is the length of what follows it.
  const std::string description =
      fmt::format("{{'descr': '<u{}', 'fortran_order': False, 'shape': ({}, {}), }}", wide_ ? 8 : 4,
                  view.height, view.width);
  file_.write(fmt::format("{}NUMPY{}{}{}{}{:<117}\n", '\x93', '\1', '\0', char{118}, '\0', description));
}

void NpyWriter::append(std::span<const std::uint64_t> counts) {
  if (wide_) return write_elements(file_, counts);
  constexpr std::size_t batch = 1 << 16;
  for (std::size_t at = 0; at < counts.size(); at += batch) {
    const auto part = counts.subspan(at, std::min(batch, counts.size() - at));
    const std::vector<std::uint32_t> narrow(part.begin(), part.end());
    write_elements(file_, std::span(narrow));
  }
}

}  // namespace warpbrot
