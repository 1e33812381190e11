// A picture that sharpens a piece at a time, and keeps what it can when the recipe changes.
#pragma once

#include <algorithm>
#include <optional>

#include "colour/colours.h"
#include "deep/grid_maker.h"
#include "explorer/easel.h"
#include "explorer/lattice.h"
#include "explorer/limit_follower.h"
#include "explorer/scan.h"
#include "explorer/scout.h"
#include "explorer/shelf.h"
#include "explorer/throughput.h"
#include "explorer/worklist.h"
#include "model/image.h"
#include "model/recipe.h"
#include "render/census.h"

namespace warpbrot::explorer {

// Once `settled`, the picture is the one that `render` draws.
enum class Stage { sharpening, finishing, settled };

class Canvas {
 public:
  // A pan keeps the samples, and a new style recolours them if they have its channels. A zoom that the CPU
  // cannot keep up with glides on a lattice of them. Anything else starts again, over the old picture scaled
  // into place.
  void aim(const Recipe& recipe, Precision precision, Engine& cpu, Progress& progress);

  void set_resources(deep::Resources resources) { scout_.resources = std::move(resources); }
  void set_needs_field(bool needs) { needs_field_ = needs; }

  // Does about `budget_ms` of the next task. If it throws, the task stays.
  void work(Engine& engine, Method method, double budget_ms, Progress& progress);
  // Each piece of a glide is a whole picture, but not of the pixels' own samples.
  [[nodiscard]] bool is_gliding() const { return prelude_ == Prelude::gliding; }
  // For when the view has stopped. A glide also ends when its lattice is full.
  void end_glide();

  [[nodiscard]] Stage stage() const;
  // Of the current stage.
  [[nodiscard]] double share_done() const;
  [[nodiscard]] const Recipe& recipe() const { return recipe_; }
  // Until then, the picture is still that of an earlier recipe.
  [[nodiscard]] bool is_drawn() const { return is_drawn_; }
  [[nodiscard]] const Image& picture() const { return easel_.picture(); }
  // As Easel::lend().
  void lend_picture(const std::shared_ptr<Image>& to) { easel_.lend(to); }
  // Soon after sharpening is over, or at once if set_needs_field() asks for that.
  [[nodiscard]] bool has_field() const;
  [[nodiscard]] const Field& centres() const { return fields_.centres; }
  // From those samples.
  [[nodiscard]] Census census() {
    return census_of(fields_.centres.span(), recipe_.view, recipe_.style.shading);
  }
  // Empty while some of its samples are not known.
  [[nodiscard]] std::optional<Scan> scan();
  [[nodiscard]] Precision precision() const { return grid_maker_.precision(); }
  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] std::uint64_t suggested_limit() const { return suggested_limit_; }
  [[nodiscard]] double sharpening_ms() const { return sharpening_ms_; }
  // An estimate, for one sample in each pixel.
  [[nodiscard]] double whole_picture_ms() const {
    return std::max(sharpening_ms_, throughput_.ms_for(pixels()));
  }
  [[nodiscard]] std::uint64_t samples_iterated() const { return samples_iterated_; }

 private:
  // How far each pixel is from final. Higher values are guesses, from ever larger squares.
  enum Blur : std::uint8_t { finished = 0, exact = 1, unknown = 255 };
  // In quarters of a pixel, above the two values that are no guess.
  static std::uint8_t blur_of(double block) {
    return static_cast<std::uint8_t>(std::min(2 + 4 * block, 255.0));
  }

  // What may come before the worklist's passes while the view moves. A glimpse is a GPU's whole picture
  // without its field, which takes longer to download than to compute. The passes fetch that once the view is
  // at rest.
  enum class Prelude { none, gliding, glimpse_due, glimpsed };

  [[nodiscard]] bool would_glimpse() const { return !needs_field_ && throughput_.favours_glimpses(pixels()); }
  void glimpse(Engine& engine, const Method& method, Progress& progress);
  bool takes_lattice_to(const Recipe& recipe);
  void glide(Engine& cpu, const Method& method, double budget_ms, Progress& progress);
  double blur_as_lattice();
  void show_scan(Scan scan);
  void swap_fields_for(const Shading& shading);
  void restart(const Recipe& recipe);
  void carry_over(const View& view);
  void pan(int right, int down);
  void schedule(const Area& area);
  void finish_afresh();
  void recolour(Engine& cpu);
  StageTimes sharpen(const Task& piece, Engine& engine, const Method& method, Progress& progress);
  StageTimes finish(const Patch& patch, Engine& engine, const Method& method, Progress& progress);
  void note_drawn();
  void paint_blocks(const Task& task);
  void mark(const Patch& patch, Blur blur);
  [[nodiscard]] double pixels() const { return static_cast<double>(blur_.size()); }
  [[nodiscard]] int width() const { return recipe_.view.width; }
  [[nodiscard]] int height() const { return recipe_.view.height; }
  [[nodiscard]] Shader shader() const { return colours_.shader(recipe_.view); }

  Recipe recipe_;
  Scout scout_;
  GridMaker grid_maker_;
  // The reference is borrowed from an earlier view, or samples are. The finishing pass then does as `render`
  // would.
  bool borrowed_ = false;
  Colours colours_{Style()};
  Grid grid_{};
  Easel easel_;
  View pictured_;
  bool is_drawn_ = false;
  std::vector<std::uint8_t> blur_;
  bool is_all_unknown_ = false;  // which spares each frame of a prelude a fill
  Fields fields_;                // kept so that recolouring never iterates
  Shelf shelf_;
  Prelude prelude_ = Prelude::none;
  std::optional<Scan> prelude_scan_;
  Lattice lattice_;
  bool is_over_lattice_ = false;  // the passes follow a glide
  bool needs_field_ = false;
  Worklist worklist_;
  LimitFollower follower_;
  std::uint64_t suggested_limit_ = 0;
  Throughput throughput_;
  double sharpening_ms_ = 0;
  std::uint64_t samples_iterated_ = 0;
};

}  // namespace warpbrot::explorer
