#include "columns/column_decoder.hpp"

#include <limits>

namespace covary {

void ColumnDecoder::add(const RecordBatch& batch, std::size_t index,
                        const RowSelection& selection) {
  const std::size_t first = column_.size();
  column_.words_.extend(selection.rows.size());
  const RecordBatch::Cells& cells = batch.column(index);
  const bool is_copied = takes_keys(cells.stored);
  if (is_copied) {
    copy_keys(cells, selection);
  } else if (column_.holds_numbers_) {
    add_numbers(batch, index, selection);
  } else if (cells.is_coded()) {
    add_coded_labels(batch, index, selection);
  } else {
    add_labels(batch, index, selection);
  }
  if (column_.has_remainders()) column_.remainders_.resize(column_.size());
  const bool is_complete =
      is_copied && cells.stored->column->missing() == 0 && options_.missing_values.is_empty();
  if (selection.counts.empty() && !is_complete) {
    column_.missing_ += static_cast<std::uint64_t>(
        std::count(column_.words_.begin() + first, column_.words_.end(), Column::missing_word));
  } else if (!selection.counts.empty()) {
    for (std::size_t i = first; const std::size_t row : selection.rows) {
      column_.counts_.emplace_back(selection.counts[row]);
      if (column_.is_missing(i++))
        column_.missing_ += static_cast<std::uint64_t>(selection.counts[row]);
    }
  }
  auto& sketch = column_.id_sketch_;
  if (!sketch || !column_.holds_numbers_ || !sketch->has_only_integers()) return;
  for (std::size_t row = first; row < column_.size(); ++row) {
    if (!column_.is_missing(row)) sketch->add(column_.key(row), column_.get_count(row));
  }
}

bool ColumnDecoder::takes_keys(const ColumnValues* stored) const {
  if (stored == nullptr || stored->column == nullptr) return false;
  const Format format = column_.format();
  return !is_format_fixed_ ||
         (is_date(stored->column->format()) ? is_date(format) : is_decimal(format));
}

void ColumnDecoder::copy_keys(const RecordBatch::Cells& cells, const RowSelection& selection) {
  const ColumnValues& stored = *cells.stored;
  TypeInferenceState& inference = column_.inference_;
  if (!column_.stored_type_) {
    column_.stored_type_ = stored.column->type();
    const double magnitude = std::max(-stored.min, stored.max);
    if (std::isfinite(magnitude)) column_.max_magnitude_ = magnitude;
    inference.merge(stored.column->inference());
    inference.set_has_infinity(false);  // until a selected row has it
  }
  const std::span rows = selection.rows;
  const std::size_t first = cells.first_stored_row;
  const std::span words = column_.words_.span().last(rows.size());
  const std::uint64_t* const keys = stored.keys.begin();
  if (stored.is_coded()) {
    const Id* const codes = cells.get_codes();
    for (std::size_t i = 0; i < rows.size(); ++i) words[i] = keys[codes[rows[i]]];
  } else if (!rows.empty() && rows.back() + 1U == rows.size()) {
    std::copy_n(keys + first, rows.size(), words.begin());
    // The next batch then loads while this one is summed.
    const std::size_t end = std::min(first + 2 * rows.size(), stored.keys.size());
    for (std::size_t row = first + rows.size(); row < end; row += 8) prefetch(keys[row]);
  } else {
    for (std::size_t i = 0; i < rows.size(); ++i) words[i] = keys[first + rows[i]];
  }
  if (stored.remainders.empty() && options_.missing_values.is_empty() &&
      !stored.column->inference().has_infinity())
    return;
  if (!stored.remainders.empty()) column_.remainders_.resize(column_.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Cell cell = stored.get_cell(first + rows[i]);
    if (options_.missing_values.contains(cell) ||
        contains(missing_days_, OrderKey::to_double(words[i]))) {
      words[i] = Column::missing_word;
    } else if (std::isinf(cell.number.as_double())) {
      inference.set_has_infinity(true);
    } else if (!stored.remainders.empty()) {
      column_.remainders_[column_.size() - rows.size() + i] = stored.remainders[first + rows[i]];
    }
  }
}

// The usual batch of a typed table, without a branch. Returns false if some cell is anything but
// NULL or a number that a double holds.
bool ColumnDecoder::add_stored_numbers(const RecordBatch::Cells& cells,
                                       const RowSelection& selection) {
  using Type = RecordBatch::Type;
  if (cells.stored != nullptr) return false;
  const std::size_t rows = selection.rows.size();
  const std::span types(cells.types.data(), rows);
  Type highest = Type::null;
  for (const Type type : types) highest = std::max(highest, type);
  if (highest > Type::real) return false;
  std::uint64_t* const words = column_.words_.end() - rows;
  std::uint64_t largest = 0;  // magnitude, as bits; an integer's is scaled so that 2^53 overflows
  const auto reals = static_cast<std::size_t>(std::count(types.begin(), types.end(), Type::real));
  if (reals == rows) {          // the usual case, in a loop that is vectorised
    std::uint64_t carries = 0;  // out of the exponent, which only an infinity gives
    for (std::size_t i = 0; i < rows; ++i) {
      carries |= (cells.words[i] & ~top_bit) + (std::uint64_t{1} << 52);
      words[i] = OrderKey::of_double(std::bit_cast<double>(cells.words[i]));
    }
    largest = carries & top_bit;
  }
  for (std::size_t i = 0; reals < rows && i < rows; ++i) {
    const auto is_integer = -static_cast<std::uint64_t>(types[i] == Type::integer);
    const auto is_null = -static_cast<std::uint64_t>(types[i] == Type::null);
    const auto whole = std::bit_cast<std::uint64_t>(
        static_cast<double>(static_cast<std::int64_t>(cells.words[i])));
    const std::uint64_t bits = ((whole & is_integer) | (cells.words[i] & ~is_integer)) & ~is_null;
    largest = std::max(largest, (bits & ~top_bit) + (is_integer & (std::uint64_t{971} << 52)));
    words[i] = (OrderKey::of_double(std::bit_cast<double>(bits)) & ~is_null) |
               (Column::missing_word & is_null);
  }
  if (largest >= std::bit_cast<std::uint64_t>(std::numeric_limits<double>::infinity()))
    return false;
  if (highest == Type::null) return true;
  const std::uint64_t* nonzero = std::find_if(words, words + rows, [](std::uint64_t word) {
    return word != Column::missing_word && word != OrderKey::of_double(0);
  });
  column_.inference_.add_plain_numbers(
      nonzero < words + rows ? OrderKey{*nonzero, 0}.number() : Number(),
      selection.first_row + static_cast<std::size_t>(nonzero - words));
  return true;
}

void ColumnDecoder::add_numbers(const RecordBatch& batch, std::size_t index,
                                const RowSelection& selection) {
  const std::span rows = selection.rows;
  TypeInferenceState& inference = column_.inference_;
  for (std::size_t i = 0; inference.may_be_codes() && i < rows.size(); ++i)
    inference.check_code(batch.cell(index, rows[i]));
  const bool takes_plain = is_decimal(column_.format());
  const bool has_codes = options_.missing_values.has_numbers();
  if (takes_plain && !has_codes && rows.size() == batch.rows() &&
      add_stored_numbers(batch.column(index), selection)) {
    return;
  }

  // Text such as 1.234 needs the slow path while the point could be a thousands separator.
  const bool has_point =
      column_.format() == Format::decimal_point && !inference.fits(Format::decimal_comma);
  std::uint64_t* const words = column_.words_.end() - rows.size();
  const std::uint64_t zero = OrderKey::of_double(0);
  std::size_t nonzero_index = rows.size();  // of the first plain number that is not 0
  bool has_plain = false;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Cell cell = batch.cell(index, rows[i]);
    Number number;
    bool is_plain = false;
    if (cell.type == Cell::Type::number) {
      is_plain = read_number(cell, number) == Reading::value;
    } else if (cell.type == Cell::Type::null ||
               (cell.type == Cell::Type::text && cell.bytes.empty())) {
      words[i] = Column::missing_word;
      continue;
    } else if (Number parsed; cell.type == Cell::Type::text && takes_plain &&
                              parse_decimal(cell.bytes, parsed) == Parsed::number) {
      number = parsed.reloaded();
      is_plain = has_point || number.is_integer();
    }
    is_plain = is_plain && takes_plain && !(has_codes && options_.missing_values.contains(number));
    if (!is_plain) [[unlikely]] {
      const auto value = parse_formatted(batch.cell(index, rows[i]), selection.first_row + rows[i]);
      words[i] = Column::missing_word;
      if (!value) continue;
      number = *value;
    }
    const OrderKey key = OrderKey::of(number);
    words[i] = key.key;
    has_plain |= is_plain;
    nonzero_index = is_plain && key.key != zero ? std::min(nonzero_index, i) : nonzero_index;
    if (key.remainder != 0) [[unlikely]] {
      column_.remainders_.resize(column_.size());
      column_.remainders_[column_.size() - rows.size() + i] = key.remainder;
    }
  }
  if (nonzero_index < rows.size()) {
    inference.add_plain_numbers(OrderKey{words[nonzero_index], 0}.number(),
                                selection.first_row + rows[nonzero_index]);
  } else if (has_plain) {
    inference.add_plain_numbers({}, selection.first_row);
  }
}

