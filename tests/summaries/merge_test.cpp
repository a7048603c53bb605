// Accumulators of any split of the rows merge to the bits of one that saw them all.
#include <sstream>

#include "aggregates/function_list.hpp"
#include "statistics/anova.hpp"
#include "statistics/chi_square.hpp"
#include "support/random.hpp"

namespace covary {
namespace {

using testing::Random;

struct Printer {
  void operator()(std::monostate /*null*/) const { out << "null"; }
  void operator()(Count value) const { out << value; }
  void operator()(double value) const { out << std::hexfloat << value; }
  void operator()(const String& text) const { out << text; }
  void operator()(const JsonText& json) const { out << json.text; }
  void operator()(const OwnedLabel& label) const { out << describe(label); }
  void operator()(const FigureList& list) const {
    for (const Figure& figure : list) std::visit(*this, figure.value);
  }
  void operator()(const Fields& fields) const {
    for (const Field& field : fields) {
      out << ' ' << field.key << '=';
      std::visit(*this, field.figure.value);
    }
  }

  std::ostream& out;
};

template <class Input>
std::string answer_of(const Statistic& statistic, Input& input) {
  const auto detail = statistic.has_json() ? Report::Detail::full : Report::Detail::result_only;
  const Answer answer(statistic, input, detail, {}, false);
  std::ostringstream out;
  out << answer.state;
  std::visit(Printer{out}, answer.report.result());
  Printer{out}(answer.report.fields());
  return out.str();
}

Cell cell_of(const testing::Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    return {Cell::Type::number, Number::integer(*integer), {}};
  }
  if (const auto* real = std::get_if<double>(&value)) {
    return {Cell::Type::number, Number::real(*real), {}};
  }
  if (const auto* blob = std::get_if<testing::Blob>(&value)) {
    return {Cell::Type::blob, {}, {reinterpret_cast<const char*>(blob->data()), blob->size()}};
  }
  return value.is_null() ? Cell() : Cell{Cell::Type::text, {}, value.text()};
}

template <class Input>
void add_row(Input& input, const testing::Row& row, Count count) {
  const auto cell_at = [&](std::size_t i) { return cell_of(row[i]); };
  if constexpr (Input::arity != any_arity) {
    input.add(cell_at, count);
  } else if (count > 0) {
    input.template add<1>(cell_at, row.size());
  } else {
    input.template add<-1>(cell_at, row.size());
  }
}

struct Trial {
  int rows;
  int number_style;
  int levels;
};

template <class Input>
testing::Row random_row(Random& random, Trial trial) {
  testing::Row row;
  for (const std::string_view kind : Input::kinds) {
    if (random.one_in(12)) {
      row.emplace_back();
    } else if (kind == "flag") {
      row.emplace_back(random.below(2));
    } else {
      row.push_back(kind == "label" ? random.label(trial.levels)
                                    : random.number(trial.number_style));
    }
  }
  return row;
}

// Returns whether the result was defined.
template <class Input>
bool check_split(const Statistic& statistic, Random& random, Trial trial) {
  Input whole;
  std::vector<Input> parts(2 + static_cast<std::size_t>(random.below(4)));
  const auto any_part = [&] { return random.bits() % parts.size(); };
  // A row that has left again, as in a window, leaves a gap behind.
  Input& slid = parts[any_part()];
  const testing::Row passing = random_row<Input>(random, trial);
  add_row(slid, passing, 1);
  for (int i = 0; i < trial.rows; ++i) {
    const testing::Row row = random_row<Input>(random, trial);
    const Count count = random.one_in(20) ? 3 : 1;
    add_row(whole, row, count);
    add_row(parts[any_part()], row, count);
  }
  add_row(slid, passing, -1);

  Cancellation never;
  while (parts.size() > 1) {
    Input last = std::move(parts.back());
    parts.pop_back();
    parts[any_part()].merge(std::move(last), never);
  }
  const std::string expected = answer_of(statistic, whole);
  CHECK(answer_of(statistic, parts[0]) == expected);
  return !expected.starts_with("null") || expected.find("reason=null") != std::string::npos;
}

}  // namespace

TEST_SUITE_BEGIN("unit");

TEST_CASE("merged accumulators give every statistic on states the bits of one pass") {
  Random random(1);
  for (const Statistic& statistic : function_list()) {
    CAPTURE(std::string(statistic.name));
    const auto has_states = []<class Input>(FormulaOn<Input> /*computation*/) {
      return Input::has_states;
    };
    if (!std::visit(has_states, statistic.computation)) continue;
    int defined = 0;
    for (int style = 0; style < Random::number_styles; ++style) {
      for (const int rows : {0, 3, 80}) {
        const bool takes_two_labels =
            statistic.name == "t_test" || statistic.name == "fisher_exact_test";
        const Trial trial{rows, style, takes_two_labels ? 2 : 2 + random.below(30)};
        defined += std::visit(
            [&]<class Input>(FormulaOn<Input> /*computation*/) {
              if constexpr (Input::has_states)
                return check_split<Input>(statistic, random, trial) ? 1 : 0;
              return 0;
            },
            statistic.computation);
      }
    }
    CHECK(defined > 0);
  }
}

TEST_CASE("a merge takes in the rows that are held back, and can be interrupted") {
  const auto check = []<class Input>(FormulaOn<Input> computation) {
    const Statistic statistic{"", computation, "statistic"};
    Random random(2);
    const Trial many_labels{250'000, 0, 200'000};
    CHECK(check_split<Input>(statistic, random, many_labels));

    std::array<Input, 2> halves;
    for (int i = 0; i < 700'000; ++i) add_row(halves.at(i < 10 ? 0 : 1), {i, i % 50'000}, 1);
    Cancellation cancelled([](void* /*host*/) { return true; }, nullptr);
    CHECK_THROWS_AS(halves[0].merge(std::move(halves[1]), cancelled), Interrupted);
  };
  check(FormulaOn<TwoLabels>{chi_square});
  check(FormulaOn<GroupedNumber>{anova});
}

TEST_CASE("a merge keeps to the limit on rows, used or skipped") {
  for (const testing::Value& value : {testing::Value(1), testing::Value()}) {
    std::array<TwoNumbers, 2> halves;
    add_row(halves[0], {value, value}, max_count);
    add_row(halves[1], {value, value}, 1);
    Cancellation never;
    CHECK_THROWS_AS(halves[0].merge(std::move(halves[1]), never), InputError);
  }
}

TEST_SUITE_END();

}  // namespace covary
