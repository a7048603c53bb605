#include "sqlite/data_frame/query_plan.hpp"

#include <charconv>

#include "sqlite/errors.hpp"

namespace covary {
namespace {

using Operation = PlanStep::Operation;

std::optional<Operation> get_operation(sqlite3_index_info& info, int constraint) {
  switch (info.aConstraint[constraint].op) {
    case SQLITE_INDEX_CONSTRAINT_EQ:
      return sqlite3_vtab_in(&info, constraint, -1) != 0 ? Operation::in_list : Operation::equal;
    case SQLITE_INDEX_CONSTRAINT_IS:
      return Operation::same;
    case SQLITE_INDEX_CONSTRAINT_NE:
      return Operation::not_equal;
    case SQLITE_INDEX_CONSTRAINT_LT:
      return Operation::less;
    case SQLITE_INDEX_CONSTRAINT_LE:
      return Operation::less_or_equal;
    case SQLITE_INDEX_CONSTRAINT_GT:
      return Operation::greater;
    case SQLITE_INDEX_CONSTRAINT_GE:
      return Operation::greater_or_equal;
    case SQLITE_INDEX_CONSTRAINT_ISNULL:
      return Operation::is_null;
    case SQLITE_INDEX_CONSTRAINT_ISNOTNULL:
      return Operation::is_not_null;
    default:
      return std::nullopt;
  }
}

class Planner {
 public:
  Planner(const Snapshot& snapshot, sqlite3_index_info& info)
      : snapshot_(snapshot),
        frame_(snapshot.frame),
        info_(info),
        row_count_(static_cast<double>(frame_.row_count) + 1),
        result_count_(row_count_),
        scanned_count_(row_count_) {}

  void choose_plan() {
    for (int i = 0; i < info_.nConstraint; ++i) {
      if (const auto step = create_condition(i)) add_condition(i, *step);
    }
    for (const auto& [column, is_descending] :
         std::span(info_.aOrderBy, static_cast<std::size_t>(info_.nOrderBy)))
      append_step(
          {is_descending != 0 ? Operation::descending : Operation::ascending, get_column(column)});
    if (info_.nOrderBy > 0) add_read_columns();
    info_.orderByConsumed = 1;
    info_.idxStr = sqlite3_mprintf("%s", plan_.c_str());
    if (info_.idxStr == nullptr) throw std::bad_alloc();
    info_.needToFreeIdxStr = 1;
    // In rows returned, each of which takes as long as about 20 tests on a column.
    info_.estimatedCost = 4 + scanned_count_ / 20 + result_count_;
    info_.estimatedRows = static_cast<sqlite3_int64>(result_count_) + 1;
  }

 private:
  std::size_t get_column(int index) const {
    return index < 0 ? frame_.columns.size() : static_cast<std::size_t>(index);
  }
  bool has_numeric_affinity(std::size_t column) const {
    return column == frame_.columns.size() || frame_.values[column].has_numeric_affinity();
  }

  bool is_constant(int constraint) {
    sqlite3_value* value = nullptr;
    const int code = sqlite3_vtab_rhs_value(&info_, constraint, &value);
    if (code != SQLITE_NOTFOUND) check(code);
    return value != nullptr;
  }

  std::optional<PlanStep> create_condition(int constraint) {
    const auto operation = get_operation(info_, constraint);
    if (!operation || info_.aConstraint[constraint].usable == 0) return std::nullopt;
    PlanStep step{*operation, get_column(info_.aConstraint[constraint].iColumn)};
    // A join's IN list may differ for each outer row, but SQLite does not tell.
    step.is_lookup = step.is_equality() && !is_constant(constraint);
    if (has_numeric_affinity(step.column) || step.operation >= Operation::is_null ||
        step.operation == Operation::not_equal)
      return step;
    const std::string_view collation = sqlite3_vtab_collation(&info_, constraint);
    const auto is_named = [&](Collation other) {
      return equal_ignoring_case(collation, get_collation_name(other));
    };
    // For IN, SQLite does not report a collation that the subquery specifies.
    step.is_binary = is_named(Collation::binary) && step.operation != Operation::in_list;
    const bool is_supported = step.is_equality()
                                  ? is_named(Collation::binary) || is_named(Collation::nocase) ||
                                        is_named(Collation::rtrim)
                                  : step.is_binary && snapshot_.is_utf8;
    return is_supported ? std::optional(step) : std::nullopt;
  }

  double estimate_selectivity(const PlanStep& step) const {
    if (step.operation == Operation::not_equal || step.operation == Operation::is_not_null)
      return 0.9;
    if (!step.is_equality()) return 0.3;
    const bool is_coded =
        step.column < frame_.values.size() && frame_.values[step.column].is_coded();
    const double distinct_count =
        is_coded ? static_cast<double>(frame_.values[step.column].dictionary.size()) : row_count_;
    return std::min(1.0, (step.operation == Operation::in_list ? 4 : 1) / distinct_count);
  }

  void add_condition(int constraint, const PlanStep& step) {
    if (step.operation == Operation::in_list) sqlite3_vtab_in(&info_, constraint, 1);
    // A comparison with text depends on the other operand's affinity, which SQLite does not pass.
    // So all rows that some affinity would accept are returned, and SQLite tests them again.
    const bool is_exact = has_numeric_affinity(step.column) || step.operation >= Operation::is_null;
    info_.aConstraintUsage[constraint] = {++value_count_, static_cast<unsigned char>(is_exact)};
    const double selectivity = estimate_selectivity(step);
    result_count_ *= selectivity;
    if (step.is_lookup) scanned_count_ = std::min(scanned_count_, row_count_ * selectivity);
    append_step(step);
  }

  // GROUP BY reads every row, whereas ORDER BY may stop after a few.
  void add_read_columns() {
    constexpr int max_copy_count = 8;
    constexpr std::size_t tracked_column_count = 63;
    if (sqlite3_vtab_distinct(&info_) != 1 || std::popcount(info_.colUsed) > max_copy_count) return;
    for (std::size_t column = 0; column < std::min(frame_.columns.size(), tracked_column_count);
         ++column) {
      if ((info_.colUsed >> column & 1) != 0 && frame_.values[column].remainders.empty())
        append_step({Operation::read, column});
    }
  }

  // Such as "A12b+": the operation, the column, the collation, and whether it is a lookup.
  void append_step(const PlanStep& step) {
    plan_ += static_cast<char>('A' + static_cast<char>(step.operation));
    plan_ += concat(step.column, step.is_binary ? "b" : "c", step.is_lookup ? "+" : "-");
  }

  const Snapshot& snapshot_;
  const DataFrame& frame_;
  sqlite3_index_info& info_;
  double row_count_;
  double result_count_;
  double scanned_count_;
  int value_count_ = 0;
  String plan_;
};

}  // namespace

void choose_query_plan(const Snapshot& snapshot, sqlite3_index_info& info) {
  Planner(snapshot, info).choose_plan();
}

Buffer<PlanStep, 8> parse_query_plan(std::string_view plan) {
  Buffer<PlanStep, 8> steps;
  const char* const end = plan.data() + plan.size();
  for (const char* next = end - plan.size(); next < end;) {
    std::size_t column = 0;
    const char* const flags = std::from_chars(next + 1, end, column).ptr;
    steps.emplace_back(static_cast<Operation>(*next - 'A'), column, flags[0] == 'b',
                       flags[1] == '+');
    next = flags + 2;
  }
  return steps;
}

}  // namespace covary
