// Where the pictures of a batch go.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace warpbrot {

class BatchNames {
 public:
  BatchNames(std::filesystem::path folder, const std::vector<std::string>& places,
             std::string_view ending = ".png");

  // Named after the place, and neither an earlier picture nor any of the places themselves.
  std::filesystem::path path_for(const std::string& place);

 private:
  std::filesystem::path folder_;
  std::string ending_;
  std::set<std::pair<dev_t, ino_t>> places_;
  std::map<std::string, int> last_numbers_;  // of each stem
  std::set<std::string> taken_;
};

}  // namespace warpbrot
