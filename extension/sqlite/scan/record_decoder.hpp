// Turns a record, in SQLite's record format, into a row of a batch.
#pragma once

#include "sqlite/scan/table_pages.hpp"

namespace covary {

class PageFormatError : public std::exception {};

[[gnu::always_inline]] inline void expect(bool holds) {
  if (!holds) [[unlikely]] {
    throw PageFormatError();
  }
}

// Numbers, varints and short text are loaded before their ends are checked, or as whole words, so
// every buffer that is decoded in place has this many bytes to spare at its end.
inline constexpr std::size_t spare_bytes = RecordBatch::spare_bytes;

template <class Word>
[[gnu::always_inline]] inline Word big_endian(const std::uint8_t* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  if constexpr (std::endian::native == std::endian::big) return word;
  if constexpr (sizeof word == 2) return __builtin_bswap16(word);
  if constexpr (sizeof word == 4) return __builtin_bswap32(word);
  if constexpr (sizeof word == 8) return __builtin_bswap64(word);
}

[[gnu::always_inline]] inline std::uint64_t read_varint(const std::uint8_t*& at,
                                                        const std::uint8_t* end) {
  std::uint64_t value = *at++;
  if (value >= 0x80) [[unlikely]] {
    value &= 0x7f;
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) {
      const std::uint64_t byte = *at++;
      value = i == 7 ? value << 8 | byte : value << 7 | (byte & 0x7f);
      if (byte < 0x80) break;
    }
  }
  expect(at <= end);
  return value;
}

