#include "columns/data_frame.hpp"

#include "columns/dense_ranks.hpp"
#include "values/levels.hpp"

namespace covary {
namespace {

using SqlType = ColumnValues::SqlType;

SqlType infer_sql_type(const Dictionary& dictionary) {
  const auto get_type = [&](std::size_t code) {
    const Cell cell = dictionary.get_cell(code);
    return cell.type == Cell::Type::text     ? SqlType::text
           : cell.type != Cell::Type::number ? SqlType::any
           : cell.number.is_integer()        ? SqlType::integer
                                             : SqlType::real;
  };
  for (std::size_t code = 2; code < dictionary.size(); ++code) {
    if (get_type(code) != get_type(1)) return SqlType::any;
  }
  return dictionary.size() > 1 ? get_type(1) : SqlType::text;
}

// Sets min and max. Returns whether every number is a 64-bit integer.
bool measure_numbers(ColumnValues& values, bool is_real) {
  std::uint64_t min_key = missing_key;
  std::uint64_t max_key = 0;
  for (const std::uint64_t key : values.keys) {
    min_key = std::min(min_key, key);
    max_key = std::max(max_key, key == missing_key ? 0 : key);
  }
  if (min_key == missing_key) return false;
  values.min = OrderKey::to_double(min_key);
  values.max = OrderKey::to_double(max_key);
  return !is_real && std::ranges::all_of(values.keys, [](std::uint64_t key) {
    return key == missing_key || Number::real(OrderKey::to_double(key)).whole();
  });
}

// A code for every integer from min to max, so that none needs a lookup.
void code_small_integers(ColumnValues& values) {
  const auto min = static_cast<std::int64_t>(values.min);
  values.codes.extend(values.keys.size());
  for (std::size_t row = 0; const std::uint64_t key : values.keys) {
    values.codes[row++] = key == missing_key
                              ? Dictionary::null_code
                              : static_cast<Id>(OrderKey::to_double(key) - values.min) + 1;
  }
  values.keys = {};
  values.keys.emplace_back(missing_key);
  values.dictionary.append({});
  for (std::int64_t value = min; value <= static_cast<std::int64_t>(values.max); ++value) {
    values.keys.emplace_back(OrderKey::of_double(static_cast<double>(value)));
    values.dictionary.append({Cell::Type::number, Number::integer(value), {}});
  }
}

void code_dates(ColumnValues& values, bool has_times, Cancellation& cancellation) {
  const Buffer<std::uint64_t> days = rank_densely(values.keys.span(), cancellation);
  values.codes.extend(values.keys.size());
  for (std::size_t row = 0; const std::uint64_t rank : values.keys)
    values.codes[row++] =
        days[to_index(rank)] == missing_key ? Dictionary::null_code : static_cast<Id>(rank) + 1;
  values.keys = {};
  values.keys.emplace_back(missing_key);
  values.dictionary.append({});
  for (const std::uint64_t key : days) {
    if (key == missing_key) break;
    cancellation.advance(64);
    values.keys.emplace_back(key);
    values.dictionary.append(
        {Cell::Type::text, {}, write_date(OrderKey::to_double(key), has_times)});
  }
  values.sql_type = SqlType::text;
}

}  // namespace

void ValueInterner::add(const Cell& value) {
  if (value.type == Cell::Type::null) return ids_.emplace_back(0U);
  const bool is_number = value.type == Cell::Type::number;
  const bool is_real = is_number && !value.number.is_integer();
  const Label::Type type = value.type == Cell::Type::text ? Label::Type::text : Label::Type::blob;
  const Id id =
      values_.add(is_number ? Label::number(value.number) : Label::bytes(type, value.bytes), 1);
  (is_real ? values_[id].payload.has_real : values_[id].payload.has_other) = true;
  ids_.emplace_back(2 * (id + 1) + (is_real ? 1 : 0));
}

ColumnValues ValueInterner::finish(Cancellation& cancellation) && {
  ColumnValues values;
  Vector<Id> codes(2 * (values_.size() + 1), Dictionary::null_code);
  values.dictionary.append({});
  for_each_in_label_order(values_, cancellation, [&](const auto& entry) {
    const auto append = [&](Id variant, const Cell& cell) {
      codes[2 * (values_.id_of(entry) + 1) + variant] = static_cast<Id>(values.dictionary.size());
      values.dictionary.append(cell);
    };
    if (entry.payload.has_other)
      append(0, entry.key.is_missing() ? Cell{Cell::Type::text, {}, {}} : Cell::of(entry.key));
    if (entry.payload.has_real)
      append(1, {Cell::Type::number, Number::real(entry.key.as_number().as_double()), {}});
  });
  for (Id& id : ids_) id = codes[id];
  values.codes = std::move(ids_);
  values.sql_type = infer_sql_type(values.dictionary);
  return values;
}

ColumnValues encode_labels(Column& column, Cancellation& cancellation) {
  const LabelCounts& labels = column.labels();
  Vector<OwnedLabel> trimmed;
  for (Id id = 0; id < labels.size(); ++id) {
    if (trimmed.empty() && trim_label(labels[id].key) == labels[id].key) continue;
    while (trimmed.size() <= id)
      trimmed.emplace_back(trim_label(labels[static_cast<Id>(trimmed.size())].key));
  }
  if (!trimmed.empty()) column.merge_labels(trimmed);

  ColumnValues values;
  Vector<Id> codes(labels.size());
  values.dictionary.append({});
  for_each_in_label_order(labels, cancellation, [&](const LabelCounts::Entry& entry) {
    codes[labels.id_of(entry)] = static_cast<Id>(values.dictionary.size());
    values.dictionary.append(Cell::of(entry.key));
  });
  values.codes.extend(column.size());
  for_each_index(column.size(), cancellation, [&](std::size_t row) {
    values.codes[row] =
        column.is_missing(row) ? Dictionary::null_code : codes[column.label_id(row)];
  });
  column.release_rows();
  values.sql_type = infer_sql_type(values.dictionary);
  return values;
}

ColumnValues encode_numbers(Column& column, bool is_real, Cancellation& cancellation) {
  CollectedRows rows = column.release_rows();
  ColumnValues values;
  values.keys = std::move(rows.words);
  values.remainders = std::move(rows.remainders);
  values.column = &column;
  cancellation.advance(values.keys.size());
  const bool is_integer = measure_numbers(values, is_real);
  const bool has_long_integers = !values.remainders.empty();
  values.sql_type = is_integer          ? SqlType::integer
                    : has_long_integers ? SqlType::numeric
                                        : SqlType::real;
  // With a code for every four rows, the dictionary takes 6 bytes a row.
  constexpr double min_rows_per_code = 4;
  if (is_date(column.format())) {
    code_dates(values, column.inference().has_times(), cancellation);
  } else if (is_integer && std::max(-values.min, values.max) < 0x1p53 &&
             (values.max - values.min + 2) * min_rows_per_code <=
                 static_cast<double>(values.keys.size())) {
    code_small_integers(values);
  }
  values.keys.shrink_to_fit();
  values.remainders.shrink_to_fit();
  return values;
}

ColumnValues encode_rowids(std::span<const std::int64_t> rowids) {
  ColumnValues values;
  values.sql_type = SqlType::integer;
  values.keys.extend(rowids.size());
  for (std::size_t row = 0; row < rowids.size(); ++row) {
    const OrderKey key = OrderKey::of(Number::integer(rowids[row]));
    values.keys[row] = key.key;
    if (key.remainder == 0) continue;
    values.remainders.resize(rowids.size());
    values.remainders[row] = key.remainder;
  }
  measure_numbers(values, true);
  return values;
}

}  // namespace covary
