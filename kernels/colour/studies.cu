// A second walk along each orbit, with the pixels that are left packed together between passes.
//
// Wins: the kernels that count carry nothing for it. Loses: the orbit is iterated twice, here with a branch
// at every leg.
#include "fractal/studies.h"
#include "kernels/colour/studies.h"
#include "kernels/common/blocks.h"

namespace warpbrot::kernels {

template <typename Study>
struct QueuedStudy {
  Study study;
  unsigned place;
};

template <typename Route, typename Study>
__global__ void study_orbits(const Route route, const Texture texture, const FieldSpan field, int legs,
                             unsigned pixels, const QueuedStudy<Study>* queue, QueuedStudy<Study>* next_queue,
                             unsigned* survivors) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= pixels) return;
  QueuedStudy<Study> pixel;
  if (queue != nullptr) {
    pixel = queue[index];
  } else {
    const unsigned column = index % route.points.patch.width;
    const unsigned row = index / route.points.patch.width;
    pixel.place = row * static_cast<unsigned>(field.pitch) + column;
    if ((field.count[pixel.place] == route.points.limit) != Study::is_for_interior)
      return Study::leave_out(field, pixel.place);
    pixel.study.begin(route, static_cast<int>(column), static_cast<int>(row));
  }
  for (int leg = 0; leg < legs; ++leg) {
    if (!pixel.study.advance(route, texture)) return pixel.study.write(route, texture, field, pixel.place);
  }
  next_queue[atomicAdd(survivors, 1)] = pixel;
}

template <typename Route>
void launch_along(const Route& route, const StudyPass& pass, cudaStream_t stream) {
  for_each_study<Route>(pass.field.channels(), pass.texture, [&]<typename Study>(const Study& /*empty*/) {
    using Queued = QueuedStudy<Study>;
    static_assert(sizeof(Queued) <= study_bytes);
    study_orbits<Route, Study><<<blocks_for(pass.pixels), block_threads, 0, stream>>>(
        route, pass.texture, pass.field, pass.legs, pass.pixels, static_cast<const Queued*>(pass.queue),
        static_cast<Queued*>(pass.next_queue), pass.survivors);
  });
}

cudaError_t launch_study(const StudyPass& pass, cudaStream_t stream) {
  if (!is_perturbed(pass.precision)) {
    with_formula(pass.grid.formula, [&]<typename F>(F /*formula*/) {
      launch_along(DirectRoute<F>(pass.grid, pass.patch), pass, stream);
    });
    return cudaGetLastError();
  }
  with_deep_formula(pass.grid.formula, [&]<typename F>(F /*formula*/) {
    with_deep_type(pass.precision, [&]<typename N>(N /*zero*/) {
      launch_along(
          PerturbedRoute<N, F>(pass.grid, pass.patch, std::get<TableSpans<N>>(pass.tables), pass.milestones),
          pass, stream);
    });
  });
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
