// Reads a table or view for the table functions, on the caller's connection.
#pragma once

#include <optional>

#include "execution/source.hpp"
#include "sqlite/data_frame/snapshot.hpp"
#include "sqlite/query.hpp"
#include "sqlite/registry.hpp"

namespace covary {

class TableSource final : public Source, public HostAllocated {
 public:
  // `name` is a name or schema.name, never SQL.
  TableSource(sqlite3* db, std::string_view name);
  TableSource(sqlite3* db, Query query);

  const String& name() const override { return name_; }
  std::span<const String> column_names() const override { return columns_; }
  Key key_of(std::size_t column) override;
  Collation get_collation(std::size_t column) override;
  bool has_schema() const override { return schema_.has_value(); }
  const DataFrame* get_data_frame() const override {
    return snapshot_ ? &snapshot_->frame : nullptr;
  }
  void scan(std::span<const std::size_t> columns, MorselScheduler& scheduler) override;
  bool was_direct() const override { return was_direct_; }

  // Registers the aggregate through which scans read.
  static void register_reader(Registry& registry);

 private:
  bool try_name(std::string_view name);
  bool try_table(const String* schema, std::string_view table);

  // Throws if the authorizer denies one of the data frame's columns. False if it ignores one.
  bool authorize_in_place_scan(std::span<const std::size_t> columns);
  String rowid_expression() const;
  bool is_view() const;
  bool has_rowid() const { return !query_ && !is_view() && rowid_expression() != "NULL"; }
  // The WITH clause that defines quoted_name_, if it is a query.
  String get_definition() const;
  // The start of a SELECT that passes these columns to covary_scan.
  String get_select_list(std::span<const std::size_t> columns) const;
  int get_pointer_index() const { return query_ ? static_cast<int>(query_->values.size()) + 1 : 1; }

  sqlite3* db_;
  String name_;
  std::optional<Query> query_;
  std::optional<String> schema_;
  String table_;
  String quoted_name_;
  Vector<String> columns_;  // as valid UTF-8
  Vector<String> quoted_columns_;
  Vector<String> declared_columns_;  // of a table or view, with their own bytes
  ColumnList primary_key_;
  std::optional<ColumnList> foreign_keys_;  // once asked for
  std::shared_ptr<Snapshot> snapshot_;      // if the table is a data frame
  bool was_direct_ = false;
};

}  // namespace covary
