// One call of a table function: its arguments, and then its result.
#pragma once

#include "sqlite/call_context.hpp"
#include "sqlite/table_plan.hpp"
#include "sqlite/value_index.hpp"

namespace covary {

std::uint64_t hash_arguments(std::span<const Cell> arguments);

class TableCall final : public HostAllocated {
 public:
  // Computes the result. There is a cell for each of the function's arguments, NULL if not given.
  TableCall(sqlite3* db, const Signature& signature, std::span<const Cell> arguments);

  bool has_arguments(std::span<const Cell> arguments) const {
    return context_.has_arguments(arguments);
  }
  Result& result() { return *result_; }
  // OR and RIGHT JOIN know rows by rowid, so that follows from the arguments, and calls share none.
  std::int64_t first_rowid() const { return first_rowid_; }
  // What the argument's hidden column returns.
  void send_argument(sqlite3_context* context, std::size_t index) const;
  // The rows that may pass all the lookups, in order. Returns false if all rows are to be tried.
  bool look_up(std::span<const Lookup> lookups, Vector<std::size_t>& rows);

 private:
  const Signature& signature_;
  CallContext context_;
  std::int64_t first_rowid_;
  std::unique_ptr<Result> result_;
  bool has_looked_up_ = false;
  Vector<std::optional<ValueIndex>> indexes_;  // by column
};

}  // namespace covary
