// Edits a valid scorecard or regression model, and passes it to one function. The first byte of an
// input selects the function. Each line after that is an edit: a byte for the row, a byte for the
// column, and the new text.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "covary.h"

namespace {

sqlite3_stmt* prepare_statement(sqlite3* db, const std::string& sql) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(db, sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) std::abort();
  return statement;
}

bool run_statement(sqlite3_stmt* statement) {
  while (sqlite3_step(statement) == SQLITE_ROW) {
  }
  return sqlite3_reset(statement) == SQLITE_OK;
}

// Text that starts with $ is merged into the column's JSON, so that the rest of that stays valid.
std::vector<sqlite3_stmt*> prepare_updates(sqlite3* db, const std::string& table,
                                           const std::vector<std::string>& columns) {
  std::vector<sqlite3_stmt*> updates;
  for (const std::string& column : columns) {
    std::string sql = "UPDATE " + table;
    sql.append(" SET ").append(column).append(" = iif(?1 GLOB '$*', json_patch(").append(column);
    sql.append(", substr(?1, 2)), ?1) WHERE rowid = ?2 % 16");
    updates.push_back(prepare_statement(db, sql));
  }
  return updates;
}

struct Statements {
  sqlite3_stmt* begin = nullptr;
  sqlite3_stmt* rollback = nullptr;
  std::vector<sqlite3_stmt*> calls;  // the last one reads the regression model
  std::vector<sqlite3_stmt*> card_updates;
  std::vector<sqlite3_stmt*> model_updates;
};

// A run's time is proportional to the rows of its source, so the sources are as small as the
// functions accept.
Statements prepare_statements() {
  sqlite3* db = nullptr;
  sqlite3_open(":memory:", &db);
  sqlite3_covary_init(db, nullptr, nullptr);
  const char* const setup = R"(
    CREATE TABLE training AS
    WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 300)
    SELECT nullif(i % 50, 7) x, char(97 + i % 3) g, date(2459000 + i) d,
           i * 37 % 100 < i % 50 + i % 3 * 20 y FROM s;
    CREATE TABLE sample AS SELECT * FROM training WHERE rowid % 5 = 2;
    CREATE TABLE applicants AS SELECT * FROM training WHERE rowid % 50 IN (7, rowid / 7);
    CREATE TABLE card AS SELECT * FROM fit_scorecard('training', 'y') WHERE keep = '["x", "g", "d"]';
    CREATE TABLE model AS SELECT * FROM logit('training', 'y ~ x * g + d'))";
  if (sqlite3_exec(db, setup, nullptr, nullptr, nullptr) != SQLITE_OK) std::abort();

  Statements statements;
  statements.begin = prepare_statement(db, "BEGIN");
  statements.rollback = prepare_statement(db, "ROLLBACK");
  for (const char* call :
       {"score_rows('card', 'applicants')", "scorecard_sql('card', 'applicants', 'sqlite', 1)",
        "validate_card('card', 'sample', 'y')", "scorecard_html('card', 'sample', 'y')",
        "characteristic_analysis('card', 'sample', 'y')", "recalibrate_card('card', 'sample', 'y')",
        "fit_scorecard('sample', 'y') WHERE binning = 'card'",
        "predict_rows('model', 'applicants')"}) {
    statements.calls.push_back(prepare_statement(db, std::string("SELECT * FROM ") + call));
    // A call that fails without any edit would exercise nothing.
    if (!run_statement(statements.calls.back())) std::abort();
  }
  statements.card_updates = prepare_updates(db, "card",
                                            {"name", "members", "bin", "low", "high", "is_missing",
                                             "n", "points", "reading", "log_odds"});
  statements.model_updates = prepare_updates(db, "model", {"term", "estimate", "model"});
  return statements;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Statements statements = prepare_statements();
  if (size == 0) return -1;
  sqlite3_stmt* const call = statements.calls[data[0] % statements.calls.size()];
  const auto& updates =
      call == statements.calls.back() ? statements.model_updates : statements.card_updates;
  bool is_edited = false;
  run_statement(statements.begin);
  for (std::string_view rest(reinterpret_cast<const char*>(data) + 1, size - 1);
       rest.size() >= 2;) {
    const std::string_view line = rest.substr(0, rest.find('\n', 2));
    sqlite3_stmt* const update = updates[static_cast<unsigned char>(line[1]) % updates.size()];
    sqlite3_bind_text(update, 1, line.data() + 2, static_cast<int>(line.size() - 2), SQLITE_STATIC);
    sqlite3_bind_int(update, 2, static_cast<unsigned char>(line[0]));
    is_edited |= run_statement(update) && sqlite3_changes(sqlite3_db_handle(update)) > 0;
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
  }
  if (is_edited) run_statement(call);
  run_statement(statements.rollback);
  return is_edited ? 0 : -1;
}
