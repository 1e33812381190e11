// OpenEXR's C library, for the reader and the writer.
#pragma once

#include <openexr.h>

#include <memory>
#include <string>
#include <type_traits>

#include "io/images/codec_library.h"

namespace warpbrot {

struct ExrLibrary {
  CodecLibrary library{WARPBROT_EXR_SONAME, WARPBROT_EXR_FOLDER, "EXR"};
  WARPBROT_CODEC_FUNCTION(exr_add_channel);
  WARPBROT_CODEC_FUNCTION(exr_add_part);
  WARPBROT_CODEC_FUNCTION(exr_attr_set_float);
  WARPBROT_CODEC_FUNCTION(exr_attr_set_int);
  WARPBROT_CODEC_FUNCTION(exr_attr_set_string);
  WARPBROT_CODEC_FUNCTION(exr_decoding_choose_default_routines);
  WARPBROT_CODEC_FUNCTION(exr_decoding_destroy);
  WARPBROT_CODEC_FUNCTION(exr_decoding_initialize);
  WARPBROT_CODEC_FUNCTION(exr_decoding_run);
  WARPBROT_CODEC_FUNCTION(exr_encoding_choose_default_routines);
  WARPBROT_CODEC_FUNCTION(exr_encoding_destroy);
  WARPBROT_CODEC_FUNCTION(exr_encoding_initialize);
  WARPBROT_CODEC_FUNCTION(exr_encoding_run);
  WARPBROT_CODEC_FUNCTION(exr_finish);
  WARPBROT_CODEC_FUNCTION(exr_get_attribute_by_name);
  WARPBROT_CODEC_FUNCTION(exr_get_channels);
  WARPBROT_CODEC_FUNCTION(exr_get_data_window);
  WARPBROT_CODEC_FUNCTION(exr_get_default_error_message);
  WARPBROT_CODEC_FUNCTION(exr_get_scanlines_per_chunk);
  WARPBROT_CODEC_FUNCTION(exr_get_storage);
  WARPBROT_CODEC_FUNCTION(exr_initialize_required_attr_simple);
  WARPBROT_CODEC_FUNCTION(exr_read_scanline_chunk_info);
  WARPBROT_CODEC_FUNCTION(exr_start_read);
  WARPBROT_CODEC_FUNCTION(exr_start_write);
  WARPBROT_CODEC_FUNCTION(exr_write_header);
  WARPBROT_CODEC_FUNCTION(exr_write_scanline_chunk);
  WARPBROT_CODEC_FUNCTION(exr_write_scanline_chunk_info);
};

// Throws Error if it is missing.
inline const ExrLibrary& exr() {
  static const ExrLibrary loaded;
  return loaded;
}

struct ExrCloser {
  void operator()(exr_context_t context) const { exr().exr_finish(&context); }
};
using ExrContext = std::unique_ptr<std::remove_pointer_t<exr_context_t>, ExrCloser>;

// For a context that prints nothing, and whose callbacks get `user_data`.
inline exr_context_initializer_t quiet_exr_options(void* user_data) {
  exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
  options.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
  options.user_data = user_data;
  return options;
}

}  // namespace warpbrot
