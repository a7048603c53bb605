#include "sqlite/host_functions.hpp"

#include <algorithm>

#include "sqlite/statement.hpp"

namespace covary {

HostFunctions::HostFunctions(sqlite3* db) {
  constexpr int arity_column = 4;
  try {
    Statement list(db, "PRAGMA function_list");
    // Where the host will not say what it has, nothing is added.
    if (sqlite3_column_count(list.handle()) > 0) is_absent_.set();
    while (list.step()) {
      const std::string_view name = list.column(0).bytes;
      for (std::size_t i = 0; i < is_absent_.size(); ++i) {
        if (name != functions[i].name) continue;
        const Count arity = list.column(arity_column).number.as_integer();
        if (arity < 0 || arity == functions[i].arity) is_absent_.reset(i);
      }
    }
  } catch (const SqliteError& error) {
    if (error.code() != SQLITE_AUTH) throw;
    const Statement clears_the_error(db, "");
  }
}

bool HostFunctions::has(std::string_view name) const {
  const auto index = static_cast<std::size_t>(
      std::ranges::find(functions, name, &OptionalFunction::name) - functions.begin());
  return index < functions.size() && !is_absent_[index];
}

}  // namespace covary
