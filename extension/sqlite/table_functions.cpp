#include "sqlite/functions.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/buffer.hpp"
#include "sqlite/errors.hpp"
#include "sqlite/result_cache.hpp"
#include "sqlite/scan/table_source.hpp"
#include "sqlite/table_plan.hpp"
#include "sqlite/values.hpp"

namespace covary {
namespace {

int compare_bytes(void* /*data*/, int size_a, const void* a, int size_b, const void* b) noexcept {
  return std::string_view(static_cast<const char*>(a), static_cast<std::size_t>(size_a))
      .compare({static_cast<const char*>(b), static_cast<std::size_t>(size_b)});
}

struct Cursor : sqlite3_vtab_cursor, HostAllocated {
  Cursor() : sqlite3_vtab_cursor{} {}

  std::size_t row() const { return is_looked_up ? found[place] : place; }
  bool is_at_end() const {
    return call == nullptr || place >= (is_looked_up ? found.size() : call->result().size());
  }

  ResultCache cache;
  Vector<Vector<OwnedCell>> later_calls;  // their arguments, the next last
  TableCall* call = nullptr;
  std::size_t place = 0;
  bool is_looked_up = false;
  Vector<std::size_t> found;  // the rows, if it is
};

struct VirtualTable : sqlite3_vtab, Signature, HostAllocated {
  VirtualTable(sqlite3* connection, const TableFunction& row)
      : sqlite3_vtab{}, Signature(row), db(connection) {}

  sqlite3* db;

  Cursor* just_opened = nullptr;
  std::int64_t steps_at_opening = 0;
};

VirtualTable& table_of(sqlite3_vtab_cursor* cursor) {
  return *static_cast<VirtualTable*>(cursor->pVtab);
}

int report_failure(VirtualTable& table) noexcept {
  const Failure failure = current_failure(table.function.name);
  sqlite3_free(std::exchange(table.zErrMsg, failure.message));
  return failure.code;
}

int connect(sqlite3* db, void* user_data, int /*argc*/, const char* const* /*argv*/,
            sqlite3_vtab** out, char** error) noexcept {
  const auto& function = *static_cast<const TableFunction*>(user_data);
  try {
    auto table = std::make_unique<VirtualTable>(db, function);
    check(sqlite3_declare_vtab(db, table->declaration().c_str()));
    // It reads any table by name, which a stranger's view or trigger must not do.
    check(sqlite3_vtab_config(db, SQLITE_VTAB_DIRECTONLY));
    *out = table.release();
    return SQLITE_OK;
  } catch (...) {
    const Failure failure = current_failure(function.name);
    *error = failure.message;
    return failure.code;
  }
}

int best_index(sqlite3_vtab* base, sqlite3_index_info* info) noexcept {
  VirtualTable& table = *static_cast<VirtualTable*>(base);
  try {
    choose_plan(table, *info);
    return SQLITE_OK;
  } catch (...) {
    return report_failure(table);
  }
}

// A statement adds to its count of steps only when it returns to its caller.
std::int64_t steps_of_all_statements(sqlite3* db) {
  std::int64_t steps = 0;
  for (sqlite3_stmt* each = nullptr; (each = sqlite3_next_stmt(db, each)) != nullptr;) {
    steps += sqlite3_stmt_status(each, SQLITE_STMTSTATUS_VM_STEP, 0);
  }
  return steps;
}

int open_cursor(sqlite3_vtab* base, sqlite3_vtab_cursor** out) noexcept {
  VirtualTable& table = *static_cast<VirtualTable*>(base);
  try {
    *out = table.just_opened = new Cursor;
    table.steps_at_opening = steps_of_all_statements(table.db);
    return SQLITE_OK;
  } catch (...) {
    return report_failure(table);
  }
}

// A correlated subquery opens a new cursor for each outer row, and closes the old one straight
// after. The new one inherits the results. If a statement has returned in between, the old cursor
// is another statement's, and its results may be out of date.
int close_cursor(sqlite3_vtab_cursor* base) noexcept {
  const std::unique_ptr<Cursor> cursor(static_cast<Cursor*>(base));
  VirtualTable& table = table_of(base);
  Cursor* heir = std::exchange(table.just_opened, nullptr);
  if (heir != nullptr && heir != cursor.get() &&
      table.steps_at_opening == steps_of_all_statements(table.db)) {
    std::swap(heir->cache, cursor->cache);
  }
  return SQLITE_OK;
}

// Counts the calls that are nested through views, of any table function, since they share a stack.
class NestingGuard {
 public:
  NestingGuard() {
    constexpr int max_depth = 8;
    if (depth == max_depth)
      throw InputError("views call table functions more than ", max_depth,
                       " deep; does one read itself?");
    ++depth;
  }
  NestingGuard(const NestingGuard&) = delete;
  NestingGuard& operator=(const NestingGuard&) = delete;
  ~NestingGuard() { --depth; }

