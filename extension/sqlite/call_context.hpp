// What the code that binds a call's arguments gets from the connection.
#pragma once

#include "sqlite/json_parser.hpp"
#include "table_functions/table_function.hpp"

namespace covary {

class CallContext final : public TableFunctionContext {
 public:
  // There is a cell for each parameter, NULL if it was not specified.
  CallContext(sqlite3* db, std::span<const Cell> arguments);

  Cell argument(std::size_t position) const override { return arguments_[position].view(); }
  Source& open(const Cell& table, std::string_view argument) override;
  Source* find_table(std::string_view name) override;
  ExecutionContext context() override { return {cancellation_, workers_}; }
  std::optional<Vector<OwnedCell>> parse_array(const Cell& json) override;
  std::optional<Vector<Member>> parse_object(const Cell& json, std::string_view what) override;

  String merge_objects(std::string_view object, std::string_view changes) override;
  String extract_element(std::string_view object, std::string_view key, std::size_t index) override;

  bool has_arguments(std::span<const Cell> arguments) const;
  // Closes the sources, and finalizes the statements that parse JSON.
  void release_resources();

 private:
  sqlite3* db_;
  Cancellation cancellation_;
  std::size_t workers_;
  JsonParser json_;
  Vector<OwnedCell> arguments_;
  Vector<std::unique_ptr<Source>> sources_;
};

}  // namespace covary
