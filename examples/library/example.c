/* Draws a view to a PPM file, then predicts the warp efficiency of the textbook GPU loop for it.
 *
 *   cc example.c $(pkg-config --cflags --libs warpbrot) -o example && ./example seahorse.ppm */
#include <stdio.h>
#include <stdlib.h>
#include <warpbrot/warpbrot.h>

enum { width = 320, height = 240, pixels = width * height };

static void check(warpbrot_status status) {
  if (status == WARPBROT_OK) return;
  fprintf(stderr, "warpbrot: %s\n", warpbrot_message());
  exit(EXIT_FAILURE);
}

static int show_progress(double fraction, void* stream) {
  fprintf(stream, "\r%3.0f%%", 100 * fraction);
  return 0; /* anything else cancels */
}

static int save(const char* path, const uint8_t* rgb) {
  FILE* file = fopen(path, "wb");
  if (file == NULL) return 0;
  const int written =
      fprintf(file, "P6 %d %d 255\n", width, height) > 0 && fwrite(rgb, 3, pixels, file) == pixels;
  return fclose(file) == 0 && written;
}

int main(int argc, char** argv) {
  static uint8_t rgb[3 * pixels];
  static uint64_t counts[pixels];
  const char* path = argc > 1 ? argv[1] : "seahorse.ppm";

  warpbrot_settings* settings;
  check(warpbrot_settings_create(&settings));
  check(warpbrot_settings_set(settings, "re", "-0.7453"));
  check(warpbrot_settings_set(settings, "im", "0.1127"));
  check(warpbrot_settings_set(settings, "zoom", "307.7"));
  check(warpbrot_settings_set(settings, "iterations", "2000"));
  check(warpbrot_settings_set(settings, "palette", "ember"));
  check(warpbrot_render_rgb(settings, width, height, rgb, sizeof rgb, show_progress, stderr));
  fputc('\n', stderr);
  check(warpbrot_render_counts(settings, width, height, counts, pixels, NULL, NULL, NULL));
  warpbrot_settings_destroy(settings);
  if (!save(path, rgb)) {
    perror(path);
    return EXIT_FAILURE;
  }

  double efficiency;
  check(warpbrot_predict_warp_efficiency(counts, pixels, &efficiency));
  printf("warp efficiency: %.1f%%\n", efficiency);

  const float a[] = {1, 2, 3}, b[] = {10, 20, 30};
  float sum[3];
  check(warpbrot_add_arrays(NULL, a, b, sum, 3));
  printf("sums: %g %g %g\n", sum[0], sum[1], sum[2]);
  return EXIT_SUCCESS;
}
