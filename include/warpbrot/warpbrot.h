/* Warpbrot's C interface, for C99 and C++.
 *
 * No function exits, prints or throws. Any may be called from several threads at once, and threads may share
 * one warpbrot_settings while none of them changes or destroys it. Strings are UTF-8, and are copied. */
#ifndef WARPBROT_WARPBROT_H
#define WARPBROT_WARPBROT_H

#include <stddef.h>
#include <stdint.h>

#define WARPBROT_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif
/* NOLINTBEGIN(modernize-use-using) */

/* Later versions may add codes. All but WARPBROT_OK are failures, which leave an output buffer undefined. */
typedef enum warpbrot_status {
  WARPBROT_OK = 0,
  WARPBROT_FAILED = 1,    /* for a reason not listed here */
  WARPBROT_BAD_INPUT = 2, /* the request cannot be met as it stands */
  WARPBROT_CANCELLED = 3,
  WARPBROT_GPU_FAILED = 4, /* the GPU is missing or failed; the CPU can still do the work */
  WARPBROT_OUT_OF_MEMORY = 5
} warpbrot_status;

/* What to draw and how. Where a function takes a const one, NULL means the defaults. */
typedef struct warpbrot_settings warpbrot_settings;

/* Called on the thread that asked for the render: with 0 before the work, about 50 times a second during it,
 * and with 1 after it. `fraction` starts again if the work has several stages, as with "iterations" "auto".
 * Return 0 to go on, or anything else to cancel; it is then not called again. Do not longjmp out of it. */
typedef int (*warpbrot_progress)(double fraction, void* context);

/* NOLINTEND(modernize-use-using) */

/* The library's version, such as "0.1.0". */
WARPBROT_API const char* warpbrot_version(void);

/* About this thread's last call that returned a status: the cause of a failure, or else its warnings, one a
 * line, or else "". Valid until the thread's next such call. */
WARPBROT_API const char* warpbrot_message(void);

/* The defaults draw the whole set. On failure, *settings is NULL. */
WARPBROT_API warpbrot_status warpbrot_settings_create(warpbrot_settings** settings);

/* Accepts NULL. */
WARPBROT_API void warpbrot_settings_destroy(warpbrot_settings* settings);

/* Names and values are those of the flags that `warpbrot render --help` lists under View, Colour and Engine:
 * "escape-radius" for --escape-radius. The size and --own-colours are not among them. A switch takes "true"
 * or "false", so --no-shortcuts is "shortcuts" with "false". One more name, "place", takes a scene or a file;
 * it replaces the view, colours and precision, so set it first. A failure changes nothing. */
WARPBROT_API warpbrot_status warpbrot_settings_set(warpbrot_settings* settings, const char* name,
                                                   const char* value);

/* Writes width * height escape counts, row by row from the top; `length` is how many `counts` can hold.
 * `limit` receives the iteration limit, which is the count of a pixel that did not escape.
 * `limit` and `progress` may be NULL. */
WARPBROT_API warpbrot_status warpbrot_render_counts(const warpbrot_settings* settings, int width, int height,
                                                    uint64_t* counts, size_t length, uint64_t* limit,
                                                    warpbrot_progress progress, void* context);

/* Writes 3 * width * height bytes of sRGB, row by row from the top, with no padding; `length` is how many
 * bytes `rgb` can hold. `progress` may be NULL. */
WARPBROT_API warpbrot_status warpbrot_render_rgb(const warpbrot_settings* settings, int width, int height,
                                                 uint8_t* rgb, size_t length, warpbrot_progress progress,
                                                 void* context);

/* Writes a plane of width * height floats for each of the comma-separated `names`, in their order, row by row
 * from the top; `length` is how many floats `planes` can hold. The values are those of the pixels' centres:
 *   fraction                from 0 to 1; added to the count, it makes that continuous
 *   distance_x, distance_y  the way from the set to the pixel, in pixels: to the right, and up the picture
 *   texture                 the stripe average or the trap; needs that "colouring"
 *   period, multiplier      of the cycle that an interior orbit falls into; 0 if none was found
 * The first four are 0 where a pixel did not escape. `counts`, `counts_length` and `limit` are as for
 * warpbrot_render_counts. `counts`, `limit` and `progress` may be NULL. */
WARPBROT_API warpbrot_status warpbrot_render_channels(const warpbrot_settings* settings, int width,
                                                      int height, const char* names, float* planes,
                                                      size_t length, uint64_t* counts, size_t counts_length,
                                                      uint64_t* limit, warpbrot_progress progress,
                                                      void* context);

/* sum[i] = a[i] + b[i], on the CPU unless "backend" is cuda. `sum` may be `a` or `b`, and must not overlap
 * them in any other way. With a length of 0, the arrays may be NULL. */
WARPBROT_API warpbrot_status warpbrot_add_arrays(const warpbrot_settings* settings, const float* a,
                                                 const float* b, float* sum, size_t length);

/* The share of lane slots, from 0 to 100, that would be active if GPU thread i looped work[i] times in warps
 * of 32. The lanes missing from the last warp count as idle, and no work at all gives 100. Needs no GPU. */
WARPBROT_API warpbrot_status warpbrot_predict_warp_efficiency(const uint64_t* work, size_t length,
                                                              double* percent);

#ifdef __cplusplus
}
#endif
#endif
