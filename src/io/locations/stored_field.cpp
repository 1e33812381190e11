#include "io/locations/stored_field.h"

#include <fmt/format.h>

#include <algorithm>
#include <complex>
#include <filesystem>
#include <fstream>
#include <numbers>

#include "base/text.h"
#include "io/locations/exr_header.h"
#include "io/locations/place.h"
#include "model/scenes.h"
#include "model/settings.h"

namespace warpbrot {
namespace {

constexpr Channels distance_channels = Channel::distance_x | Channel::distance_y;

template <typename Work>
void naming_file(const std::string& name, const Work& work) {
  try {
    work();
  } catch (const InputError& cause) {
    throw InputError(fmt::format("cannot recolour {}: {}", in_quotes(name), cause.what()));
  }
}

[[noreturn]] void refuse_missing_channel(std::string_view name, std::string_view remedy) {
  throw InputError(fmt::format("it has no channel {}; {}add --iterate to compute it", name, remedy));
}

std::string texture_flags(const Texture& texture) {
  if (texture.kind == TextureKind::stripes)
    return fmt::format("--colouring stripes --stripes {}", texture.stripes);
  Settings settings;
  settings.recipe.style.shading.trap = texture.trap;
  return "--colouring trap --trap " + text_of(setting_named("trap").type.value(settings));
}

std::int64_t parse_bias(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  const auto size = static_cast<std::int64_t>(
      parse_whole(text.substr(is_negative ? 1 : 0), exr_attribute::bias, 0, limits::iterations));
  return is_negative ? -size : size;
}

}  // namespace

std::unique_ptr<StoredField> StoredField::open(const std::string& name_or_path) {
  std::error_code ignored;
  if (find_named(scenes(), name_or_path) != nullptr ||
      !std::filesystem::is_regular_file(name_or_path, ignored))
    return nullptr;
  auto file = std::make_unique<std::ifstream>(name_or_path, std::ios::binary);
  std::string start(exr_signature.size(), '\0');
  file->read(start.data(), static_cast<std::streamsize>(start.size()));
  return start == exr_signature ? std::make_unique<StoredField>(std::move(file), name_or_path) : nullptr;
}

StoredField::StoredField(std::unique_ptr<std::istream> file, std::string name)
    : file_(std::move(file)), name_(std::move(name)) {
  naming_file(name_, [&] {
    recipe_ = read_exr_place(reader_.emplace(*file_)).recipe;
    is_own_ = reader_->attribute(exr_attribute::recipe).has_value();
  });
}

bool StoredField::is_empty() const {
  return !is_own_ && !has_exr_field(*reader_);
}

std::string StoredField::identity() const {
  std::error_code ignored;
  return fmt::format(", from a field of {} bytes", std::filesystem::file_size(name_, ignored));
}

void StoredField::prepare(Channels wanted, const Texture& texture) {
  naming_file(name_, [&] {
    read_layout();
    chunk_rows_ = reader_->rows_in_a_chunk();
    require_channels(wanted, texture);
    if (!is_own_ && layout_.channels.has(distance_channels)) orient_distances();
  });
}

void StoredField::read_layout() {
  const View& view = recipe_.view;
  const Size size = reader_->size();
  if (size.width != view.width || size.height != view.height) {
    throw InputError(fmt::format("it was drawn at {}x{} and is now {}x{}; add --iterate to draw it again",
                                 view.width, view.height, size.width, size.height));
  }
  layout_ = {
      .samples = recipe_.samples, .limit = view.iterations, .is_wide = reader_->has_channel("N0", true)};
  if (view.formula().is_julia) layout_.least_count = 0;
  if (const auto bias = reader_->attribute(exr_attribute::bias)) layout_.bias = parse_bias(*bias);
  for (int i = 0; i < channel_count; ++i) {
    const auto channel = static_cast<Channel>(i);
    if (reader_->has_channel(exr_name(channel), false) && (is_own_ || Channels::tracked().has(i)))
      layout_.channels = layout_.channels | channel;
  }
  if (is_own_) {
    const std::uint64_t format = parse_whole(reader_->attribute(exr_attribute::field_format).value_or("1"),
                                             exr_attribute::field_format, 1, 1'000'000);
    if (format > exr_field_format) {
      throw InputError(
          fmt::format("its field has format {} and this Warpbrot reads up to {}: use a newer Warpbrot",
                      format, exr_field_format));
    }
    if (const auto text = reader_->attribute(exr_attribute::census)) census_ = census_from_text(*text);
  } else if (!reader_->attribute(exr_attribute::fraktaler_3)) {
    // Kalles Fraktaler counts from 0 at z = c, where the others count from 1.
    --layout_.bias;
    layout_.y_points_down = false;
  }
}

void StoredField::require_channels(Channels wanted, const Texture& texture) const {
  for (int sample = 0; sample < layout_.samples; ++sample) {
    for (const std::string& name : layout_.count_names(sample)) {
      if (!reader_->has_channel(name, true)) refuse_missing_channel(name + " of whole numbers", "");
    }
    for (int i = 0; i < channel_count; ++i) {
      const auto channel = static_cast<Channel>(i);
      if (!layout_.channels.has(i) && wanted.has(i)) {
        refuse_missing_channel(exr_name(channel),
                               distance_channels.has(i) ? "give --edges 0 --light 0 to do without, or " : "");
      }
      if (layout_.channels.has(i) && !reader_->has_channel(exr_name(channel, sample), false))
        refuse_missing_channel(exr_name(channel, sample), "");
    }
  }
  const Texture stored = recipe_.style.shading.texture();
  if (!wanted.has(Channel::texture) || texture == stored) return;
  if (stored.kind == TextureKind::none) refuse_missing_channel(exr_name(Channel::texture), "");
  throw InputError(fmt::format("its channel {} is of {}, not of {}; add --iterate to compute that",
                               exr_name(Channel::texture), texture_flags(stored), texture_flags(texture)));
}

// The programs agree that the distance points away from the set, but not on which way y runs, and some of
// their versions mirror the rows afterwards. Kalles Fraktaler's is often off by twice the view's rotation
// too. Counts fall away from the set, so the field itself can tell.
void StoredField::orient_distances() {
  constexpr int trials = 8;
  const auto [width, height] = reader_->size();
  Field pair(width, 2, Channels::tracked().among(layout_.channels));
  const FieldSpan span = pair.span();
  // Of the turns from a distance, as read and as mirrored, to the fall of the counts.
  std::array<std::complex<double>, 2> sums{};
  for (int trial = 0; trial < trials && height > 1; ++trial) {
    const int top = (2 * trial + 1) * (height - 1) / (2 * trials);
    read_exr_field(*reader_, layout_, top, top, top + 2, {&span, 1});
    if ((top + 1) % chunk_rows_ == 0) read_exr_field(*reader_, layout_, top + 1, top, top + 2, {&span, 1});
    for (int x = 0; x + 1 < width; ++x) {
      const Sample here = span.read(x);
      const Sample right = span.read(x + 1);
      const Sample below = span.read(width + x);
      const auto rise_to = [&](const Sample& other) {
        return static_cast<double>(other.count) - static_cast<double>(here.count) + other[Channel::fraction] -
               here[Channel::fraction];
      };
      const std::complex<double> fall(-rise_to(right), rise_to(below));
      const std::complex<double> distance(here[Channel::distance_x], here[Channel::distance_y]);
      if (std::max({here.count, right.count, below.count}) >= layout_.limit || std::abs(distance) < 1 ||
          fall == 0.0)
        continue;
      sums[0] += fall * std::conj(distance) / std::abs(fall * distance);
      sums[1] += fall * distance / std::abs(fall * distance);
    }
  }
  const std::complex<double> twice = std::polar(1.0, recipe_.view.rotation * std::numbers::pi / 90);
  const bool usual = layout_.y_points_down;
  double best = 0;
  for (const bool is_mirrored : {false, true}) {
    for (const std::complex<double> turn : {std::complex<double>(1), twice, std::conj(twice)}) {
      const double agreement = (sums.at(is_mirrored ? 1 : 0) * std::conj(turn)).real();
      if (agreement <= best) continue;
      best = agreement;
      layout_.y_points_down = usual != is_mirrored;
      layout_.turn = {static_cast<float>(turn.real()), static_cast<float>(turn.imag())};
    }
  }
}

void StoredField::read(int top, int rows, std::span<const FieldSpan> samples, ThreadPool& pool) const {
  const int first = top / chunk_rows_;
  naming_file(name_, [&] {
    pool.for_each((top + rows - 1) / chunk_rows_ - first + 1, [&](std::size_t chunk, int /*worker*/) {
      read_exr_field(*reader_, layout_, (first + static_cast<int>(chunk)) * chunk_rows_, top, top + rows,
                     samples);
    });
  });
}

}  // namespace warpbrot
