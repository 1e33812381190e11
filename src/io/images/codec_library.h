// A file format's library, loaded only when such a file is met: linking them all would slow every start.
#pragma once

#include <string>

namespace warpbrot {

class CodecLibrary {
 public:
  // Looks for `soname` on the loader's path, and then in `folder`, where the build found it. `purpose` is for
  // messages. Throws Error. It is never unloaded.
  CodecLibrary(const char* soname, const char* folder, const char* purpose);

  [[nodiscard]] void* symbol(const char* name) const;

 private:
  std::string soname_;
  void* handle_;
};

}  // namespace warpbrot

// In a class with a CodecLibrary `library`: a member that is the function of this name, as its header types
// it. NOLINTNEXTLINE(bugprone-macro-parentheses): a declared name
#define WARPBROT_CODEC_FUNCTION(f) decltype(&::f) f = reinterpret_cast<decltype(&::f)>(library.symbol(#f))
