// A file that is written row by row. Rows are packed beforehand, by any thread or machine and in any order.
#pragma once

#include <string_view>

namespace warpbrot {

class RowWriter {
 public:
  RowWriter() = default;
  RowWriter(const RowWriter&) = delete;
  RowWriter& operator=(const RowWriter&) = delete;
  virtual ~RowWriter() = default;

  // From the top down.
  virtual void append(std::string_view packed_row) = 0;
  // After the last row.
  virtual void finish() = 0;
};

}  // namespace warpbrot
