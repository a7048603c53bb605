// A card as one SELECT that needs no extension.
#pragma once

#include "models/scorecard/card.hpp"
#include "serialization/sql_dialect.hpp"

namespace covary {

struct SqlExportOptions {
  String table;  // a name, or schema.name
  // If the table exists here: its columns, and whether a dot in its name follows a schema.
  Vector<String> table_columns;
  std::optional<bool> has_schema;
  SqlDialect dialect = SqlDialect::sqlite;
  bool with_reasons = false;
};

String scorecard_sql(const Card& card, const SqlExportOptions& options, Cancellation& cancellation);

}  // namespace covary
