#include "io/images/png_reader.h"

#include <png.h>

#include <algorithm>
#include <csetjmp>
#include <memory>
#include <span>

#include "base/text.h"
#include "base/text_file.h"

namespace warpbrot {
namespace {

constexpr const char* too_much_text = "its text is past the limit of 16 MiB";

// libpng leaves an error by longjmp, so no object that needs destroying may live across a call of it.
class LabelReader {
 public:
  explicit LabelReader(std::istream& file)
      : file_(file),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning)),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
  }
  LabelReader(const LabelReader&) = delete;
  LabelReader& operator=(const LabelReader&) = delete;
  ~LabelReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  void read(std::string_view enough) {
    if (setjmp(png_jmpbuf(png_)) != 0) return;
    png_set_read_fn(png_, this, on_read);
    png_set_sig_bytes(png_, png_signature.size());
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_chunk_cache_max(png_, 20'000);  // texts; the usual 1000 is too few for some editors' histories
    png_set_crc_action(png_, PNG_CRC_WARN_USE, PNG_CRC_WARN_DISCARD);
    // Every chunk but the text is only checked, and that goes for the pixels too.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_AS_DEFAULT, chunk_names("tEXt\0zTXt\0iTXt"), 3);
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, chunk_names("IDAT"), 1);
    png_set_read_user_chunk_fn(png_, nullptr, [](png_structp, png_unknown_chunkp) { return 1; });
    png_read_info(png_, info_);
    if (std::ranges::none_of(texts(), [&](const png_text& text) { return text.key == enough; }))
      png_read_end(png_, info_);
  }

  [[nodiscard]] PngLabels labels() const {
    PngLabels labels{{}, {}, damage_};
    const png_uint_32 width = png_get_image_width(png_, info_);
    const png_uint_32 height = png_get_image_height(png_, info_);
    if (width > 0 && std::max(width, height) <= limits::side)
      labels.size = Size{static_cast<int>(width), static_cast<int>(height)};
    for (const png_text& text : texts()) labels.texts.push_back({text.key, text.text});
    return labels;
  }

 private:
  static png_const_bytep chunk_names(const char* names) { return reinterpret_cast<png_const_bytep>(names); }
  static LabelReader& of(png_structp png) { return *static_cast<LabelReader*>(png_get_error_ptr(png)); }

  [[nodiscard]] std::span<const png_text> texts() const {
    png_textp first = nullptr;
    const int count = png_get_text(png_, info_, &first, nullptr);
    return {first, static_cast<std::size_t>(count)};
  }

  [[noreturn]] void stop(const char* cause) {
    damage_ = cause;
    png_longjmp(png_, 1);
  }

  static void on_read(png_structp png, png_bytep bytes, std::size_t count) {
    LabelReader& reader = of(png);
    // libpng bounds each text but not their sum.
    for (const png_text& text : reader.texts().subspan(reader.texts_counted_)) {
      reader.text_bytes_ += text.text_length + text.itxt_length;
      ++reader.texts_counted_;
    }
    if (reader.text_bytes_ > 2 * max_text_bytes) reader.stop(too_much_text);
    if (!reader.file_.read(reinterpret_cast<char*>(bytes), static_cast<std::streamsize>(count)))
      reader.stop("the PNG is cut short");
    if ((png_get_io_state(png) & PNG_IO_CHUNK_HDR) == 0) return;
    const std::string_view type(reinterpret_cast<const char*>(bytes) + 4, 4);
    reader.in_text_ = type == "tEXt" || type == "zTXt" || type == "iTXt";
    png_set_chunk_malloc_max(png, reader.in_text_ ? max_text_bytes : PNG_UINT_31_MAX);
  }

  static void on_warning(png_structp png, png_const_charp message) {
    LabelReader& reader = of(png);
    // libpng says so of every IDAT after the first, since it has not been asked to inflate them.
    if (!reader.damage_.empty() || std::string_view(message).ends_with("Too many IDATs found")) return;
    reader.damage_ = reader.in_text_ ? "a text in the PNG is damaged, or past the limit of 16 MiB: "
                                     : "the PNG is damaged: ";
    reader.damage_ += in_quotes(message);
  }

  static void on_error(png_structp png, png_const_charp message) {
    on_warning(png, message);
    png_longjmp(png, 1);
  }

  std::istream& file_;
  std::string damage_;
  bool in_text_ = false;
  std::size_t texts_counted_ = 0;
  std::size_t text_bytes_ = 0;
  png_structp png_;
  png_infop info_;
};

}  // namespace

std::vector<std::string_view> PngLabels::under(std::string_view keyword) const {
  std::vector<std::string_view> found;
  for (const PngText& text : texts) {
    if (lower_case(text.keyword) == lower_case(keyword)) found.emplace_back(text.text);
  }
  return found;
}

PngLabels read_png_labels(std::istream& file, std::string_view enough) {
  LabelReader reader(file);
  reader.read(enough);
  return reader.labels();
}

std::optional<Image> decode_png_pixels(std::string_view bytes) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0) return std::nullopt;
  const std::unique_ptr<png_image, void (*)(png_image*)> frees(&png, png_image_free);
  png.format = PNG_FORMAT_RGB;
  Image image(static_cast<int>(png.width), static_cast<int>(png.height));
  if (png_image_finish_read(&png, nullptr, image.rgb.data(), 0, nullptr) == 0) return std::nullopt;
  return image;
}

}  // namespace warpbrot
