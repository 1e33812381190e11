#include "explorer/canvas.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

#include "base/memory.h"
#include "base/tiling.h"
#include "explorer/resample.h"

namespace warpbrot::explorer {
namespace {

// Moves the contents of a picture, with `per_pixel` values in each pixel. What is uncovered becomes `blank`.
template <typename T>
void shift(std::vector<T>& values, int width, int right, int down, T blank, int per_pixel = 1) {
  const std::ptrdiff_t by = (std::ptrdiff_t{down} * width + right) * per_pixel;
  const std::ptrdiff_t pitch = std::ptrdiff_t{width} * per_pixel;
  by > 0 ? std::shift_right(values.begin(), values.end(), by)
         : std::shift_left(values.begin(), values.end(), -by);
  const std::ptrdiff_t columns = std::ptrdiff_t{std::abs(right)} * per_pixel;
  for (auto row = values.begin(); row != values.end(); row += pitch)
    std::fill_n(right > 0 ? row : row + pitch - columns, columns, blank);
  std::fill_n(down > 0 ? values.begin() : values.end() + down * pitch, std::abs(down) * pitch, blank);
}

void shift(Field& field, int right, int down) {
  shift(field.count, field.width, right, down, std::uint64_t{0});
  for (std::vector<float>& values : field.values) {
    if (!values.empty()) shift(values, field.width, right, down, 0.0F);
  }
}

void make_room(Field& field, const View& view, Channels channels) {
  if (field.width != view.width || field.height != view.height || field.span().channels() != channels)
    field = Field(view.width, view.height, channels);
}

}  // namespace

void Canvas::aim(const Recipe& recipe, Precision precision, Engine& cpu, Progress& progress) {
  std::optional<PixelOffset> moved;
  const Shading& shading = recipe.style.shading;
  const bool samples_alike = precision == grid_maker_.precision() && recipe.samples == recipe_.samples;
  const bool stays = samples_alike && recipe.view == recipe_.view;
  const bool swaps = stays && !fields_.serve(shading);
  if (!stays) shelf_.clear();
  if (swaps) swap_fields_for(shading);
  if (is_drawn_ && samples_alike && fields_.serve(shading))
    moved = whole_pixel_pan(recipe_.view, recipe.view);
  // A prelude has no field to keep, and shifting one takes longer than a glimpse.
  if (prelude_ != Prelude::none ? recipe != recipe_ : !stays && would_glimpse()) moved.reset();
  const PixelOffset by = moved.value_or(PixelOffset());
  const bool pans = by.x != 0 || by.y != 0;
  if (!moved || pans) {
    const bool is_own = scout_.provide(grid_maker_, recipe.view, precision, progress);
    // Only f64 rounds c so exactly that a sample is the same in any view.
    borrowed_ = !is_own || (pans && precision != Precision::f64);
    grid_ = grid_maker_.grid(recipe.view);
  }
  const bool restyled = recipe.style != recipe_.style;
  if (restyled) colours_ = Colours(recipe.style);
  if (!moved) restart(recipe);
  recipe_ = recipe;
  if (pans) pan(static_cast<int>(by.x), static_cast<int>(by.y));
  if ((!moved || pans) && borrowed_) finish_afresh();
  // The dither belongs to the pixel, not to the sample.
  if (moved && (restyled || swaps || (pans && shading.dither))) recolour(cpu);
}

// Shelves those at hand, and takes back any that serve.
void Canvas::swap_fields_for(const Shading& shading) {
  std::optional<Fields> earlier = shelf_.take(shading);
  if (stage() == Stage::settled && fields_.centres.width > 0) shelf_.put(fields_);
  if (!earlier) return;
  fields_ = std::move(*earlier);
  worklist_ = {};
  mark({0, 0, width(), height()}, fields_.layers.empty() ? exact : finished);
  note_drawn();
}

void Canvas::finish_afresh() {
  fields_.layers.resize(recipe_.samples);
  if (!is_all_unknown_) std::ranges::replace(blur_, std::uint8_t{finished}, std::uint8_t{exact});
  worklist_.drop_finish();
  worklist_.add_finish({0, 0, width(), height()});
}

void Canvas::restart(const Recipe& recipe) {
  const View& view = recipe.view;
  const double pixels = static_cast<double>(view.width) * view.height;
  const std::size_t layers = recipe.samples > 1 ? recipe.samples : 0;
  const bool resized = view.width != picture().width || view.height != picture().height;
  const FieldKind kind = FieldKind::kept_for(recipe.style.shading);
  const Channels channels = kind.channels;
  if (resized || layers > fields_.layers.size() || channels != fields_.kind.channels)
    require_memory(pixels * channels.bytes_per_sample() * static_cast<double>(layers + 3),
                   "a window of this size and so many samples");
  if (has_field()) throughput_.note_whole_picture(sharpening_ms_, pixels);
  // A picture that will be whole within a frame needs no stand-in.
  const bool needs_stand_in = resized || throughput_.first_block(pixels) > 1;
  if (is_gliding() && !Lattice::can_follow(recipe_.view, view)) end_glide();
  const bool glides = needs_stand_in && !resized && takes_lattice_to(recipe);
  is_drawn_ = needs_stand_in && !glides;
  is_over_lattice_ = false;
  if (is_drawn_)
    carry_over(view);
  else if (!std::exchange(is_all_unknown_, true))
    std::ranges::fill(blur_, unknown);
  const bool moves = view != recipe_.view || prelude_ != Prelude::none;
  prelude_ = glides                                   ? Prelude::gliding
             : !is_drawn_ && moves && would_glimpse() ? Prelude::glimpse_due
                                                      : Prelude::none;
  prelude_scan_.reset();
  make_room(fields_.centres, view, channels);
  if (resized || channels != fields_.kind.channels) fields_.layers.clear();
  fields_.kind = kind;
  fields_.layers.resize(layers);
  worklist_ = {};
  schedule({0, 0, view.width, view.height});
  follower_ = LimitFollower(view.iterations);
  suggested_limit_ = view.iterations;
  sharpening_ms_ = 0;
}

void Canvas::carry_over(const View& view) {
  if (prelude_ == Prelude::glimpsed) std::ranges::fill(blur_, exact);
  is_all_unknown_ = false;
  Image carried(view.width, view.height);
  std::vector<std::uint8_t> blur(carried.rgb.size() / 3, unknown);
  std::fill(carried.rgb.begin(), carried.rgb.end(), blank_level);
  if (picture().width > 0 && show_one_set(pictured_, view)) {
    // Each move adds a little, so that pixels which have been carried for long give way to fresh ones.
    const double magnified = std::min(100.0, std::exp2(log2_spacing(pictured_) - log2_spacing(view)));
    std::array<std::uint8_t, 256> worse{};
    for (int old = 0; old < 256; ++old)
      worse[old] = old == unknown ? old : blur_of(std::max(1.0, (old - 2) / 4.0) * magnified + 0.25);
    resample(
        pictured_, view,
        [&, to = carried.rgb.data(), from = picture().rgb.data(), to_blur = blur.data(),
         from_blur = blur_.data(), width = std::size_t{0} + view.width](int x, int y, std::size_t source) {
          std::memcpy(to + 3 * (y * width + x), from + 3 * source, 3);
          to_blur[y * width + x] = worse[from_blur[source]];
        },
        [](int /*x*/, int /*y*/) {});
  }
  easel_.replace(std::move(carried));
  pictured_ = view;
  blur_ = std::move(blur);
}

void Canvas::pan(int right, int down) {
  const int width = recipe_.view.width;
  const int height = recipe_.view.height;
  pictured_ = recipe_.view;
  is_over_lattice_ = false;
  shift(easel_.edit().rgb, width, right, down, blank_level, 3);
  shift(blur_, width, right, down, std::uint8_t{unknown});
  shift(fields_.centres, right, down);
  for (Field& layer : fields_.layers) {
    if (layer.width > 0) shift(layer, right, down);
  }
  worklist_.shift(right, down, width, height);
  const Area kept{std::max(right, 0), std::max(down, 0), width + std::min(right, 0),
                  height + std::min(down, 0)};
  schedule({0, 0, width, kept.top});
  schedule({0, kept.bottom, width, height});
  schedule({0, kept.top, kept.left, kept.bottom});
  schedule({kept.right, kept.top, width, kept.bottom});
  sharpening_ms_ = 0;
}

void Canvas::schedule(const Area& area) {
  worklist_.add_passes(
      area, throughput_.first_block(static_cast<double>(area.right - area.left) * (area.bottom - area.top)));
  if (!fields_.layers.empty()) worklist_.add_finish(area);
}

Stage Canvas::stage() const {
  if (worklist_.next() == nullptr) return Stage::settled;
  return has_field() || prelude_ == Prelude::glimpsed ? Stage::finishing : Stage::sharpening;
}

bool Canvas::has_field() const {
  return worklist_.next() == nullptr || worklist_.next()->block == 0;
}

std::optional<Scan> Canvas::scan() {
  if (prelude_ != Prelude::none) return prelude_scan_;
  Scan scan(recipe_.view);
  const FieldSpan field = fields_.centres.span();
  const bool is_whole = scan.fill([&](int x, int y) {
    const std::size_t at = y * field.pitch + x;
    return blur_[at] <= exact ? std::optional(field.read(at)) : std::nullopt;
  });
  return is_whole ? std::optional(std::move(scan)) : std::nullopt;
}

double Canvas::share_done() const {
  return 1 - static_cast<double>(worklist_.samples_left(stage() == Stage::finishing)) /
                 static_cast<double>(blur_.size());
}

void Canvas::work(Engine& engine, Method method, double budget_ms, Progress& progress) {
  throughput_.use(engine.backend());
  method.precision = precision();
  if (is_gliding() && !throughput_.is_on_gpu()) return glide(engine, method, budget_ms, progress);
  end_glide();
  if (prelude_ == Prelude::glimpse_due) return glimpse(engine, method, progress);
  Task piece = *worklist_.next();
  const double layers = piece.block == 0 ? static_cast<double>(fields_.layers.size()) : 1;
  piece.patch.height = static_cast<int>(std::min<double>(
      piece.patch.height, std::ceil(throughput_.samples_in(budget_ms, layers) / piece.patch.width)));
  const StageTimes times = piece.block == 0 ? finish(piece.patch, engine, method, progress)
                                            : sharpen(piece, engine, method, progress);

  const double taken = layers * static_cast<double>(piece.patch.size());
  throughput_.note(times, taken, pixels());
  samples_iterated_ += static_cast<std::uint64_t>(taken);
  if (stage() == Stage::sharpening) sharpening_ms_ += Throughput::total_ms(times);
  worklist_.complete_rows(piece.patch.height);
  // Part of a pass would speak for the top of the picture alone.
  const Task* const next = worklist_.next();
  if (piece.block > 0 && (next == nullptr || next->block < piece.block))
    suggested_limit_ = follower_.suggestion(recipe_.view);
  if (has_field()) prelude_ = Prelude::none;
}

StageTimes Canvas::sharpen(const Task& piece, Engine& engine, const Method& method, Progress& progress) {
  const Patch& patch = piece.patch;
  const FieldSpan field = fields_.centres.span().from(patch.x, patch.y);
  const std::size_t stride = patch.stride;
  StageTimes times;
  const auto draw_on = [&](Image& image) {
    const Colouring colouring{shader(), image.span().from(patch.x, patch.y)};
    times = engine.run({method, patch, {{grid_, field}}, colouring, fields_.kind.texture}, progress);
  };
  if (patch.size() == blur_.size()) {
    easel_.repaint(width(), height(), draw_on);
  } else if (stride == 1) {
    draw_on(easel_.edit());
  } else {
    const RgbSpan rgb = easel_.edit().span().from(patch.x, patch.y);
    Field packed(patch.width, patch.height, fields_.kind.channels);
    Image colours(patch.width, patch.height);
    times = engine.run(
        {method, patch, {{grid_, packed.span()}}, Colouring{shader(), colours.span()}, fields_.kind.texture},
        progress);
    for (int row = 0; row < patch.height; ++row) {
      for_each_array(packed.span().from(0, row), field.from(0, row * patch.stride),
                     [&](const auto* from, auto* to) {
                       for (int column = 0; column < patch.width; ++column)
                         to[column * stride] = from[column];
                     });
      for (int column = 0; column < patch.width; ++column)
        std::memcpy(rgb.from(column * patch.stride, row * patch.stride).pixels, colours.at(column, row), 3);
    }
  }
  note_drawn();
  mark(patch, exact);
  paint_blocks(piece);
  const int sparse = divide_up(8, patch.stride);
  for (int row = 0; row < patch.height; row += sparse) {
    for (int column = 0; column < patch.width; column += sparse)
      follower_.see(field.count[(row * field.pitch + column) * stride]);
  }
  return times;
}

StageTimes Canvas::finish(const Patch& patch, Engine& engine, const Method& method, Progress& progress) {
  if (borrowed_) grid_maker_ = GridMaker(recipe_.view, precision(), progress, GridMaker(scout_.resources));
  borrowed_ = false;
  Job job{method,
          patch,
          {},
          Colouring{shader(), easel_.edit().span().from(patch.x, patch.y)},
          fields_.kind.texture};
  for (const PixelOffset& offset : sample_offsets(recipe_.samples)) {
    progress.throw_if_cancelled();
    Field& layer = fields_.layers[job.layers.size()];
    make_room(layer, recipe_.view, fields_.kind.channels);
    job.layers.push_back({grid_maker_.grid(recipe_.view, offset), layer.span().from(patch.x, patch.y)});
  }
  const StageTimes times = engine.run(job, progress);
  mark(patch, finished);
  return times;
}

void Canvas::note_drawn() {
  if (!std::exchange(is_drawn_, true)) pictured_ = recipe_.view;
}

void Canvas::mark(const Patch& patch, Blur blur) {
  is_all_unknown_ = false;
  for (int row = 0; row < patch.height; ++row) {
    std::uint8_t* const line =
        &blur_[static_cast<std::size_t>(patch.y + row * patch.stride) * width() + patch.x];
    if (patch.stride == 1)
      std::fill_n(line, patch.width, blur);
    else
      for (int x = 0; x < patch.width * patch.stride; x += patch.stride) line[x] = blur;
  }
}

void Canvas::paint_blocks(const Task& task) {
  if (task.block == 1) return;
  const auto& [patch, block, bounds] = task;
  const std::uint8_t blur = blur_of(block);
  Image& image = easel_.edit();
  for (int row = 0; row < patch.height; ++row) {
    const int top = patch.y + row * patch.stride;
    const std::uint8_t* const samples = image.at(0, top);
    for (int y = top; y < std::min(top + block, bounds.bottom); ++y) {
      std::uint8_t* const line = image.span().from(0, y).pixels;
      std::uint8_t* const blurs = &blur_[static_cast<std::size_t>(y) * width()];
      for (std::ptrdiff_t left = patch.x; left < patch.x + patch.width * patch.stride; left += patch.stride) {
        for (std::ptrdiff_t x = left, end = std::min<std::ptrdiff_t>(left + block, bounds.right); x < end;
             ++x) {
          if (blurs[x] <= blur) continue;
          std::memcpy(line + 3 * x, samples + 3 * left, 3);
          blurs[x] = blur;
        }
      }
    }
  }
}

void Canvas::recolour(Engine& cpu) {
  const auto shade = [&](Blur kind, int top, int rows, const RgbSpan& target) {
    Job job{{}, {0, top, width(), rows}, {}, Colouring{shader(), target}};
    for (Field& field : kind == exact ? std::span(&fields_.centres, 1) : std::span(fields_.layers))
      job.layers.push_back({field.span().from(0, top)});
    Progress never_cancelled;  // half a picture in the old colours would pass for finished
    cpu.run(job, never_cancelled);
  };
  if (stage() == Stage::settled) {
    return easel_.repaint(width(), height(), [&](Image& image) {
      shade(fields_.layers.empty() ? exact : finished, 0, height(), image.span());
    });
  }
  const bool shows_lattice = is_over_lattice_ && stage() == Stage::sharpening;
  if (shows_lattice) lattice_.draw(shader(), cpu, easel_.edit());
  const std::size_t pitch = width();
  for (const Blur kind : {exact, finished}) {
    const auto first = std::find(blur_.begin(), blur_.end(), kind);
    if (first == blur_.end()) continue;
    const auto last = std::find(blur_.rbegin(), blur_.rend(), kind).base();
    const auto top = static_cast<int>((first - blur_.begin()) / pitch);
    const auto rows = static_cast<int>(divide_up<std::size_t>(last - blur_.begin(), pitch)) - top;
    const std::span<const std::uint8_t> blurs(&blur_[top * pitch], rows * pitch);
    const bool mixed = static_cast<std::size_t>(std::count(blurs.begin(), blurs.end(), kind)) < blurs.size();

    Image apart(width(), mixed ? rows : 0);
    const RgbSpan target = easel_.edit().span().from(0, top);
    shade(kind, top, rows, mixed ? apart.span() : target);
    for (std::size_t at = 0; mixed && at < blurs.size(); ++at) {
      if (blurs[at] == kind) std::memcpy(target.pixels + 3 * at, &apart.rgb[3 * at], 3);
    }
  }
  if (shows_lattice) return;
  std::replace_if(
      blur_.begin(), blur_.end(), [](std::uint8_t blur) { return blur > exact; }, unknown);
  for (const Task& task : worklist_.coarse_done()) paint_blocks(task);
}

}  // namespace warpbrot::explorer