// None if the value is missing, or does not fit the format.
[[gnu::noinline]] std::optional<Number> ColumnDecoder::parse_formatted(const Cell& cell,
                                                                       std::size_t row) {
  TypeInferenceState& inference = column_.inference_;
  if (cell.type == Cell::Type::text && is_missing_marker(cell.bytes) &&
      !(options_.is_dash_zero && trim(cell.bytes) == "-")) {
    inference.add_missing_marker(cell.bytes, row);
    return std::nullopt;
  }
  const Format format = column_.format();
  const int first_year = column_.type_.first_year;
  const ParseCandidates candidates =
      inference.parse(cell, FormatSet().set(static_cast<std::size_t>(format)), first_year);
  std::optional<Number> value = candidates[format];
  if (options_.is_open && is_date(format)) {
    const std::optional<double> day = Date::of(cell.bytes, first_year).settled();
    value = day ? std::optional(Number::real(*day)) : std::nullopt;
  } else if (options_.is_open && candidates.formatted &&
             candidates.formatted->has_separators('.')) {
    // 1,234 is another number with a decimal comma, but 1 234 is not.
    if (const auto other = candidates.formatted->value(','); other && other != value) value.reset();
  }
  const bool is_formatted = value && is_decimal(format);
  const ValueSet& codes = options_.missing_values;
  if (!codes.is_empty() && (codes.contains(cell) || (is_formatted && codes.contains(*value)) ||
                            (value && contains(missing_days_, value->as_double())))) {
    return std::nullopt;
  }
  inference.add(cell, candidates, row);
  if (!value && is_format_fixed_ && column_.invalid_value_.empty()) {
    column_.invalid_value_ = describe(cell);
    column_.invalid_row_ = row;
  }
  column_.has_failed_ |= !value && !is_format_fixed_;
  return value;
}

