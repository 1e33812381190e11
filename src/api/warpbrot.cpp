// The exported functions: each checks its arguments and passes the work on.
#include "warpbrot/warpbrot.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <limits>

#include "api/boundary.h"
#include "api/draw.h"
#include "api/worker.h"
#include "base/text.h"
#include "model/fit.h"
#include "render/array_add.h"
#include "simt/warp_model.h"

struct warpbrot_settings : warpbrot::api::GivenSettings {
  warpbrot_settings() { warpbrot::leave_to_fit(recipe.style); }
};

namespace warpbrot::api {
namespace {

std::string lines(const std::vector<std::string>& texts) {
  return fmt::format("{}", fmt::join(texts, "\n"));
}

void require(const void* pointer, std::string_view name) {
  if (pointer == nullptr) throw InputError(fmt::format("{} is NULL", name));
}

template <typename Element>
void require_array(const Element* array, std::size_t length, std::string_view name) {
  if (length > 0) require(array, name);
  // Most often a negative number that was converted to size_t.
  if (length > std::numeric_limits<std::ptrdiff_t>::max() / sizeof(Element))
    throw InputError(fmt::format("{} cannot have {} elements", name, length));
}

void refuse_partial_overlap(const float* input, const float* sum, std::size_t length) {
  if (input != sum && std::less()(input, sum + length) && std::less()(sum, input + length))
    throw InputError("sum partly overlaps an input");
}

// The settings for a picture of this size, if the buffer can hold it.
Settings sized(const warpbrot_settings* given, int width, int height, std::size_t per_pixel,
               std::size_t length) {
  if (width < 1 || height < 1 || width > limits::side || height > limits::side)
    throw InputError(fmt::format("each side must be from 1 to {}, not {}x{}", limits::side, width, height));
  const std::uint64_t needed = std::uint64_t{per_pixel} * width * height;
  if (length < needed) {
    throw InputError(fmt::format("{}x{} needs a buffer of length {}, not {}", width, height, needed, length));
  }
  Settings settings = given != nullptr ? *given : warpbrot_settings();
  settings.recipe.view.width = width;
  settings.recipe.view.height = height;
  require_consistent(settings.recipe.view);
  static_cast<void>(settings.engine.required_backend());  // refuses a contradiction before any work
  return settings;
}

std::vector<Channel> channels_named(std::string_view names) {
  std::vector<Channel> channels;
  for (const std::string_view name : split(names, ',')) {
    const auto index = std::ranges::find(channel_names, trimmed(name)) - channel_names.begin();
    if (index == channel_count)
      throw InputError(
          fmt::format("unknown channel {}: choose from {}", in_quotes(name), fmt::join(channel_names, ", ")));
    if (std::ranges::count(channels, static_cast<Channel>(index)) > 0)
      throw InputError(fmt::format("the channel {} is named twice", in_quotes(name)));
    channels.push_back(static_cast<Channel>(index));
  }
  if (channels.empty()) throw InputError("no channel is named");
  return channels;
}

}  // namespace
}  // namespace warpbrot::api

using namespace warpbrot;
using namespace warpbrot::api;

const char* warpbrot_version() {
  return WARPBROT_VERSION;
}

const char* warpbrot_message() {
  return message();
}

warpbrot_status warpbrot_settings_create(warpbrot_settings** settings) {
  return guarded([&] {
    require(settings, "settings");
    *settings = nullptr;
    *settings = new warpbrot_settings();
    return "";
  });
}

void warpbrot_settings_destroy(warpbrot_settings* settings) {
  delete settings;
}

warpbrot_status warpbrot_settings_set(warpbrot_settings* settings, const char* name, const char* value) {
  return guarded([&] {
    require(settings, "settings");
    require(name, "name");
    require(value, "value");
    return lines(set(*settings, name, value));
  });
}

warpbrot_status warpbrot_render_counts(const warpbrot_settings* settings, int width, int height,
                                       uint64_t* counts, size_t length, uint64_t* limit,
                                       warpbrot_progress progress, void* context) {
  return guarded([&] {
    const Settings chosen = sized(settings, width, height, 1, length);
    require_array(counts, length, "counts");
    Drawn drawn;
    run_watched([&](Progress& done) { drawn = draw(chosen, counts, nullptr, done); }, {progress, context});
    if (limit != nullptr) *limit = drawn.limit;
    return lines(drawn.warnings);
  });
}

warpbrot_status warpbrot_render_rgb(const warpbrot_settings* settings, int width, int height, uint8_t* rgb,
                                    size_t length, warpbrot_progress progress, void* context) {
  return guarded([&] {
    const Settings chosen = sized(settings, width, height, 3, length);
    require_array(rgb, length, "rgb");
    Drawn drawn;
    run_watched([&](Progress& done) { drawn = draw(chosen, nullptr, rgb, done); }, {progress, context});
    return lines(drawn.warnings);
  });
}

warpbrot_status warpbrot_render_channels(const warpbrot_settings* settings, int width, int height,
                                         const char* names, float* planes, size_t length, uint64_t* counts,
                                         size_t counts_length, uint64_t* limit, warpbrot_progress progress,
                                         void* context) {
  return guarded([&] {
    require(names, "names");
    const std::vector<Channel> channels = channels_named(names);
    const Settings chosen = sized(settings, width, height, channels.size(), length);
    require_array(planes, length, "planes");
    if (counts != nullptr) {
      sized(settings, width, height, 1, counts_length);
      require_array(counts, counts_length, "counts");
    }
    FieldSpan field = FieldSpan::of_counts(counts, width);
    for (std::size_t i = 0; i < channels.size(); ++i) field[channels[i]] = planes + i * width * height;
    if (field[Channel::texture] != nullptr && !chosen.recipe.style.shading.has_texture())
      throw InputError("the channel 'texture' needs \"colouring\" to be stripes or trap");
    Drawn drawn;
    run_watched([&](Progress& done) { drawn = draw_field(chosen, field, done); }, {progress, context});
    if (limit != nullptr) *limit = drawn.limit;
    return lines(drawn.warnings);
  });
}

warpbrot_status warpbrot_add_arrays(const warpbrot_settings* settings, const float* a, const float* b,
                                    float* sum, size_t length) {
  return guarded([&] {
    require_array(a, length, "a");
    require_array(b, length, "b");
    require_array(sum, length, "sum");
    refuse_partial_overlap(a, sum, length);
    refuse_partial_overlap(b, sum, length);
    const EngineOptions options = settings != nullptr ? settings->engine : EngineOptions();
    if (length > 0)
      run_watched([&](Progress&) { add_arrays({a, length}, {b, length}, {sum, length}, options); });
    return "";
  });
}

warpbrot_status warpbrot_predict_warp_efficiency(const uint64_t* work, size_t length, double* percent) {
  return guarded([&] {
    require_array(work, length, "work");
    require(percent, "percent");
    *percent = simt::predict_loop({work, length}).efficiency_pct();
    return "";
  });
}
