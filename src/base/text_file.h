// Reads text however it was saved.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <utility>

namespace warpbrot {

// The most text that a location, a palette or a source file may have.
constexpr std::size_t max_text_bytes = std::size_t{16} << 20;

// Throws InputError with the cause alone; callers add the file's name.
std::ifstream open_input(const std::filesystem::path& path);

// UTF-8 with LF line ends, from UTF-8 or UTF-16, with or without a byte order mark, and LF, CRLF or CR.
// Throws InputError for what is not text.
std::string normalised_text(std::string bytes);

// Appends the rest of `file` to `start`, and normalises that.
std::string read_text(std::istream& file, std::string start = {});

// Its errors name the file.
std::string read_text_file(const std::filesystem::path& path);

// "FILE:ENTRY", apart at the colon before which there is a file. If there is none, all of it is the file.
std::pair<std::string, std::string> file_and_entry(const std::string& name);

}  // namespace warpbrot
