#include "explorer/keeper.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"

namespace warpbrot::explorer {

Keeper::Keeper(std::filesystem::path file, std::function<void(const std::string&)> tell)
    : file_(std::move(file)), tell_(std::move(tell)) {
  try {
    if (!file_.empty()) state_ = load_explorer_state(file_, tell_);
  } catch (const Error& error) {
    file_.clear();
    tell_(error.what());
  }
  earlier_view_ = state_.last_view;
}

void Keeper::note_view(const Recipe& recipe) {
  if (state_.last_view == recipe) return;
  state_.last_view = recipe;
  changed_ = true;
}

void Keeper::note_file(const std::filesystem::path& path) {
  constexpr std::size_t most_files = 10;
  std::error_code ignored;
  const std::string whole = std::filesystem::absolute(path, ignored).lexically_normal();
  std::vector<std::string>& files = state_.recent_files;
  std::erase(files, whole);
  files.insert(files.begin(), whole);
  if (files.size() > most_files) files.resize(most_files);
  changed_ = true;
}

Palette Keeper::note_palette(Palette palette) {
  const std::vector<Palette>& listed = state_.palettes;
  if (std::ranges::count(builtin_palettes(), palette) > 0) return palette;
  const std::string stem = palette.name;
  for (int number = 2; std::ranges::count(listed, palette) == 0; ++number) {
    if (std::ranges::count(listed, palette.name, &Palette::name) == 0)
      exchange({palette.name, palette});
    else
      palette.name = fmt::format("{} ({})", stem, number);
  }
  return palette;
}

Swatch Keeper::exchange(const Swatch& swatch) {
  constexpr std::size_t most_palettes = 64;
  std::vector<Palette>& listed = state_.palettes;
  const auto namesake = std::ranges::find(listed, swatch.name, &Palette::name);
  Swatch before{swatch.name, {}, std::min(swatch.index, listed.size())};
  if (namesake != listed.end()) {
    before = {swatch.name, *namesake, static_cast<std::size_t>(namesake - listed.begin())};
    listed.erase(namesake);
  }
  if (swatch.palette)
    listed.insert(listed.begin() + static_cast<std::ptrdiff_t>(before.index), *swatch.palette);
  if (listed.size() > most_palettes) listed.erase(listed.begin());
  changed_ = true;
  return before;
}

void Keeper::conclude_writing() {
  try {
    if (writing_.valid()) writing_.get();
  } catch (const std::exception& error) {
    file_.clear();
    tell_(fmt::format("The last view will not be kept: {}.", error.what()));
  }
}

void Keeper::advance(bool at_rest) {
  constexpr double longest_delay_ms = 2000;
  if (writing_.valid() && writing_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout) return;
  conclude_writing();
  if (!changed_ || file_.empty() || (!at_rest && since_written_.ms() < longest_delay_ms)) return;
  changed_ = false;
  since_written_ = {};
  writing_ = std::async(std::launch::async | std::launch::deferred, save_explorer_state, file_, state_);
}

void Keeper::finish() {
  conclude_writing();
  advance(true);
  conclude_writing();
}

}  // namespace warpbrot::explorer
