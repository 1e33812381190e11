// The field in an EXR, from Warpbrot, Kalles Fraktaler or Fraktaler 3.
#pragma once

#include <istream>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/thread_pool.h"
#include "io/images/exr_field.h"
#include "io/images/exr_reader.h"

namespace warpbrot {

// Its InputErrors name the file.
class StoredField {
 public:
  // Null unless PLACE is an EXR.
  static std::unique_ptr<StoredField> open(const std::string& name_or_path);
  // Reads only the header.
  StoredField(std::unique_ptr<std::istream> file, std::string name);

  [[nodiscard]] const std::string& name() const { return name_; }
  // What it was drawn by, as load_place() gives it.
  [[nodiscard]] const Recipe& recipe() const { return recipe_; }
  // Another program's file may hold only colours.
  [[nodiscard]] bool is_empty() const;
  // Tells work that is made from it from other work on the same view.
  [[nodiscard]] std::string identity() const;

  // Before any reading. Throws InputError unless it has all these, with this texture, in every row.
  void prepare(Channels wanted, const Texture& texture);
  [[nodiscard]] Channels channels() const { return layout_.channels; }
  [[nodiscard]] int rows_in_a_chunk() const { return chunk_rows_; }
  // Of its own view; only Warpbrot stores one.
  [[nodiscard]] const std::optional<Census>& census() const { return census_; }
  // Whole rows, into a field for each of the first samples.
  void read(int top, int rows, std::span<const FieldSpan> samples, ThreadPool& pool) const;

 private:
  void read_layout();
  void require_channels(Channels wanted, const Texture& texture) const;
  void orient_distances();

  std::unique_ptr<std::istream> file_;
  std::string name_;
  std::optional<ExrReader> reader_;
  Recipe recipe_;
  bool is_own_ = false;
  ExrLayout layout_;
  int chunk_rows_ = 1;
  std::optional<Census> census_;
};

}  // namespace warpbrot
