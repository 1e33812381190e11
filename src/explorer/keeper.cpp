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

void Keeper::note_palette(const Palette& palette) {
  constexpr std::size_t most_palettes = 64;
  std::vector<Palette>& palettes = state_.palettes;
  if (std::ranges::count(builtin_palettes(), palette) + std::ranges::count(palettes, palette) > 0) return;
  const auto namesake = std::ranges::find(palettes, palette.name, &Palette::name);
  (namesake != palettes.end() ? *namesake : palettes.emplace_back()) = palette;
  if (palettes.size() > most_palettes) palettes.erase(palettes.begin());
  changed_ = true;
}

void Keeper::forget_palette(const std::string& name) {
  std::erase_if(state_.palettes, [&](const Palette& palette) { return palette.name == name; });
  changed_ = true;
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
