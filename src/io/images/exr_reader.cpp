#include "io/images/exr_reader.h"

#include <fmt/format.h>

#include <mutex>
#include <span>

#include "base/error.h"
#include "base/memory.h"
#include "base/text_file.h"
#include "io/images/exr_library.h"
#include "io/images/exr_zip.h"

namespace warpbrot {
namespace {

// Later versions use libdeflate themselves.
void replace_zlib(exr_decode_pipeline_t& decoder) {
  constexpr bool uses_zlib = OPENEXR_VERSION_MAJOR == 3 && OPENEXR_VERSION_MINOR == 1;
  const exr_chunk_info_t& chunk = decoder.chunk;
  const bool is_zip = chunk.compression == EXR_COMPRESSION_ZIP || chunk.compression == EXR_COMPRESSION_ZIPS;
  if (!uses_zlib || !is_zip || chunk.packed_size >= chunk.unpacked_size) return;
  decoder.decompress_fn = [](exr_decode_pipeline_t* used) -> exr_result_t {
    const bool is_sound =
        unzip_exr_chunk({static_cast<const std::uint8_t*>(used->packed_buffer), used->chunk.packed_size},
                        {static_cast<std::uint8_t*>(used->unpacked_buffer), used->chunk.unpacked_size});
    return is_sound ? EXR_ERR_SUCCESS : EXR_ERR_CORRUPT_CHUNK;
  };
}

}  // namespace

struct ExrReader::State {
  explicit State(std::istream& input) : file(input) {}

  std::istream& file;
  std::int64_t bytes = 0;
  std::mutex mutex;  // of the file
  ExrContext context;
  exr_attr_box2i_t window{};

  void require(exr_result_t result, std::string_view fault = "damaged") const {
    if (result == EXR_ERR_SUCCESS) return;
    if (result == EXR_ERR_FEATURE_NOT_IMPLEMENTED)
      throw InputError("this OpenEXR cannot read the EXR's compression: save it with ZIP");
    throw InputError(fmt::format("the EXR is {} ({})", fault, exr().exr_get_default_error_message(result)));
  }

