// A morsel's rows as pages of a file, which any thread can decode.
#pragma once

#include "execution/morsel.hpp"
#include "sqlite/scan/record_decoder.hpp"

namespace covary {

using Bytes = const std::uint8_t*;

// The cells of a page of the tree.
class CellList {
 public:
  CellList(Bytes page, std::size_t page_size, std::size_t header_size)
      : page_(page),
        pointers_(page + header_size),
        count_(big_endian<std::uint16_t>(page + 3)),
        lowest_(header_size + 2 * count_),
        highest_(page_size - 4) {
    expect(count_ <= (page_size - 8) / 6);
  }

  std::size_t size() const { return count_; }
  // At least four bytes of it lie in the page.
  Bytes operator[](std::size_t index) const {
    const std::size_t offset = big_endian<std::uint16_t>(pointers_ + 2 * index);
    expect(offset >= lowest_ && offset <= highest_);
    return page_ + offset;
  }

 private:
  Bytes page_;
  Bytes pointers_;
  std::size_t count_;
  std::size_t lowest_;
  std::size_t highest_;
};

struct RecordCell {
  [[gnu::always_inline]] RecordCell(Bytes cell, Bytes page_end)
      : payload(cell),
        size(read_varint(payload, page_end)),
        rowid(static_cast<std::int64_t>(read_varint(payload, page_end))) {}

  Bytes payload;  // its part in the leaf
  std::uint64_t size;
  std::int64_t rowid;
};

// What all morsels of a scan share.
struct RecordFormat {
  // Larger records continue on overflow pages.
  std::size_t get_max_local_size() const { return std::min(page_size - 35, max_record_size); }

  RecordDecoder decoder;
  std::size_t page_size;
  std::size_t max_record_size;
};

class LeafRun final : public EncodedRows {
 public:
  static constexpr std::size_t leaf_header_size = 8;

  // The cells from `first_cell` up to `end_cell` of the page at `offset` in `pages`.
  struct Leaf {
    std::size_t offset;
    std::size_t first_cell;
    std::size_t end_cell;
  };

  bool decode(Morsel& morsel) const override;

  std::shared_ptr<const RecordFormat> format;
  std::optional<std::int64_t> previous_rowid;  // of the row before the first
  Vector<Leaf> leaves;
  // Both end in `spare_bytes` of padding.
  Buffer<std::uint8_t> pages;
  // The start of each record that overflows, up to the last field that is read, if the reader has
  // gathered them. Without that, such a record cannot be decoded.
  Buffer<std::uint8_t> overflow;
  Vector<std::size_t> overflow_ends;

 private:
  void decode_leaves(Morsel& morsel) const;
};

}  // namespace covary