 private:
  static inline thread_local int depth = 0;
};

// Until one has a row to show.
void make_calls(Cursor& cursor, std::span<const Lookup> lookups) {
  VirtualTable& table = table_of(&cursor);
  while (cursor.is_at_end() && !cursor.later_calls.empty()) {
    const Vector<OwnedCell> owned = std::move(cursor.later_calls.back());
    cursor.later_calls.pop_back();
    Buffer<Cell, 32> arguments;
    for (const OwnedCell& argument : owned) arguments.emplace_back(argument.view());
    cursor.call = nullptr;
    cursor.place = 0;
    const NestingGuard guard;
    TableCall& call = cursor.cache.find_or_compute(table.db, table, arguments.span());
    cursor.is_looked_up = call.look_up(lookups, cursor.found);
    cursor.call = &call;
  }
}

int filter(sqlite3_vtab_cursor* base, int /*number*/, const char* plan, int /*argc*/,
           sqlite3_value** argv) noexcept {
  Cursor& cursor = *static_cast<Cursor*>(base);
  VirtualTable& table = table_of(base);
  table.just_opened = nullptr;
  cursor.call = nullptr;
  try {
    Buffer<Lookup, 4> lookups;
    cursor.later_calls = read_arguments(table, plan, argv, lookups);
    std::ranges::reverse(cursor.later_calls);
    make_calls(cursor, lookups.span());
    return SQLITE_OK;
  } catch (...) {
    return report_failure(table);
  }
}

int next(sqlite3_vtab_cursor* base) noexcept {
  Cursor& cursor = *static_cast<Cursor*>(base);
  ++cursor.place;
  try {
    if (!cursor.later_calls.empty()) make_calls(cursor, {});
    return SQLITE_OK;
  } catch (...) {
    return report_failure(table_of(base));
  }
}

int column(sqlite3_vtab_cursor* base, sqlite3_context* context, int index) noexcept {
  const Cursor& cursor = *static_cast<Cursor*>(base);
  const VirtualTable& table = table_of(base);
  const auto place = static_cast<std::size_t>(index);
  try {
    if (place < table.columns.size()) {
      set_result(context, cursor.call->result().figure(cursor.row(), place));
    } else {
      cursor.call->send_argument(context, place - table.columns.size());
    }
  } catch (...) {
    fail(context, table.function.name);
  }
  return SQLITE_OK;
}

constexpr sqlite3_module make_module() {
  sqlite3_module module{};
  module.xConnect = connect;
  module.xBestIndex = best_index;
  module.xDisconnect = [](sqlite3_vtab* table) {
    delete static_cast<VirtualTable*>(table);
    return SQLITE_OK;
  };
  module.xOpen = open_cursor;
  module.xClose = close_cursor;
  module.xFilter = filter;
  module.xNext = next;
  module.xEof = [](sqlite3_vtab_cursor* base) {
    return static_cast<int>(static_cast<Cursor*>(base)->is_at_end());
  };
  module.xColumn = column;
  module.xRowid = [](sqlite3_vtab_cursor* base, sqlite3_int64* rowid) {
    const Cursor& cursor = *static_cast<Cursor*>(base);
    *rowid = cursor.call->first_rowid() + static_cast<std::int64_t>(cursor.row());
    return SQLITE_OK;
  };
  return module;
}

constexpr sqlite3_module table_module = make_module();

}  // namespace

void register_table_functions(Registry& registry) {
  TableSource::register_reader(registry);
  if (registry.mode == Registry::Mode::trial) return;
  const auto set_collation = [&](decltype(&compare_bytes) compare) {
    return sqlite3_create_collation(registry.db, "covary", SQLITE_UTF8, nullptr, compare);
  };
  registry.change([&] { return set_collation(compare_bytes); },
                  [&] { return set_collation(nullptr); });
  for (const TableFunction& function : table_function_list()) {
    const auto set_module = [&](const sqlite3_module* module) {
      return sqlite3_create_module(registry.db, function.name, module,
                                   const_cast<TableFunction*>(&function));
    };
    registry.change([&] { return set_module(&table_module); }, [&] { return set_module(nullptr); });
  }
}

}  // namespace covary
