#include "models/scorecard/rules.hpp"

#include "base/utf8.hpp"

namespace covary {
namespace {

using Test = Rule::Test;

std::optional<Number> parse_member(const Label& member) {
  Number number;
  const bool is_number =
      read_number(Cell::of(member), number) == Reading::value || member.is_number();
  return is_number ? std::optional(number) : std::nullopt;
}

Label create_text(std::string_view text) { return Label::bytes(Label::Type::text, text); }

class RuleCompiler {
 public:
  explicit RuleCompiler(std::span<const ValueClass> classes)
      : classes_(classes), unseen_(static_cast<Id>(classes.size())) {}

  Vector<Rule> compile() && {
    const auto missing = std::ranges::find_if(classes_, &ValueClass::has_missing);
    rules_.push_back({Test::is_missing, {}, static_cast<Id>(missing - classes_.begin())});
    add_meanings();
    add_exact_matches();
    add_ranges();
    // Stable, so that the members of a class stay together.
    Vector<Rule> ordered;
    ordered.reserve(rules_.size());
    for (int test = 0; test <= static_cast<int>(Test::at_most); ++test) {
      for (Rule& rule : rules_) {
        if (rule.test == static_cast<Test>(test)) ordered.push_back(std::move(rule));
      }
    }
    return ordered;
  }

 private:
  template <class Visitor>
  void for_each_member(Visitor visit) const {
    for (Id bin = 0; bin < unseen_; ++bin) {
      for (const OwnedLabel& member : classes_[bin].members) visit(member, bin);
    }
  }

  // What is left of a label without its outer white space, its encoding, or the way in which a
  // number is written. Of several members with one meaning, the first class counts.
  void add_meanings() {
    bool has_only_flags = true;
    for_each_member([&](const Label& member, Id /*bin*/) {
      const auto number = has_only_flags ? parse_member(member) : std::nullopt;
      has_only_flags = has_only_flags && (flag_of(member) || number == Number::integer(0) ||
                                          number == Number::integer(1));
    });
    for_each_member([&](const Label& member, Id bin) {
      std::optional<Number> number = parse_member(member);
      if (!number && has_only_flags) number = Number::integer(flag_of(member) == true ? 1 : 0);
      const OwnedLabel meaning(number ? Label::number(*number)
                                      : create_text(trim(portable_text(spelling_of(member)))));
      if (meanings_[meanings_.add<Label>(meaning, 1)].count > 1) return;
      rules_.push_back({number ? Test::number : Test::trimmed_text, meaning, bin});
      if (has_only_flags) rules_.push_back({Test::flag_word, meaning, bin});
    });
  }

  // A code may be the number 1 in one table and the text '1' in another, and '1.0' may be another
  // member. A value prefers a member of its own type, and then one of its own spelling.
  void add_exact_matches() {
    LabelCounts stored_values;
    LabelCounts spellings;
    for (const bool is_own_type : {true, false}) {
      for_each_member([&](const Label& member, Id bin) {
        const std::optional<Number> number = parse_member(member);
        const bool is_text = member.type() == Label::Type::text;
        const bool is_ambiguous = number && meanings_.count_of(Label::number(*number)) > 1;
        if (is_own_type && !is_text && (!number || is_ambiguous))
          add_once(stored_values, Test::stored_value, member, bin);
        if (is_own_type && is_text) add_once(spellings, Test::spelling, member, bin);
        if (is_own_type || !is_ambiguous) return;
        const Label canonical = Label::number(*number);
        if (!is_text) add_once(spellings, Test::spelling, create_text(spelling_of(member)), bin);
        if (is_text && spelling_of(canonical) == member.as_bytes())
          add_once(stored_values, Test::stored_value, canonical, bin);
      });
    }
  }

  void add_once(LabelCounts& operands, Test test, const Label& operand, Id bin) {
    if (operands[operands.add(operand, 1)].count == 1)
      rules_.push_back({test, OwnedLabel(operand), bin});
  }

  void add_ranges() {
    Vector<std::tuple<double, double, Id>> ranges;
    for (Id bin = 0; bin < unseen_; ++bin) {
      if (const auto& range = classes_[bin].range)
        ranges.emplace_back(range->high.as_double(), range->low.as_double(), bin);
    }
    std::ranges::sort(ranges);
    const auto add_bound = [&](double bound, Id bin) {
      rules_.push_back({Test::at_most, OwnedLabel(Label::number(Number::real(bound))), bin});
    };
    for (double reached = -std::numeric_limits<double>::infinity();
         const auto& [high, low, bin] : ranges) {
      if (low > std::exchange(reached, high)) add_bound(low, unseen_);
      add_bound(high, bin);
    }
  }

  std::span<const ValueClass> classes_;
  Id unseen_;
  Vector<Rule> rules_;
  LabelCounts meanings_;
};

}  // namespace

Vector<Rule> compile_rules(std::span<const ValueClass> classes) {
  return RuleCompiler(classes).compile();
}

}  // namespace covary
