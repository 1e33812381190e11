// The CPU's second walk along the orbits. Textures are summed in a row of lanes, which the compiler
// vectorises, and a lane whose pixel has escaped takes the next. The search for a cycle branches too much for
// that.
#include "fractal/studies.h"

#include <utility>

#include "cpu/chunk.h"
#include "cpu/columns.h"
#include "model/table_source.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/studies.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace warpbrot::cpu::HWY_NAMESPACE {

constexpr unsigned legs_between_checks = 1 << 14;

// Begins the study of the next sample from `place` on that is of its kind. False if there is none.
template <typename Route, typename Study>
bool begin_next(const Chunk& chunk, const Route& route, Study& study, int& place) {
  for (; place < static_cast<int>(chunk.patch.size()); ++place) {
    if ((chunk.field.count[place] == route.points.limit) == Study::is_for_interior) {
      study.begin(route, place % chunk.patch.width, place / chunk.patch.width);
      return true;
    }
    Study::leave_out(chunk.field, place);
  }
  return false;
}

template <typename Route, typename Study>
void study_singly(const Chunk& chunk, const Route& route, const Texture& texture, Study study) {
  unsigned legs = 0;
  for (int place = 0; begin_next(chunk, route, study, place); ++place) {
    while (study.advance(route, texture)) {
      if (++legs % legs_between_checks == 0) chunk.progress.throw_if_cancelled();
    }
    study.write(route, texture, chunk.field, place);
  }
}

constexpr int width = 32;
using Floats = std::array<float, width>;

// `Choice` is the number of stripes, or the trap.
template <typename Kind, int Choice>
void mark_as(const Floats& re, const Floats& im, Floats& marks) {
  static constexpr Texture texture{TextureKind::none, Choice, static_cast<Trap>(Choice % 3)};
  WARPBROT_NO_OVERLAP
  for (int i = 0; i < width; ++i) marks[i] = Kind::mark(texture, {re[i], im[i]});
}

template <typename Kind>
void find_marks(const Texture& texture, const Floats& re, const Floats& im, Floats& marks) {
  constexpr bool is_trap = std::is_same_v<Kind, OrbitTrap>;
  static constexpr auto loops = []<int... Choice>(std::integer_sequence<int, Choice...>) {
    return std::array{&mark_as<Kind, Choice>...};
  }
  (std::make_integer_sequence < int, is_trap ? 3 : most_stripes + 1 > ());
  loops[is_trap ? static_cast<int>(texture.trap) : texture.stripes](re, im, marks);
}

template <typename F, typename Kind>
class TextureLanes {
  using Study = TextureStudy<DirectRoute<F>, Kind>;

 public:
  TextureLanes(const Chunk& chunk, const DirectRoute<F>& route, const Texture& texture)
      : chunk_(chunk), route_(route), texture_(texture) {}

  void run() {
    int busy = 0;
    for (int i = 0; i < width; ++i) busy += fill(i) ? 1 : 0;
    while (busy > 0) {
      chunk_.progress.throw_if_cancelled();
      step();
      for (int i = 0; i < width; ++i) {
        if (place_[i] < 0 ||
            (within(Complex<double>{re_[i], im_[i]}, route_.points.squared_radius) && left_[i] > 0))
          continue;
        const Study study{
            {{re_[i], im_[i]}}, {}, total_[i], route_.points.limit - static_cast<std::uint64_t>(left_[i])};
        study.write(route_, texture_, chunk_.field, place_[i]);
        busy -= fill(i) ? 0 : 1;
      }
    }
  }

 private:
  static constexpr int steps_between_checks = 8;

  bool fill(int i) {
    Study study{};
    const bool found = begin_next(chunk_, route_, study, next_);
    place_[i] = found ? next_++ : -1;
    re_[i] = study.at.z.re;
    im_[i] = study.at.z.im;
    c_re_[i] = study.c.re;
    c_im_[i] = study.c.im;
    total_[i] = study.total;
    left_[i] = found ? static_cast<double>(route_.points.limit - study.steps) : 0;
    return found;
  }

  // Study::advance(), with finished lanes frozen.
  void step() {
    const double squared_radius = route_.points.squared_radius;
    const F formula(route_.points.formula);
    for (int n = 0; n < steps_between_checks; ++n) {
      Floats re;
      Floats im;
      Floats marks;
      for (int i = 0; i < width; ++i) {
        re[i] = static_cast<float>(re_[i]);
        im[i] = static_cast<float>(im_[i]);
      }
      find_marks<Kind>(texture_, re, im, marks);
      for (int i = 0; i < width; ++i) {
        const Complex<double> z{re_[i], im_[i]};
        const double left = left_[i];
        const int goes_on = static_cast<int>(within(z, squared_radius)) & static_cast<int>(left > 0);
        const Complex<double> next = formula.step(z, Complex<double>{c_re_[i], c_im_[i]});
        re_[i] = blend(goes_on != 0, next.re, z.re);
        im_[i] = blend(goes_on != 0, next.im, z.im);
        total_[i] = blend(goes_on != 0, Kind::after_step(total_[i], marks[i]), total_[i]);
        left_[i] = blend(goes_on != 0, left - 1, left);
      }
    }
  }

  const Chunk& chunk_;
  const DirectRoute<F>& route_;
  Texture texture_;
  int next_ = 0;
  std::array<double, width> re_{}, im_{}, c_re_{}, c_im_{}, total_{}, left_{};
  std::array<int, width> place_{};
};

// The same along the classic formula's reference. Each lane skips and rebases alone until it stands before a
// block of plain steps. All take those together, and one that should have stopped on the way takes them again
// alone.
template <typename N, typename Kind>
class PerturbedTextureLanes {
  using Route = PerturbedRoute<N, Mandelbrot>;
  using Study = TextureStudy<Route, Kind>;

