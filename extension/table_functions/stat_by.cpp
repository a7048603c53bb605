#include "columns/names.hpp"
#include "models/association/grouped_statistic.hpp"
#include "table_functions/arguments.hpp"

namespace covary::table::stat_by {

struct Arguments : SourceOptions {
  const Statistic* statistic = nullptr;
  std::array<std::size_t, 2> pair{};
};

const Statistic* find_statistic(std::string_view name) {
  Vector<String> names;
  for (const Statistic& statistic : function_list()) names.emplace_back(statistic.name);
  return &function_list()[find_name(name, names, "statistic")];
}

constexpr auto parameters = std::to_array<Binding<Arguments>>(
    {arg::source,
     {"group_by", [](Arguments& to, arg::In given) { to.group_by = given.group_by(); },
      Parameter::Need::required_or_null},
     {"statistic",
      [](Arguments& to, arg::In given) { to.statistic = find_statistic(given.text()); },
      arg::required},
     {"a", [](Arguments& to, arg::In given) { to.pair[0] = given.column(); }, arg::required},
     {"b", [](Arguments& to, arg::In given) { to.pair[1] = given.column(); }, arg::required},
     arg::decimal,
     arg::date_order});

struct Row {
  GroupedStatistic& all;
  std::size_t index;
};

struct Rows {
  std::size_t size() const { return all->size(); }
  Row operator[](std::size_t index) const { return {*all, index}; }

  std::unique_ptr<GroupedStatistic> all;
};

using In = const Row&;
constexpr auto columns = std::to_array<ResultColumn<Row>>({
    {"group_value", "", [](In row) { return row.all.get_key(row.index); }},
    {"n", "INTEGER", [](In row) { return row.all.get_n(row.index); }},
    {"value", "REAL",
     [](In row) { return row.all.compute_answer(row.index, Report::Detail::result_only); }},
    {"report", "TEXT",
     [](In row) { return row.all.compute_answer(row.index, Report::Detail::full); }},
    {"q_value", "REAL", [](In row) { return row.all.get_q_value(row.index); }},
    {"note", "TEXT", [](In row) { return row.all.get_diagnostics(row.index); }},
});

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  const Statistic& statistic = *arguments.statistic;
  const auto names = arguments.source->column_names();
  const auto [a, b] = arguments.pair;
  const String call = concat(statistic.name, "(", quote(names[a]), ", ", quote(names[b]), ")");
  ScanRequest request = arguments.create_request();
  request.takes_flags_as_numbers = request.has_raw_labels = true;
  request.allows_no_rows = !request.group_by;  // as an aggregate without GROUP BY does
  const auto run = [&]<class Input>(FormulaOn<Input> /*computation*/) -> Rows {
    if constexpr (Input::arity == 2) {
      for (std::size_t i = 0; const std::size_t column : arguments.pair) {
        is_argument_decoded<Input>[i++]
            ? request.columns.push_back(arguments.get_parse_options(column))
            : request.raw_columns.push_back(column);
      }
      return {std::make_unique<GroupedStatisticOf<Input>>(
          statistic, execute_sink<AccumulatorSink<Input>>(request, context, call),
          context.cancellation)};
    } else {
      throw InputError(statistic.name, " does not take two arguments; use it with GROUP BY");
    }
  };
  return result_of<columns>(std::visit(run, statistic.computation));
}

extern constexpr TableFunction function = define<parameters, columns, compute>("stat_by");

}  // namespace covary::table::stat_by
