// A typed column: numbers, or the ids of labels, at 8 bytes a value. It contains one batch of rows,
// or all of them.
#pragma once

#include <functional>

#include "columns/id_sketch.hpp"
#include "columns/value_set.hpp"
#include "values/order_key.hpp"

namespace covary {

// Keeps the elements at these ascending indexes. An empty array stays so.
template <class Array>
void keep_elements(Array& values, std::span<const Id> indexes) {
  if (values.empty() || indexes.size() == values.size()) return;
  for (std::size_t i = 0; i < indexes.size(); ++i) values[i] = values[indexes[i]];
  values.resize(indexes.size());
}

// What binding decides about a column.
struct ColumnType {
  Format format = Format::decimal_point;
  int first_year = default_first_year;  // of two-digit years
  bool is_empty = false;
  bool is_probable_id = false;  // if the scan looked for ids
};

// Consecutive rows that one thread has decoded.
struct RowRange {
  std::size_t thread_index;
  std::size_t size;
};

// The rows of one column from several threads. A label's id is still that of its thread.
struct CollectedRows {
  Buffer<std::uint64_t> words;
  Buffer<std::uint16_t> remainders;
  Buffer<Count> counts;
};

class Column {
 public:
  // Two readings with different results, of which the source proves neither.
  struct Ambiguity {
    bool is_of_dates;
    String description;  // "has '1.250', which ..."
  };

  Column(String name, ColumnParseOptions options, ColumnType type, bool takes_flags_as_numbers);
  // Some rows of a column that outlives it. Its options and its kind are that column's.
  Column(const Column& whole, std::size_t first, std::size_t size, std::uint64_t dropped_rows = 0);

  const Column& whole() const { return whole_ != nullptr ? *whole_ : *this; }
  const String& name() const { return whole().name_; }
  const ColumnParseOptions& reading() const { return whole().reading_; }
  const ColumnType& type() const { return type_; }
  Format format() const { return type_.format; }
  const TypeInferenceState& inference() const { return whole().inference_; }
  bool is_declared_label() const { return reading().format == Format::labels; }
  bool is_from_data_frame() const { return whole().stored_type_.has_value(); }
  // Of all finite numbers, if the source knows it beforehand.
  std::optional<double> get_max_magnitude() const { return max_magnitude_; }
  // Such a column is mixed.
  const std::optional<Ambiguity>& ambiguity() const { return whole().ambiguity_; }
  // What the scan noticed, which every function that uses the column reports.
  const Diagnostics& diagnostics() const { return whole().diagnostics_; }
  bool has_infinity() const {
    return holds_numbers_ && (whole_ != nullptr ? has_infinity_ : inference_.has_infinity());
  }
  // The first value that did not fit a specified format, as a message shows it.
  const String& invalid_value() const { return whole().invalid_value_; }
  // Dates are numbers too. A mixed column has neither numbers nor labels to read.
  bool holds_numbers() const { return holds_numbers_; }

  // The rows that are stored. Each stands for get_count() observations.
  std::size_t size() const { return words_.size(); }
  bool has_counts() const { return !counts_.empty(); }
  Count get_count(std::size_t row) const { return counts_.empty() ? 1 : counts_[row]; }
  std::span<const Count> counts() const { return counts_.span(); }
  std::uint64_t count_observations() const;

  bool is_missing(std::size_t row) const { return is_missing_key(words_[row]); }
  static bool is_missing_key(std::uint64_t key) { return key == missing_word; }
  // The observations without a value, also in rows that have been dropped since.
  std::uint64_t missing() const { return missing_; }
  // Of a required target: the observations without it, which are not counted anywhere else.
  std::uint64_t dropped_rows() const { return dropped_rows_; }

  // Leaves the counts of missing values and of labels as they were.
  void keep_rows(std::span<const Id> rows) {
    keep_elements(words_, rows);
    keep_elements(remainders_, rows);
    keep_elements(counts_, rows);
  }
  // Gives each label the one that `merged` has for its id.
  void merge_labels(std::span<const OwnedLabel> merged);
  // Spells each label as a card does, so that its two encodings are one label.
  void merge_encodings();
  // Moves each row to its index in `destinations`. `scratch` is reused for the next column.
  void reorder(std::span<const Id> destinations, Buffer<std::uint64_t>& scratch);

