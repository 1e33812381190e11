// Undo and redo.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <utility>

#include "explorer/keeper.h"
#include "io/locations/bookmarks.h"

namespace warpbrot::explorer {

// What one step puts back. It holds only what the step changed, so undoing a colour leaves the samples alone.
struct Moment {
  struct Deletion {
    Bookmark bookmark;
    std::size_t index;
    bool restores;  // or else deletes it again

    bool operator==(const Deletion&) const = default;
  };

  std::optional<View> view = {};
  std::optional<Style> style = {};
  std::optional<Deletion> deletion = {};
  std::optional<Swatch> swatch = {};
  std::optional<bool> follow_limit = {};

  bool operator==(const Moment&) const = default;
};

class History {
 public:
  // Puts a moment back, and returns the one that it replaced. If it throws, the step stays.
  using Exchange = std::function<Moment(const Moment&)>;

  void record(Moment moment) {
    constexpr std::size_t longest = 200;
    if (past_.empty() || past_.back() != moment) past_.push_back(std::move(moment));
    if (past_.size() > longest) past_.pop_front();
    future_.clear();
  }
  void undo(const Exchange& exchange) { step(past_, future_, exchange); }
  void redo(const Exchange& exchange) { step(future_, past_, exchange); }

  [[nodiscard]] bool can_undo() const { return !past_.empty(); }
  [[nodiscard]] bool can_redo() const { return !future_.empty(); }

 private:
  static void step(std::deque<Moment>& from, std::deque<Moment>& to, const Exchange& exchange) {
    if (from.empty()) return;
    to.push_back(exchange(from.back()));
    from.pop_back();
  }

  std::deque<Moment> past_;
  std::deque<Moment> future_;
};

}  // namespace warpbrot::explorer
