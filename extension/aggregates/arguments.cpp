#include "aggregates/arguments.hpp"

#include "summaries/states.hpp"

namespace covary {

Count read_count(const Cell& cell, int position) {
  Number number;
  if (read_number(cell, number) == Reading::value) {
    const auto count = number.whole();
    if (count && *count >= 0 && *count <= max_count) return *count;
    if (number.as_double() >= static_cast<double>(max_count)) refuse_total_count();
    if (number.as_double() > 0)
      refuse_argument(
          position,
          concat(describe(cell),
                 ", not a count. A sampling weight is not a count, and rounding it gives a false "
                 "p-value; give it as weight to compare_groups, crosstab, corr_matrix or ols"));
  }
  refuse_argument(position, concat(describe(cell),
                                   ", not a count; give the whole number of times that "
                                   "the row occurs, 0 or more"));
}

void refuse_argument(int position, std::string_view complaint) {
  throw InputError("argument ", position, " is ", complaint);
}

void refuse_grouped_value(const Cell& value, const Cell& group) {
  Number unused;
  if (value.type != Cell::Type::text || read_number(group, unused) == Reading::invalid) {
    refuse_argument(1, describe_bad_number(value));
  }
  refuse_argument(
      1, concat(describe_bad_number(value),
                ". If it is a group, the arguments are swapped: the order is (value, group)"));
}

}  // namespace covary
