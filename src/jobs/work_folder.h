// Finished parts of a long job, kept so that it can be resumed, or shared among machines.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace warpbrot {

// A folder holds the work of one `identity`, which is any text that tells a job from all others. Nothing is
// created before claim(). A WorkLock says which processes may use a folder at once.
class WorkFolder {
 public:
  // In a folder of its own under `parent`, beside the work of other settings.
  static WorkFolder under(const std::filesystem::path& parent, const std::string& identity);
  // In exactly this folder. Throws InputError if it holds other work.
  WorkFolder(std::filesystem::path path, const std::string& identity);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  // Sixteen hexadecimal digits from the identity, to mark each part with.
  [[nodiscard]] const std::string& stamp() const { return stamp_; }
  // Whether the work so far chose pairs of floats for `--precision auto`; empty if there is none.
  [[nodiscard]] std::optional<bool> pairs() const { return pairs_; }

  // The recipe that it is drawn by, with its colours fitted; empty if the work has none.
  [[nodiscard]] const std::string& recipe() const { return recipe_; }

  // Again, after waiting for another process.
  void read_manifest();
  void claim(bool pairs, const std::string& recipe = {});
  // Empty if there is no such part. One that is too large is cut short, and so counts as damaged.
  [[nodiscard]] std::optional<std::string> read(const std::string& name, std::size_t most_bytes) const;
  void write(const std::string& name, std::string_view bytes) const;

  // Once the job is done: removes what killed runs left, or all the work. Neither ever throws.
  void tidy() const;
  void clear() const;

 private:
  std::filesystem::path path_;
  std::string identity_;
  std::string stamp_;
  std::optional<bool> pairs_;
  std::string recipe_;
};

// Creates it and its parents. Throws InputError.
void make_folder(const std::filesystem::path& path);

}  // namespace warpbrot
