// Frames to a video file, through ffmpeg.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/child_process.h"
#include "base/output_file.h"
#include "model/image.h"
#include "model/view.h"

namespace warpbrot {

struct VideoQuality {
  int level = 70;  // from 0 to 100
  bool lossless = false;
};

// A level, or "lossless". Throws InputError, naming `what`.
VideoQuality parse_video_quality(std::string_view text, std::string_view what);

struct VideoFormat {
  std::string kind;  // mp4, mkv, mov, webm or gif
  Size size;
  double fps;
  int frames;
  VideoQuality quality = {};
};

// From the file's ending. Throws InputError for another, or for a size or a quality that the codec lacks.
VideoFormat video_format(const std::filesystem::path& output, Size size, double fps, int frames,
                         std::optional<VideoQuality> quality = {});

// Throws Error, with advice, unless ffmpeg can be started.
void require_ffmpeg(const Progress& progress);

class VideoEncoder {
 public:
  // ffmpeg writes a file of its own in `scratch`, so it never sees the user's file name.
  VideoEncoder(const VideoFormat& format, const std::filesystem::path& scratch);
  VideoEncoder(const VideoEncoder&) = delete;
  VideoEncoder& operator=(const VideoEncoder&) = delete;
  ~VideoEncoder();

  // Both throw Error, with ffmpeg's last words, if it fails or its file lacks a frame.
  void add(const Image& frame, const Progress& progress);
  void finish(OutputFile& output, const Progress& progress);

 private:
  std::filesystem::path encoded_;
  int frames_;
  ChildProcess ffmpeg_;
};

}  // namespace warpbrot
