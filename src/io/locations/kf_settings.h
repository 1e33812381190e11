// The "Key: value" lines of Kalles Fraktaler's .kfr and .kfp files.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace warpbrot {

class KfSettings {
 public:
  struct Entry {
    std::string value;
    std::size_t line = 0;
  };

  // Throws InputError.
  explicit KfSettings(std::string_view text);

  // In any letter case; null if absent. Throws InputError if the file gives the key two values, or
  // mistypes its line. Such faults in keys that nobody asks for do no harm.
  [[nodiscard]] const Entry* find(std::string_view key) const;
  [[nodiscard]] bool has(std::string_view key) const;
  // False if absent. Throws InputError unless it is 0, 1, false or true.
  [[nodiscard]] bool is_on(std::string_view key) const;
  [[nodiscard]] std::size_t last_line() const { return last_line_; }

 private:
  void add(const std::string& key, Entry entry);
  void blame(const std::string& key, std::size_t line, std::string_view fault);

  std::map<std::string, Entry> entries_;
  std::map<std::string, std::string> faults_;
  std::size_t last_line_ = 0;
};

}  // namespace warpbrot
