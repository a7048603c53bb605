#include "sqlite/table_plan.hpp"

#include <algorithm>
#include <bitset>

#include "sqlite/errors.hpp"
#include "sqlite/query.hpp"
#include "sqlite/values.hpp"

namespace covary {
namespace {

// BLOB converts nothing: IN would otherwise turn the name '2020' into a number. The collation is
// BINARY by another name, so that SQLite carries no condition over from an argument to a column.
// The type ends in that name too: once SQLite has cut HIDDEN out, it takes the type's last six
// letters for the collation.
constexpr std::string_view argument_type = "HIDDEN BLOB covary COLLATE covary";

using ArgumentSet = std::bitset<most_columns_and_arguments>;

// A plan is text, with two characters a step: the step, and '0' plus the argument's position.
enum class Step : char {
  take = '=',           // the next value is the argument's
  take_retested = '?',  // the same, but SQLite will also compare the column with it
  take_table = 't',   // as take, from an expression, in which a query's pointer may have been lost
  take_tables = 'l',  // all of an IN list at once, since SQLite would pass over a pointer in it
  require = '!',      // the query uses the column in some other way
  equal = 'e',        // the next value is looked up in a result column, whose position follows
  same = 'i',         // the same, with IS
  collate = 'c',      // the last lookup's collation is not BINARY
};

// SQLite ignores `omit` on later constraints.
constexpr int omittable_constraints = 16;

bool gives_a_value(unsigned char operation) {
  return operation == SQLITE_INDEX_CONSTRAINT_EQ || operation == SQLITE_INDEX_CONSTRAINT_IS ||
         operation == SQLITE_INDEX_CONSTRAINT_ISNULL;
}

// The value, if SQLite knows it while planning.
sqlite3_value* constant_of(sqlite3_index_info& info, int constraint) {
  sqlite3_value* constant = nullptr;
  const int code = sqlite3_vtab_rhs_value(&info, constraint, &constant);
  if (code != SQLITE_NOTFOUND) check(code);
  return constant;
}

// What a plan has of the arguments.
struct Supply {
  ArgumentSet skipped;        // given as the constant NULL
  ArgumentSet valued;         // given as anything else
  ArgumentSet computed;       // given as something that may turn out to be NULL
  ArgumentSet tested;         // by SQLite, afterwards
  bool is_too_early = false;  // in the order of a join
};

// A bad plan is dear rather than refused, so that where there is no other, the error can say why.
//
// Absent arguments may be in the branches of an OR, which SQLite runs one by one if that is
// cheaper. Older versions price a branch without the conditions around it, so the required
// arguments weigh least. The reported one weighs most, as its loss would go unnoticed. A plan
// without it may be right, so it earns a discount: a penalty would drown the costs of the other
// tables in a join.
double cost_of(const Signature& signature, const Supply& supply, ArgumentSet absent) {
  double call = 3e7;
  double penalty = 1;
  for (std::size_t i = 0; i < signature.arguments.size(); ++i) {
    if (signature.arguments[i].name == reported_argument) {
      if (supply.valued[i]) call = 1000;
    } else if (absent[i]) {
      penalty = signature.arguments[i].need == Parameter::Need::optional ? 1000 : 30;
    }
  }
  return call * penalty * (supply.is_too_early ? 1e100 : 1);
}

// From `v = bins` and a positional NULL for bins, SQLite infers `v = NULL`, and drops the other
// table's rows before any call is made. Such a condition is listed after the positional ones,
// because it has been turned round. The collation of the hidden columns protects `bins = v`.
void refuse_join_to_null(const Signature& signature, const Supply& earlier, std::size_t argument) {
  const auto [name, need] = signature.arguments[argument];
  const bool is_optional = need != Parameter::Need::required;
  if (earlier.skipped[argument] || (earlier.computed[argument] && is_optional)) {
    throw InputError("the argument ", name, " is given twice; write the join as ", name,
                     " = column, in that order");
  }
}

[[noreturn]] void refuse_lost_query(std::string_view name) {
  throw InputError(name,
                   " is missing. If it came from rows_of(), write that as the argument itself: "
                   "a subquery, a table, an IN list or a long list of conditions loses it");
}

// Calls that already have another value for the argument go.
void give(Vector<Vector<OwnedCell>>& calls, std::size_t position, const Cell& value) {
  std::erase_if(calls, [&](const Vector<OwnedCell>& call) {
    return call[position].view().type != Cell::Type::null && call[position].view() != value;
  });
  for (Vector<OwnedCell>& call : calls) call[position] = OwnedCell(value);
}

Vector<Vector<OwnedCell>> for_each_table(const Vector<Vector<OwnedCell>>& calls,
                                         std::size_t position, std::string_view name,
                                         sqlite3_value* list) {
  Vector<Vector<OwnedCell>> all;
  sqlite3_value* value = nullptr;
  for (int code = sqlite3_vtab_in_first(list, &value); code != SQLITE_DONE;
       code = sqlite3_vtab_in_next(list, &value)) {
    check(code);
    if (sqlite3_value_type(value) == SQLITE_NULL) refuse_lost_query(name);
    Vector<Vector<OwnedCell>> own = calls;
    give(own, position, to_cell(value));
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

// Whether a condition on a result column gets another value for each row of a join. The values of
// IN would change the order of the rows, and a host's own collation may call anything equal.
bool is_lookup(sqlite3_index_info& info, int i) {
  const auto& [column, operation, is_usable, term] = info.aConstraint[i];
  if (is_usable == 0 ||
      (operation != SQLITE_INDEX_CONSTRAINT_EQ && operation != SQLITE_INDEX_CONSTRAINT_IS))
    return false;
  const std::string_view collation = sqlite3_vtab_collation(&info, i);
  const auto is = [&](std::string_view name) { return equal_ignoring_case(collation, name); };
  return column >= 0 && constant_of(info, i) == nullptr && sqlite3_vtab_in(&info, i, -1) == 0 &&
         (is("BINARY") || is("NOCASE") || is("RTRIM"));
}

// SQLite passes the parts of a row-value IN as equalities that look like a join's, and running one
// lookup for each tuple would return the rows in the list's order. Such parts are terms that SQLite
// has derived, so they follow all written terms, as the positional arguments are. Of two functions
// that are joined on several columns, one has the written terms, and serves the lookups.
bool may_be_row_value_list(const Signature& signature, const sqlite3_index_info& info,
                           std::span<const int> lookups) {
  int argument_offset = -1;
  for (const auto& constraint : std::span(info.aConstraint, info.aConstraint + info.nConstraint)) {
    if (argument_offset < 0 && std::cmp_greater_equal(constraint.iColumn, signature.columns.size()))
      argument_offset = constraint.iTermOffset;
  }
  return lookups.size() > 1 && std::ranges::all_of(lookups, [&](int i) {
           return info.aConstraint[i].iTermOffset > argument_offset;
         });
}

}  // namespace

Signature::Signature(const TableFunction& row)
    : function(row), columns(row.columns()), arguments(row.parameters()) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    for (std::size_t j = 0; j < arguments.size(); ++j) {
      if (columns[i].name == arguments[j].name)
        std::tie(shared_column, shared_argument) = std::pair(static_cast<int>(i), j);
    }
  }
  if (columns.size() + arguments.size() > most_columns_and_arguments) {
    throw InputError("it has more columns and arguments than SQLite can track");
  }
}

String Signature::declaration() const {
  String list;
  for (const auto& [name, type] : columns) list += concat(", \"", name, "\" ", type);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    list += concat(", \"", arguments[i].name,
                   shared_column >= 0 && i == shared_argument ? "_given\" " : "\" ", argument_type);
  }
  return concat("CREATE TABLE x(", list.substr(2), ")");
}

