// `basics transfer`: what it costs to move bytes.
#include <fmt/format.h>

#include <cstring>

#include "base/memory.h"
#include "lab/bench/gpu_bench.h"
#include "lab/experiments/basics/basics.h"

namespace warpbrot::lab {
namespace {

using Byte = std::uint8_t;
constexpr Column pieces{"pieces", "copies", Format::whole};
constexpr Column row_bytes{"row_bytes", "bytes in a row", Format::whole};
constexpr std::size_t mebibyte = 1 << 20;

class Transfers {
 public:
  Transfers(Lab& lab, std::size_t largest)
      : lab_(lab),
        stream_(lab.gpu->stream()),
        largest_(largest),
        pageable_(2 * largest),
        pinned_(2 * largest),
        device_(2 * largest) {
    for (std::size_t i = 0; i < largest; ++i) pageable_[i] = static_cast<Byte>((i * 2654435761U >> 13) % 255);
    std::copy_n(pageable_.data(), largest, pinned_.data());
    gpu::copy(pinned_.data(), device_.data(), largest, stream_);
  }

  void by_size() {
    Table& table = lab_.report.add_table("size", "One copy, by its size",
                                         {column::bytes, column::ms, column::spread, column::bandwidth});
    table.charts = {{column::bytes, column::ms, true, true}, {column::bytes, column::bandwidth, true, true}};
    const auto sweep = [&](const char* name, const std::vector<Route>& routes) {
      for (const std::size_t size :
           {std::size_t{4}, std::size_t{1024}, mebibyte / 16, mebibyte, 16 * mebibyte, largest_}) {
        measure(add_series_row(table, name, Backend::cuda, column::bytes, size), routes, size, [&] {
          for (const Route& route : routes)
            gpu::copy(route.from, route.to, size, &route == routes.data() ? stream_ : second_stream_);
        });
      }
      return *table.rows.back()[column::bandwidth];
    };
    const Route up{pinned_.data(), target(device_.data())};
    const Route down{device_.data(), target(pinned_.data())};
    const double pageable = sweep("host to device, pageable", {{pageable_.data(), up.to}});
    const double pinned = sweep("host to device, pinned", {up});
    sweep("device to host, pageable", {{down.from, target(pageable_.data())}});
    sweep("device to host, pinned", {down});
    if (lab_.device->copy_engines >= 2)
      sweep("both at once, pinned", {up, down});
    else
      lab_.report.advise("Both directions at once: this GPU has fewer than two copy engines.");
    const double inside = sweep("device to device", {{down.from, up.to}});
    lab_.report.verdict.push_back(
        fmt::format("Even four bytes take {:.1f} microseconds. A large upload moves {:.1f} GB/s from pinned "
                    "memory and {:.1f} from pageable; a copy within the GPU, {:.0f}.",
                    1000 * *table.number("host to device, pinned", column::ms), pinned, pageable, inside));
  }

  void by_pieces() {
    constexpr std::size_t size = 16 * mebibyte;
    Table& table = lab_.report.add_table("pieces", "16 MiB to the device, pinned, in many copies or in one",
                                         {pieces, column::ms, column::spread, column::bandwidth});
    const Route up{pinned_.data(), target(device_.data())};
    for (const std::size_t count : {1, 16, 256, 4096, 16384}) {
      Row& row = table.add(fmt::format("{} KiB each", size / count / 1024), Backend::cuda);
      row.set(pieces, count);
      measure(row, {up}, size, [&] {
        for (std::size_t at = 0; at < size; at += size / count)
          gpu::copy(up.from + at, up.to + at, size / count, stream_);
      });
    }
    lab_.report.verdict.push_back(
        fmt::format("One large copy runs {} 16384 small ones.",
                    compared(*table.rows.front()[column::ms], *table.rows.back()[column::ms])));
  }

  void pitched() {
    Table& table = lab_.report.add_table(
        "pitched", "A picture of 4 MB to the device, pinned, into rows padded to 512 bytes",
        {row_bytes, column::ms, column::spread, column::bandwidth});
    constexpr std::size_t size = 4'000'000;
    const Route up{pinned_.data(), target(device_.data())};
    measure(table.add("unpadded, one copy", Backend::cuda), {up}, size,
            [&] { gpu::copy(up.from, up.to, size, stream_); });
    for (const std::size_t width : {4000, 200}) {
      const std::size_t pitch = (width + 511) / 512 * 512;
      for (const bool by_row : {false, true}) {
        Row& row = table.add(by_row ? "a copy for each row" : "one 2-D copy", Backend::cuda);
        row.set(row_bytes, width);
        const auto queue = [&] {
          if (!by_row) return gpu::copy_rows(up.from, width, up.to, pitch, width, size / width, stream_);
          for (std::size_t y = 0; y < size / width; ++y)
            gpu::copy(up.from + y * width, up.to + y * pitch, width, stream_);
        };
        measure(row, {up}, size, queue, width, pitch);
      }
    }
  }

 private:
  struct Route {
    const Byte* from;
    Byte* to;
  };

  // Each buffer holds the pattern, then as much room to copy into.
  [[nodiscard]] Byte* target(Byte* buffer) const { return buffer + largest_; }

  void measure(Row& row, const std::vector<Route>& routes, std::size_t size,
               const std::function<void()>& queue, std::size_t width = 0, std::size_t pitch = 0) {
    if (width == 0) width = pitch = size;
    const std::size_t extent = size / width * pitch;
    const auto poison = [&] {
      for (const Route& route : routes) {
        if (route.to == target(device_.data()))
          gpu::fill_bytes(route.to, extent, 0xff, stream_);
        else
          std::memset(route.to, 0xff, extent);
      }
      stream_.wait();
    };
    const auto arrived = [&](const Route& route) {
      const std::vector<Byte> fetched =
          route.to == target(device_.data()) ? gpu::download(route.to, extent, stream_) : std::vector<Byte>();
      const Byte* const got = fetched.empty() ? route.to : fetched.data();
      for (std::size_t y = 0; y < size / width; ++y) {
        if (std::memcmp(got + y * pitch, &pageable_[y * width], width) != 0) return false;
      }
      return true;
    };
    const auto run = [&] {
      queue();
      stream_.wait();
      if (routes.size() > 1) second_stream_.wait();
    };
    lab_.measure_on_cpu(
        row, {poison, run, [&] { return std::all_of(routes.begin(), routes.end(), arrived); }}, 300);
    set_bandwidth(row, static_cast<double>(size * routes.size()));
  }

  Lab& lab_;
  const gpu::Stream& stream_;
  gpu::Stream second_stream_;
  std::size_t largest_;
  std::vector<Byte> pageable_;
  gpu::PinnedBuffer<Byte> pinned_;
  gpu::DeviceBuffer<Byte> device_;
};

}  // namespace

void basics_transfer(Lab& lab) {
  lab.report.experiment = "transfer";
  lab.report.title = "Moving bytes to, from and within the GPU";
  lab.report.legend.emplace_back(
      "ms: by the host's clock, until the bytes have arrived. Every copy is compared with its source first.");
  lab.describe_shared_memory();
  // Seven buffers of this size, and some to spare.
  const bool roomy = std::min(available_memory(), gpu::free_memory()) > 10.0 * 256 * mebibyte;
  if (!roomy) lab.report.advise("Copies above 32 MiB: there is too little free memory.");
  {
    Transfers transfers(lab, (roomy ? 256 : 32) * mebibyte);
    transfers.by_size();
    transfers.by_pieces();
    transfers.pitched();
  }
  measure_palette_reads(lab);
}

}  // namespace warpbrot::lab
