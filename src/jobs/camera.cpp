#include "jobs/camera.h"

#include <fmt/format.h>

#include <string>
#include <vector>

#include "render/pipeline.h"

namespace warpbrot {
namespace {

std::string part_name_of(const Shot& shot) {
  return fmt::format("frame-{:06}", shot.first_alike);
}

bool is_drawn_alone(const Shot& shot, std::span<const Ladder> ladders) {
  return ladders.empty() || !ladders[shot.place].serves(shot.view);
}

}  // namespace

bool Camera::is_stored(const Shot& shot, std::span<const Ladder> ladders, const FieldStore& store) {
  if (store.places().empty()) return false;
  const auto has = [&](const std::string& part) {
    return store.has(store.kind_at(shot.place).file_name(part));
  };
  if (is_drawn_alone(shot, ladders)) return has(part_name_of(shot));
  const int level = ladders[shot.place].level_for(shot.view);
  return has(Keyframes::part_name(shot.place, level)) && has(Keyframes::part_name(shot.place, level + 1));
}

FieldKind Camera::own_kind(std::size_t place) const {
  return store_ != nullptr ? store_->kind_at(place) : FieldKind::needed_by(places_[place].style.shading);
}

FieldKind Camera::kind_for(std::size_t place, const Style& style) const {
  if (own_kind(place).serves(style.shading)) return own_kind(place);
  return store_ != nullptr ? FieldKind::kept_for(style.shading) : FieldKind::needed_by(style.shading);
}

void Camera::draw(const Shot& shot, const Look& look, Image& image, Progress& progress) {
  const auto draw_in = [&](const Recipe& recipe, Image& target) {
    is_drawn_alone(shot, ladders_) ? draw_alone(shot, recipe, target, progress)
                                   : draw_from_keyframes(shot, recipe, target, progress);
  };
  draw_in(look.recipe, image);
  if (!look.other) {
    if (kind_for(shot.place, look.recipe.style) == own_kind(shot.place)) keyframes_[1].reset();
    return;
  }
  Recipe recipe = look.recipe;
  recipe.style = *look.other;
  Image other(image.width, image.height);
  draw_in(recipe, other);
  cross_fade(image, other, look.share);
}

void Camera::draw_from_keyframes(const Shot& shot, const Recipe& recipe, Image& image, Progress& progress) {
  const FieldKind kind = kind_for(shot.place, recipe.style);
  std::optional<Keyframes>& keyframes = keyframes_[kind == own_kind(shot.place) ? 0 : 1];
  if (!keyframes || !keyframes->is_for(shot.place, kind))
    keyframes.emplace(ladders_[shot.place], shot.place, kind, engine_, store_);
  keyframes->draw(recipe, image, progress);
}

const GridMaker& Camera::grids_of(const Shot& shot, const Recipe& recipe, Progress& progress) {
  if (!grids_ || grids_frame_ != shot.first_alike) {
    grids_.reset();
    grids_ = engine_.grids_alone(recipe, progress);
    grids_frame_ = shot.first_alike;
  }
  return *grids_;
}

void Camera::draw_alone(const Shot& shot, const Recipe& recipe, Image& image, Progress& progress) {
  const View& view = recipe.view;
  if (store_ == nullptr) {
    const GridMaker& grids = grids_of(shot, recipe, progress);
    Pipeline(recipe, engine_.method_for(grids), grids)
        .render(engine_.engine(), whole(view), image.span(), {}, progress);
    return;
  }
  // One layer of samples below another.
  const FieldKind kind = kind_for(shot.place, recipe.style);
  Field field(view.width, view.height * recipe.samples, kind.channels);
  const auto layer = [&](std::size_t sample) {
    return field.span().from(0, static_cast<int>(sample) * view.height);
  };
  const std::vector<PixelOffset> offsets = sample_offsets(recipe.samples);
  if (const std::string name = kind.file_name(part_name_of(shot)); !store_->load(name, field)) {
    const GridMaker& grids = grids_of(shot, recipe, progress);
    Job iterating{engine_.method_for(grids), whole(view), {}, std::nullopt, kind.texture};
    for (std::size_t i = 0; i < offsets.size(); ++i)
      iterating.layers.push_back({grids.grid(view, offsets[i]), layer(i)});
    engine_.engine().run(iterating, progress);
    store_->save(name, field);
  }
  const Colours colours(recipe.style);
  Job shading{engine_.any_method(), whole(view), {}, Colouring{colours.shader(view), image.span()}};
  for (std::size_t i = 0; i < offsets.size(); ++i) shading.layers.push_back({layer(i)});
  engine_.engine().run(shading, progress);
}

}  // namespace warpbrot
