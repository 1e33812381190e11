#include "io/images/tiff_file.h"

#include <fmt/format.h>
#include <tiffio.h>

#include <array>
#include <cstdarg>
#include <cstdio>

#include "base/error.h"
#include "base/text_file.h"
#include "io/images/codec_library.h"
#include "io/images/seekable_output.h"

namespace warpbrot {
namespace {

struct TiffLibrary {
  CodecLibrary library{WARPBROT_TIFF_SONAME, WARPBROT_TIFF_FOLDER, "TIFF"};
  WARPBROT_CODEC_FUNCTION(TIFFClientOpenExt);
  WARPBROT_CODEC_FUNCTION(TIFFClose);
  WARPBROT_CODEC_FUNCTION(TIFFGetField);
  WARPBROT_CODEC_FUNCTION(TIFFOpenOptionsAlloc);
  WARPBROT_CODEC_FUNCTION(TIFFOpenOptionsFree);
  WARPBROT_CODEC_FUNCTION(TIFFOpenOptionsSetErrorHandlerExtR);
  WARPBROT_CODEC_FUNCTION(TIFFOpenOptionsSetMaxSingleMemAlloc);
  WARPBROT_CODEC_FUNCTION(TIFFOpenOptionsSetWarningHandlerExtR);
  WARPBROT_CODEC_FUNCTION(TIFFSetField);
  WARPBROT_CODEC_FUNCTION(TIFFWriteDirectory);
  WARPBROT_CODEC_FUNCTION(TIFFWriteRawStrip);
};

const TiffLibrary& tiff() {
  static const TiffLibrary loaded;
  return loaded;
}

// libtiff's view of an input or an output of ours.
class TiffStream {
 public:
  TiffStream(std::istream* in, SeekableOutput* out, const char* mode) : in_(in), out_(out) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(tiff().TIFFOpenOptionsAlloc(),
                                                                               tiff().TIFFOpenOptionsFree);
    if (!options) throw std::bad_alloc();
    tiff().TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_message, &error_);
    tiff().TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_message, &warning_);
    tiff().TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), max_text_bytes + 1);
    handle_.reset(tiff().TIFFClientOpenExt(
        "TIFF", mode, this, on_read, on_write, on_seek, [](thandle_t) { return 0; }, on_size, nullptr,
        nullptr, options.get()));
  }
  TiffStream(const TiffStream&) = delete;
  TiffStream& operator=(const TiffStream&) = delete;

  // Null if it could not be opened.
  [[nodiscard]] TIFF* handle() const { return handle_.get(); }
  [[nodiscard]] std::string_view error() const { return error_.data(); }
  [[nodiscard]] bool is_cut_short() const { return is_cut_short_; }

 private:
  using Message = std::array<char, 200>;

  static TiffStream& of(thandle_t stream) { return *static_cast<TiffStream*>(stream); }

  // Keeps the first, which is the cause of the rest.
  static int on_message(TIFF* /*file*/, void* kept, const char* /*part*/, const char* format,
                        va_list values) {
    Message& message = *static_cast<Message*>(kept);
    if (message.front() == '\0') std::vsnprintf(message.data(), message.size(), format, values);
    return 1;
  }

  static tmsize_t on_read(thandle_t handle, void* bytes, tmsize_t count) {
    TiffStream& stream = of(handle);
    if (stream.in_ == nullptr) return 0;
    stream.in_->clear();
    stream.in_->seekg(static_cast<std::streamoff>(stream.position_)).read(static_cast<char*>(bytes), count);
    stream.position_ += stream.in_->gcount();
    if (stream.in_->gcount() < count) stream.is_cut_short_ = true;
    return stream.in_->gcount();
  }

  static tmsize_t on_write(thandle_t handle, void* bytes, tmsize_t count) {
    TiffStream& stream = of(handle);
    if (stream.out_ == nullptr || !stream.out_->write_at(stream.position_, bytes, count)) return -1;
    stream.position_ += count;
    return count;
  }

  static toff_t on_seek(thandle_t handle, toff_t offset, int from) {
    toff_t& position = of(handle).position_;
    position = offset + (from == SEEK_END ? on_size(handle) : from == SEEK_CUR ? position : 0);
    return position;
  }

  static toff_t on_size(thandle_t handle) {
    const TiffStream& stream = of(handle);
    if (stream.out_ != nullptr) return stream.out_->size();
    stream.in_->clear();
    return stream.in_->seekg(0, std::ios::end).tellg();
  }

  std::istream* in_;
  SeekableOutput* out_;
  toff_t position_ = 0;
  bool is_cut_short_ = false;
  Message error_{};
  Message warning_{};
  std::unique_ptr<TIFF, void (*)(TIFF*)> handle_{nullptr, tiff().TIFFClose};
};