  [[nodiscard]] exr_chunk_info_t chunk_at(int row) const {
    exr_chunk_info_t chunk{};
    const exr_result_t result =
        exr().exr_read_scanline_chunk_info(context.get(), 0, window.min.y + row, &chunk);
    // OpenEXR 3.1 would leave the rest of a short chunk as it found it.
    const bool is_short = chunk.packed_size == 0 || (chunk.compression == EXR_COMPRESSION_NONE &&
                                                     chunk.packed_size != chunk.unpacked_size);
    if (result != EXR_ERR_SUCCESS || is_short ||
        chunk.data_offset + chunk.packed_size > static_cast<std::uint64_t>(bytes))
      throw InputError(fmt::format("the EXR is cut short or damaged at row {}", row));
    return chunk;
  }
};

ExrReader::ExrReader(std::istream& file) : state_(std::make_unique<State>(file)) {
  file.clear();
  state_->bytes = file.seekg(0, std::ios::end).tellg();
  exr_context_initializer_t options = quiet_exr_options(state_.get());
  options.size_fn = [](exr_const_context_t, void* state) { return static_cast<State*>(state)->bytes; };
  options.read_fn = [](exr_const_context_t, void* user_data, void* bytes, std::uint64_t count,
                       std::uint64_t offset, exr_stream_error_func_ptr_t) -> std::int64_t {
    State& state = *static_cast<State*>(user_data);
    const std::scoped_lock lock(state.mutex);
    state.file.clear();
    state.file.seekg(static_cast<std::streamoff>(offset))
        .read(static_cast<char*>(bytes), static_cast<std::streamsize>(count));
    return state.file.gcount();
  };
  exr_context_t context = nullptr;
  const exr_result_t result = exr().exr_start_read(&context, "EXR", &options);
  state_->context.reset(context);
  state_->require(result, "cut short or damaged");
  state_->require(exr().exr_get_data_window(context, 0, &state_->window));
  const auto& [low, high] = state_->window;
  const auto is_side = [](std::int64_t from, std::int64_t to) {
    return from <= to && to - from < limits::side;
  };
  if (!is_side(low.x, high.x) || !is_side(low.y, high.y))
    throw InputError(fmt::format("the EXR is past the limit of {} pixels a side", limits::side));
}

ExrReader::~ExrReader() = default;

Size ExrReader::size() const {
  const auto& [low, high] = state_->window;
  return {high.x - low.x + 1, high.y - low.y + 1};
}

std::optional<std::string> ExrReader::attribute(const char* name) const {
  const exr_attribute_t* found = nullptr;
  if (exr().exr_get_attribute_by_name(state_->context.get(), 0, name, &found) != EXR_ERR_SUCCESS)
    return std::nullopt;
  if (found->type == EXR_ATTR_INT) return std::to_string(found->i);
  if (found->type != EXR_ATTR_STRING) return std::nullopt;
  const auto length = static_cast<std::size_t>(found->string->length);
  if (length > max_text_bytes) throw InputError("its text is past the limit of 16 MiB");
  return length == 0 ? std::string() : std::string(found->string->str, length);
}

bool ExrReader::has_channel(const std::string& name, bool is_whole) const {
  const exr_attr_chlist_t* list = nullptr;
  state_->require(exr().exr_get_channels(state_->context.get(), 0, &list));
  for (const exr_attr_chlist_entry_t& channel : std::span(list->entries, list->num_channels)) {
    if (name == channel.name.str)
      return channel.x_sampling == 1 && channel.y_sampling == 1 &&
             (channel.pixel_type == EXR_PIXEL_UINT) == is_whole;
  }
  return false;
}

int ExrReader::rows_in_a_chunk() const {
  exr_storage_t storage{};
  state_->require(exr().exr_get_storage(state_->context.get(), 0, &storage));
  if (storage != EXR_STORAGE_SCANLINE)
    throw InputError(
        "the EXR is tiled or deep, and a field is read only from scan lines; add --iterate to draw it again");
  std::int32_t rows = 0;
  state_->require(exr().exr_get_scanlines_per_chunk(state_->context.get(), 0, &rows));
  if (rows < 1) state_->require(EXR_ERR_FEATURE_NOT_IMPLEMENTED);
  for (int row = 0; row < size().height; row += rows) {
    const exr_chunk_info_t chunk = state_->chunk_at(row);
    // Packed, inflated, put in order, and as it is returned.
    if (row == 0) require_memory(5.0 * static_cast<double>(chunk.unpacked_size), "a row of the EXR");
  }
  return rows;
}

ExrChunk ExrReader::read(int row, const std::set<std::string>& channels) const {
  const exr_const_context_t context = state_->context.get();
  const exr_chunk_info_t chunk = state_->chunk_at(row);
  exr_decode_pipeline_t decoder{};
  state_->require(exr().exr_decoding_initialize(context, 0, &chunk, &decoder));
  const auto destroy = [&](exr_decode_pipeline_t* used) { exr().exr_decoding_destroy(context, used); };
  const std::unique_ptr<exr_decode_pipeline_t, decltype(destroy)> destroys(&decoder, destroy);

  ExrChunk result{chunk.start_y - state_->window.min.y, chunk.height, {}};
  for (exr_coding_channel_info_t& channel : std::span(decoder.channels, decoder.channel_count)) {
    if (!channels.contains(channel.channel_name)) continue;
    std::vector<std::uint32_t>& values = result.channels[channel.channel_name];
    values.resize(static_cast<std::size_t>(chunk.width) * chunk.height);
    channel.user_data_type = channel.data_type == EXR_PIXEL_UINT ? EXR_PIXEL_UINT : EXR_PIXEL_FLOAT;
    channel.user_bytes_per_element = 4;
    channel.user_pixel_stride = 4;
    channel.user_line_stride = 4 * chunk.width;
    channel.decode_to_ptr = reinterpret_cast<std::uint8_t*>(values.data());
  }
  {
    // The first choice fills in a table of OpenEXR's, unguarded.
    static std::mutex choosing;
    const std::scoped_lock lock(choosing);
    state_->require(exr().exr_decoding_choose_default_routines(context, 0, &decoder));
  }
  replace_zlib(decoder);
  state_->require(exr().exr_decoding_run(context, 0, &decoder));
  return result;
}

}  // namespace warpbrot
