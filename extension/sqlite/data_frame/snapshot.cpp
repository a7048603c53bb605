#include "sqlite/data_frame/snapshot.hpp"

#include <numeric>

namespace covary {

Snapshot::Snapshot(DataFrame data_frame)
    : frame(std::move(data_frame)),
      row_indexes_(frame.columns.size() + 1),
      code_indexes_(frame.columns.size()) {}

const ColumnValues& Snapshot::get_values(std::size_t column) {
  if (column < frame.values.size()) return frame.values[column];
  if (row_numbers_) return *row_numbers_;
  Vector<std::int64_t> rowids(frame.row_count);
  for (std::int64_t rowid = 1; std::int64_t& element : rowids) element = rowid++;
  return row_numbers_.emplace(encode_rowids(rowids));
}

const RowIndex& Snapshot::get_row_index(std::size_t column, Cancellation& cancellation) {
  std::optional<RowIndex>& index = row_indexes_[column];
  return index ? *index : index.emplace(get_values(column), frame.row_count, cancellation);
}

const ValueIndex& Snapshot::get_code_index(std::size_t column, Cancellation& cancellation) {
  const Dictionary& dictionary = frame.values[column].dictionary;
  const auto visit_value = [&](std::size_t code, const ValueIndex::Visitor& visit) {
    visit(dictionary.get_cell(code));
  };
  std::optional<ValueIndex>& index = code_indexes_[column];
  return index ? *index : index.emplace(dictionary.size(), std::cref(visit_value), cancellation);
}

std::string_view get_collation_name(Collation collation) {
  static constexpr std::array<std::string_view, 3> names{"BINARY", "NOCASE", "RTRIM"};
  return names.at(static_cast<std::size_t>(collation));
}

String write_declaration(const DataFrame& frame) {
  static constexpr std::array type_names{" INTEGER", " REAL", " NUMERIC", " TEXT", ""};
  String columns;
  String primary_key;
  for (std::size_t i = 0; i < frame.columns.size(); ++i) {
    const String name = quote_identifier(frame.columns[i].name());
    columns += concat(i == 0 ? "" : ", ", name,
                      type_names.at(static_cast<std::size_t>(frame.values[i].sql_type)));
    if (frame.collations[i] != Collation::binary)
      columns += concat(" COLLATE ", get_collation_name(frame.collations[i]));
    if (frame.keys[i] == Key::primary) primary_key = concat(", PRIMARY KEY(", name, ")");
  }
  return concat("CREATE TABLE x(", columns, primary_key, ")");
}

}  // namespace covary
