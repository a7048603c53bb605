#include "support/functions.hpp"

#include "aggregates/function_list.hpp"

namespace testing {

std::string Function::get_column(std::size_t index) const {
  if (kinds[index] == "frequency") return "flag1";
  if (kinds[index] == "share") return "weight + 0.3";
  return kinds[index] + std::to_string(index + 1);
}

std::string Function::call(const std::string& extra) const {
  std::string arguments = get_column(0);
  if (kinds.size() > 1) arguments += ", " + get_column(1);
  return name + "(" + arguments + extra + ")";
}

std::vector<Function> all_functions() {
  std::vector<Function> functions;
  for (const covary::Statistic& statistic : covary::function_list()) {
    Function function = std::visit(
        [&]<class Input>(covary::FormulaOn<Input> /*computation*/) {
          Function described{std::string(statistic.name),
                             {Input::kinds.begin(), Input::kinds.end()},
                             "",
                             Input::arity == covary::any_arity};
          if constexpr (Input::has_states) {
            described.state = name_of(*covary::state_kind<typename Input::Summary>);
          }
          return described;
        },
        statistic.computation);
    if (statistic.has_plain_name()) functions.push_back(function);
    function.name += "_json";
    if (statistic.has_json()) functions.push_back(function);
  }
  return functions;
}

void create_columns(Database& db, Random& random, int rows, int number_style, int levels) {
  const auto or_missing = [&](const Value& value) {
    if (!random.one_in(12)) return value;
    return random.one_in(2) ? Value() : Value(" ");
  };
  Rows contents;
  for (int id = 0; id < rows; ++id) {
    contents.push_back({id, random.below(rows / 2 + 1), random.below(4),
                        or_missing(random.number(number_style)),
                        or_missing(random.number(number_style)), or_missing(random.label(levels)),
                        or_missing(random.label(levels)), or_missing(random.below(2)),
                        or_missing(random.below(2))});
  }
  db.create("t", "id, peer, weight, number1, number2, label1, label2, flag1, flag2", contents);
  create_card(db, "number1", "label1");
}

void create_card(Database& db, const std::string& number, const std::string& label) {
  const auto reading = [](const std::string& more, const std::string& format) {
    return fill(R"({$"format":"$","unit":null,"missing_values":[]})", {more, format});
  };
  const Value base =
      reading(R"("version":1,"event":1,"weight":null,"points":600,"odds":50,"pdo":20,)", "number");
  const Value numbers = reading("", "number");
  const Null none;
  db.create("card", "name, bin, members, low, high, is_missing, woe, coefficient, points, reading",
            {{"(intercept)", none, none, none, none, none, none, -1, 500, base},
             {number, 1, none, none, 0.5, 0, -1, 1, 29, numbers},
             {number, 2, "[7]", 0.5, none, 1, 1, 1, -29, numbers},
             {label, 1, R"([0, "a"])", none, none, 0, 1, 0.5, -14, reading("", "labels")}});
  const Value model = fill(R"({"version":1,"family":"linear","terms":["i","x"],"columns":[$,$],)"
                           R"("effects":[{"columns":[1],"terms":[1],"baseline":0}]})",
                           {reading(R"("name":"absent",)", "number"),
                            reading(fill(R"("name":"$","levels":[],)", {number}), "number")});
  db.create("model", "term, estimate, model", {{"i", 1, model}, {"x", 2, none}});
}

}  // namespace testing