[[gnu::always_inline]] inline std::uint64_t ColumnDecoder::add_label(
    const RecordBatch& batch, std::size_t index, std::size_t row, const RowSelection& selection) {
  TypeInferenceState& inference = column_.inference_;
  const Cell cell = batch.cell(index, row);
  const std::size_t source_row = selection.first_row + row;
  Label label;
  if (read_label(cell, label) == Reading::missing ||
      (!options_.missing_values.is_empty() &&
       options_.missing_values.contains(batch.cell(index, row))))
    return Column::missing_word;
  if (is_flag(column_.format()) && cell.type == Cell::Type::text && is_missing_marker(cell.bytes)) {
    inference.add_missing_marker(cell.bytes, source_row);
    return Column::missing_word;
  }
  // Once there are too many numbers, the column cannot be labels, and none need be kept.
  if (inference.has_many_numbers()) [[unlikely]] {
    inference.add_label(batch.cell(index, row), source_row);
    return Column::first_label_word;
  }
  const Id id = column_.labels_.add(label, selection.get_count(row));
  if (id == label_kinds_.size() && !is_format_fixed_) [[unlikely]] {
    label_kinds_.push_back(inference.add_label(batch.cell(index, row), source_row));
  }
  return Column::first_label_word + id;
}

void ColumnDecoder::add_labels(const RecordBatch& batch, std::size_t index,
                               const RowSelection& selection) {
  const std::span rows = selection.rows;
  if (column_.labels_.outgrows_cache()) {
    column_.labels_.prefetch_keys(rows.size(), [&](std::size_t i) {
      Label label;
      read_label(batch.cell(index, rows[i]), label);
      return label;
    });
  }
  std::uint64_t* const words = column_.words_.end() - rows.size();
  for (std::size_t i = 0; i < rows.size(); ++i)
    words[i] = add_label(batch, index, rows[i], selection);
}

