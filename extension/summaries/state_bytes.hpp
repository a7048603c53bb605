// The pieces that a saved state is made of, and the frame around them. docs/formats/states.md
// specifies the format. Version 1 is released: what it reads must stay readable.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "numeric/exact.hpp"
#include "values/cell.hpp"

namespace covary {

enum class StateKind : std::uint8_t { moments = 1, contingency = 2, groups = 3, ols = 4 };

// The aggregate that makes it.
std::string_view name_of(StateKind kind);

// The CRC-32 of zlib and PNG.
std::uint32_t crc32(std::string_view bytes);

class StateWriter {
 public:
  explicit StateWriter(StateKind kind);

  void write_count(Count count) { write_varint(static_cast<std::uint64_t>(count)); }
  void write_size(std::size_t size) { write_varint(size); }
  void write_sum(const Exact& sum);
  void write_label(const Label& label);
  String finish() &&;

 private:
  void write_varint(std::uint64_t value);
  void write_word(std::uint64_t word, std::size_t bytes);

  String bytes_;
};

// Accepts only what a writer could have written, so that equal states are equal bytes.
class StateReader {
 public:
  // Checks the frame. `position` is the argument's, for messages.
  StateReader(const Cell& cell, int position, std::optional<StateKind> wanted,
              Cancellation cancellation = {});

  StateKind kind() const { return kind_; }
  Cancellation& cancellation() { return cancellation_; }
  Count read_count();
  // A number of items that follow, which is bounded by the bytes that are left.
  std::size_t read_size();
  // A sum of numbers (degree 1) or of products of two (degree 2).
  Exact read_sum(int degree);
  // Valid as long as the cell's bytes.
  Label read_label();
  void finish() const { require(rest_.empty()); }

  void require(bool holds) const {
    if (!holds) refuse("a state with impossible contents");
  }

 private:
  [[noreturn]] void refuse(std::string_view what) const;
  std::uint64_t read_varint();
  std::string_view read_bytes(std::uint64_t size);

  std::string_view rest_;
  int position_;
  Cancellation cancellation_;
  StateKind kind_ = StateKind::moments;  // until the header is read
};

}  // namespace covary
