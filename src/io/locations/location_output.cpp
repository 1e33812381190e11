#include "io/locations/location_output.h"

#include "base/text.h"
#include "io/locations/f3_toml.h"
#include "io/locations/kfr.h"

namespace warpbrot {

LocationOutput::LocationOutput(OutputSet& outputs, const std::optional<std::string>& path) {
  if (!path) return;
  const std::string name = lower_case(*path);
  if (name.ends_with(".kfr")) text_for_ = kfr_text;
  if (name.ends_with(".toml")) text_for_ = f3_toml_text;
  if (text_for_ == nullptr)
    throw InputError("the location " + in_quotes(*path) + " must end in .kfr or .f3.toml");
  file_ = outputs.open(path);
}

void LocationOutput::write(const Recipe& recipe) const {
  if (file_ != nullptr) file_->write(text_for_(recipe));
}

}  // namespace warpbrot