void ColumnDecoder::add_coded_labels(const RecordBatch& batch, std::size_t index,
                                     const RowSelection& selection) {
  const std::span rows = selection.rows;
  const Id* const codes = batch.column(index).get_codes();
  words_by_code_.resize(batch.column(index).stored->dictionary.size());
  std::uint64_t* const words = column_.words_.end() - rows.size();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Id code = codes[rows[i]];
    words[i] = words_by_code_[code];
    if (words[i] >= Column::first_label_word) {
      column_.labels_[static_cast<Id>(words[i] - Column::first_label_word)].count +=
          selection.get_count(rows[i]);
    } else if (words[i] == 0) [[unlikely]] {
      words[i] = add_label(batch, index, rows[i], selection);
      if (column_.inference_.has_many_numbers()) continue;
      words_by_code_[code] = words[i];
      seen_codes_.push_back(code);
    }
  }
}

void ColumnDecoder::drop_missing(Buffer<std::uint8_t, RecordBatch::max_rows>& rows) {
  if (column_.missing_ == 0) return;
  const std::size_t first = column_.size() - rows.size();
  std::size_t kept = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (column_.is_missing(first + i)) continue;
    if (column_.has_remainders())
      column_.remainders_[first + kept] = column_.remainders_[first + i];
    if (column_.has_counts()) column_.counts_[first + kept] = column_.counts_[first + i];
    column_.words_[first + kept] = column_.words_[first + i];
    rows[kept++] = rows[i];
  }
  column_.dropped_rows_ += std::exchange(column_.missing_, 0);
  column_.words_.resize(first + kept);
  if (column_.has_remainders()) column_.remainders_.resize(first + kept);
  if (column_.has_counts()) column_.counts_.resize(first + kept);
  rows.resize(kept);
}

void ColumnDecoder::drop_rows() {
  constexpr std::size_t max_kept_label_count = 512;
  column_.words_.clear();
  column_.remainders_.clear();
  column_.counts_.clear();
  if (column_.labels_.size() <= max_kept_label_count) return;
  finish();
  column_.labels_ = {};
  for (const Id code : seen_codes_) words_by_code_[code] = 0;
  seen_codes_.clear();
}

void ColumnDecoder::finish() {
  for (Id id = 0; id < label_kinds_.size(); ++id)
    column_.inference_.add_repeats(label_kinds_[id], column_.labels_[id].count - 1);
  label_kinds_.clear();
}

}  // namespace covary
