// How an engine gets a perturbed view's tables. They are built piece by piece, so those of a long orbit can
// go straight to a GPU, and the host never holds them.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <mutex>
#include <span>

#include "base/memory.h"
#include "base/progress.h"
#include "fractal/deep_tables.h"

namespace warpbrot {

struct TableSizes {
  int length = 0;
  int levels = 0;
  int blas = 0;
  int series = 0;
  bool has_excess = false;
  bool are_folded = false;  // the BLAs
  bool has_parts = false;
  int critical_length = length;
  int first_index = 0;

  [[nodiscard]] std::size_t values() const { return std::size_t{1} + length + block_steps; }
};

// A run of each array. A later piece may fill a gap in an earlier one.
template <typename N>
struct TablePiece {
  int first_index = 0;
  std::span<const N> orbit = {};
  std::span<const N> excess = {};
  int first_bla = 0;
  std::span<const Bla<N>> blas = {};
  std::span<const BlaRadii> radii = {};
  int first_series = 0;
  std::span<const Series<N>> series = {};
  std::span<const BlaRadii> series_radii = {};
  std::span<const FoldedBla<N>> folded_blas = {};
  std::span<const Partwise<PartOf<N>>> parts = {};
};

// The arrays, in any kind of memory. An Array<T> has reserve() and data().
template <typename N, template <typename> class Array>
struct TableArrays {
  Array<N> orbit;
  Array<N> excess;
  Array<Bla<N>> blas;
  Array<BlaRadii> radii;
  Array<Series<N>> series;
  Array<BlaRadii> series_radii;
  Array<FoldedBla<N>> folded_blas;
  Array<Partwise<PartOf<N>>> parts;

  void reserve(const TableSizes& sizes) {
    orbit.reserve(sizes.values());
    excess.reserve(sizes.has_excess ? sizes.values() : 0);
    parts.reserve(sizes.has_parts ? sizes.values() : 0);
    blas.reserve(sizes.are_folded ? 0 : sizes.blas);
    folded_blas.reserve(sizes.are_folded ? sizes.blas : 0);
    radii.reserve(sizes.blas);
    series.reserve(sizes.series);
    series_radii.reserve(sizes.series);
  }

  // `copy(span, pointer)` moves one run.
  template <typename Copy>
  void put(const TablePiece<N>& piece, Copy copy) const {
    const auto run = [&](auto from, const auto& to, int first) {
      if (!from.empty()) copy(from, to.data() + first);
    };
    run(piece.orbit, orbit, piece.first_index);
    run(piece.excess, excess, piece.first_index);
    run(piece.parts, parts, piece.first_index);
    run(piece.blas, blas, piece.first_bla);
    run(piece.folded_blas, folded_blas, piece.first_bla);
    run(piece.radii, radii, piece.first_bla);
    run(piece.series, series, piece.first_series);
    run(piece.series_radii, series_radii, piece.first_series);
  }

  [[nodiscard]] TableSpans<N> spans(const TableSizes& sizes) const {
    return {orbit.data(),          sizes.has_excess ? excess.data() : nullptr,
            blas.data(),           radii.data(),
            series.data(),         series_radii.data(),
            sizes.length,          sizes.levels,
            folded_blas.data(),    parts.data(),
            sizes.critical_length, sizes.first_index};
  }
};

// Every member is safe from any thread.
template <typename N>
class TableSource {
 public:
  // It is called from several threads at once.
  using Sink = std::function<void(const TablePiece<N>&)>;
  using Build = std::function<void(const Sink&, const Progress&)>;

  TableSource(TableSizes sizes, Build build) : sizes_(sizes), build_(std::move(build)) {}

  [[nodiscard]] const TableSizes& sizes() const { return sizes_; }

  [[nodiscard]] double bytes() const {
    const std::size_t value = sizeof(N) + (sizes_.has_parts ? sizeof(Partwise<PartOf<N>>) : 0);
    const std::size_t bla = sizes_.are_folded ? sizeof(FoldedBla<N>) : sizeof(Bla<N>);
    return static_cast<double>(sizes_.values() * value + sizes_.blas * (bla + sizeof(BlaRadii)) +
                               sizes_.series * (sizeof(Series<N>) + sizeof(BlaRadii)));
  }

  // Builds them the first time.
  TableSpans<N> on_host(const Progress& progress) const {
    const std::lock_guard lock(mutex_);
    if (!is_on_host_) {
      const double bytes = this->bytes();
      if (bytes > 0x1p26) require_memory(bytes, "the tables of so long a reference orbit");
      host_.reserve(sizes_);
      const auto copy = [](auto from, auto* to) { std::ranges::copy(from, to); };
      build_([&](const TablePiece<N>& piece) { host_.put(piece, copy); }, progress);
      is_on_host_ = true;
    }
    return host_.spans(sizes_);
  }

  // From the host's copy if there is one.
  void send(const Sink& sink, const Progress& progress) const {
    const std::lock_guard lock(mutex_);
    if (!is_on_host_) return build_(sink, progress);
    const auto blas = static_cast<std::size_t>(sizes_.blas);
    const auto series = static_cast<std::size_t>(sizes_.series);
    sink({0,
          {host_.orbit.data(), sizes_.values()},
          {host_.excess.data(), sizes_.has_excess ? sizes_.values() : 0},
          0,
          {host_.blas.data(), sizes_.are_folded ? 0 : blas},
          {host_.radii.data(), blas},
          0,
          {host_.series.data(), series},
          {host_.series_radii.data(), series},
          {host_.folded_blas.data(), sizes_.are_folded ? blas : 0},
          {host_.parts.data(), sizes_.has_parts ? sizes_.values() : 0}});
  }

 private:
  // Unlike a vector, it leaves the first touch of each page to the thread that fills it.
  template <typename T>
  class HostArray {
   public:
    void reserve(std::size_t size) {
      data_ = std::make_unique_for_overwrite<T[]>(size);
    }  // NOLINT(*-c-arrays)
    [[nodiscard]] T* data() const { return data_.get(); }

   private:
    std::unique_ptr<T[]> data_;  // NOLINT(*-c-arrays)
  };

  TableSizes sizes_;
  Build build_;
  mutable std::mutex mutex_;
  mutable TableArrays<N, HostArray> host_;
  mutable bool is_on_host_ = false;
};

struct DeepTables {
  template <typename N>
  DeepTables(std::in_place_type_t<TableSource<N>> type, TableSizes sizes,
             typename TableSource<N>::Build build)
      : typed(type, sizes, std::move(build)) {}

  ForAnyDeepType<TableSource> typed;

  // Throws if they were made for another precision.
  template <typename N>
  [[nodiscard]] TableSpans<N> on_host(const Progress& progress) const {
    return std::get<TableSource<N>>(typed).on_host(progress);
  }
};

}  // namespace warpbrot
