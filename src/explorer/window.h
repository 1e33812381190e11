// The SDL window, with ImGui drawn through SDL's renderer.
#pragma once

#include <SDL.h>

#include <map>
#include <memory>
#include <optional>

#include "explorer/picture_layer.h"
#include "explorer/ui/theme.h"
#include "model/image.h"
#include "model/view.h"

namespace warpbrot::explorer {

class Window {
 public:
  // The panels lie round a picture of this size. Throws Error without a display. With `may_be_unseen`, SDL's
  // drivers that show nothing will do.
  Window(Size picture, std::optional<double> panel_scale, bool may_be_unseen);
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
  [[nodiscard]] bool is_full_screen() const;

  // In pixels: all that the panels leave.
  [[nodiscard]] SDL_Rect picture_area() const;
  // In the pointer's units.
  void resize_picture(Size size);
  [[nodiscard]] bool shows_panels() const { return shows_panels_; }
  // The window grows or shrinks by their room if it can, so that the picture stays as it is.
  void toggle_panels();
  void scale_panels(double more);

  // Before each frame: follows the display's scale, and loads letters that the last frame lacked.
  void prepare();
  // Shows `frame`, which may be null, moved and scaled to where it lies in `view`.
  void draw_picture(const std::shared_ptr<const Frame>& frame, const View& view, bool lens);
  // The renderer has lost its textures' content.
  void redraw_all();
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

  struct SmallTexture {
    std::unique_ptr<SDL_Texture, Destroy> texture;
    bool is_wanted = true;
  };

  [[nodiscard]] float wanted_panel_scale() const;
  // That the panels take, in pixels.
  [[nodiscard]] Size margins() const;
  // In the pointer's units.
  [[nodiscard]] Size largest_picture() const;
  void start_imgui();
  void fill_margins();
  SDL_Texture* texture_of(const std::shared_ptr<const Image>& image);

  Library library_;
  std::unique_ptr<SDL_Window, Destroy> window_;
  std::unique_ptr<SDL_Renderer, Destroy> renderer_;
  std::unique_ptr<SDL_Texture, Destroy> picture_;
  std::unique_ptr<SDL_Texture, Destroy> inset_;
  std::unique_ptr<SDL_Texture, Destroy> font_;
  std::map<std::shared_ptr<const Image>, SmallTexture> small_textures_;
  PictureLayer layer_;
  Theme theme_;
  std::optional<double> panel_scale_;
  bool has_screen_ = true;
  bool shows_panels_ = true;
  Size picture_size_{0, 0};
  int inset_side_ = 0;
};

}  // namespace warpbrot::explorer
