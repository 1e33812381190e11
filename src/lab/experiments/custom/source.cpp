// Finds out what a user's file defines, and wraps it for the compilers.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "lab/bench/embedded.h"
#include "lab/bench/nvcc.h"
#include "lab/experiments/custom/custom.h"

namespace warpbrot::lab {
namespace {

bool in_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// The names that stand before a '(' outside comments and outside any function or class.
std::set<std::string> function_names(std::string_view text) {
  std::set<std::string> names;
  std::string last_name;
  int depth = 0;
  const auto past = [&](std::string_view end, std::size_t from) {
    return std::min(text.find(end, from), text.size()) + end.size();
  };
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//") || rest.starts_with("/*")) {
      at = past(rest[1] == '/' ? "\n" : "*/", at + 2);
    } else if (in_name(rest[0])) {
      last_name.assign(rest.begin(), std::find_if_not(rest.begin(), rest.end(), in_name));
      at += last_name.size();
    } else if (rest.starts_with("'{'") || rest.starts_with("'}'")) {
      at += 3;
    } else {
      if (rest[0] == '(' && depth == 0) names.insert(last_name);
      const bool hides_names = last_name != "namespace" && last_name != "C";  // as in extern "C"
      if (rest[0] == '{' && (depth > 0 || hides_names)) ++depth;
      if (rest[0] == '}' && depth > 0) --depth;
      ++at;
    }
  }
  return names;
}

std::string as_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text)
    literal += letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ' ? '_' : letter;
  return literal + '"';
}

// NVRTC has no standard library, but ordinary files include these for what is built in anyway.
std::vector<gpu::SourceFile> standard_headers() {
  const std::string integers =
      "#ifndef WARPBROT_INTEGERS\n#define WARPBROT_INTEGERS\n"
      "using int8_t = signed char; using int16_t = short; using int32_t = int; using int64_t = long;\n"
      "using uint8_t = unsigned char; using uint16_t = unsigned short; using uint32_t = unsigned; using "
      "uint64_t = unsigned long;\n"
      "namespace std { using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::uint8_t, ::uint16_t, ::uint32_t, "
      "::uint64_t, ::size_t; }\n#endif\n";
  const std::string maths =
      "namespace std { using ::abs, ::atan2, ::ceil, ::cos, ::exp, ::fabs, ::floor, ::fma, ::fmod, ::log, "
      "::log2, ::pow, ::sin, ::sqrt, ::tan, ::tanh; }\n";
  return {{"stdint.h", integers}, {"cstdint", integers}, {"cstddef", integers}, {"stddef.h", ""},
          {"math.h", ""},         {"cmath", maths},      {"cuda_runtime.h", ""}};
}

// NVRTC is quick and needs no __device__, but only nvcc has every header.
gpu::Compiled compile_either_way(const std::string& source, const std::vector<std::string>& include_folders,
                                 int compute_capability, const Progress& progress) {
  const auto with_nvcc = [&] {
    const ScratchFolder folder;
    return Nvcc(folder.path("."), compute_capability).compile(source, include_folders, progress);
  };
  std::vector<gpu::SourceFile> headers = standard_headers();
  headers.insert(headers.end(), embedded_sources().begin(), embedded_sources().end());
  try {
    return gpu::compile(source, headers, compute_capability);
  } catch (const InputError& of_nvrtc) {
    const bool lacks_header =
        std::string_view(of_nvrtc.what()).find("catastrophic error") != std::string_view::npos;
    try {
      return with_nvcc();
    } catch (const InputError&) {
      if (lacks_header) throw;
    } catch (const GpuError& no_nvcc) {
      if (lacks_header) throw GpuError(fmt::format("its headers need nvcc, and {}", no_nvcc.what()));
    }
    throw;
  } catch (const GpuError& no_nvrtc) {
    try {
      return with_nvcc();
    } catch (const InputError& of_nvcc) {
      throw GpuError(fmt::format("{}, and nvcc refuses the file: {}", gpu::without_cpu_advice(no_nvrtc),
                                 of_nvcc.what()));
    }
  }
}

}  // namespace

UserCode UserCode::parse(std::string name, std::string text) {
  const std::set<std::string> names = function_names(text);
  const auto missing = [&](std::initializer_list<const char*> needed) {
    std::vector<std::string> absent;
    std::copy_if(needed.begin(), needed.end(), std::back_inserter(absent),
                 [&](const char* function) { return !names.contains(function); });
    return absent;
  };
  const auto for_branch = missing({"condition", "if_true", "if_false"});
  const auto for_loop = missing({"start", "step", "done"});
  if (for_branch.empty() && for_loop.empty())
    throw InputError(fmt::format("{} defines both a branch and a loop: keep one", in_quotes(name)));
  if (!for_branch.empty() && !for_loop.empty()) {
    throw InputError(
        fmt::format("{} has no function '{}': a branch needs condition, if_true and if_false, and a loop "
                    "needs start, step and done",
                    in_quotes(name), (for_branch.size() <= for_loop.size() ? for_branch : for_loop).front()));
  }
  return {std::move(name), std::move(text), for_loop.empty(), names.contains("result")};
}

std::string UserCode::wrapped(std::string_view forms) const {
  // Without a result of its own, a loop is judged by its number of steps alone.
  const std::string_view default_result =
      is_loop && !has_result ? "template <typename State> __device__ int result(State) { return 0; }\n" : "";
  return fmt::format("#define WARPBROT_LOOP {}\n#line 1 {}\n{}\n\n#line 1 \"warpbrot\"\n{}#include \"{}\"\n",
                     is_loop ? 1 : 0, as_literal(name), text, default_result, forms);
}

std::string UserCode::plain_form(std::string_view form, unsigned longest) const {
  std::string code;
  if (is_loop && !has_result)
    code += "template <typename State> __device__ State result(State state) { return state; }\n";
  if (is_loop && form == "branchless")
    code +=
        fmt::format("constexpr unsigned longest_loop = {};  // of the elements that were tried\n", longest);
  return code +
         embedded_source(fmt::format("kernels/custom/plain/{}_{}.cuh", is_loop ? "loop" : "branch", form));
}

gpu::Compiled UserCode::compile_for_gpu(int compute_capability, const Progress& progress) const {
  try {
    return compile_either_way(wrapped("kernels/custom/forms.cuh"), include_folders, compute_capability,
                              progress);
  } catch (const InputError& log) {
    const std::string_view messages = log.what();
    const bool in_own_code =
        messages.find(as_literal(name).substr(1, name.size()) + "(") != std::string_view::npos;
    const std::string_view signatures =
        is_loop ? "State start(unsigned), State step(State), bool done(State)"
                : "bool condition(unsigned), and if_true(unsigned) and if_false(unsigned) returning numbers";
    // Later errors mostly follow from the first few.
    throw InputError(fmt::format("{} does not compile{}:\n{}", in_quotes(name),
                                 in_own_code ? "" : fmt::format("; it needs {}", signatures),
                                 messages.substr(0, messages.find("\n\nkernels/custom/forms.cuh"))));
  }
}

}  // namespace warpbrot::lab
