#include "summaries/state_bytes.hpp"

#include <array>
#include <cstring>

namespace covary {
namespace {

constexpr std::string_view magic = "CVY";
constexpr char version = 1;
constexpr std::size_t header_size = magic.size() + 2;
constexpr std::size_t checksum_size = 4;
constexpr int limb_bytes = 8;

// Label checks that the machine is little-endian, so words are copied as they are.
std::uint64_t word_of(std::string_view bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes.data(), bytes.size());
  return word;
}

}  // namespace

std::string_view name_of(StateKind kind) {
  static constexpr std::array<std::string_view, 4> names{"moments_state", "contingency_state",
                                                         "groups_state", "ols_state"};
  return names.at(static_cast<std::size_t>(kind) - 1);
}

// Eight bytes a step, from eight tables. At a byte a step, as in Boost.CRC, the checksum would
// take longer than all the rest of a merge.
std::uint32_t crc32(std::string_view bytes) {
  static constexpr auto tables = [] {
    std::array<std::array<std::uint32_t, 256>, 8> shifted{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
      std::uint32_t remainder = byte;
      for (auto& table : shifted) {
        for (int bit = 0; bit < 8; ++bit) {
          remainder = remainder >> 1 ^ (remainder & 1) * 0xedb88320U;
        }
        table[byte] = remainder;
      }
    }
    return shifted;
  }();
  std::uint32_t crc = ~0U;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    const std::uint64_t word = word_of(bytes.substr(0, 8)) ^ crc;
    crc = 0;
    for (std::size_t i = 0; i < 8; ++i) crc ^= tables[7 - i][word >> (8 * i) & 0xff];
  }
  for (const char byte : bytes) {
    crc = crc >> 8 ^ tables[0][(crc ^ static_cast<unsigned char>(byte)) & 0xff];
  }
  return ~crc;
}

StateWriter::StateWriter(StateKind kind) {
  constexpr std::size_t usual_size = 200;
  bytes_.reserve(usual_size);
  bytes_ += magic;
  bytes_ += version;
  bytes_ += static_cast<char>(kind);
}

void StateWriter::write_varint(std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
  bytes_ += static_cast<char>(value);
}

void StateWriter::write_word(std::uint64_t word, std::size_t bytes) {
  bytes_.append(reinterpret_cast<const char*>(&word), bytes);
}

void StateWriter::write_sum(const Exact& sum) {
  if (sum.is_zero()) return write_varint(0);
  const int low_zeros = std::countr_zero(sum.digits().front()) / 8;
  const int high_zeros = std::countl_zero(sum.digits().back()) / 8;
  const std::size_t size =
      sum.digits().size_bytes() - static_cast<std::size_t>(low_zeros + high_zeros);
  const int exponent = sum.first_limb() * limb_bytes + low_zeros;
  write_varint(2 * size + (sum.is_negative() ? 1 : 0));
  write_count(exponent < 0 ? -2 * exponent - 1 : 2 * exponent);
  bytes_.append(reinterpret_cast<const char*>(sum.digits().data()) + low_zeros, size);
}

void StateWriter::write_label(const Label& label) {
  const auto type = static_cast<std::uint64_t>(label.type());
  if (!label.is_number()) {
    write_varint(4 * label.as_bytes().size() + type);
    bytes_ += label.as_bytes();
    return;
  }
  const Number number = label.as_number();
  write_varint(type);
  write_word(number.is_integer() ? static_cast<std::uint64_t>(number.as_integer())
                                 : std::bit_cast<std::uint64_t>(number.as_double()),
             limb_bytes);
}

String StateWriter::finish() && {
  write_word(crc32(bytes_), checksum_size);
  return std::move(bytes_);
}

