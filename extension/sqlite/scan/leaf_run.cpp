#include "sqlite/scan/leaf_run.hpp"

namespace covary {
namespace {

// The first `available` bytes of a record.
class Payload {
 public:
  Payload(Bytes start, std::size_t available, std::size_t size)
      : start_(start), available_(available), size_(size) {}

  std::size_t size() const { return size_; }
  Bytes header(std::uint64_t size) const { return bytes(0, size); }
  Bytes bytes(std::uint64_t offset, std::uint64_t size) const {
    expect(offset + size <= available_);
    return start_ + offset;
  }

 private:
  Bytes start_;
  std::size_t available_;
  std::size_t size_;
};

}  // namespace

[[gnu::noinline]] void LeafRun::decode_leaves(Morsel& morsel) const {
  const RecordDecoder& decoder = format->decoder;
  const std::size_t page_size = format->page_size;
  const std::size_t max_local_size = format->get_max_local_size();
  std::size_t overflow_index = 0;
  const auto decode_overflow = [&] [[gnu::noinline]] (std::int64_t rowid, std::size_t size,
                                                      RecordBatch& batch) {
    expect(overflow_index < overflow_ends.size());
    const std::size_t start = overflow_index == 0 ? 0 : overflow_ends[overflow_index - 1];
    const Payload payload(&overflow[start], overflow_ends[overflow_index++] - start, size);
    decoder.decode(rowid, payload, batch);
  };

  std::optional<std::int64_t> last_rowid = previous_rowid;
  RecordBatch* batch = &morsel.add_batch();
  for (const auto [offset, first_cell, end_cell] : leaves) {
    const Bytes page_end = &pages[offset] + page_size;
    const CellList cells(&pages[offset], page_size, leaf_header_size);
    for (std::size_t i = first_cell; i < end_cell; ++i) {
      const RecordCell cell(cells[i], page_end);
      expect(last_rowid < cell.rowid);
      last_rowid = cell.rowid;
      if (cell.size <= max_local_size) [[likely]] {
        expect(std::cmp_less_equal(cell.size, page_end - cell.payload));
        const Payload payload(cell.payload, to_index(cell.size), to_index(cell.size));
        decoder.decode(cell.rowid, payload, *batch);
      } else {
        expect(cell.size <= std::numeric_limits<std::int32_t>::max());  // SQLite's own limit
        decode_overflow(cell.rowid, to_index(cell.size), *batch);
      }
      if (batch->end_row()) batch = &morsel.add_batch();
    }
  }
  if (batch->rows() == 0) --morsel.batch_count;
}

bool LeafRun::decode(Morsel& morsel) const {
  try {
    decode_leaves(morsel);
    return true;
  } catch (const PageFormatError&) {
    return false;
  }
}

}  // namespace covary