  // The level against which a fit compares the others, if it is not to choose one.
  const std::optional<OwnedLabel>& reference() const { return whole().reference_; }
  void set_reference(const Label& level) { reference_.emplace(level); }

  // If it holds numbers.
  OrderKey key(std::size_t row) const {
    return {words_[row], remainders_.empty() ? std::uint16_t{0} : remainders_[row]};
  }
  // Without their remainders. That of a missing value is a NaN's.
  std::span<const std::uint64_t> keys() const { return words_.span(); }
  bool has_remainders() const { return !remainders_.empty(); }
  [[gnu::always_inline]] Number number(std::size_t row) const { return key(row).number(); }
  // A number as a message or a bin's label shows it.
  String write(Number value) const {
    return is_date(format()) ? write_date(value.as_double(), inference().has_times())
                             : describe(Label::number(value));
  }

  // If it holds labels. Their counts are of observations.
  const LabelCounts& labels() const { return labels_; }
  Id label_id(std::size_t row) const { return static_cast<Id>(words_[row] - first_label_word); }
  // In a NOCASE column: the other spellings of a level that differ from it in case.
  Vector<OwnedLabel> get_case_variants(const Label& level) const;

  // Of either sort.
  Label value(std::size_t row) const {
    return holds_numbers_ ? Label::number(number(row)) : Label(labels_[label_id(row)].key);
  }

  // The rest is for the executor, which has one column of each name for each thread.

  // Merges all that is known about the other's values, but not its rows.
  void merge_state(const Column& other);
  // Appends the rows and drops them, but keeps the labels.
  void move_rows_to(CollectedRows& rows);
  // Gives up the rows, and frees the labels.
  CollectedRows release_rows() {
    labels_ = {};
    return {std::move(words_), std::move(remainders_), std::move(counts_)};
  }
  // Gives parts[0] the rows of all threads, with its labels numbered by first occurrence.
  static void adopt_rows(std::span<Column* const> parts, CollectedRows rows,
                         std::span<const RowRange> ranges, Cancellation& cancellation);
  ColumnType infer_type(Hints hints, bool is_complete) const;
  // Whether some value did not fit a format that was inferred.
  bool has_failed() const { return has_failed_; }
  // Whether the rows would have been decoded alike with this type.
  bool is_decoded_as(const ColumnType& type) const;
  // Takes the final type, for which is_decoded_as() holds.
  void finalize(const ColumnType& type, Hints hints);
  // Merges the labels that differ only in outer white space, or in case if ignores_case().
  void merge_levels(const std::function<bool()>& ignores_case, Cancellation& cancellation);
  void add_diagnostic(Diagnostic diagnostic) { diagnostics_.add(std::move(diagnostic)); }

 private:
  friend class ColumnDecoder;

  // A word is a number's OrderKey, or one of the keys above infinity's, which no number has.
  static constexpr std::uint64_t missing_word = missing_key;
  static constexpr std::uint64_t first_label_word = missing_word + 1;

  const Column* whole_ = nullptr;
  bool has_infinity_ = false;  // of a part
  std::optional<OwnedLabel> reference_;
  String name_;
  ColumnParseOptions reading_;
  ColumnType type_;
  std::optional<double> max_magnitude_;
  std::optional<ColumnType> stored_type_;  // if the values come from a data frame, already typed
  bool takes_flags_as_numbers_ = false;
  bool holds_numbers_ = true;
  bool has_failed_ = false;
  String invalid_value_;
  std::size_t invalid_row_ = 0;
  std::optional<Ambiguity> ambiguity_;
  Diagnostics diagnostics_;
  TypeInferenceState inference_;
  std::optional<IdSketch> id_sketch_;
  std::uint64_t missing_ = 0;
  std::uint64_t dropped_rows_ = 0;
  Buffer<std::uint64_t> words_;
  Buffer<std::uint16_t> remainders_;  // of the OrderKeys; empty if all are 0
  Buffer<Count> counts_;              // empty if all are 1
  LabelCounts labels_;
  Vector<std::pair<OwnedLabel, OwnedLabel>> case_variants_;  // sorted, with the level first
};

}  // namespace covary
