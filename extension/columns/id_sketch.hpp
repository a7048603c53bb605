// Recognises a probable id in constant memory, so that a fit which streams its rows can exclude it.
#pragma once

#include "base/integers.hpp"
#include "base/memory.hpp"
#include "values/order_key.hpp"

namespace covary {

// id, loan_id, LoanID, "Member id" and so on, but not paid or VALID.
bool is_named_as_id(std::string_view name);

// Whether independent draws would have had five ties or more among a sample of their values, so
// that values without any were numbered. `width` is their interquartile range.
inline bool expects_ties(double row_count, double sample_size, double width) {
  return (row_count / 2) * (sample_size / 2) / 2 >= 5 * width;
}

// Keeps the rows whose values have the smallest hashes (Bar-Yossef and others 2002). Equal values
// are kept together, and the sample does not depend on the order of the rows.
class IdSketch {
 public:
  bool has_only_integers() const { return has_only_integers_; }

  [[gnu::always_inline]] void add(OrderKey value, Count count) {
    const double number = OrderKey::to_double(value.key);
    has_only_integers_ &= std::abs(number) < 0x1p63 &&
                          static_cast<double>(static_cast<std::int64_t>(number)) == number;
    row_count_ += count;
    if (const std::uint64_t hash = mix(value.key, value.remainder); hash < threshold_)
      keep({hash, number}, count);
  }
  void merge(const IdSketch& other);

  // Unless it is named as an id, a short column is not one: it may be a year or a dose.
  bool is_probable_id(std::string_view name, std::uint64_t missing_count) const;

 private:
  struct Entry {
    std::uint64_t hash;
    double value;
  };
  static constexpr std::size_t sample_size = 1024;

  void keep(Entry entry, Count count);

  Vector<Entry> entries_;
  std::uint64_t threshold_ = std::numeric_limits<std::uint64_t>::max();
  Count row_count_ = 0;
  bool has_only_integers_ = true;
};

}  // namespace covary
