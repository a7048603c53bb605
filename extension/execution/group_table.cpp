#include "execution/group_table.hpp"

#include "values/order_key.hpp"

namespace covary {
namespace {

// Unlike a label, a key can be blank text.
[[gnu::always_inline]] inline Label get_group_key(const Cell& cell) {
  if (cell.type == Cell::Type::number) return Label::number(cell.number);
  return Label::bytes(cell.type == Cell::Type::text ? Label::Type::text : Label::Type::blob,
                      cell.bytes);
}

void encode_group_key(const Cell& value, Collation collation, String& out) {
  out += static_cast<char>(value.type);
  if (value.type == Cell::Type::number) {
    const OrderKey key = OrderKey::of(value.number);
    const auto bytes = std::bit_cast<std::array<char, sizeof key.key>>(std::byteswap(key.key));
    out.append(bytes.data(), bytes.size());
    out += static_cast<char>(key.remainder >> 8);
    out += static_cast<char>(key.remainder);
    return;
  }
  std::string_view bytes = value.bytes;
  const bool is_text = value.type == Cell::Type::text;
  while (is_text && collation == Collation::rtrim && bytes.ends_with(' ')) bytes.remove_suffix(1);
  // Two zeros end the bytes, so a zero among them is followed by a one.
  for (const char c : bytes) {
    out += is_text && collation == Collation::nocase ? to_lower(c) : c;
    if (c == '\0') out += '\1';
  }
  out.append(2, '\0');
}

}  // namespace

GroupTable::GroupTable(GroupKeys keys)
    : keys_(std::move(keys)),
      is_encoded_(keys_.is_array ||
                  (!keys_.collations.empty() && keys_.collations[0] != Collation::binary)) {}

// The fast path, in a loop that keeps all it needs in registers. Returns the first other row.
[[gnu::always_inline]] inline std::size_t GroupTable::assign_known_codes(
    const RecordBatch::Cells& keys, std::size_t row, std::span<Id> groups) {
  const std::span<const Id> by_code = by_code_;
  for (; row < groups.size() && keys.types[row] == RecordBatch::Type::integer &&
         keys.words[row] < by_code.size();
       ++row) {
    const Id group = by_code[to_index(keys.words[row])];
    if (group == null_group) break;
    groups[row] = group;
    ++table_[group - 1].count;
  }
  return row;
}

[[gnu::always_inline]] inline Id GroupTable::add_single(const Cell& key, Count count) {
  if (key.type == Cell::Type::null) {
    null_count_ += count;
    return null_group;
  }
  const Id id = table_.add(get_group_key(key), count);
  if (key.type == Cell::Type::number && key.number.is_integer())
    table_[id].payload.has_integer = true;
  return id + 1;
}

void GroupTable::assign_single(const RecordBatch& batch, const RowSelection& selection,
                               std::span<Id> groups) {
  constexpr std::size_t code_limit = 16'384;
  const std::size_t column = keys_.first_column;
  const RecordBatch::Cells& keys = batch.column(column);
  const bool has_plain_rows =
      selection.counts.empty() && groups.size() == batch.rows() && keys.stored == nullptr;
  if (table_.outgrows_cache())
    table_.prefetch_keys(batch.rows(),
                         [&](std::size_t row) { return get_group_key(batch.cell(column, row)); });
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (has_plain_rows) i = assign_known_codes(keys, i, groups);
    if (i == groups.size()) break;
    const std::size_t row = selection.rows[i];
    groups[i] = add_single(batch.cell(column, row), selection.get_count(row));
    if (!has_plain_rows || keys.types[row] != RecordBatch::Type::integer ||
        keys.words[row] >= code_limit)
      continue;
    by_code_.resize(
        std::max<std::size_t>(by_code_.size(), std::bit_ceil(to_index(keys.words[row]) + 1)));
    by_code_[to_index(keys.words[row])] = groups[i];
  }
}

// A data frame's dictionary codes, as the digits of one number, index a table of the groups.
bool GroupTable::assign_coded(const RecordBatch& batch, const RowSelection& selection,
                              std::span<Id> groups) {
  constexpr std::size_t max_combination_count = 1U << 20;
  std::array<Id, RecordBatch::max_rows> combined;
  const Id* codes = nullptr;
  std::size_t combination_count = 1;
  for (std::size_t i = 0; i < keys_.collations.size(); ++i) {
    const RecordBatch::Cells& keys = batch.column(keys_.first_column + i);
    if (!keys.is_coded()) return false;
    const auto radix = static_cast<Id>(keys.stored->dictionary.size());
    if (i > 0 && radix > max_combination_count / combination_count) return false;
    combination_count *= radix;
    for (std::size_t row = 0; i > 0 && row < batch.rows(); ++row)
      combined[row] = codes[row] * radix + keys.get_codes()[row];
    codes = i == 0 ? keys.get_codes() : combined.data();
  }
  if (codes == nullptr) return false;  // there is no key
  by_code_.resize(combination_count);
  const Id* const by_code = by_code_.data();
  const bool has_plain_rows = selection.counts.empty() && groups.size() == batch.rows();
  for (std::size_t i = 0; i < groups.size(); ++i) {
    // The fast path, in a loop that keeps all it needs in registers.
    for (auto* const entries = &table_[0];
         has_plain_rows && i + 1 < groups.size() && by_code[codes[i]] != null_group; ++i)
      ++entries[(groups[i] = by_code[codes[i]]) - 1].count;
    const std::size_t row = selection.rows[i];
    groups[i] = by_code[codes[row]];
    if (groups[i] != null_group) [[likely]] {
      table_[groups[i] - 1].count += selection.get_count(row);
      continue;
    }
    by_code_[codes[row]] = groups[i] =
        is_encoded_ ? add_encoded(batch, row, selection.get_count(row))
                    : add_single(batch.cell(keys_.first_column, row), selection.get_count(row));
  }
  return true;
}

