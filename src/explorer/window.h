// The SDL window, with ImGui drawn through SDL's renderer.
#pragma once

#include <SDL.h>

#include <memory>

#include "explorer/painter.h"
#include "model/image.h"
#include "model/view.h"

namespace warpbrot::explorer {

class Window {
 public:
  // Throws Error without a display. With `may_be_unseen`, SDL's drivers that show nothing will do.
  Window(Size size, bool may_be_unseen);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  [[nodiscard]] SDL_Window* get() const { return window_.get(); }
  [[nodiscard]] Size pixels() const;
  // Pixels for each unit of the pointer's position.
  [[nodiscard]] double scale() const;
  // A little under the display's period, so that waiting this long never misses a refresh.
  [[nodiscard]] double frame_period_ms() const;
  void toggle_full_screen();

  // Shows `frame`, which may be null, moved and scaled to where it lies in `view`.
  void draw_picture(const Frame* frame, const View& view, bool lens);
  // In the bottom right corner, or the left while the pointer is there.
  void draw_inset(const Image& image, PixelOffset pointer);
  void draw_panels();
  // What has been drawn since the last present().
  [[nodiscard]] Image screenshot() const;
  void present();

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library() { SDL_Quit(); }
  };
  struct Destroy {
    void operator()(SDL_Window* window) const { SDL_DestroyWindow(window); }
    void operator()(SDL_Renderer* renderer) const { SDL_DestroyRenderer(renderer); }
    void operator()(SDL_Texture* texture) const { SDL_DestroyTexture(texture); }
  };

  void start_imgui();

  Library library_;
  std::unique_ptr<SDL_Window, Destroy> window_;
  std::unique_ptr<SDL_Renderer, Destroy> renderer_;
  std::unique_ptr<SDL_Texture, Destroy> picture_;
  std::unique_ptr<SDL_Texture, Destroy> inset_;
  std::unique_ptr<SDL_Texture, Destroy> font_;
  Size picture_size_{0, 0};
  int inset_side_ = 0;
};

}  // namespace warpbrot::explorer
