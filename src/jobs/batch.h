// Where the pictures of a batch go.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace warpbrot {

class BatchNames {
 public:
  BatchNames(std::filesystem::path folder, std::vector<std::string> places)
      : folder_(std::move(folder)), places_(std::move(places)) {}

  // Named after the place, and neither an earlier picture nor any of the places themselves.
  std::filesystem::path path_for(const std::string& place);

 private:
  std::filesystem::path folder_;
  std::vector<std::string> places_;
  std::set<std::string> taken_;
};

}  // namespace warpbrot
