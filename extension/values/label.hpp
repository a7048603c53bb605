// A category. Two labels are equal when GROUP BY with the BINARY collation would join them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string_view>

#include "base/integers.hpp"
#include "base/memory.hpp"
#include "numeric/number.hpp"

namespace covary {

// Numbers and text of up to 16 bytes are held in two words, and compare and hash as such. Longer
// text is held as its hash and a pointer to bytes that the label does not own.
class Label {
 public:
  enum class Type : std::uint32_t { integer, real, text, blob };

  Label() = default;

  // The number may be infinite.
  [[gnu::always_inline]] static Label number(Number value) {
    Label label;
    const auto whole = value.whole();
    label.words_[0] = whole ? static_cast<Limb>(*whole) : std::bit_cast<Limb>(value.as_double());
    label.shape_ = shape(whole ? Type::integer : Type::real, 0);
    return label;
  }
  // For where a missing value is a category. Empty text is free for that, being no label itself.
  static Label missing() { return bytes(Type::text, {}); }
  static Label integer(std::int64_t value) { return number(Number::integer(value)); }

  [[gnu::always_inline]] static Label bytes(Type type, std::string_view bytes) {
    Label label;
    const char* data = bytes.data();
    const std::size_t size = bytes.size();
    label.shape_ = shape(type, size);
    // Overlapping loads read every byte once or twice, and none past the end.
    if (size > short_size) {
      label.words_ = {std::hash<std::string_view>()(bytes), reinterpret_cast<std::uintptr_t>(data)};
    } else if (size >= 4) {
      // The same steps for each of these sizes, since a branch on it would be mispredicted.
      const auto quarter = [=](std::size_t at) {
        const std::size_t start = std::min(at, size - 4);
        return load<std::uint32_t>(data + start) >> (8 * std::min<std::size_t>(at - start, 4));
      };
      label.words_ = {quarter(0) | quarter(4) << 32, quarter(8) | quarter(12) << 32};
    } else if (size > 0) {
      const auto byte = [=](std::size_t at) { return load<std::uint8_t>(data + at) << (8 * at); };
      label.words_[0] = byte(0) | byte(size / 2) | byte(size - 1);
    }
    return label;
  }

  Type type() const { return static_cast<Type>(shape_ & 3); }
  bool is_missing() const { return shape_ == shape(Type::text, 0); }
  bool is_number() const { return type() <= Type::real; }
  Number as_number() const {
    return type() == Type::integer ? Number::integer(static_cast<std::int64_t>(words_[0]))
                                   : Number::real(std::bit_cast<double>(words_[0]));
  }
  // Valid while this label, and the bytes it was made from, stay in place.
  std::string_view as_bytes() const {
    return {is_long() ? get_pointer() : reinterpret_cast<const char*>(words_.data()), size()};
  }

  [[gnu::always_inline]] std::uint64_t hash() const {
    return mix(words_[0], (is_long() ? 0 : words_[1]) + shape_);
  }

  [[gnu::always_inline]] friend bool operator==(const Label& a, const Label& b) {
    if (a.words_[0] != b.words_[0] || a.shape_ != b.shape_) return false;
    return a.words_[1] == b.words_[1] || (a.is_long() && a.as_bytes() == b.as_bytes());
  }

  // SQL's order: numbers, then text, then BLOBs.
  friend bool operator<(const Label& a, const Label& b) {
    if (a.is_number() && b.is_number()) return a.as_number() < b.as_number();
    return a.type() != b.type() ? a.type() < b.type() : a.as_bytes() < b.as_bytes();
  }

 private:
  friend class OwnedLabel;
  static_assert(std::endian::native == std::endian::little, "short text is read from the words");
  static constexpr std::size_t short_size = 16;

  static Limb shape(Type type, std::size_t size) {
    return Limb{size} << 2 | static_cast<Limb>(type);
  }
  std::size_t size() const { return static_cast<std::size_t>(shape_ >> 2); }
  char* get_pointer() const {
    return reinterpret_cast<char*>(static_cast<std::uintptr_t>(words_[1]));
  }
  bool is_long() const { return size() > short_size; }

  template <class Word>
  static Limb load(const char* data) {
    Word word = 0;
    std::memcpy(&word, data, sizeof word);
    return word;
  }

  std::array<Limb, 2> words_{};
  Limb shape_ = 0;  // the size in bytes, and the type in the two lowest bits
};

// A label with its own copy of long text.
class OwnedLabel : public Label {
 public:
  OwnedLabel() = default;
  [[gnu::always_inline]] explicit OwnedLabel(const Label& label) : Label(label) {
    if (!is_long()) return;
    words_[1] = reinterpret_cast<std::uintptr_t>(
        std::memcpy(reallocate(nullptr, size()), as_bytes().data(), size()));
  }
  OwnedLabel(const OwnedLabel& other) : OwnedLabel(static_cast<const Label&>(other)) {}
  OwnedLabel(OwnedLabel&& other) noexcept { swap(other); }
  OwnedLabel& operator=(OwnedLabel other) noexcept {
    swap(other);
    return *this;
  }
  ~OwnedLabel() {
    if (is_long()) release(get_pointer());
  }

 private:
  void swap(OwnedLabel& other) noexcept { std::swap<Label>(*this, other); }
};

// A row that is held back on its way into a summary.
struct LabelledNumber {
  LabelledNumber(Number number, const Label& group, Count times)
      : value(number), label(group), count(times) {}
  LabelledNumber(const Label& group, Number number, Count times)
      : LabelledNumber(number, group, times) {}

  Number value;
  OwnedLabel label;
  Count count = 0;
};

}  // namespace covary