// Not every program reads BigTIFF, so it is used only where rows that do not compress would need it.
bool needs_big_tiff(Size size, int depth) {
  const double row_bytes = 3.0 * depth / 8 * size.width;
  return (row_bytes * 1.002 + 100) * size.height + max_text_bytes > 0x1p32;
}

class TiffWriter final : public RowWriter {
 public:
  TiffWriter(OutputFile& file, Size size, const PictureFormat& format, const std::string& description)
      : name_(file.path().string()),
        output_(file),
        stream_(nullptr, &output_, needs_big_tiff(size, format.depth) ? "w8" : "w") {
    require(stream_.handle() != nullptr);
    set(TIFFTAG_IMAGEWIDTH, size.width);
    set(TIFFTAG_IMAGELENGTH, size.height);
    set(TIFFTAG_SAMPLESPERPIXEL, 3);
    set(TIFFTAG_BITSPERSAMPLE, format.depth);
    set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    set(TIFFTAG_ROWSPERSTRIP, 1);
    set(TIFFTAG_IMAGEDESCRIPTION, description.c_str());
    // A baseline TIFF must have a resolution, even one without a unit.
    set(TIFFTAG_RESOLUTIONUNIT, format.dpi ? RESUNIT_INCH : RESUNIT_NONE);
    set(TIFFTAG_XRESOLUTION, static_cast<double>(format.dpi.value_or(1)));
    set(TIFFTAG_YRESOLUTION, static_cast<double>(format.dpi.value_or(1)));
  }

  void append(std::string_view packed_row) override {
    const auto bytes = static_cast<tmsize_t>(packed_row.size());
    require(tiff().TIFFWriteRawStrip(stream_.handle(), row_++, const_cast<char*>(packed_row.data()), bytes) ==
            bytes);
  }

  void finish() override {
    require(tiff().TIFFWriteDirectory(stream_.handle()) == 1);
    output_.finish();
  }

 private:
  template <typename Value>
  void set(std::uint32_t tag, Value value) {
    require(tiff().TIFFSetField(stream_.handle(), tag, value) == 1);
  }

  void require(bool succeeded) const {
    output_.throw_if_failed();
    if (!succeeded) throw Error(fmt::format("cannot write {}: {}", in_quotes(name_), stream_.error()));
  }

  std::string name_;
  SeekableOutput output_;
  TiffStream stream_;
  std::uint32_t row_ = 0;
};

}  // namespace

void require_tiff_library() {
  tiff();
}

std::unique_ptr<RowWriter> make_tiff_writer(OutputFile& file, Size size, const PictureFormat& format,
                                            const std::string& description) {
  return std::make_unique<TiffWriter>(file, size, format, description);
}

bool starts_a_tiff(std::string_view first_bytes) {
  using namespace std::string_view_literals;
  const std::string_view start = first_bytes.substr(0, 4);
  return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

PictureComments read_tiff_comments(std::istream& file) {
  // Unmapped, and without the table of strips.
  const TiffStream stream(&file, nullptr, "rmcO");
  PictureComments comments;
  if (stream.is_cut_short())
    comments.damage = "the TIFF is cut short";
  else if (stream.handle() == nullptr)
    comments.damage = "the TIFF is damaged: " + in_quotes(stream.error());
  if (stream.handle() == nullptr) return comments;

  std::uint32_t width = 0;
  std::uint32_t height = 0;
  tiff().TIFFGetField(stream.handle(), TIFFTAG_IMAGEWIDTH, &width);
  tiff().TIFFGetField(stream.handle(), TIFFTAG_IMAGELENGTH, &height);
  comments.set_size(width, height);
  const char* description = nullptr;
  if (tiff().TIFFGetField(stream.handle(), TIFFTAG_IMAGEDESCRIPTION, &description) == 1 &&
      description != nullptr)
    comments.texts.emplace_back(description);
  return comments;
}

}  // namespace warpbrot