String Signature::usage() const {
  String required;
  String optional;
  for (const auto& [name, need] : arguments)
    (need == Parameter::Need::optional ? optional : required) += concat(", ", name);
  return concat(function.name, "(", required.substr(2),
                optional.empty() ? "" : concat(" [", optional, "]"), ")");
}

void choose_plan(const Signature& signature, sqlite3_index_info& info) {
  String plan;
  const auto add = [&](Step step, std::size_t argument) {
    plan += {static_cast<char>(step), static_cast<char>('0' + argument)};
  };
  const std::size_t columns = signature.columns.size();
  Vector<int> lookups;
  int values = 0;
  Supply supply;
  for (int i = 0; i < info.nConstraint; ++i) {
    const auto& constraint = info.aConstraint[i];
    const bool is_shared = constraint.iColumn == signature.shared_column &&
                           constraint.op == SQLITE_INDEX_CONSTRAINT_EQ;
    if (std::cmp_less(constraint.iColumn, columns) && !is_shared) {
      if (is_lookup(info, i)) lookups.push_back(i);
      continue;
    }
    const std::size_t argument = is_shared ? signature.shared_argument
                                           : static_cast<std::size_t>(constraint.iColumn) - columns;
    if (!gives_a_value(constraint.op) || constraint.usable == 0) {
      supply.tested[argument] = true;
      supply.is_too_early |= gives_a_value(constraint.op);
      continue;
    }
    sqlite3_value* constant = constant_of(info, i);
    if (constant == nullptr && sqlite3_vtab_in(&info, i, -1) == 0) {
      refuse_join_to_null(signature, supply, argument);
      supply.computed[argument] = true;
    }
    const bool is_null = constant != nullptr && sqlite3_value_type(constant) == SQLITE_NULL;
    (is_null ? supply.skipped : supply.valued)[argument] = true;
    Step step = i < omittable_constraints ? Step::take : Step::take_retested;
    if (step == Step::take && constant == nullptr && signature.arguments[argument].is_table())
      step = sqlite3_vtab_in(&info, i, 1) != 0 ? Step::take_tables : Step::take_table;
    add(step, argument);
    info.aConstraintUsage[i] = {++values, 1};
  }
  for (const int i : lookups) {
    const bool is_equal = info.aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_EQ;
    add(is_equal ? Step::equal : Step::same, static_cast<std::size_t>(info.aConstraint[i].iColumn));
    if (!equal_ignoring_case(sqlite3_vtab_collation(&info, i), "BINARY")) add(Step::collate, 0);
    info.aConstraintUsage[i] = {++values, 0};
  }
  const ArgumentSet absent =
      ArgumentSet(info.colUsed >> columns) & ~(supply.skipped | supply.valued);
  for (std::size_t i = 0; i < signature.arguments.size(); ++i) {
    const bool is_unknown = absent[i] && signature.arguments[i].name != reported_argument;
    if (supply.tested[i] || is_unknown) add(Step::require, i);
  }
  info.idxStr = sqlite3_mprintf("%s", plan.c_str());
  if (info.idxStr == nullptr) throw std::bad_alloc();
  info.needToFreeIdxStr = 1;
  // Lookups are cheaper, but not so much that two for an OR would beat one scan. Those that may
  // come from a list cost more, so that SQLite takes them only where it offers no plan without
  // them.
  const double lookup_factor = may_be_row_value_list(signature, info, lookups) ? 1.25 : 0.75;
  info.estimatedCost = cost_of(signature, supply, absent) * (lookups.empty() ? 1 : lookup_factor);
  info.estimatedRows = lookups.empty() ? 100 : 10;
}

