#include "io/images/seekable_output.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <vector>

#include "base/error.h"

namespace warpbrot {
namespace {

std::string spool_folder() {
  const char* const folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

[[noreturn]] void fail_to_spool(int error) {
  throw Error(
      fmt::format("cannot keep the picture in {} until it is whole: {}; set TMPDIR, or write to a file",
                  in_quotes(spool_folder()), std::generic_category().message(error)));
}

}  // namespace

SeekableOutput::SeekableOutput(OutputFile& file) : file_(file), descriptor_(file.descriptor()) {
  if (!is_spooled()) return;
  std::string name = spool_folder() + "/warpbrot-XXXXXX";
  descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0) fail_to_spool(errno);
  unlink(name.c_str());
}

SeekableOutput::~SeekableOutput() {
  if (is_spooled()) close(descriptor_);
}

bool SeekableOutput::write_at(std::uint64_t offset, const void* bytes, std::size_t count) noexcept {
  for (std::size_t done = 0; done < count && error_ == 0;) {
    const ssize_t written = pwrite(descriptor_, static_cast<const char*>(bytes) + done, count - done,
                                   static_cast<off_t>(offset + done));
    if (written < 0 && errno != EINTR) error_ = errno;
    if (written > 0) done += written;
  }
  size_ = std::max(size_, offset + count);
  return error_ == 0;
}

void SeekableOutput::throw_if_failed() const {
  if (error_ != 0) is_spooled() ? fail_to_spool(error_) : file_.fail(error_);
}

void SeekableOutput::finish() {
  throw_if_failed();
  if (!is_spooled()) return;
  std::vector<std::uint8_t> buffer(1 << 20);
  for (std::uint64_t at = 0; at < size_;) {
    const ssize_t count = pread(descriptor_, buffer.data(), buffer.size(), static_cast<off_t>(at));
    if (count <= 0) fail_to_spool(count < 0 ? errno : EIO);
    file_.write(std::span(buffer).first(count));
    at += count;
  }
}

}  // namespace warpbrot
