#include "statistics/report.hpp"

#include <algorithm>
#include <utility>

namespace covary {

void Report::declare_each(std::string_view keys) {
  constexpr std::size_t usual_size = 20;
  fields_.reserve(usual_size);
  for_each_word(keys, [&](std::string_view key) { fields_.emplace_back().key = key; });
}

// Keys are mostly set in the order in which they were declared, so the search goes on from the
// last.
Figure& Report::figure_at(std::string_view key) {
  for (std::size_t left = fields_.size(); left > 0; --left) {
    if (next_field_ == fields_.size()) next_field_ = 0;
    if (Field& field = fields_[next_field_++]; field.key == key) return field.figure;
  }
  throw InputError("the report has no key ", key, "; this is a fault in covary");
}

void Report::set(std::string_view key, Figure figure) {
  if (is_full_) figure_at(key) = std::move(figure);
}

void Report::set_field(std::string_view key, Scalar value) {
  std::visit([&](auto scalar) { figure_at(key).value = scalar; }, value);
}

}  // namespace covary
