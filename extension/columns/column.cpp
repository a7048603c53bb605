#include "columns/column.hpp"

#include <numeric>

#include "base/utf8.hpp"
#include "values/levels.hpp"

namespace covary {

Column::Column(String name, ColumnParseOptions options, ColumnType type,
               bool takes_flags_as_numbers)
    : name_(std::move(name)),
      reading_(std::move(options)),
      type_(type),
      takes_flags_as_numbers_(takes_flags_as_numbers),
      holds_numbers_(is_flag(type.format) ? takes_flags_as_numbers : type.format < Format::labels),
      inference_(!reading_.get_fixed_format() && !reading_.needs_numbers) {}

Column::Column(const Column& whole, std::size_t first, std::size_t size, std::uint64_t dropped_rows)
    : whole_(&whole.whole()),
      type_(whole.type_),
      holds_numbers_(whole.holds_numbers_),
      dropped_rows_(dropped_rows) {
  words_.assign(whole.words_.span().subspan(first, size));
  if (whole.has_remainders()) remainders_.assign(whole.remainders_.span().subspan(first, size));
  if (whole.has_counts()) counts_.assign(whole.counts().subspan(first, size));
  for (std::size_t row = 0; whole.missing_ > 0 && row < size; ++row)
    missing_ += is_missing(row) ? static_cast<std::uint64_t>(get_count(row)) : 0;
  type_.is_empty = size > 0 && missing_ == count_observations();
  has_infinity_ = whole.has_infinity() && std::ranges::any_of(words_, [](std::uint64_t word) {
                    return std::isinf(OrderKey::to_double(word));
                  });
  if (holds_numbers_ || format() == Format::mixed) return;
  for (std::size_t row = 0; row < size; ++row) {
    if (is_missing(row)) continue;
    words_[row] =
        first_label_word + labels_.add<Label>(whole.labels_[label_id(row)].key, get_count(row));
  }
}

std::uint64_t Column::count_observations() const {
  return has_counts() ? static_cast<std::uint64_t>(std::reduce(counts_.begin(), counts_.end()))
                      : size();
}

Vector<OwnedLabel> Column::get_case_variants(const Label& level) const {
  Vector<OwnedLabel> variants;
  const auto get_level = [](const auto& pair) -> const Label& { return pair.first; };
  for (const auto& pair :
       std::ranges::equal_range(whole().case_variants_, level, std::less(), get_level))
    variants.push_back(pair.second);
  return variants;
}

void Column::merge_levels(const std::function<bool()>& ignores_case, Cancellation& cancellation) {
  if (holds_numbers_ || format() == Format::mixed) return;
  const LevelMap map(labels_, ignores_case, cancellation);
  if (!is_flag(format())) diagnostics_.add(map.diagnostics);
  if (map.levels.empty()) return;
  for (Id id = 0; id < labels_.size(); ++id) {
    const Label& spelling = labels_[id].key;
    if (trim_label(spelling) != trim_label(map.levels[id]))
      case_variants_.emplace_back(map.levels[id], trim_label(spelling));
  }
  const auto is_before = [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : a.second < b.second;
  };
  std::ranges::sort(case_variants_, is_before);
  case_variants_.erase(std::ranges::unique(case_variants_).begin(), case_variants_.end());
  merge_labels(map.levels);
}

void Column::merge_labels(std::span<const OwnedLabel> merged) {
  LabelCounts labels;
  Vector<Id> ids;
  for (Id id = 0; id < merged.size(); ++id)
    ids.push_back(labels.add<Label>(merged[id], labels_[id].count));
  for (std::uint64_t& word : words_) {
    if (word != missing_word) word = first_label_word + ids[to_index(word - first_label_word)];
  }
  labels_ = std::move(labels);
}

void Column::merge_encodings() {
  const auto is_foreign = [&](Id id) {
    return labels_[id].key.type() == Label::Type::text && !is_portable(labels_[id].key.as_bytes());
  };
  Id first = 0;
  while (first < labels_.size() && !is_foreign(first)) ++first;
  if (format() == Format::mixed || first == labels_.size()) return;
  Vector<OwnedLabel> merged;
  for (Id id = 0; id < labels_.size(); ++id) {
    merged.push_back(
        is_foreign(id)
            ? OwnedLabel(Label::bytes(Label::Type::text, portable_text(labels_[id].key.as_bytes())))
            : labels_[id].key);
  }
  merge_labels(merged);
}

void Column::reorder(std::span<const Id> destinations, Buffer<std::uint64_t>& scratch) {
  scratch.clear();
  scratch.extend(size());
  for (std::size_t row = 0; row < size(); ++row) scratch[destinations[row]] = words_[row];
  std::swap(scratch, words_);
  const auto reorder_array = [&]<class Element>(Buffer<Element>& array) {
    const Vector<Element> before(array.begin(), array.end());
    for (std::size_t row = 0; row < before.size(); ++row) array[destinations[row]] = before[row];
  };
  reorder_array(remainders_);
  reorder_array(counts_);
}

void Column::merge_state(const Column& other) {
  inference_.merge(other.inference_);
  if (id_sketch_ && other.id_sketch_) id_sketch_->merge(*other.id_sketch_);
  has_failed_ |= other.has_failed_;
  if (other.stored_type_) stored_type_ = other.stored_type_;
  missing_ += other.missing_;
  dropped_rows_ += other.dropped_rows_;
  if (!other.invalid_value_.empty() &&
      (invalid_value_.empty() || other.invalid_row_ < invalid_row_)) {
    invalid_value_ = other.invalid_value_;
    invalid_row_ = other.invalid_row_;
  }
}

// Labels get their ids in row order, as they do in a single part.
void Column::move_rows_to(CollectedRows& rows) {
  const std::size_t first = rows.words.size();
  const auto move = [&]<class Element>(Buffer<Element>& from, Buffer<Element>& to) {
    if (from.empty() && to.empty()) return;
    to.resize(first);
    from.resize(size());
    to.extend(size());
    std::ranges::copy(from, to.begin() + first);
    from.clear();
  };
  move(remainders_, rows.remainders);
  move(counts_, rows.counts);
  move(words_, rows.words);
}

void Column::adopt_rows(std::span<Column* const> parts, CollectedRows rows,
                        std::span<const RowRange> ranges, Cancellation& cancellation) {
  Column& column = *parts[0];
  column.words_ = std::move(rows.words);
  column.remainders_ = std::move(rows.remainders);
  column.counts_ = std::move(rows.counts);
  if (column.holds_numbers_ || column.format() == Format::mixed) return;
  constexpr Id unmapped = ~Id{0};
  LabelCounts labels;
  Vector<Vector<Id>> ids;
  for (const Column* part : parts) ids.emplace_back(part->labels_.size(), unmapped);
  for (std::size_t row = 0; const RowRange& range : ranges) {
    cancellation.advance(4 * range.size);
    for (const std::size_t end = row + range.size; row < end; ++row) {
      if (column.is_missing(row)) continue;
      Id& id = ids[range.thread_index][column.label_id(row)];
      if (id == unmapped) {
        const auto& entry = parts[range.thread_index]->labels_[column.label_id(row)];
        id = labels.add<Label>(entry.key, entry.count);
      }
      column.words_[row] = first_label_word + id;
    }
  }
  for (Column* part : parts) part->labels_ = {};
  column.labels_ = std::move(labels);
}

ColumnType Column::infer_type(Hints hints, bool is_complete) const {
  ColumnType type = type_;
  if (!reading_.get_fixed_format() && stored_type_) {
    type.format = stored_type_->format;
    type.first_year = stored_type_->first_year;
  } else if (!reading_.get_fixed_format()) {
    type.format = inference_.infer_format(hints, is_complete);
    // Only as labels can invalid numbers be told from categories.
    if (has_failed_ && type.format == Format::mixed) type.format = Format::labels;
    type.first_year = inference_.infer_first_year(type.format);
  }
  type.is_probable_id = id_sketch_ && is_decimal(type.format) && inference_.unit().empty() &&
                        id_sketch_->is_probable_id(name_, missing_);
  return type;
}

bool Column::is_decoded_as(const ColumnType& type) const {
  if (has_failed_) return false;
  if (type.format == Format::mixed) return true;
  if (type.format == format())
    return inference_.has_same_years(format(), type_.first_year, type.first_year);
  // Flags differ from other labels only in that a marker such as NA is missing among them.
  const auto holds_labels = [&](Format each) {
    return each == Format::labels || (is_flag(each) && !takes_flags_as_numbers_);
  };
  return holds_labels(format()) && holds_labels(type.format) &&
         inference_.get_missing_marker().empty();
}

void Column::finalize(const ColumnType& type, Hints hints) {
  type_ = type;
  if (!reading_.get_fixed_format() && !stored_type_) {
    if (auto description = inference_.describe_ambiguity(format(), hints))
      ambiguity_ = {is_date(format()), std::move(*description)};
  }
  if (ambiguity_ || !invalid_value_.empty()) type_.format = Format::mixed;
  if (format() == Format::mixed) holds_numbers_ = false;
}

}  // namespace covary
