#include "columns/formula.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "columns/names.hpp"
#include "values/label.hpp"

namespace covary {
namespace {

// Each effect is an ascending list of indexes into the parser's variables.
using Effects = Vector<ColumnList>;

bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '.' || static_cast<unsigned char>(c) >= 0x80;
}

class FormulaParser {
 public:
  FormulaParser(std::string_view text, std::span<const String> names)
      : text_(text), names_(names) {}

  Formula parse() && {
    formula_.target = parse_column();
    if (!accept('~')) throw_unexpected("'~'");
    Effects effects = parse_sum(0);
    if (skip_spaces() < text_.size()) throw_unexpected("'+', '-', ':' or '*'");
    ColumnList is_used(variables_.size());
    for (std::size_t degree = 1; formula_.effects.size() < effects.size(); ++degree) {
      for (const ColumnList& effect : effects) {
        if (effect.size() != degree) continue;
        formula_.effects.emplace_back();
        for (const std::size_t variable : effect) {
          formula_.effects.back().push_back(variables_[variable].column);
          if (std::exchange(is_used[variable], 1) == 0) add_column(variables_[variable]);
        }
      }
    }
    return std::move(formula_);
  }

 private:
  struct Variable {
    std::size_t column;
    bool is_label = false;
    bool is_named = false;
  };

  void add_column(const Variable& variable) {
    if (contains(formula_.columns, variable.column))
      throw InputError("the formula has ", quote(names_[variable.column]),
                       " both with and without C()");
    formula_.columns.push_back(variable.column);
    if (variable.is_label) formula_.labels.push_back(variable.column);
    if (!variable.is_named) formula_.unnamed.push_back(variable.column);
  }

  template <class... Parts>
  [[noreturn]] void throw_error(const Parts&... cause) const {
    const auto is_first_byte = [](char c) { return (static_cast<unsigned char>(c) >> 6) != 2; };
    throw InputError("at position ",
                     std::ranges::count_if(text_.substr(0, position_), is_first_byte) + 1,
                     " of the formula, ", cause...);
  }

  [[noreturn]] void throw_unexpected(std::string_view expected) const {
    if (position_ == text_.size()) throw_error("expected ", expected, " but found its end");
    throw_error("expected ", expected, " but found ", quote(text_.substr(position_)),
                "; quote a name that has other characters, and compute a transformation in SQL, "
                "as in rows_of('SELECT *, x * x AS x2 FROM t')");
  }

  std::size_t skip_spaces() {
    position_ = std::min(text_.size(), text_.find_first_not_of(" \t\r\n", position_));
    return position_;
  }

  bool accept(char symbol) {
    if (skip_spaces() == text_.size() || text_[position_] != symbol) return false;
    ++position_;
    return true;
  }

  std::string_view peek_word() {
    const std::string_view rest = text_.substr(skip_spaces());
    return {rest.begin(), std::ranges::find_if_not(rest, is_name_character)};
  }

  // As in SQL, a doubled closing quote stands for itself.
  String parse_quoted_name(char closing) {
    String name;
    for (; position_ < text_.size(); name += text_[position_++]) {
      if (text_[position_] != closing) continue;
      ++position_;
      if (position_ == text_.size() || text_[position_] != closing) return name;
    }
    throw_error("a quoted name is not closed");
  }

  std::size_t parse_column() {
    for (const std::string_view quotes : {"\"\"", "``", "[]", "''"}) {
      if (accept(quotes[0])) return find_name(parse_quoted_name(quotes[1]), names_, "column");
    }
    const std::string_view word = peek_word();
    if (word.empty()) throw_unexpected("a column's name");
    const std::size_t start = std::exchange(position_, position_ + word.size());
    const bool is_call = accept('(');
    const std::optional<std::size_t> column = place_of_name(word, names_);
    if (column && !is_call) return *column;
    position_ = start;
    if (is_call)
      throw_error("the function ", word, "() is not supported; compute it in SQL, as in ",
                  "rows_of('SELECT *, ln(x) AS log_x FROM t')");
    throw_error("there is no column ", quote(word), list_nearest(word, names_));
  }

