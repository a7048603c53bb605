#include "models/regression/model_data.hpp"
#include "models/regression/subsets.hpp"
#include "table_functions/by_group.hpp"

namespace covary::table::best_subset {

struct Arguments : SourceOptions {
  std::optional<std::size_t> max_size;
};

constexpr auto parameters = std::to_array<Binding<Arguments>>(
    {arg::source,
     arg::y,
     arg::columns,
     arg::event,
     arg::ignored,
     arg::missing_values,
     arg::labels,
     arg::decimal,
     arg::weight,
     {"max_size", [](Arguments& to, arg::In given) { to.max_size = given.whole(1, 10'000); }},
     arg::date_order,
     arg::group_by,
     arg::count});

using Row = BestSubset;
using In = const Row&;
constexpr auto columns = std::to_array<ResultColumn<Row>>({
    {"size", "INTEGER", [](In row) { return row.names.size(); }},
    {"columns", "TEXT", [](In row) { return row.names; }},
    {"r2", "REAL", [](In row) { return part_of(row.figures, &Row::Figures::r2); }},
    {"log_likelihood", "REAL",
     [](In row) { return part_of(row.figures, &Row::Figures::log_likelihood); }},
    {"aic", "REAL", [](In row) { return part_of(row.figures, &Row::Figures::aic); }},
    {"bic", "REAL", [](In row) { return part_of(row.figures, &Row::Figures::bic); }},
    {"is_best", "INTEGER", [](In row) { return row.is_best; }},
    {"method", "TEXT", [](In row) { return row.method; }},
    {"note", "TEXT", [](In row) { return row.notes; }},
});

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  return run_on_training_data(
      arguments.create_model_request(), arguments.event.view(), context,
      [](TrainingData& whole) {
        bind_reference_levels(whole.predictors, subset_rules, &whole.target);
      },
      [&](TrainingData data, ExecutionContext local) {
        return result_of<columns>(
            best_subsets(std::move(data), arguments.max_size, local.cancellation));
      });
}

extern constexpr TableFunction function =
    define_grouped<parameters, columns, compute>("best_subset");

}  // namespace covary::table::best_subset