 public:
  PerturbedTextureLanes(const Chunk& chunk, const Route& route, const Texture& texture)
      : chunk_(chunk), route_(route), texture_(texture) {}

  void run() {
    for (int i = 0; i < width; ++i) fill(i);
    for (;;) {
      int busy = 0;
      for (int i = 0; i < width; ++i) busy += line_up(i) ? 1 : 0;
      if (busy < fewest_lanes) break;
      chunk_.progress.throw_if_cancelled();
      step();
      for (int i = 0; i < width; ++i) {
        if (place_[i] >= 0) take_back(i);
      }
    }
    for (int i = 0; i < width; ++i) {
      while (place_[i] >= 0) advance_alone(i);
    }
  }

 private:
  static constexpr int fewest_lanes = 6;  // that are quicker together

  void fill(int i) { place_[i] = begin_next(chunk_, route_, studies_[i], next_) ? next_++ : -1; }

  void advance_alone(int i) {
    if (++legs_ % legs_between_checks == 0) chunk_.progress.throw_if_cancelled();
    if (studies_[i].advance(route_, texture_)) return;
    studies_[i].write(route_, texture_, chunk_.field, place_[i]);
    fill(i);
  }

  // False if the lane has no pixel left.
  bool line_up(int i) {
    const Study& study = studies_[i];
    while (place_[i] >= 0 && (route_.has_escaped(study.at) ||
                              !route_.is_before_steps(study.at, study.c, route_.points.limit - study.steps)))
      advance_alone(i);
    if (place_[i] < 0) return false;
    z_.set(i, study.at.z);
    dz_.set(i, study.at.dz);
    dc_.set(i, study.c);
    total_[i] = study.total;
    for (int n = 0; n <= block_steps; ++n) reference_[n].set(i, route_.reference(study.at.m + n));
    return true;
  }

  void step() {
    const Route route = route_;
    doubtful_ = {};
    for (int n = 0; n < block_steps; ++n) {
      Floats re;
      Floats im;
      Floats marks;
      for (int i = 0; i < width; ++i) {
        const Complex<float> before = in_floats(unscaled(z_[i]));
        re[i] = before.re;
        im[i] = before.im;
        const N dz = Mandelbrot::perturbed_step(reference_[n][i], z_[i], dz_[i], dc_[i]);
        const N z = reference_[n + 1][i] + dz;
        dz_.set(i, dz);
        z_.set(i, z);
        doubtful_[i] |= static_cast<int>(route.needs_attention(z, dz));
      }
      find_marks<Kind>(texture_, re, im, marks);
      for (int i = 0; i < width; ++i) total_[i] = Kind::after_step(total_[i], marks[i]);
    }
  }

  void take_back(int i) {
    if (doubtful_[i] != 0) return advance_alone(i);
    Study& study = studies_[i];
    study.at = {z_[i], dz_[i], study.at.m + block_steps};
    study.total = total_[i];
    study.steps += block_steps;
  }

  Column<N, width> z_{}, dz_{}, dc_{};
  std::array<Column<N, width>, block_steps + 1> reference_{};
  std::array<double, width> total_{};
  std::array<int, width> doubtful_{}, place_{};
  std::array<Study, width> studies_{};
  const Chunk& chunk_;
  const Route& route_;
  Texture texture_;
  int next_ = 0;
  unsigned legs_ = 0;
};

template <typename Route, typename Study>
void study_each(const Chunk& chunk, const Route& route, const Texture& texture, Study study) {
  study_singly(chunk, route, texture, study);
}

template <typename N, typename Kind>
void study_each(const Chunk& chunk, const PerturbedRoute<N, Mandelbrot>& route, const Texture& texture,
                TextureStudy<PerturbedRoute<N, Mandelbrot>, Kind> study) {
  if (chunk.method.kernel != Kernel::scalar)
    return PerturbedTextureLanes<N, Kind>(chunk, route, texture).run();
  study_singly(chunk, route, texture, study);
}

template <typename F, typename Kind>
void study_each(const Chunk& chunk, const DirectRoute<F>& route, const Texture& texture,
                TextureStudy<DirectRoute<F>, Kind> study) {
  if (chunk.method.kernel != Kernel::scalar) return TextureLanes<F, Kind>(chunk, route, texture).run();
  study_singly(chunk, route, texture, study);
}

template <typename Route>
void study_along(const Chunk& chunk, const Route& route, const Texture& texture) {
  for_each_study<Route>(chunk.field.channels(), texture,
                        [&](auto study) { study_each(chunk, route, texture, study); });
}

void studies(const Chunk& chunk, const Texture& texture, const Milestone* milestones) {
  if (!is_perturbed(chunk.method.precision)) {
    return with_formula(chunk.grid.formula, [&]<typename F>(F /*formula*/) {
      study_along(chunk, DirectRoute<F>(chunk.grid, chunk.patch), texture);
    });
  }
  with_deep_formula(chunk.grid.formula, [&]<typename F>(F /*formula*/) {
    with_deep_type(chunk.method.precision, [&]<typename N>(N /*zero*/) {
      const TableSpans<N> tables = chunk.grid.tables->template on_host<N>(chunk.progress);
      study_along(chunk, PerturbedRoute<N, F>(chunk.grid, chunk.patch, tables, milestones), texture);
    });
  });
}

}  // namespace warpbrot::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpbrot::cpu {

HWY_EXPORT(studies);

void study_orbits(const Chunk& chunk, const Texture& texture, const Milestone* milestones) {
  HWY_DYNAMIC_DISPATCH(studies)(chunk, texture, milestones);
}

}  // namespace warpbrot::cpu
#endif
