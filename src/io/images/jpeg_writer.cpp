#include "io/images/jpeg_writer.h"

#include <fmt/format.h>

#include <array>
#include <csetjmp>
#include <cstdio>
#include <exception>
#include <vector>

// It needs <cstdio> first.
#include <jpeglib.h>

#include "base/error.h"
#include "io/images/codec_library.h"
#include "io/images/deflated_rows.h"

namespace warpbrot {
namespace {

struct JpegLibrary {
  CodecLibrary library{WARPBROT_JPEG_SONAME, WARPBROT_JPEG_FOLDER, "JPEG"};
  WARPBROT_CODEC_FUNCTION(jpeg_CreateCompress);
  WARPBROT_CODEC_FUNCTION(jpeg_destroy_compress);
  WARPBROT_CODEC_FUNCTION(jpeg_finish_compress);
  WARPBROT_CODEC_FUNCTION(jpeg_set_defaults);
  WARPBROT_CODEC_FUNCTION(jpeg_set_quality);
  WARPBROT_CODEC_FUNCTION(jpeg_start_compress);
  WARPBROT_CODEC_FUNCTION(jpeg_std_error);
  WARPBROT_CODEC_FUNCTION(jpeg_write_marker);
  WARPBROT_CODEC_FUNCTION(jpeg_write_scanlines);
};

const JpegLibrary& jpeg() {
  static const JpegLibrary loaded;
  return loaded;
}

class JpegWriter final : public RowWriter {
 public:
  JpegWriter(OutputFile& file, Size size) : file_(file), size_(size), row_(std::size_t{3} * size.width) {
    state_.err = jpeg().jpeg_std_error(&errors_);
    state_.client_data = this;
    errors_.error_exit = [](j_common_ptr state) {
      state->err->format_message(state, of(state).message_.data());
      std::longjmp(of(state).way_out_, 1);
    };
    errors_.output_message = [](j_common_ptr /*state*/) {};
    destination_.init_destination = [](j_compress_ptr state) { of(state).flush(0); };
    destination_.empty_output_buffer = [](j_compress_ptr state) -> boolean {
      of(state).flush(of(state).buffer_.size());
      return TRUE;
    };
    destination_.term_destination = [](j_compress_ptr state) {
      of(state).flush(of(state).buffer_.size() - state->dest->free_in_buffer);
    };
  }
  ~JpegWriter() override { jpeg().jpeg_destroy_compress(&state_); }

  void start(const PictureFormat& format, std::span<const std::string> comments) {
    guarded([&] {
      jpeg().jpeg_CreateCompress(&state_, JPEG_LIB_VERSION, sizeof state_);
      state_.dest = &destination_;
      state_.image_width = size_.width;
      state_.image_height = size_.height;
      state_.input_components = 3;
      state_.in_color_space = JCS_RGB;
      jpeg().jpeg_set_defaults(&state_);
      jpeg().jpeg_set_quality(&state_, format.quality, TRUE);
      // Colour at full resolution, or filaments would lose theirs.
      state_.comp_info[0].h_samp_factor = state_.comp_info[0].v_samp_factor = 1;
      state_.density_unit = format.dpi ? 1 : 0;
      state_.X_density = state_.Y_density = static_cast<UINT16>(format.dpi.value_or(1));
      jpeg().jpeg_start_compress(&state_, TRUE);
      for (const std::string& comment : comments)
        jpeg().jpeg_write_marker(&state_, JPEG_COM, reinterpret_cast<const JOCTET*>(comment.data()),
                                 static_cast<unsigned>(comment.size()));
    });
  }

  void append(std::string_view packed_row) override {
    inflate_row(packed_row, row_);
    JSAMPROW row = row_.data();
    guarded([&] { jpeg().jpeg_write_scanlines(&state_, &row, 1); });
  }

  void finish() override {
    guarded([&] { jpeg().jpeg_finish_compress(&state_); });
  }

 private:
  template <typename State>
  static JpegWriter& of(State* state) {
    return *static_cast<JpegWriter*>(state->client_data);
  }

  // libjpeg leaves an error by longjmp, so `calls` may hold no object that needs destroying.
  template <typename Calls>
  void guarded(const Calls& calls) {
    if (setjmp(way_out_) != 0)
      throw Error(fmt::format("cannot write {}: {}", in_quotes(file_.path().string()), message_.data()));
    calls();
    if (failure_) std::rethrow_exception(failure_);
  }

  void flush(std::size_t count) noexcept {
    try {
      if (!failure_) file_.write(std::span(buffer_).first(count));
    } catch (...) {
      failure_ = std::current_exception();
    }
    destination_.next_output_byte = buffer_.data();
    destination_.free_in_buffer = buffer_.size();
  }

  OutputFile& file_;
  Size size_;
  std::vector<std::uint8_t> row_;
  std::vector<std::uint8_t> buffer_ = std::vector<std::uint8_t>(1 << 16);
  jpeg_compress_struct state_{};
  jpeg_error_mgr errors_{};
  jpeg_destination_mgr destination_{};
  std::jmp_buf way_out_{};
  std::array<char, JMSG_LENGTH_MAX> message_{};
  std::exception_ptr failure_;
};

}  // namespace

void require_jpeg_fits(Size size) {
  if (size.width > JPEG_MAX_DIMENSION || size.height > JPEG_MAX_DIMENSION) {
    throw InputError(fmt::format("{}x{} is past JPEG's limit of {} pixels a side: write PNG or TIFF",
                                 size.width, size.height, JPEG_MAX_DIMENSION));
  }
  jpeg();
}

std::unique_ptr<RowWriter> make_jpeg_writer(OutputFile& file, Size size, const PictureFormat& format,
                                            std::span<const std::string> comments) {
  auto writer = std::make_unique<JpegWriter>(file, size);
  writer->start(format, comments);
  return writer;
}

}  // namespace warpbrot
