#include "explorer/window.h"

#include <fmt/format.h>
#include <imgui.h>

#include "explorer/imgui_input.h"
#include "explorer/resample.h"
#include "lab/report/heatmap.h"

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

std::uint32_t packed(std::uint32_t red, std::uint32_t green, std::uint32_t blue) {
  return 0xff000000 | red << 16 | green << 8 | blue;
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

Window::Window(Size size, bool may_be_unseen) {
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  if (!may_be_unseen && driver == "offscreen") no_display();
  // A place saved as a poster keeps its shape, at a size that fits the screen.
  SDL_Rect screen{0, 0, 4096, 4096};
  if (driver != "dummy" && driver != "offscreen") SDL_GetDisplayUsableBounds(0, &screen);
  const double shrink = std::min({1.0, 1.0 * screen.w / size.width, 1.0 * screen.h / size.height});
  const auto fitted = [shrink](int side) { return std::max(1, static_cast<int>(side * shrink)); };
  window_.reset(
      made(SDL_CreateWindow("Warpbrot", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, fitted(size.width),
                            fitted(size.height), SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI),
           "a window"));
  renderer_.reset(SDL_CreateRenderer(get(), -1, SDL_RENDERER_ACCELERATED | SDL_RENDERER_PRESENTVSYNC));
  if (!renderer_) renderer_.reset(made(SDL_CreateRenderer(get(), -1, SDL_RENDERER_SOFTWARE), "a renderer"));
  start_imgui();
}

void Window::start_imgui() {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigWindowsMoveFromTitleBarOnly = true;
  ImGuiStyle& style = ImGui::GetStyle();
  // Opaque rectangles are what a software renderer draws fastest.
  for (const ImGuiCol opaque : {ImGuiCol_WindowBg, ImGuiCol_PopupBg})
    style.Colors[opaque] = {0.09F, 0.09F, 0.11F, 1};
  style.Colors[ImGuiCol_PlotHistogram] = style.Colors[ImGuiCol_SliderGrab];
  style.Colors[ImGuiCol_TextDisabled] = {0.65F, 0.65F, 0.68F, 1};
  style.WindowBorderSize = 0;
  style.AntiAliasedLinesUseTex = false;
  unsigned char* rgba = nullptr;
  int width = 0;
  int height = 0;
  io.Fonts->GetTexDataAsRGBA32(&rgba, &width, &height);
  font_.reset(made(
      SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, height),
      "a font"));
  SDL_UpdateTexture(font_.get(), nullptr, rgba, 4 * width);
  SDL_SetTextureBlendMode(font_.get(), SDL_BLENDMODE_BLEND);
  start_imgui_input(get(), renderer_.get());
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

void Window::toggle_full_screen() {
  SDL_SetWindowFullscreen(
      get(), (SDL_GetWindowFlags(get()) & SDL_WINDOW_FULLSCREEN) != 0 ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

// SDL could scale the texture itself, but its software renderer allocates the whole magnified picture first.
void Window::draw_picture(const Frame* frame, const View& view, bool lens) {
  SDL_SetRenderDrawColor(renderer_.get(), blank_level, blank_level, blank_level, 255);
  if (frame == nullptr) {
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
  if (SDL_LockTexture(picture_.get(), nullptr, &locked, &pitch_bytes) != 0) return;
  const auto at = [pixels = static_cast<std::uint32_t*>(locked), pitch = std::ptrdiff_t{pitch_bytes / 4}](
                      int x, int y) -> std::uint32_t& { return pixels[y * pitch + x]; };
  const auto copy_from = [at](const Image& image) {
    return [at, rgb = image.rgb.data()](int x, int y, std::size_t i) {
      at(x, y) = packed(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]);
    };
  };
  const auto blank = [at](int x, int y) { at(x, y) = packed(blank_level, blank_level, blank_level); };
  const View& source = frame->request.recipe.view;
  if (lens) {
    resample(
        source, view,
        [at, rgb = frame->picture.rgb.data()](int x, int y, std::size_t i) {
          const std::uint32_t grey = lab::dimmed(rgb + 3 * i) * 3 / 4;
          at(x, y) = packed(grey, grey, grey);
        },
        blank);
    if (frame->lens)
      resample(frame->lens->recipe.view, view, copy_from(frame->lens->picture), [](int /*x*/, int /*y*/) {});
  } else {
    resample(source, view, copy_from(frame->picture), blank);
  }
  SDL_UnlockTexture(picture_.get());
  SDL_RenderCopy(renderer_.get(), picture_.get(), nullptr, nullptr);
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
  const Size window = pixels();
  const int side = std::max(image.width, std::min(window.width, window.height) * 3 / 10);
  const auto margin = static_cast<int>(8 * scale());
  SDL_Rect place{window.width - side - margin, window.height - side - margin, side, side};
  if (pointer.x > place.x - margin && pointer.y > place.y - margin) place.x = margin;
  const SDL_Rect border{place.x - 1, place.y - 1, side + 2, side + 2};
  SDL_SetRenderDrawColor(renderer_.get(), 255, 255, 255, 255);
  SDL_RenderDrawRect(renderer_.get(), &border);
  SDL_RenderCopy(renderer_.get(), inset_.get(), nullptr, &place);
}

// Debian's ImGui lacks the back end for SDL's renderer, which this replaces.
void Window::draw_panels() {
  ImGui::Render();
  const ImDrawData& data = *ImGui::GetDrawData();
  const auto factor = static_cast<float>(scale());
  SDL_RenderSetScale(renderer_.get(), factor, factor);
  for (int i = 0; i < data.CmdListsCount; ++i) {
    const ImDrawList& list = *data.CmdLists[i];
    const ImDrawVert* const first = list.VtxBuffer.Data;
    for (const ImDrawCmd& command : list.CmdBuffer) {
      const ImVec4& box = command.ClipRect;
      const SDL_Rect clip{static_cast<int>(box.x), static_cast<int>(box.y), static_cast<int>(box.z - box.x),
                          static_cast<int>(box.w - box.y)};
      if (command.ElemCount == 0 || clip.w <= 0 || clip.h <= 0) continue;
      SDL_RenderSetClipRect(renderer_.get(), &clip);
      SDL_RenderGeometryRaw(renderer_.get(), font_.get(), &first->pos.x, sizeof *first,
                            reinterpret_cast<const SDL_Color*>(&first->col), sizeof *first, &first->uv.x,
                            sizeof *first, list.VtxBuffer.Size, list.IdxBuffer.Data + command.IdxOffset,
                            static_cast<int>(command.ElemCount), sizeof(ImDrawIdx));
    }
  }
  SDL_RenderSetClipRect(renderer_.get(), nullptr);
  SDL_RenderSetScale(renderer_.get(), 1, 1);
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