StateReader::StateReader(const Cell& cell, int position, std::optional<StateKind> wanted,
                         Cancellation cancellation)
    : rest_(cell.bytes), position_(position), cancellation_(cancellation) {
  const auto source = [&] {
    return wanted ? concat(name_of(*wanted), "()") : String("moments_state() or its kin");
  };
  if (cell.type != Cell::Type::blob || !rest_.starts_with(magic)) {
    refuse(concat(describe(cell), ", not a state from ", source()));
  }
  if (const auto found =
          static_cast<unsigned char>(rest_.size() > magic.size() ? rest_[magic.size()] : version);
      found > version) {
    refuse(concat("a state of format version ", int{found},
                  ", which needs a newer covary; this one reads version ", int{version}));
  }
  if (rest_.size() < header_size + checksum_size ||
      crc32(rest_.substr(0, rest_.size() - checksum_size)) !=
          word_of(rest_.substr(rest_.size() - checksum_size))) {
    refuse("a state that was cut short or altered: its checksum is wrong");
  }
  rest_.remove_suffix(checksum_size);
  const std::string_view header = read_bytes(header_size);
  kind_ = static_cast<StateKind>(header.back());
  require(header[magic.size()] == version && kind_ >= StateKind::moments &&
          kind_ <= StateKind::ols);
  if (wanted && kind_ != *wanted) {
    refuse(concat("a state from ", name_of(kind_), "(), but this needs one from ", source()));
  }
}

void StateReader::refuse(std::string_view what) const {
  throw InputError("argument ", position_, " is ", what);
}

std::string_view StateReader::read_bytes(std::uint64_t size) {
  require(size <= rest_.size());
  const std::string_view bytes = rest_.substr(0, to_index(size));
  rest_.remove_prefix(to_index(size));
  return bytes;
}

std::uint64_t StateReader::read_varint() {
  constexpr int most_bits = 56;
  std::uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<unsigned char>(read_bytes(1)[0]);
    require(shift < most_bits && (byte != 0 || shift == 0));
    value |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return value;
  }
}

Count StateReader::read_count() {
  cancellation_.advance(8);
  const auto count = static_cast<Count>(read_varint());
  require(count <= max_count);
  return count;
}

std::size_t StateReader::read_size() {
  const std::uint64_t size = read_varint();
  require(size <= rest_.size());
  return to_index(size);
}

Exact StateReader::read_sum(int degree) {
  const std::uint64_t head = read_varint();
  if (head == 0) return {};
  const Count folded = read_count();
  const Count exponent = folded % 2 == 0 ? folded / 2 : -(folded + 1) / 2;
  const std::string_view bytes = read_bytes(head / 2);
  require(!bytes.empty() && bytes.front() != 0 && bytes.back() != 0);
  // No double has a bit below 2^-1074 or reaches 2^1024, and there are at most 2^53 terms.
  require(8 * exponent + std::countr_zero(static_cast<unsigned char>(bytes.front())) >=
              -1074 * degree &&
          8 * (exponent + static_cast<Count>(bytes.size()) - 1) <= 1024 * degree + 53);

  const auto offset = static_cast<std::size_t>(exponent & (limb_bytes - 1));
  std::array<Limb, Exact::capacity> limbs;
  const std::size_t size = (offset + bytes.size() + limb_bytes - 1) / limb_bytes;
  limbs[0] = limbs[size - 1] = 0;
  std::memcpy(reinterpret_cast<char*>(limbs.data()) + offset, bytes.data(), bytes.size());
  return {std::span<const Limb>(limbs.data(), size), static_cast<int>(exponent >> 3),
          head % 2 != 0};
}

Label StateReader::read_label() {
  cancellation_.advance(8);
  const std::uint64_t head = read_varint();
  const auto type = static_cast<Label::Type>(head % 4);
  if (type == Label::Type::text || type == Label::Type::blob) {
    const std::string_view bytes = read_bytes(head / 4);
    require(type == Label::Type::blob || !is_blank(bytes));
    return Label::bytes(type, bytes);
  }
  const std::uint64_t word = word_of(read_bytes(limb_bytes));
  const Number number = type == Label::Type::integer
                            ? Number::integer(static_cast<std::int64_t>(word))
                            : Number::real(std::bit_cast<double>(word));
  const Label label = Label::number(number);
  require(head < 4 && label.type() == type && !std::isnan(number.as_double()));
  return label;
}

}  // namespace covary
