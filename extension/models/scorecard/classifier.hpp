// Evaluates the rules of one predictor on the rows of a column.
#pragma once

#include "models/scorecard/rules.hpp"

namespace covary {

class Classifier {
 public:
  explicit Classifier(std::span<const ValueClass> classes);

  // The class of a value that none contains: one past the last.
  Id unseen() const { return unseen_; }
  void classify(const Column& column, std::span<Id> classes) const;

  // A level for each class, and one for the unseen.
  BinTable bin_table(const Column& column) const;

 private:
  struct ClassesByTest {
    std::array<Id, 5>
        entries{};  // from stored_value on: the class plus 1, or 0 if there is no rule
  };

  void classify_numbers(const Column& column, std::span<Id> classes) const;
  Id classify_label(const Label& label) const;
  std::optional<Id> find_rule(Rule::Test test, const Label& operand) const;

  // The rules, indexed by their test.
  Id unseen_;
  Id missing_class_ = 0;
  Tally<OwnedLabel, ClassesByTest> classes_by_operand_;
  Vector<std::pair<OrderKey, Id>> numbers_;  // ascending
  Vector<double> bounds_;
  Vector<Id> range_classes_;  // by bound, and then for the numbers above all bounds
};

}  // namespace covary
