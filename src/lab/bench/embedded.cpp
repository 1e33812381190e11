#include "lab/bench/embedded.h"

#include <filesystem>

#include "base/output_file.h"
#include "base/text.h"

namespace warpbrot::lab {

const std::string& embedded_source(std::string_view name) {
  for (const gpu::SourceFile& source : embedded_sources()) {
    if (source.name == name) return source.text;
  }
  throw Error(in_quotes(name) + " is not among the embedded sources");
}

void write_source(const std::string& path, std::string_view text) {
  std::filesystem::create_directories(std::filesystem::path(path).parent_path());
  OutputFile file(path);
  file.write(text);
  file.commit();
}

void write_embedded_sources(const std::string& folder) {
  for (const gpu::SourceFile& source : embedded_sources())
    write_source(folder + "/" + source.name, source.text);
}

}  // namespace warpbrot::lab
