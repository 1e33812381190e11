#include "io/images/exr_writer.h"

#include <fmt/format.h>

#include "base/error.h"
#include "io/images/exr_library.h"
#include "io/images/exr_zip.h"
#include "io/images/seekable_output.h"

namespace warpbrot {
namespace {

// A context whose header is written. Without an output, it is good only for packing.
class ExrOutput {
 public:
  ExrOutput(SeekableOutput* output, Size size, const ExrChannels& channels, const ExrAttributes& attributes)
      : output_(output) {
    exr_context_initializer_t options = quiet_exr_options(output);
    options.write_fn = [](exr_const_context_t, void* target, const void* bytes, std::uint64_t count,
                          std::uint64_t offset, exr_stream_error_func_ptr_t) -> std::int64_t {
      const bool failed =
          target != nullptr && !static_cast<SeekableOutput*>(target)->write_at(offset, bytes, count);
      return failed ? -1 : static_cast<std::int64_t>(count);
    };
    exr_context_t file = nullptr;
    require(exr().exr_start_write(&file, "EXR", EXR_WRITE_FILE_DIRECTLY, &options));
    context_.reset(file);
    int part = 0;
    require(exr().exr_add_part(file, nullptr, EXR_STORAGE_SCANLINE, &part));
    require(
        exr().exr_initialize_required_attr_simple(file, 0, size.width, size.height, EXR_COMPRESSION_ZIPS));
    for (const auto& [name, type] : channels) {
      const exr_pixel_type_t stored = type == ExrType::whole  ? EXR_PIXEL_UINT
                                      : type == ExrType::half ? EXR_PIXEL_HALF
                                                              : EXR_PIXEL_FLOAT;
      require(exr().exr_add_channel(file, 0, name.c_str(), stored, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    }
    for (const auto& [name, value] : attributes) {
      if (const auto* whole = std::get_if<int>(&value))
        require(exr().exr_attr_set_int(file, 0, name.c_str(), *whole));
      else if (const auto* real = std::get_if<float>(&value))
        require(exr().exr_attr_set_float(file, 0, name.c_str(), *real));
      else
        require(exr().exr_attr_set_string(file, 0, name.c_str(), std::get<std::string>(value).c_str()));
    }
    require(exr().exr_write_header(file));
  }

  [[nodiscard]] exr_context_t context() const { return context_.get(); }

  void require(exr_result_t result) const {
    if (output_ != nullptr) output_->throw_if_failed();
    if (result == EXR_ERR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (result != EXR_ERR_SUCCESS)
      throw Error(
          fmt::format("OpenEXR cannot write the picture: {}", exr().exr_get_default_error_message(result)));
  }

 private:
  SeekableOutput* output_;
  ExrContext context_;
};

class ExrWriter final : public RowWriter {
 public:
  ExrWriter(OutputFile& file, Size size, const ExrChannels& channels, const ExrAttributes& attributes)
      : output_(file), exr_(&output_, size, channels, attributes) {}

  void append(std::string_view packed_row) override {
    exr_.require(
        exr().exr_write_scanline_chunk(exr_.context(), 0, row_++, packed_row.data(), packed_row.size()));
  }
  // The table of rows was written with the last of them.
  void finish() override { output_.finish(); }

 private:
  SeekableOutput output_;
  ExrOutput exr_;
  int row_ = 0;
};

}  // namespace

void require_exr_library() {
  exr();
}

std::vector<std::string> pack_exr_rows(const ExrChannels& channels, Size size,
                                       const std::function<void(int y, ExrRow& row)>& fill) {
  const ExrOutput output(nullptr, {size.width, 1}, channels, {});
  exr_chunk_info_t chunk{};
  output.require(exr().exr_write_scanline_chunk_info(output.context(), 0, 0, &chunk));
  exr_encode_pipeline_t encoder{};
  output.require(exr().exr_encoding_initialize(output.context(), 0, &chunk, &encoder));
  const auto destroy = [&](exr_encode_pipeline_t* used) {
    exr().exr_encoding_destroy(output.context(), used);
  };
  const std::unique_ptr<exr_encode_pipeline_t, decltype(destroy)> destroys(&encoder, destroy);

  ExrRow row;
  for (exr_coding_channel_info_t& channel : std::span(encoder.channels, encoder.channel_count)) {
    std::vector<std::uint32_t>& values = row[channel.channel_name];
    values.resize(size.width);
    channel.user_data_type = channel.data_type == EXR_PIXEL_UINT ? EXR_PIXEL_UINT : EXR_PIXEL_FLOAT;
    channel.user_bytes_per_element = 4;
    channel.user_pixel_stride = 4;
    channel.user_line_stride = 4 * size.width;
    channel.encode_from_ptr = reinterpret_cast<const std::uint8_t*>(values.data());
  }
  output.require(exr().exr_encoding_choose_default_routines(output.context(), 0, &encoder));
  // OpenEXR only converts the values and lays them out.
  encoder.compress_fn = encoder.yield_until_ready_fn =
      encoder.write_fn = [](exr_encode_pipeline_t*) -> exr_result_t { return EXR_ERR_SUCCESS; };

  std::vector<std::string> packed(size.height);
  for (int y = 0; y < size.height; ++y) {
    fill(y, row);
    output.require(exr().exr_encoding_run(output.context(), 0, &encoder));
    packed[y] =
        zip_exr_chunk({static_cast<const std::uint8_t*>(encoder.packed_buffer), encoder.packed_bytes});
  }
  return packed;
}

std::unique_ptr<RowWriter> make_exr_writer(OutputFile& file, Size size, const ExrChannels& channels,
                                           const ExrAttributes& attributes) {
  return std::make_unique<ExrWriter>(file, size, channels, attributes);
}

}  // namespace warpbrot