class RecordDecoder {
 public:
  explicit RecordDecoder(std::span<const CellOrigin> columns) {
    ColumnList stored;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (columns[i].kind == CellOrigin::Kind::field) {
        stored.push_back(i);
      } else {
        others_.push_back({i, columns[i].kind, 0});
      }
    }
    std::ranges::sort(
        stored, [&](std::size_t a, std::size_t b) { return columns[a].field < columns[b].field; });
    std::size_t next_field = 0;
    for (const std::size_t column : stored) {
      const CellOrigin& origin = columns[column];
      if (origin.field < next_field) {
        expect(origin.is_real == fields_.back().is_real);
        others_.push_back({column, origin.kind, fields_.back().column});
      } else {
        fields_.push_back({column, origin.field - next_field, origin.is_real});
        next_field = origin.field + 1;
      }
    }
  }

  // Returns the offset at which the last field that is read ends. `header` is a record's whole
  // header.
  std::uint64_t get_required_size(std::span<const std::uint8_t> header) const {
    const std::uint8_t* types = header.data();
    const std::uint8_t* const end = types + header.size();
    std::uint64_t size = read_varint(types, end);
    for (const Field& field : fields_) size += skip(field.skipped_before + 1, types, end);
    return size;
  }

  // A payload has size(), which is under 2 GiB; header(size), its first bytes; and
  // bytes(offset, size), which checks the range.
  template <class Payload>
  [[gnu::always_inline]] void decode(std::int64_t rowid, const Payload& payload,
                                     RecordBatch& batch) const {
    const std::size_t row = batch.rows();
    RecordBatch::Cells* const cells = batch.cells();

    const std::uint8_t* const start = payload.header(1);
    std::uint64_t offset = *start;
    std::size_t length_size = 1;
    if (offset >= 0x80) [[unlikely]] {
      const std::uint8_t* length = payload.header(2);
      expect(length[1] < 0x80);
      offset = (offset & 0x7f) << 7 | length[1];
      length_size = 2;
    }
    const std::uint8_t* types = payload.header(offset);
    const std::uint8_t* const types_end = types + offset;
    expect(offset >= length_size);
    types += length_size;

    for (const Field& field : fields_) {
      if (field.skipped_before > 0) offset += skip(field.skipped_before, types, types_end);
      const std::uint64_t type = read_varint(types, types_end);
      RecordBatch::Cells& to = cells[field.column];
      if (type == real_type) {
        const auto word = big_endian<std::uint64_t>(payload.bytes(offset, 8));
        offset += 8;
        // SQLite reads a NaN as NULL.
        to.types[row] = word << 1 > infinity_bits << 1 ? Type::null : Type::real;
        to.words[row] = word;
      } else if (type < integer_forms.size()) {
        // Widths vary from row to row, so a table is quicker than a branch for each.
        const IntegerForm& form = integer_forms[to_index(type)];
        const auto word = big_endian<std::uint64_t>(payload.bytes(offset, form.size));
        offset += form.size;
        const std::int64_t value =
            (static_cast<std::int64_t>(word) >> form.shift & form.mask) | form.constant;
        to.types[row] = field.is_real ? form.type_if_real : form.type;
        to.words[row] = field.is_real ? std::bit_cast<std::uint64_t>(static_cast<double>(value))
                                      : static_cast<std::uint64_t>(value);
      } else {
        const std::size_t size = size_of(type);
        const std::uint8_t* bytes = payload.bytes(offset, size);
        offset += size;
        char* const copy =
            batch.set_bytes(field.column, type % 2 == 1 ? Type::text : Type::blob, size);
        // A copy of fixed length needs no call.
        std::memcpy(copy, bytes, spare_bytes);
        if (size > spare_bytes) std::memcpy(copy, bytes, size);
      }
    }
    expect(types < types_end || offset == payload.size());

    for (const Other& other : others_) {
      if (other.kind == CellOrigin::Kind::field) {
        batch.repeat(other.column, other.repeated);
      } else {
        cells[other.column].types[row] =
            other.kind == CellOrigin::Kind::rowid ? Type::integer : Type::null;
        cells[other.column].words[row] = static_cast<std::uint64_t>(rowid);
      }
    }
  }

 private:
  using Type = RecordBatch::Type;

  struct Field {
    std::size_t column;
    std::size_t skipped_before;
    bool is_real;
  };
  // The rowid, NULL, or a field that an earlier column has too.
  struct Other {
    std::size_t column;
    CellOrigin::Kind kind;
    std::size_t repeated;
  };

  struct alignas(8) IntegerForm {
    std::uint8_t size;
    std::uint8_t shift;
    std::int8_t mask;
    std::int8_t constant;
    Type type;
    Type type_if_real;
  };
  static constexpr std::uint64_t real_type = 7;
  static constexpr std::uint64_t first_blob_type = 12;
  static constexpr std::uint64_t infinity_bits = 0x7ffULL << 52;
  // By serial type.
  static constexpr std::array<IntegerForm, 10> integer_forms{{
      {0, 0, 0, 0, Type::null, Type::null},
      {1, 56, -1, 0, Type::integer, Type::real},
      {2, 48, -1, 0, Type::integer, Type::real},
      {3, 40, -1, 0, Type::integer, Type::real},
      {4, 32, -1, 0, Type::integer, Type::real},
      {6, 16, -1, 0, Type::integer, Type::real},
      {8, 0, -1, 0, Type::integer, Type::real},
      {8, 0, 0, 0, Type::null, Type::null},  // a real, of which only the size is looked up
      {0, 0, 0, 0, Type::integer, Type::real},
      {0, 0, 0, 1, Type::integer, Type::real},
  }};

  [[gnu::always_inline]] static std::size_t size_of(std::uint64_t type) {
    if (type < integer_forms.size()) return integer_forms[to_index(type)].size;
    expect(type - first_blob_type < 1ULL << 32);
    return static_cast<std::size_t>((type - first_blob_type) / 2);
  }

  // Moves past so many serial types, and returns the size of their fields.
  [[gnu::always_inline]] static std::uint64_t skip(std::size_t count, const std::uint8_t*& types,
                                                   const std::uint8_t* end) {
    constexpr std::uint32_t needs_care = 1U << 24;
    static constexpr auto sizes = [] {
      std::array<std::uint32_t, 256> by_byte{};
      for (std::uint32_t type = 0; type < by_byte.size(); ++type) {
        by_byte[type] = type < integer_forms.size() ? integer_forms[to_index(type)].size
                        : type >= first_blob_type && type < 0x80
                            ? static_cast<std::uint32_t>(type - first_blob_type) / 2
                            : needs_care;
      }
      return by_byte;
    }();
    expect(std::cmp_less_equal(count, end - types));
    std::uint64_t size = 0;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) size += sizes[types[i]];
    if (size < needs_care) [[likely]] {
      types += count;
      return size;
    }
    for (size = 0; count > 0; --count) size += size_of(read_varint(types, end));
    return size;
  }

  Vector<Field> fields_;  // in the record's order
  Vector<Other> others_;
};

}  // namespace covary