// Of equal keys, an integer is shown before a real, and the least text, whatever the row order.
void GroupTable::offer_spelling(Id id, std::size_t key_index, const Cell& value) {
  const std::size_t index = id * keys_.collations.size() + key_index;
  if (index == spellings_.size()) spellings_.emplace_back(value);
  const Cell shown = spellings_[index].view();
  if (value.bytes < shown.bytes || (value.number.is_integer() && !shown.number.is_integer()))
    spellings_[index] = OwnedCell(value);
}

Id GroupTable::add_encoded(const RecordBatch& batch, std::size_t row, Count count) {
  encoded_key_.clear();
  for (std::size_t i = 0; i < keys_.collations.size(); ++i)
    encode_group_key(batch.cell(keys_.first_column + i, row), keys_.collations[i], encoded_key_);
  const Id id = table_.add(Label::bytes(Label::Type::blob, encoded_key_), count);
  for (std::size_t i = 0; i < keys_.collations.size(); ++i)
    offer_spelling(id, i, batch.cell(keys_.first_column + i, row));
  return id + 1;
}

void GroupTable::assign(const RecordBatch& batch, const RowSelection& selection,
                        std::span<Id> groups) {
  if (keys_.collations.empty()) {
    std::ranges::fill(groups, null_group);
    null_count_ += selection.counts.empty() ? std::ssize(groups) : 0;
    for (std::size_t i = 0; !selection.counts.empty() && i < groups.size(); ++i)
      null_count_ += selection.counts[selection.rows[i]];
  } else if (assign_coded(batch, selection, groups)) {
    return;
  } else if (is_encoded_) {
    for (std::size_t i = 0; const std::size_t row : selection.rows)
      groups[i++] = add_encoded(batch, row, selection.get_count(row));
  } else {
    assign_single(batch, selection, groups);
  }
}

void GroupTable::prefetch_keys(const GroupTable& other, Id first, Id end) const {
  if (!table_.outgrows_cache() || first == null_group) return;
  table_.prefetch_keys(end - first, [&](std::size_t i) -> const Label& {
    return other.table_[first - 1 + static_cast<Id>(i)].key;
  });
}

Id GroupTable::merge(const GroupTable& other, Id group) {
  if (group == null_group) {
    null_count_ += other.null_count_;
    return null_group;
  }
  const auto& entry = other.table_[group - 1];
  const Id id = table_.add<Label>(entry.key, entry.count);
  table_[id].payload.has_integer |= entry.payload.has_integer;
  for (std::size_t i = 0; is_encoded_ && i < keys_.collations.size(); ++i)
    offer_spelling(id, i, other.spellings_[(group - 1) * keys_.collations.size() + i].view());
  return id + 1;
}

Buffer<Id, 8> GroupTable::sort(Cancellation& cancellation) const {
  Buffer<Id, 8> order = ids_in_label_order(table_, cancellation);
  for (Id& id : order) ++id;
  if (!keys_.collations.empty() && null_count_ == 0) return order;
  order.emplace_back(null_group);
  std::ranges::rotate(order, order.end() - 1);
  return order;
}

Figure GroupTable::get_key(Id group) const {
  if (group == null_group) return {};
  if (is_encoded_) {
    FigureList values;
    for (std::size_t i = 0; i < keys_.collations.size(); ++i)
      values.push_back(
          to_stored_figure(spellings_[(group - 1) * keys_.collations.size() + i].view()));
    return keys_.is_array ? Figure{std::move(values)} : std::move(values[0]);
  }
  const auto& entry = table_[group - 1];
  if (entry.key.is_number() && !entry.payload.has_integer)
    return {entry.key.as_number().as_double()};
  return entry.key.is_missing() ? Figure{String()} : Figure{entry.key};
}

Figure to_stored_figure(const Cell& value) {
  if (value.type == Cell::Type::null) return {};
  if (value.type == Cell::Type::number) return to_figure(value.number);
  if (value.type == Cell::Type::text && value.bytes.empty()) return {String()};
  return {OwnedLabel(Label::bytes(
      value.type == Cell::Type::text ? Label::Type::text : Label::Type::blob, value.bytes))};
}

}  // namespace covary
