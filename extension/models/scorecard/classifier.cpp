#include "models/scorecard/classifier.hpp"

#include <limits>

#include "base/utf8.hpp"

namespace covary {

Classifier::Classifier(std::span<const ValueClass> classes)
    : unseen_(static_cast<Id>(classes.size())) {
  for (const auto& [test, operand, bin] : compile_rules(classes)) {
    if (test == Rule::Test::is_missing) {
      missing_class_ = bin;
    } else if (test == Rule::Test::at_most) {
      bounds_.push_back(operand.as_number().as_double());
      range_classes_.push_back(bin);
    } else {
      classes_by_operand_[classes_by_operand_.add<Label>(operand, 1)].payload.entries.at(
          static_cast<std::size_t>(test) - 1) = bin + 1;
      if (test == Rule::Test::number) numbers_.emplace_back(OrderKey::of(operand.as_number()), bin);
    }
  }
  std::ranges::sort(numbers_);
  if (bounds_.empty() || bounds_.back() < std::numeric_limits<double>::infinity())
    range_classes_.push_back(unseen_);
}

std::optional<Id> Classifier::find_rule(Rule::Test test, const Label& operand) const {
  const auto id = classes_by_operand_.find(operand);
  const Id entry =
      id ? classes_by_operand_[*id].payload.entries.at(static_cast<std::size_t>(test) - 1) : 0;
  return entry > 0 ? std::optional(entry - 1) : std::nullopt;
}

Id Classifier::classify_label(const Label& label) const {
  using Test = Rule::Test;
  const bool is_text = label.type() == Label::Type::text;
  if (const auto bin = find_rule(is_text ? Test::spelling : Test::stored_value, label)) return *bin;
  if (label.is_number()) return find_rule(Test::number, label).value_or(unseen_);
  // A saved card spells its members as JSON does.
  const String text = portable_text(spelling_of(label));
  if (const auto bin = find_rule(Test::spelling, Label::bytes(Label::Type::text, text)))
    return *bin;
  if (Number number; read_number(Cell::of(label), number) == Reading::value)
    return find_rule(Test::number, Label::number(number)).value_or(unseen_);
  if (const auto flag = flag_of(label)) {
    if (const auto bin = find_rule(Test::flag_word, Label::integer(*flag ? 1 : 0))) return *bin;
  }
  return find_rule(Test::trimmed_text, Label::bytes(Label::Type::text, trim(text)))
      .value_or(unseen_);
}

void Classifier::classify_numbers(const Column& column, std::span<Id> classes) const {
  const std::span<const std::uint64_t> keys = column.keys();
  for (std::size_t row = 0; row < keys.size(); ++row) {
    double value = OrderKey::to_double(keys[row]);
    if (column.has_remainders() && column.key(row).remainder > 0) {
      value = std::nextafter(value, std::numeric_limits<double>::infinity());
    }
    // A binary search without branches, which would be mispredicted half the time.
    std::size_t below = 0;
    for (std::size_t size = range_classes_.size(); size > 1; size -= size / 2) {
      below += size / 2 * static_cast<std::size_t>(bounds_[below + size / 2 - 1] < value);
    }
    classes[row] = column.is_missing(row) ? missing_class_ : range_classes_[below];
  }
  for (std::size_t row = 0; !numbers_.empty() && row < keys.size(); ++row) {
    const auto match = std::ranges::lower_bound(numbers_, std::pair(column.key(row), Id{0}));
    if (match != numbers_.end() && match->first == column.key(row)) classes[row] = match->second;
  }
}

void Classifier::classify(const Column& column, std::span<Id> classes) const {
  if (column.holds_numbers()) return classify_numbers(column, classes);
  constexpr Id not_looked_up = ~Id{0};
  Vector<Id> by_label(column.labels().size(), not_looked_up);
  for (std::size_t row = 0; row < column.size(); ++row) {
    classes[row] = missing_class_;
    if (column.is_missing(row)) continue;
    Id& known = by_label[column.label_id(row)];
    if (known == not_looked_up) known = classify_label(column.value(row));
    classes[row] = known;
  }
}

BinTable Classifier::bin_table(const Column& column) const {
  BinTable table;
  table.coding = {Vector<Id>(column.size()), std::size_t{unseen_} + 1};
  classify(column, table.coding.codes);
  return table;
}

}  // namespace covary
