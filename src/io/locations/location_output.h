// Saves a place for another program.
#pragma once

#include "base/output_set.h"
#include "model/recipe.h"

namespace warpbrot {

class LocationOutput {
 public:
  // The path's ending picks the format. Opens at once, so that a bad path is an InputError before any work.
  LocationOutput(OutputSet& outputs, const std::optional<std::string>& path);

  // Does nothing if no path was given.
  void write(const Recipe& recipe) const;

 private:
  std::string (*text_for_)(const Recipe&) = nullptr;
  OutputFile* file_ = nullptr;
};

}  // namespace warpbrot