  // `.` and a name, with or without C(), mean the same variable.
  ColumnList get_main_effect(const Variable& variable) {
    charge(variables_.size());
    const auto found = std::ranges::find_if(variables_, [&](const Variable& other) {
      return other.column == variable.column &&
             (other.is_label == variable.is_label || !other.is_named || !variable.is_named);
    });
    if (found == variables_.end()) {
      variables_.push_back(variable);
      return {variables_.size() - 1};
    }
    if (variable.is_named) *found = variable;
    return {static_cast<std::size_t>(found - variables_.begin())};
  }

  Effects parse_atom(std::size_t depth) {
    Effects effects;
    if (accept('(')) {
      if (depth == Formula::max_depth)
        throw_error("parentheses are nested over the limit of ", Formula::max_depth);
      effects = parse_sum(depth + 1);
      if (!accept(')')) throw_unexpected("')'");
      return effects;
    }
    const std::string_view word = peek_word();
    if (word == "0") throw_error("the intercept cannot be removed");
    if (word == "1" || word == ".") {
      ++position_;
      for (std::size_t column = 0; word == "." && column < names_.size(); ++column) {
        if (column != formula_.target) effects.push_back(get_main_effect({column}));
      }
      return effects;
    }
    const std::size_t start = position_;
    const bool is_label = word == "C" && accept('C') && accept('(');
    if (!is_label) position_ = start;
    const std::size_t column = parse_column();
    if (is_label && !accept(')')) throw_unexpected("')'");
    if (column == formula_.target)
      throw InputError("the formula has ", quote(names_[column]), " on both sides");
    return {get_main_effect({column, is_label, true})};
  }

  Effects parse_interaction(std::size_t depth) {
    Effects effects = parse_atom(depth);
    while (accept(':')) effects = cross(effects, parse_atom(depth));
    return effects;
  }

  Effects parse_product(std::size_t depth) {
    Effects effects = parse_interaction(depth);
    while (accept('*')) {
      const Effects right = parse_interaction(depth);
      const Effects products = cross(effects, right);
      for (const ColumnList& effect : right) insert(effects, effect);
      for (const ColumnList& effect : products) insert(effects, effect);
    }
    return effects;
  }

  Effects parse_sum(std::size_t depth) {
    Effects effects;
    for (bool is_removed = accept('-');; is_removed = text_[position_ - 1] == '-') {
      if (is_removed && peek_word() == "1") throw_error("the intercept cannot be removed");
      for (const ColumnList& effect : parse_product(depth)) {
        insert(effects, effect);
        if (is_removed) std::erase(effects, effect);
      }
      if (!accept('+') && !accept('-')) return effects;
    }
  }

  Effects cross(const Effects& left, const Effects& right) {
    Effects products;
    for (const ColumnList& a : left) {
      for (const ColumnList& b : right) {
        ColumnList both;
        std::ranges::set_union(a, b, std::back_inserter(both));
        insert(products, both);
      }
    }
    return products;
  }

  void insert(Effects& effects, const ColumnList& effect) {
    charge(effects.size() + effect.size());
    if (!std::ranges::contains(effects, effect)) effects.push_back(effect);
    if (effects.size() > Formula::max_effect_count) throw_expansion_error();
  }

  // Bounds the time, also of a formula whose large parts cancel.
  void charge(std::size_t comparison_count) {
    constexpr std::size_t max_comparison_count = 20'000'000;
    comparison_count_ += comparison_count;
    if (comparison_count_ > max_comparison_count) throw_expansion_error();
  }

  [[noreturn]] void throw_expansion_error() const {
    throw_error("its expansion is over the limit of ", Formula::max_effect_count, " terms");
  }

  std::string_view text_;
  std::span<const String> names_;
  std::size_t position_ = 0;
  std::size_t comparison_count_ = 0;
  Vector<Variable> variables_;
  Formula formula_;
};

}  // namespace

Formula parse_formula(std::string_view text, std::span<const String> column_names) {
  if (text.size() > Formula::max_length)
    throw InputError("the formula has ", text.size(), " bytes, over the limit of ",
                     Formula::max_length);
  return FormulaParser(text, column_names).parse();
}

}  // namespace covary
