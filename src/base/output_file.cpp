#include "base/output_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "base/error.h"

namespace warpbrot {
namespace {

namespace fs = std::filesystem;

// Also follows a link to a file that does not exist yet, as a shell's > would.
fs::path resolved(fs::path path) {
  std::error_code error;
  constexpr int most_links = 40;
  for (int i = 0; i < most_links && fs::is_symlink(path, error); ++i)
    path = path.parent_path() / fs::read_symlink(path, error);
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : canonical;
}

bool is_same_file(int descriptor, const struct stat& file) {
  struct stat other {};
  return fstat(descriptor, &other) == 0 && other.st_dev == file.st_dev && other.st_ino == file.st_ino;
}

}  // namespace

OutputFile::OutputFile(const fs::path& path, const fs::path& scratch) : path_(path) {
  if (path.empty()) throw InputError("the name of an output file is empty");
  struct stat existing {};
  const bool exists = path != "-" && stat(path.c_str(), &existing) == 0;
  if (path != "-" && !exists && errno != ENOENT) fail(errno);
  if (exists && S_ISDIR(existing.st_mode)) fail(EISDIR);

  standard_output_ = path == "-" || (exists && path != "/dev/null" && is_same_file(STDOUT_FILENO, existing));
  if (standard_output_ || (exists && !S_ISREG(existing.st_mode))) {
    descriptor_ = standard_output_ ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                   : open(path.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail(errno);
    return;
  }

  // Renaming would get round a file's write protection.
  if (exists && access(path.c_str(), W_OK) != 0) fail(errno);
  if (!path.has_filename()) fail(ENOENT);
  target_ = resolved(path);
  replaces_ = exists;
  struct stat there {};
  struct stat here {};
  const bool near = stat(scratch.c_str(), &there) == 0 && stat(target_.parent_path().c_str(), &here) == 0 &&
                    there.st_dev == here.st_dev;
  open_temporary(near ? scratch : target_.parent_path());
  if (exists) fchmod(descriptor_, existing.st_mode & 0777);
}

void OutputFile::open_temporary(const fs::path& folder) {
  part_.emplace(folder);
  // The part's own stays open past finish(), for its lock.
  if (part_->descriptor() >= 0) descriptor_ = fcntl(part_->descriptor(), F_DUPFD_CLOEXEC, 0);
  if (descriptor_ < 0) fail(errno);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

void OutputFile::write(std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail(errno);
    if (written > 0) bytes = bytes.subspan(written);
  }
}

void OutputFile::write(std::string_view text) {
  write({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

void OutputFile::finish() {
  if (descriptor_ < 0) return;
  // Without this, a power cut soon after the rename could leave neither the old file nor the new.
  if (replaces_ && fdatasync(descriptor_) != 0 && errno != EINVAL) fail(errno);
  if (close(std::exchange(descriptor_, -1)) != 0) fail(errno);
}

void OutputFile::commit() {
  finish();
  if (!part_) return;
  if (rename(part_->path().c_str(), target_.c_str()) != 0) fail(errno);
  part_.reset();
}

fs::path OutputFile::commit_numbered() {
  finish();
  fs::path name = rename_to_numbered(part_->path(), path_);
  part_.reset();
  return name;
}

fs::path rename_to_numbered(const fs::path& file, const fs::path& name) {
  for (int number = 1;; ++number) {
    fs::path free = name;
    free.replace_filename(fmt::format("{}-{:03}{}", name.stem().string(), number, name.extension().string()));
    // Creating it claims the name, on any file system and against any other process.
    const int claim = open(free.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (claim < 0 && errno == EEXIST) continue;
    if (claim >= 0 && close(claim) == 0 && rename(file.c_str(), free.c_str()) == 0) return free;
    const int error = errno;
    if (claim >= 0) unlink(free.c_str());
    throw Error(
        fmt::format("cannot write {}: {}", in_quotes(free.string()), std::generic_category().message(error)));
  }
}

void OutputFile::fail(int error) const {
  const std::string start = "cannot write " + in_quotes(path_.string()) + ": ";
  std::error_code ignored;
  if (error == ENOENT && path_.has_parent_path() && !fs::exists(path_.parent_path(), ignored)) {
    throw InputError(start + "the folder " + in_quotes(path_.parent_path().string()) + " does not exist");
  }
  if (error == EISDIR) throw InputError(start + "it is a folder");
  const std::string message = start + std::generic_category().message(error);
  const bool bad_path = error == ENOENT || error == ENOTDIR || error == ENAMETOOLONG || error == ELOOP ||
                        error == EACCES || error == EROFS;
  if (bad_path) throw InputError(message);
  throw Error(error == ENOSPC ? start + "the disk is full (no space left on device)" : message);
}

}  // namespace warpbrot
