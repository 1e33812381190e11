#include "explorer/window.h"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "explorer/imgui_input.h"
#include "explorer/resample.h"

namespace warpbrot::explorer {
namespace {

template <typename T>
T* made(T* object, std::string_view what) {
  if (object == nullptr) throw Error(fmt::format("cannot create {}: {}", what, SDL_GetError()));
  return object;
}

[[noreturn]] void no_display() {
  throw Error("there is no display to open a window on; 'warpbrot render -o FILE.png' draws without one");
}

}  // namespace

Window::Library::Library() {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  // Left to search, SDL makes Wayland's library print a complaint of its own.
  const auto is_set = [](const char* name) { return SDL_getenv(name) != nullptr && *SDL_getenv(name) != 0; };
  if (!is_set("SDL_VIDEODRIVER") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")) no_display();
  if (!is_set("SDL_VIDEODRIVER") && !is_set("WAYLAND_DISPLAY")) SDL_setenv("SDL_VIDEODRIVER", "x11", 1);
  if (SDL_Init(SDL_INIT_VIDEO) != 0) no_display();
}

Window::Window(Size picture, std::optional<double> panel_scale, bool may_be_unseen)
    : panel_scale_(panel_scale) {
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  if (!may_be_unseen && driver == "offscreen") no_display();
  has_screen_ = driver != "dummy" && driver != "offscreen";
  // Only a window knows its display's scale, so it is shown once its size follows from that.
  window_.reset(made(SDL_CreateWindow("Warpbrot", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 640, 480,
                                      SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN),
                     "a window"));
  renderer_.reset(SDL_CreateRenderer(get(), -1, SDL_RENDERER_ACCELERATED | SDL_RENDERER_PRESENTVSYNC));
  if (!renderer_) renderer_.reset(made(SDL_CreateRenderer(get(), -1, SDL_RENDERER_SOFTWARE), "a renderer"));
  start_imgui();
  // A place saved as a poster keeps its shape, at a size that fits the screen.
  const Size room = largest_picture();
  const double shrink = std::min({1.0, 1.0 * room.width / picture.width, 1.0 * room.height / picture.height});
  const auto fitted = [shrink](int side) { return std::max(1, static_cast<int>(side * shrink)); };
  resize_picture({fitted(picture.width), fitted(picture.height)});
  SDL_SetWindowPosition(get(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
  SDL_ShowWindow(get());
}

void Window::start_imgui() {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigWindowsMoveFromTitleBarOnly = true;
  io.ConfigInputTextCursorBlink = false;  // an idle window draws no frames
  io.UserData = &theme_;
  theme_.texture_of = [this](const std::shared_ptr<const Image>& image) {
    return std::bit_cast<ImTextureID>(texture_of(image));
  };
  prepare();
  start_imgui_input(get(), renderer_.get());
}

// X11 has no scale but its dots per inch, which desktops set through Xft.dpi.
float Window::wanted_panel_scale() const {
  constexpr float usual_dpi = 96;
  if (panel_scale_) return static_cast<float>(*panel_scale_);
  float dpi = usual_dpi;
  if (SDL_GetCurrentVideoDriver() == std::string_view("x11"))
    SDL_GetDisplayDPI(SDL_GetWindowDisplayIndex(get()), nullptr, &dpi, nullptr);
  return std::clamp(
      std::max(std::round(4 * static_cast<float>(scale())), std::floor(4 * dpi / usual_dpi + 0.1F)) / 4, 1.0F,
      4.0F);
}

void Window::scale_panels(double more) {
  panel_scale_ = std::clamp(theme_.scale + more, 0.75, 4.0);
}

void Window::prepare() {
  std::erase_if(small_textures_, [](const auto& entry) { return !entry.second.is_wanted; });
  for (auto& [image, small] : small_textures_) small.is_wanted = false;
  const float wanted = wanted_panel_scale();
  if (font_ && wanted == theme_.scale && !theme_.fonts.are_stale()) return;
  apply_theme(wanted);
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  unsigned char* rgba = nullptr;
  int width = 0;
  int height = 0;
  atlas.GetTexDataAsRGBA32(&rgba, &width, &height);
  font_.reset(made(
      SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, height),
      "a font"));
  SDL_UpdateTexture(font_.get(), nullptr, rgba, 4 * width);
  SDL_SetTextureBlendMode(font_.get(), SDL_BLENDMODE_BLEND);
  atlas.SetTexID(std::bit_cast<ImTextureID>(font_.get()));
}

SDL_Texture* Window::texture_of(const std::shared_ptr<const Image>& image) {
  SmallTexture& small = small_textures_[image];
  small.is_wanted = true;
  if (small.texture) return small.texture.get();
  small.texture.reset(made(SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_RGB24, SDL_TEXTUREACCESS_STATIC,
                                             image->width, image->height),
                           "a thumbnail"));
  SDL_SetTextureScaleMode(small.texture.get(),
                          image->height > 1 ? SDL_ScaleModeLinear : SDL_ScaleModeNearest);
  SDL_UpdateTexture(small.texture.get(), nullptr, image->rgb.data(), 3 * image->width);
  return small.texture.get();
}

void Window::redraw_all() {
  layer_.forget();
  small_textures_.clear();
  font_.reset();
  picture_size_ = {0, 0};
  inset_side_ = 0;
}

Window::~Window() {
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
}

Size Window::pixels() const {
  Size size{1, 1};
  SDL_GetRendererOutputSize(renderer_.get(), &size.width, &size.height);
  return size;
}

double Window::scale() const {
  int width = 1;
  SDL_GetWindowSize(get(), &width, nullptr);
  return static_cast<double>(pixels().width) / std::max(width, 1);
}

double Window::frame_period_ms() const {
  SDL_DisplayMode mode{};
  SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(get()), &mode);
  return 960.0 / std::max(mode.refresh_rate, 60);
}

bool Window::is_full_screen() const {
  return (SDL_GetWindowFlags(get()) & SDL_WINDOW_FULLSCREEN) != 0;
}

void Window::toggle_full_screen() {
  SDL_SetWindowFullscreen(get(), is_full_screen() ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

Size Window::margins() const {
  if (!shows_panels_) return {0, 0};
  return {static_cast<int>(dp(points::side_panel)),
          static_cast<int>(dp(points::menu_bar) + dp(points::status_line))};
}

SDL_Rect Window::picture_area() const {
  const Size whole = pixels();
  return {0, shows_panels_ ? static_cast<int>(dp(points::menu_bar)) : 0,
          std::max(1, whole.width - margins().width), std::max(1, whole.height - margins().height)};
}

Size Window::largest_picture() const {
  if (!has_screen_) return {4096, 4096};
  SDL_Rect screen{0, 0, 4096, 4096};
  SDL_GetDisplayUsableBounds(std::max(0, SDL_GetWindowDisplayIndex(get())), &screen);
  return {std::max(1, screen.w - static_cast<int>(margins().width / scale())),
          std::max(1, screen.h - static_cast<int>(margins().height / scale()))};
}

void Window::resize_picture(Size size) {
  SDL_SetWindowSize(get(), size.width + static_cast<int>(margins().width / scale()),
                    size.height + static_cast<int>(margins().height / scale()));
}

void Window::toggle_panels() {
  const SDL_Rect area = picture_area();
  shows_panels_ = !shows_panels_;
  if (is_full_screen() || (SDL_GetWindowFlags(get()) & SDL_WINDOW_MAXIMIZED) != 0) return;
  resize_picture({std::min(static_cast<int>(area.w / scale()), largest_picture().width),
                  std::min(static_cast<int>(area.h / scale()), largest_picture().height)});
}

// SDL could scale the texture itself, but its software renderer allocates the whole magnified picture first.
void Window::draw_picture(const std::shared_ptr<const Frame>& frame, const View& view, bool lens) {
  SDL_SetRenderDrawColor(renderer_.get(), blank_level, blank_level, blank_level, 255);
  if (!frame) {
    SDL_RenderClear(renderer_.get());
    return;
  }
  if (picture_size_.width != view.width || picture_size_.height != view.height) {
    picture_.reset(made(SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_RGB888,
                                          SDL_TEXTUREACCESS_STREAMING, view.width, view.height),
                        "the picture"));
    picture_size_ = {view.width, view.height};
  }
  void* locked = nullptr;
  int pitch_bytes = 0;
  if (!layer_.shows(frame, view, lens) &&
      SDL_LockTexture(picture_.get(), nullptr, &locked, &pitch_bytes) == 0) {
    layer_.draw(frame, view, lens, {static_cast<std::uint32_t*>(locked), pitch_bytes / 4});
    SDL_UnlockTexture(picture_.get());
  }
  const SDL_Rect area = picture_area();
  SDL_RenderCopy(renderer_.get(), picture_.get(), nullptr, &area);
}

void Window::draw_inset(const Image& image, PixelOffset pointer) {
  if (inset_side_ != image.width) {
    inset_.reset(made(SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_RGB24, SDL_TEXTUREACCESS_STREAMING,
                                        image.width, image.height),
                      "the inset"));
    SDL_SetTextureScaleMode(inset_.get(), SDL_ScaleModeLinear);
    inset_side_ = image.width;
  }
  SDL_UpdateTexture(inset_.get(), nullptr, image.rgb.data(), 3 * image.width);
  const SDL_Rect area = picture_area();
  const int side = std::max(image.width, std::min(area.w, area.h) * 3 / 10);
  const auto margin = static_cast<int>(dp(8));
  SDL_Rect place{area.w - side - margin, area.h - side - margin, side, side};
  if (pointer.x > place.x - margin && pointer.y > place.y - margin) place.x = margin;
  place.y += area.y;
  const SDL_Rect border{place.x - 1, place.y - 1, side + 2, side + 2};
  SDL_SetRenderDrawColor(renderer_.get(), 255, 255, 255, 255);
  SDL_RenderDrawRect(renderer_.get(), &border);
  SDL_RenderCopy(renderer_.get(), inset_.get(), nullptr, &place);
}

// Through ImGui these would be blended, which takes a software renderer longer than all the rest.
void Window::fill_margins() {
  const auto fill = [&](const SDL_Rect& place, ImU32 colour) {
    const auto rgba = std::bit_cast<SDL_Color>(colour);
    SDL_SetRenderDrawColor(renderer_.get(), rgba.r, rgba.g, rgba.b, rgba.a);
    SDL_RenderFillRect(renderer_.get(), &place);
  };
  const Size whole = pixels();
  const SDL_Rect area = picture_area();
  const auto tabs = static_cast<int>(dp(points::tabs));
  fill({0, 0, whole.width, area.y}, ink::bar);
  fill({area.w, area.y, margins().width, tabs}, ink::bar);
  fill({area.w, area.y + tabs, margins().width, std::max(0, area.h - tabs)}, ink::panel);
  fill({0, area.y + area.h, whole.width, margins().height}, ink::bar);
}

// Debian's ImGui lacks the back end for SDL's renderer, which this replaces.
void Window::draw_panels() {
  if (shows_panels_) fill_margins();
  ImGui::Render();
  const ImDrawData& data = *ImGui::GetDrawData();
  for (int i = 0; i < data.CmdListsCount; ++i) {
    const ImDrawList& list = *data.CmdLists[i];
    const ImDrawVert* const first = list.VtxBuffer.Data;
    for (const ImDrawCmd& command : list.CmdBuffer) {
      const ImVec4& box = command.ClipRect;
      const SDL_Rect clip{static_cast<int>(box.x), static_cast<int>(box.y), static_cast<int>(box.z - box.x),
                          static_cast<int>(box.w - box.y)};
      if (command.ElemCount == 0 || clip.w <= 0 || clip.h <= 0) continue;
      SDL_RenderSetClipRect(renderer_.get(), &clip);
      SDL_RenderGeometryRaw(renderer_.get(), std::bit_cast<SDL_Texture*>(command.GetTexID()), &first->pos.x,
                            sizeof *first, reinterpret_cast<const SDL_Color*>(&first->col), sizeof *first,
                            &first->uv.x, sizeof *first, list.VtxBuffer.Size,
                            list.IdxBuffer.Data + command.IdxOffset, static_cast<int>(command.ElemCount),
                            sizeof(ImDrawIdx));
    }
  }
  SDL_RenderSetClipRect(renderer_.get(), nullptr);
}

Image Window::screenshot() const {
  const Size size = pixels();
  Image image(size.width, size.height);
  if (SDL_RenderReadPixels(renderer_.get(), nullptr, SDL_PIXELFORMAT_RGB24, image.rgb.data(),
                           3 * size.width) != 0)
    throw Error(fmt::format("cannot read the window: {}", SDL_GetError()));
  return image;
}

void Window::present() {
  SDL_RenderPresent(renderer_.get());
}

}  // namespace warpbrot::explorer
