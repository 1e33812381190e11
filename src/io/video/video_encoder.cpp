#include "io/video/video_encoder.h"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "base/text.h"

namespace warpbrot {
namespace {

std::string codec_options(const VideoFormat& format) {
  // Unless it is told, ffmpeg converts by one matrix and players guess another.
  const std::string colours =
      "-vf scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 -color_primaries bt709 -color_trc "
      "iec61966-2-1";
  const int level = format.quality.level;
  if (format.quality.lossless) return format.kind == "mkv" ? "-c:v ffv1 -level 3" : "-c:v png";
  if (format.kind == "webm")
    return fmt::format("{} -c:v libvpx-vp9 -crf {} -b:v 0 -row-mt 1 -cpu-used 4", colours, 59 - level / 2);
  if (format.kind != "gif")
    return fmt::format("{} -c:v libx264 -crf {}{}", colours, (460 - 4 * level) / 10.0,
                       format.kind == "mkv" ? "" : " -movflags +faststart");
  // One palette for all frames is steadier, but ffmpeg must then hold them all.
  const bool fits = 4.0 * format.size.width * format.size.height * format.frames < 500e6;
  return fits ? "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer"
              : "-vf split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=bayer";
}

std::vector<std::string> command_for(const VideoFormat& format, const std::filesystem::path& file) {
  // Without -xerror, a file that could not be finished still gives exit status 0.
  const std::string line = fmt::format(
      "ffmpeg -hide_banner -loglevel error -xerror -y -f rawvideo -pixel_format rgb24 -video_size {}x{} "
      "-framerate "
      "{} -i pipe:0 {} -f {}",
      format.size.width, format.size.height, format.fps, codec_options(format),
      format.kind == "mkv" ? "matroska" : format.kind);
  const auto words = split(line, ' ');
  std::vector<std::string> arguments(words.begin(), words.end());
  arguments.push_back(
      std::filesystem::absolute(file).string());  // so that it is neither an option nor a protocol
  return arguments;
}

// Lists the file's packets, one for each frame, without decoding them.
int frames_in(const std::filesystem::path& video, const Progress& progress) {
  const std::string list = std::filesystem::absolute(video).string() + ".packets";
  const Exit exit = ChildProcess({"ffmpeg", "-loglevel", "error", "-xerror", "-y", "-i",
                                  std::filesystem::absolute(video), "-c", "copy", "-f", "framecrc", list})
                        .wait(progress);
  std::ifstream lines(list);
  std::error_code ignored;
  std::filesystem::remove(list, ignored);
  int frames = 0;
  for (std::string line; exit.ok() && std::getline(lines, line);) frames += line.starts_with('#') ? 0 : 1;
  return frames;
}

std::string last_words(const Exit& exit) {
  const std::string_view said = trimmed(exit.output);
  return said.empty() ? "" : ": " + in_quotes(replaced(said, "\n", "; "));
}

[[noreturn]] void fail(const Exit& exit) {
  throw Error(
      fmt::format("ffmpeg {} ({}){}", exit.ok() ? "stopped early" : "failed", exit.how(), last_words(exit)));
}

}  // namespace

VideoQuality parse_video_quality(std::string_view text, std::string_view what) {
  if (lower_case(text) == "lossless") return {.lossless = true};
  try {
    return {.level = static_cast<int>(parse_whole(text, what, 0, 100))};
  } catch (const InputError&) {
    throw InputError(
        fmt::format("{} must be a whole number from 0 to 100, or lossless, not {}", what, in_quotes(text)));
  }
}

VideoFormat video_format(const std::filesystem::path& output, Size size, double fps, int frames,
                         std::optional<VideoQuality> quality) {
  constexpr int longest_side = 16384;
  constexpr double fastest_gif = 50;
  const std::string ending = lower_case(output.extension().string());
  const bool may_be_lossless = ending == ".mkv" || ending == ".mov";
  const bool is_lossless = quality && quality->lossless;
  const bool is_h264 = ending == ".mp4" || (may_be_lossless && !is_lossless);
  if (ending != ".mp4" && ending != ".webm" && ending != ".gif" && !may_be_lossless)
    throw InputError(
        fmt::format("{} must end in .mp4, .mkv, .mov, .webm or .gif, or in / for a folder of frames",
                    in_quotes(output.string())));
  if (quality && ending == ".gif") throw InputError("a .gif has one quality, so it takes no --quality");
  if (is_lossless && !may_be_lossless) throw InputError("only an .mkv or a .mov can be lossless");
  if (is_h264 && (size.width % 2 != 0 || size.height % 2 != 0)) {
    throw InputError(fmt::format("H.264 in {} needs an even width and height, not {}x{}: use {}x{}, or .webm",
                                 ending, size.width, size.height, size.width + size.width % 2,
                                 size.height + size.height % 2));
  }
  if (std::max(size.width, size.height) > longest_side)
    throw InputError(
        fmt::format("a video's limit is {} pixels a side: write a folder of frames", longest_side));
  if (ending == ".gif" && fps > fastest_gif)
    throw InputError(
        fmt::format("viewers slow down a .gif of more than {} frames a second: lower --fps", fastest_gif));
  return {ending.substr(1), size, fps, frames, quality.value_or(VideoQuality())};
}

void require_ffmpeg(const Progress& progress) {
  try {
    ChildProcess({"ffmpeg", "-version"}).wait(progress, 10);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    throw Error(fmt::format("{}; install ffmpeg, or write frames with -o FOLDER/", error.what()));
  }
}

VideoEncoder::VideoEncoder(const VideoFormat& format, const std::filesystem::path& scratch)
    : encoded_(scratch / fmt::format("encoding-{}.{}", getpid(), format.kind)),
      frames_(format.frames),
      ffmpeg_(command_for(format, encoded_)) {}

VideoEncoder::~VideoEncoder() {
  std::error_code ignored;
  std::filesystem::remove(encoded_, ignored);
}

void VideoEncoder::add(const Image& frame, const Progress& progress) {
  if (!ffmpeg_.write(frame.rgb, progress)) fail(ffmpeg_.wait(progress, 10));
}

void VideoEncoder::finish(OutputFile& output, const Progress& progress) {
  const Exit exit = ffmpeg_.wait(progress);
  if (!exit.ok()) fail(exit);
  if (const int found = frames_in(encoded_, progress); found != frames_) {
    throw Error(fmt::format("ffmpeg's file holds {} of the {} frames, as when the disk is full{}", found,
                            frames_, last_words(exit)));
  }
  std::ifstream file(encoded_, std::ios::binary);
  std::string piece(1 << 20, '\0');
  while (file.read(piece.data(), static_cast<std::streamsize>(piece.size())) || file.gcount() > 0)
    output.write(std::string_view(piece.data(), file.gcount()));
  if (!file.eof() || file.bad()) throw Error("cannot read " + in_quotes(encoded_.string()));
}

}  // namespace warpbrot
