// References that took long, kept on disk. It only ever saves time: a file that is damaged, gone or cannot
// be written counts as absent, and files appear whole, so any number of processes may share the folder.
#pragma once

#include <filesystem>
#include <optional>

#include "deep/orbit_record.h"

namespace warpbrot::deep {

// The entry for one orbit, which a view's centre, precision and escape radius decide.
class OrbitCache {
 public:
  OrbitCache(const CacheOptions& options, const View& view, const BigComplex& c);

  // Exactly what computing it for the view would give, if the entry reaches so far.
  [[nodiscard]] std::optional<OrbitRecord> load() const;
  // Drops the entries that were used longest ago to make room.
  void store(const OrbitRecord& record) const;

 private:
  [[nodiscard]] OrbitRecord read(std::string& terms) const;
  void write(const OrbitRecord& record) const;
  void make_room(std::uintmax_t bytes) const;

  const CacheOptions& options_;
  const View& view_;
  Complex<double> c_;
  std::string key_;
  std::string terms_;  // what else decides where the orbit ends
  std::filesystem::path path_;
};

}  // namespace warpbrot::deep
