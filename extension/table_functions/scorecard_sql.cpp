#include "serialization/scorecard_sql.hpp"
#include "table_functions/card_arguments.hpp"

namespace covary::table::scorecard_sql {

struct Arguments : SourceOptions, SqlExportOptions {
  Card card;
};

constexpr auto parameters = std::to_array<Binding<Arguments>>(
    {arg::card,
     {"source",
      [](Arguments& to, arg::In given) {
        to.table = given.text();
        const Source* const table = given.call.find_table(to.table);
        if (table == nullptr) return;
        to.table_columns.assign(table->column_names().begin(), table->column_names().end());
        to.has_schema = table->has_schema();
      },
      arg::required},
     {"dialect",
      [](Arguments& to, arg::In given) {
        to.dialect = static_cast<SqlDialect>(given.choice({"sqlite", "postgresql", "duckdb"}));
      }},
     {"with_reasons",
      [](Arguments& to, arg::In given) { to.with_reasons = given.whole(0, 1) == 1; }}});

constexpr auto columns =
    std::to_array<ResultColumn<String>>({{"sql", "TEXT", [](const String& text) { return text; }}});

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  return result_of<columns>(
      Vector<String>{covary::scorecard_sql(arguments.card, arguments, context.cancellation)});
}

extern constexpr TableFunction function = define<parameters, columns, compute>("scorecard_sql");

}  // namespace covary::table::scorecard_sql
