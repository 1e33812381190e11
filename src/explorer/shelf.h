// The fields of a settled view that another colouring could not use, kept so that going back iterates
// nothing.
#pragma once

#include <algorithm>
#include <deque>
#include <optional>
#include <utility>

#include "base/memory.h"
#include "jobs/field_store.h"

namespace warpbrot::explorer {

struct Fields {
  FieldKind kind{Channels::tracked(), {}};
  Field centres;
  std::vector<Field> layers;  // of the finishing pass

  [[nodiscard]] bool serve(const Shading& shading) const { return centres.width > 0 && kind.serves(shading); }
  [[nodiscard]] double bytes() const {
    return kind.channels.bytes_per_sample() * static_cast<double>(centres.count.size() * (1 + layers.size()));
  }
};

class Shelf {
 public:
  // Takes them, unless memory is short. The oldest make room.
  void put(Fields& fields) {
    constexpr double most_bytes = 1 << 30;
    double bytes = fields.bytes();
    for (const Fields& other : kept_) bytes += other.bytes();
    for (; !kept_.empty() && bytes > most_bytes; kept_.pop_front()) bytes -= kept_.front().bytes();
    if (available_memory() > 4 * fields.bytes()) kept_.push_back(std::exchange(fields, {}));
  }

  std::optional<Fields> take(const Shading& shading) {
    const auto found =
        std::ranges::find_if(kept_, [&](const Fields& fields) { return fields.serve(shading); });
    if (found == kept_.end()) return std::nullopt;
    Fields fields = std::move(*found);
    kept_.erase(found);
    return fields;
  }

  void clear() { kept_.clear(); }

 private:
  std::deque<Fields> kept_;
};

}  // namespace warpbrot::explorer
