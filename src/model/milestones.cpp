#include "model/milestones.h"

namespace warpbrot {
namespace {

template <typename Kind, typename N>
std::vector<Milestone> milestones_of(const TableSpans<N>& tables, const Texture& texture) {
  std::vector<Milestone> milestones(milestone_at(tables.length) + 1);
  Milestone now{Kind::first_total, 0};
  milestones[0] = now;
  for (int m = 1; m < tables.length; ++m) {
    const N& z = tables.orbit[m];
    if (m == tables.first_index) now = {Kind::first_total, m};
    now.texture = Kind::after_step(now.texture, Kind::mark(texture, in_floats(unscaled(z))));
    if (m == 1 || size_key(z) < size_key(tables.orbit[now.nearest])) now.nearest = m;
    milestones[milestone_at(m + 1)] = now;
  }
  return milestones;
}

}  // namespace

bool Milestones::update(const std::shared_ptr<const DeepTables>& tables, const Texture& texture,
                        const Progress& progress) {
  if (tables_.lock() == tables && texture_ == texture) return false;
  all_ = with_texture(texture, [&]<typename Kind>(Kind /*kind*/) {
    return std::visit(
        [&](const auto& source) { return milestones_of<Kind>(source.on_host(progress), texture); },
        tables->typed);
  });
  tables_ = tables;
  texture_ = texture;
  return true;
}

}  // namespace warpbrot
