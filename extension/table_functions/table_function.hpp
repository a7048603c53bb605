// A table function, and what it is given. The host layer implements Call.
#pragma once

#include "base/execution_context.hpp"
#include "execution/source.hpp"
#include "table_functions/result.hpp"
#include "values/json_reader.hpp"

namespace covary {

class TableFunctionContext : public JsonReader {
 public:
  // NULL if it was not given.
  virtual Cell argument(std::size_t position) const = 0;
  // It stays open until the function has returned.
  virtual Source& open(const Cell& table, std::string_view argument) = 0;
  // Null if the connection has no such table or view.
  virtual Source* find_table(std::string_view name) = 0;

  virtual ExecutionContext context() = 0;
};

struct Parameter {
  enum class Need { optional, required, required_or_null };

  // Whether it is a name, or the result of rows_of().
  bool is_table() const {
    return name == "source" || name == "other" || name == "test" || name == "card" ||
           name == "binning" || name == "model";
  }

  std::string_view name;
  Need need;
};

struct TableFunction {
  const char* name;
  Vector<Parameter> (*parameters)();
  Vector<ColumnDeclaration> (*columns)();
  std::unique_ptr<Result> (*compute)(TableFunctionContext&);
};

std::span<const TableFunction> table_function_list();

}  // namespace covary
