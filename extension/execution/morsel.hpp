// The unit of work of a scan: a range of consecutive rows of a source.
#pragma once

#include <memory>

#include "columns/record_batch.hpp"

namespace covary {

struct Morsel;

// Rows that the calling thread has read but not decoded, such as pages of a file.
class EncodedRows : public HostAllocated {
 public:
  virtual ~EncodedRows() = default;
  // Fills the morsel's batches, on any thread. Returns false if the rows cannot be decoded.
  virtual bool decode(Morsel& morsel) const = 0;
};

struct Morsel {
  // A source ends a morsel early once its data are larger than this.
  static constexpr std::size_t max_bytes = 8U << 20;

  std::span<const RecordBatch> get_batches() const { return std::span(batches).first(batch_count); }
  // Returns an empty batch. It is valid until the next call.
  RecordBatch& add_batch() {
    if (batch_count == batches.size()) batches.emplace_back(column_count);
    batches[batch_count].clear();
    return batches[batch_count++];
  }

  std::size_t column_count = 0;
  std::size_t first_row = 0;
  std::size_t max_row_count = 0;
  std::size_t row_count = 0;  // the source sets it
  // Later morsels reuse the memory of both.
  Vector<RecordBatch> batches;
  std::unique_ptr<EncodedRows> encoded;
  std::size_t batch_count = 0;
  bool is_encoded = false;
};

}  // namespace covary