// An argument may come twice, as when it is skipped with NULL and then named.
Vector<Vector<OwnedCell>> read_arguments(const Signature& signature, std::string_view plan,
                                         sqlite3_value** values, Buffer<Lookup, 4>& lookups) {
  Vector<Vector<OwnedCell>> calls(1);
  calls[0].resize(signature.arguments.size());
  ArgumentSet skipped;
  for (; !plan.empty(); plan.remove_prefix(2)) {
    const auto step = static_cast<Step>(plan[0]);
    const auto position = static_cast<std::size_t>(plan[1] - '0');
    if (step == Step::equal || step == Step::same) {
      const Cell value = to_cell(*values++);
      lookups.emplace_back(position, value, step == Step::same || value.type != Cell::Type::null,
                           true);
      continue;
    }
    if (step == Step::collate) {
      lookups.end()[-1].is_binary = false;
      continue;
    }
    const std::string_view name = signature.arguments[position].name;
    if (step == Step::require) {
      if (!calls.empty() && calls[0][position].view().type == Cell::Type::null)
        refuse_unknown_argument(name);
    } else if (step == Step::take_tables) {
      calls = for_each_table(calls, position, name, *values++);
    } else if (const Cell value = argument_cell(*values++); value.type != Cell::Type::null) {
      if (step == Step::take_retested && is_query(value)) refuse_lost_query(name);
      give(calls, position, value);
    } else {
      if (step == Step::take_table && sqlite3_value_frombind(values[-1]) == 0)
        refuse_lost_query(name);
      // A branch of an OR gets each positional argument twice, and SQLite retests those too. No row
      // would pass a test of equality with NULL.
      if (step == Step::take_retested || skipped[position]) {
        throw InputError(name,
                         " cannot be skipped with NULL in this query; leave it out, and name the "
                         "arguments after it in WHERE");
      }
      skipped[position] = true;
    }
  }
  return calls;
}

void refuse_unknown_argument(std::string_view name) {
  throw InputError(
      "the query uses the argument ", name,
      ", but no value for it reaches the call; give it by position or as ", name,
      " = value (in ON, for an outer join), and qualify any other column of that name");
}

}  // namespace covary
