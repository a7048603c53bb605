// Seeded random calls with every type in every argument: a right answer, or a clear error.
#include <limits>
#include <map>
#include <optional>

#include "aggregates/distribution_functions.hpp"
#include "support/functions.hpp"
#include "table_functions/table_function.hpp"

namespace testing {
namespace {

// A value, and what the documented rules make of it as a number: one, NULL, or text for an error.
struct Sample {
  Value value;
  Value as_number;
};

const std::vector<Sample>& samples() {
  constexpr auto lowest = std::numeric_limits<std::int64_t>::min();
  static const std::vector<Sample> all{{0, 0},
                                       {1, 1},
                                       {"1", 1},
                                       {" 0 ", 0},
                                       {1.0, 1},
                                       {-0.0, 0},
                                       {"+1e0", 1},
                                       {2, 2},
                                       {"3.0", 3},
                                       {Null(), Null()},
                                       {"", Null()},
                                       {" na", Null()},
                                       {"-2.5", -2.5},
                                       {0.1, 0.1},
                                       {1e308, 1e308},
                                       {5e-324, 5e-324},
                                       {lowest, lowest},
                                       {"9007199254740993", std::int64_t{9007199254740993}},
                                       {1e16, 1e16},
                                       {"12abc", "bad"},
                                       {"1,5", "bad"},
                                       {"\xff\xfe", "bad"},
                                       {std::string("1\0", 2), "bad"},
                                       {Blob{}, "bad"},
                                       {Blob{'C', 'V', 'Y', 1, 1}, "bad"},
                                       {"1e999", "bad"},
                                       {std::numeric_limits<double>::infinity(), "bad"},
                                       {std::string(300, '9') + "x", "bad"}};
  return all;
}

// Earlier samples are milder, and a small `reach` keeps to them.
const Sample& pick(Random& random, std::size_t reach) { return samples()[random.bits() % reach]; }

// The value to pass in place of the sample, or nothing if the argument must refuse it.
std::optional<Value> cleaned(const Sample& sample, const std::string& kind) {
  const Value& number = sample.as_number;
  if (kind == "label") return sample.value == Value("") ? Value() : sample.value;
  if (number == Value("bad")) return std::nullopt;
  if (kind == "number") return number;
  if (number.is_null() && kind != "count") return number;
  if (kind == "share")
    return !number.is_null() && number.number() > 0 ? std::optional(number) : std::nullopt;
  const double limit = kind == "flag" ? 1 : 0x1p53;
  const auto* whole = std::get_if<std::int64_t>(&number);
  if (whole == nullptr || *whole < 0 ||
      (kind != "frequency" && *whole > static_cast<std::int64_t>(limit))) {
    return std::nullopt;
  }
  return number;
}

// Ours name the function, and never pass on a library's own words.
void check_message(const std::string& error, const std::string& function) {
  if (error == "no error") return;
  CAPTURE(error);
  CHECK(error.starts_with(function + "(): "));
  for (const char* foreign :
       {"boost", "std::", "vector", "unknown failure", "fault in covary", "outgrew"}) {
    CHECK(error.find(foreign) == std::string::npos);
  }
}

std::string marks(std::size_t count) {
  std::string text = count > 0 ? "?" : "";
  while (--count > 0 && !text.empty()) text += ", ?";
  return text;
}

// A successful call keeps the bounds that its columns have by definition, and gives the same rows
// when it reads the table t through a filter that accepts all rows.
void check_result(Database& db, const covary::TableFunction& function, const Row& arguments) {
  static const std::map<std::string_view, std::string> bounds{
      {"p_value", "p_value BETWEEN 0 AND 1"},
      {"q_value", "q_value BETWEEN 0 AND 1"},
      {"auc", "auc BETWEEN 0 AND 1"},
      {"r", "abs(r) <= 1"},
      {"r2", "r2 <= 1"},
      {"ci_low", "ci_low <= ci_high"},
      {"std_error", "std_error >= 0"},
      {"event_rate", "event_rate BETWEEN 0 AND 1"},
      {"psi", "psi >= 0"},
      {"vif", "vif >= 1 - 1e-9"},
      {"probability", "probability BETWEEN 0 AND 1"},
      {"row_share", "row_share BETWEEN 0 AND 1"}};
  const std::string call = fill("$($)", {function.name, marks(arguments.size())});
  std::string names = "1";
  for (const covary::ColumnDeclaration& column : function.columns()) {
    if (column.name != "html" && column.name != "sql")
      names += fill(", \"$\"", {std::string(column.name)});
    const auto bound = bounds.find(column.name);
    if (bound == bounds.end()) continue;
    CAPTURE(bound->second);
    CHECK(db.value(fill("SELECT count(*) FROM $ WHERE NOT ($)", {call, bound->second}),
                   arguments) == Value(0));
  }
  const std::string query = fill("SELECT $ FROM $", {names, call});
  const Rows expected = db.rows(query, arguments);
  db.execute("CREATE TEMP VIEW t AS SELECT * FROM main.t WHERE rowid > 0");
  CHECK(db.rows(query, arguments) == expected);
  db.execute("DROP VIEW temp.t");
}

}  // namespace

TEST_SUITE_BEGIN("properties");

TEST_CASE("statistics on any values give the result of the cleaned values, or name the argument") {
  Database db;
  Random random(1);
  int answers = 0;
  int refusals = 0;
  for (const Function& function : all_functions()) {
    for (int trial = 0; trial < 40; ++trial) {
      std::vector<std::string> kinds = function.kinds;
      if (random.one_in(3)) kinds.emplace_back(function.is_variadic ? "number" : "count");
      std::vector<std::size_t> reaches;
      reaches.reserve(kinds.size());
      for (const std::string& kind : kinds) {
        reaches.push_back(random.one_in(5) ? samples().size()
                                           : (kind == "number" ? 19 : 2 + random.bits() % 8));
      }
      Rows raw(random.bits() % 9);
      Rows clean;
      bool is_bad = false;
      for (Row& row : raw) {
        clean.emplace_back();
        for (std::size_t i = 0; i < kinds.size(); ++i) {
          const Sample& sample = pick(random, reaches[i]);
          row.push_back(sample.value);
          is_bad = is_bad || !cleaned(sample, kinds[i]);
          clean.back().push_back(cleaned(sample, kinds[i]).value_or(Value()));
        }
      }
      const std::string columns = std::string("a, b, c").substr(0, 3 * kinds.size() - 2);
      const std::string query =
          fill("SELECT $($) $ FROM t",
               {function.name, columns, random.one_in(3) ? "OVER (ROWS 3 PRECEDING)" : ""});
      CAPTURE(query);
      CAPTURE(raw);
      db.create("t", columns, raw);
      const std::string error = db.error(query);
      check_message(error, function.name);
      if (is_bad) {
        CHECK(error == containing(error == containing("2^53") ? "limit" : "argument"));
        ++refusals;
      } else if (error != containing("third label")) {
        const Rows result = db.rows(query);
        db.create("t", columns, clean);
        CHECK(db.rows(query) == result);
        ++answers;
      }
    }
  }
  CHECK(answers > 1000);
  CHECK(refusals > 300);
}

TEST_CASE("scalars on any values give a number in range, or a clear error") {
  Database db;
  Random random(2);
  for (const covary::DistributionFunction& function : covary::distribution_functions()) {
    const auto arity = static_cast<std::size_t>(function.arity);
    for (int trial = 0; trial < 1500; ++trial) {
      Row arguments;
      bool is_missing = false;
      while (arguments.size() < arity) {
        const Sample& sample = pick(random, samples().size());
        const double size =
            std::pow(10.0, arguments.empty() ? -300 * std::pow(random.uniform(), 4)
                                             : 17 * std::pow(random.uniform(), 2) - 1);
        arguments.push_back(trial % 3 == 0
                                ? sample.value
                                : Value(arguments.empty() && random.one_in(3) ? 1 - size : size));
        is_missing = is_missing || (trial % 3 == 0 && sample.as_number.is_null());
      }
      CAPTURE(arguments);
      const std::string query = fill("SELECT $($)", {function.name, marks(arity)});
      const std::string error = db.error(query, arguments);
      check_message(error, function.name);
      if (error != "no error") continue;
      const Value result = db.value(query, arguments);
      CHECK(result.is_null() == is_missing);
      if (!result.is_null() && function.takes == covary::DistributionFunction::Takes::point) {
        CHECK(std::abs(result.number() - 0.5) <= 0.5);
      }
    }
  }
  for (const std::string name :
       {"state_add", "state_subtract", "ols_predict", "ols_json", "heatmap_svg"}) {
    for (int trial = 0; trial < 300; ++trial) {
      Row arguments(name == "heatmap_svg" ? 3 : 2);
      for (Value& argument : arguments) argument = pick(random, samples().size()).value;
      check_message(db.error(fill("SELECT $($)", {name, marks(arguments.size())}), arguments),
                    name);
    }
  }
}

TEST_CASE("table functions on any cells and arguments give rows, or a clear error") {
  Database db;
  Random random(3);
  const Row options{"a",
                    "B",
                    "c",
                    "d",
                    "kendall",
                    "auc",
                    "t_test",
                    "groups_state",
                    "[]",
                    R"(["a", "d"])",
                    "[0, 1e308, -2.5]",
                    R"([null, true, "12abc"])",
                    3,
                    0.5};
  create_card(db, "b", "c");
  for (const covary::TableFunction& function : covary::table_function_list()) {
    CAPTURE(std::string(function.name));
    int answers = 0;
    for (int trial = 0; trial < 400 || (answers <= 10 && trial < 20'000); ++trial) {
      const std::vector reaches{2 + random.bits() % 12, 2 + random.bits() % 18,
                                2 + random.bits() % 18, 2 + random.bits() % (samples().size() - 1)};
      Rows rows(random.bits() % 30);
      for (Row& row : rows) {
        for (const auto reach : reaches) row.push_back(pick(random, reach).value);
      }
      db.create("t", "a, b, c, d", rows);
      if (function.name == std::string_view("recalibrate_card"))  // it needs 20 of each outcome
        db.execute("INSERT INTO t SELECT t.* FROM t, (SELECT 1 FROM t LIMIT 8)");
      Row arguments;
      const auto parameters = function.parameters();
      std::ranges::for_each(parameters, [&](const covary::Parameter& parameter) {
        const std::string_view name = parameter.name;
        if (random.one_in(20)) return arguments.push_back(pick(random, samples().size()).value);
        if (name == "source" || name == "other") return void(arguments.emplace_back("t"));
        if (name == "card" || name == "model")
          return void(arguments.emplace_back(std::string(name)));
        if (name == "decimal") return arguments.push_back(random.one_in(2) ? "," : Value());
        if (parameter.need != covary::Parameter::Need::optional) {
          return arguments.push_back(options[random.bits() % 4 + (name == "statistic" ? 4 : 0)]);
        }
        // About two optional arguments a call, however many the function has.
        arguments.push_back(random.one_in(std::max(4, static_cast<int>(parameters.size()) / 2))
                                ? options[random.bits() % options.size()]
                                : Value());
      });
      // SQLite cannot hand over a NULL past the sixteenth.
      while (arguments.size() > 16 && arguments.back().is_null()) arguments.pop_back();
      CAPTURE(arguments);
      CAPTURE(rows);
      const std::string error =
          db.error(fill("SELECT * FROM $($)", {function.name, marks(arguments.size())}), arguments);
      check_message(error, function.name);
      if (error != "no error") continue;
      ++answers;
      check_result(db, function, arguments);
    }
    CHECK(answers > 10);
  }
}

TEST_SUITE_END();

}  // namespace testing
