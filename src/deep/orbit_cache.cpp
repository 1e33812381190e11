// A file is a run of sections, each with its length before it and its CRC-32 after. They are in the machine's
// own byte order, and the first is the key.
#include "deep/orbit_cache.h"

#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>
#include <fstream>

#include "base/error.h"
#include "base/output_file.h"
#include "base/tiling.h"
#include "model/geometry.h"

namespace warpbrot::deep {
namespace {

namespace fs = std::filesystem;

// Raise it with any change to the layout, the arithmetic or the ending rules. Older files then go unread.
constexpr int cache_format = 2;

struct Tie {
  std::int64_t index;
  FloatExp64 excess;
};

std::string digits_of(const BigFloat& value) {
  mpfr_exp_t exponent = 0;
  char* const digits = mpfr_get_str(nullptr, &exponent, 32, 0, value.get(), MPFR_RNDN);
  std::string text = fmt::format("{}@{}", digits, exponent);
  mpfr_free_str(digits);
  return text;
}

template <typename T>
void write_section(OutputFile& file, std::span<const T> items) {
  const auto write = [&](const void* data, std::size_t size) {
    file.write({static_cast<const std::uint8_t*>(data), size});
  };
  const std::uint64_t size = items.size_bytes();
  const std::uint32_t checksum = size == 0 ? 0 : libdeflate_crc32(0, items.data(), size);
  write(&size, sizeof size);
  write(items.data(), size);
  write(&checksum, sizeof checksum);
}

class SectionReader {
 public:
  explicit SectionReader(const fs::path& path)
      : file_size_(fs::file_size(path)), file_(path, std::ios::binary) {}

  template <typename T>
  std::vector<T> next() {
    std::uint64_t size = 0;
    std::uint32_t checksum = 0;
    read(&size, sizeof size);
    require(size <= file_size_ && size % sizeof(T) == 0);
    std::vector<T> items(size / sizeof(T));
    read(items.data(), size);
    read(&checksum, sizeof checksum);
    require(checksum == (size == 0 ? 0 : libdeflate_crc32(0, items.data(), size)));
    return items;
  }

  std::string next_text() {
    const std::vector<char> text = next<char>();
    return {text.begin(), text.end()};
  }

  static void require(bool holds) {
    if (!holds) throw Error("not the cached orbit that was wanted");
  }

 private:
  void read(void* to, std::uint64_t size) {
    require(!file_.read(static_cast<char*>(to), static_cast<std::streamsize>(size)).fail());
  }

  std::uintmax_t file_size_;
  std::ifstream file_;
};

}  // namespace

OrbitCache::OrbitCache(const CacheOptions& options, const View& view, const BigComplex& c)
    : options_(options),
      view_(view),
      c_{c.re.to_double(), c.im.to_double()},
      key_(fmt::format("warpbrot orbit {} {} {} {} {} {} {} {}", cache_format, set_name(view.formula()),
                       view.julia_re.value_or(Decimal()).text(), view.julia_im.value_or(Decimal()).text(),
                       view.escape_radius, c.re.bits(), digits_of(c.re), digits_of(c.im))),
      terms_(fmt::format("{} {} {} {} {} {}", log2_spacing(view), log2_view_radius(view), view.iterations,
                         view.rotation, view.stretch, view.stretch_angle)),
      path_(options.folder / fmt::format("{:016x}.orbit", std::hash<std::string>()(key_))) {}

std::optional<OrbitRecord> OrbitCache::load() const {
  try {
    std::string terms;
    OrbitRecord stored = read(terms);
    std::error_code ignored;
    fs::last_write_time(path_, fs::file_time_type::clock::now(), ignored);
    if (terms == terms_) return stored;
    if (!view_.formula().is_classic()) return std::nullopt;

    // Another size, zoom or limit may end it elsewhere.
    OrbitRecord record{PackedOrbit(c_)};
    if (!OrbitRecorder(view_, record).take(stored.orbit)) return std::nullopt;
    record.ties = {stored.ties.begin(), stored.ties.upper_bound(record.orbit.length())};
    return record;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

void OrbitCache::store(const OrbitRecord& record) const {
  std::uintmax_t bytes = key_.size() + record.crowding.size() + record.ties.size() * sizeof(Tie) +
                         std::span(record.values).size_bytes() + 1024;
  for (const PackedOrbit::Stretch& stretch : record.orbit.stretches()) bytes += stretch.size() + 12;
  if (bytes > options_.most_bytes / 2) return;
  try {
    fs::create_directories(options_.folder);
    make_room(bytes);
    write(record);
  } catch (const std::runtime_error&) {
    // The picture does not depend on it.
  }
}

OrbitRecord OrbitCache::read(std::string& terms) const {
  SectionReader file(path_);
  SectionReader::require(file.next_text() == key_);
  terms = file.next_text();
  const std::vector<OrbitFindings> findings = file.next<OrbitFindings>();
  SectionReader::require(findings.size() == 1);
  EscapeTies ties;
  for (const Tie& tie : file.next<Tie>()) ties[static_cast<int>(tie.index)] = tie.excess;
  std::vector<std::uint8_t> crowding = file.next<std::uint8_t>();
  std::vector<Partwise<double>> values = file.next<Partwise<double>>();
  const auto length = values.empty() ? static_cast<int>(findings.front().end.length) : 0;
  std::vector<PackedOrbit::Stretch> stretches(divide_up(length, PackedOrbit::stretch_steps));
  for (PackedOrbit::Stretch& stretch : stretches) stretch = file.next<std::uint8_t>();
  return {PackedOrbit(c_, std::move(stretches), length), std::move(crowding), std::move(ties),
          findings.front(), std::move(values)};
}

void OrbitCache::write(const OrbitRecord& record) const {
  // Replacing a file would wait for the disk.
  fs::remove(path_);
  OutputFile file(path_);
  std::vector<Tie> ties;
  for (const auto& [index, excess] : record.ties) ties.push_back({index, excess});
  write_section<char>(file, key_);
  write_section<char>(file, terms_);
  write_section<OrbitFindings>(file, {&record.findings, 1});
  write_section<Tie>(file, ties);
  write_section<std::uint8_t>(file, record.crowding);
  write_section<Partwise<double>>(file, record.values);
  for (const PackedOrbit::Stretch& stretch : record.orbit.stretches())
    write_section<std::uint8_t>(file, stretch);
  file.commit();
}

void OrbitCache::make_room(std::uintmax_t bytes) const {
  struct Entry {
    fs::file_time_type used;
    std::uintmax_t bytes;
    fs::path path;
  };
  // What a killed process left half written goes the same way.
  std::vector<Entry> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(options_.folder)) {
    std::error_code gone;
    const Entry found{entry.last_write_time(gone), entry.file_size(gone), entry.path()};
    if (!gone && found.path.filename().string().find(".orbit") != std::string::npos) entries.push_back(found);
  }
  std::ranges::sort(entries, std::greater(), &Entry::used);
  for (const Entry& entry : entries) {
    if ((bytes += entry.bytes) > options_.most_bytes) fs::remove(entry.path);
  }
}

}  // namespace warpbrot::deep
