// The CPU forms of `profile custom`. The system's compiler builds this after the user's file, into a program
// of its own, so that a crash or a hang in that code cannot take Warpbrot with it.
//
//   PROGRAM COUNT STEP_LIMIT THREADS RESULTS_FILE
//
// It writes the results to the file, then prints one line of times for each form, or "stuck ELEMENT", or
// "differs".
#pragma once

#include <pthread.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "workloads/custom_job.h"

namespace warpbrot::host {

constexpr unsigned group = 16;  // elements that the vector form advances together

inline CustomJob job;

#if WARPBROT_LOOP

inline void scalar(unsigned first, unsigned end) {
  for (unsigned i = first; i < end; ++i) {
    auto state = ::start(i);
    unsigned steps = 0;
    for (; !::done(state); ++steps) {
      if (steps == job.steps) {
        std::printf("\nwarpbrot stuck %u\n", i);
        std::exit(0);
      }
      state = ::step(state);
    }
    job.results[i] = {bits_of(::result(state)), steps, 0};
  }
}

// A warp in miniature: the group steps until its slowest element is done.
inline void vector(unsigned first, unsigned end) {
  for (; first + group <= end; first += group) {
    decltype(::start(0U)) states[group];
    unsigned steps[group] = {};
    for (unsigned k = 0; k < group; ++k) states[k] = ::start(first + k);
    for (unsigned busy = 1; busy != 0;) {
      busy = 0;
      for (unsigned k = 0; k < group; ++k) {
        const unsigned goes_on = ::done(states[k]) ? 0 : 1;
        if (goes_on != 0) states[k] = ::step(states[k]);
        steps[k] += goes_on;
        busy |= goes_on;
      }
    }
    for (unsigned k = 0; k < group; ++k) job.results[first + k] = {bits_of(::result(states[k])), steps[k], 0};
  }
  scalar(first, end);
}

#else

using Value = decltype(::condition(0U) ? ::if_true(0U) : ::if_false(0U));

inline void scalar(unsigned first, unsigned end) {
  for (unsigned i = first; i < end; ++i) {
    const bool holds = ::condition(i);
    job.results[i] = {bits_of<Value>(holds ? ::if_true(i) : ::if_false(i)), holds, 0};
    asm volatile("" ::: "memory");  // keeps this loop scalar
  }
}

// Sorts a run of elements by side, which leaves two loops that the compiler is free to vectorise.
inline void vector(unsigned first, unsigned end) {
  constexpr unsigned run = 16 * group;
  for (; first + run <= end; first += run) {
    unsigned sorted[run];
    Value values[run];
    unsigned holding = 0;
    for (unsigned k = 0, last = run; k < run; ++k)
      sorted[::condition(first + k) ? holding++ : --last] = first + k;
    for (unsigned k = 0; k < holding; ++k) values[k] = ::if_true(sorted[k]);
    for (unsigned k = holding; k < run; ++k) values[k] = ::if_false(sorted[k]);
    for (unsigned k = 0; k < run; ++k) job.results[sorted[k]] = {bits_of(values[k]), k < holding, 0};
  }
  scalar(first, end);
}

#endif

inline unsigned next_piece;

inline void* take_pieces(void* /*unused*/) {
  constexpr unsigned piece = 4096;
  for (unsigned first; (first = __atomic_fetch_add(&next_piece, piece, __ATOMIC_RELAXED)) < job.count;) {
    vector(first, job.count - first < piece ? job.count : first + piece);
  }
  return nullptr;
}

// With no threads, the scalar form.
inline double run_ms(int threads) {
  static pthread_t helpers[4096];
  timespec from{};
  timespec to{};
  clock_gettime(CLOCK_MONOTONIC, &from);
  next_piece = 0;
  int started = 0;
  while (started + 1 < threads && pthread_create(&helpers[started], nullptr, take_pieces, nullptr) == 0)
    ++started;
  threads == 0 ? scalar(0, job.count) : static_cast<void>(take_pieces(nullptr));
  while (started > 0) pthread_join(helpers[--started], nullptr);
  clock_gettime(CLOCK_MONOTONIC, &to);
  return 1e3 * static_cast<double>(to.tv_sec - from.tv_sec) +
         1e-6 * static_cast<double>(to.tv_nsec - from.tv_nsec);
}

inline int run(char** arguments) {
  job.count = std::strtoul(arguments[1], nullptr, 10);
  job.steps = std::strtoul(arguments[2], nullptr, 10);
  const std::size_t bytes = job.count * sizeof(CustomResult);
  job.results = static_cast<CustomResult*>(std::malloc(bytes));
  void* const expected = std::malloc(bytes);
  const int thread_counts[] = {0, 1, std::atoi(arguments[3])};
  for (const int threads : thread_counts) {
    std::memset(job.results, 0xff, bytes);
    double ms = run_ms(threads);
    if (threads == 0) std::memcpy(expected, job.results, bytes);
    if (std::memcmp(expected, job.results, bytes) != 0) return std::puts("\nwarpbrot differs") < 0;
    // A slow form is not repeated: the run that was just checked stands as its time.
    double times[9] = {ms};
    int runs = ms > 500 ? 1 : 0;
    for (double spent = 0; ms <= 500 && runs < 9 && (runs < 3 || spent < 200); ++runs)
      spent += times[runs] = run_ms(threads);
    std::printf("\nwarpbrot times");
    for (int i = 0; i < runs; ++i) std::printf(" %.6f", times[i]);
  }
  std::FILE* const file = std::fopen(arguments[4], "wb");
  return file == nullptr || std::fwrite(expected, 1, bytes, file) != bytes || std::fclose(file) != 0;
}

}  // namespace warpbrot::host

int main(int /*count*/, char** arguments) {  // NOLINT(misc-definitions-in-headers)
  return warpbrot::host::run(arguments);
}
