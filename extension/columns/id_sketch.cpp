#include "columns/id_sketch.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace covary {

bool is_named_as_id(std::string_view name) {
  const auto is_letter = [](char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; };
  while (!name.empty() && !is_letter(name.back())) name.remove_suffix(1);
  if (name.size() < 2 || !equal_ignoring_case(name.substr(name.size() - 2), "id")) return false;
  const char before = name.size() > 2 ? name[name.size() - 3] : ' ';
  return !is_letter(before) || (before == to_lower(before) && name[name.size() - 2] == 'I');
}

void IdSketch::keep(Entry entry, Count count) {
  for (Count i = 0; i < std::min<Count>(count, sample_size); ++i) entries_.push_back(entry);
  if (entries_.size() < 2 * sample_size) return;
  std::ranges::nth_element(entries_, entries_.begin() + sample_size - 1, {}, &Entry::hash);
  entries_.resize(sample_size);
  threshold_ = entries_.back().hash;
}

void IdSketch::merge(const IdSketch& other) {
  has_only_integers_ &= other.has_only_integers_;
  row_count_ += other.row_count_;
  for (const Entry entry : other.entries_) keep(entry, 1);
}

bool IdSketch::is_probable_id(std::string_view name, std::uint64_t missing_count) const {
  constexpr Count min_unnamed_row_count = 100;
  const bool is_named = is_named_as_id(name);
  if (!has_only_integers_ || row_count_ < (is_named ? 3 : min_unnamed_row_count) ||
      std::cmp_less(row_count_, missing_count))
    return false;
  // Most columns of integers show a tie at once. A short sample is used whole.
  const auto first = std::span(entries_).first(std::min<std::size_t>(entries_.size(), 16));
  for (std::size_t i = 0; !is_named && entries_.size() <= sample_size && i < first.size(); ++i) {
    if (std::ranges::contains(first.first(i), first[i].hash, &Entry::hash)) return false;
  }
  Vector<Entry> sample = entries_;
  std::ranges::sort(sample, {}, &Entry::hash);
  const std::size_t size = std::min(sample.size(), sample_size);
  sample.resize(size);
  sample.erase(std::ranges::unique(sample, {}, &Entry::hash).begin(), sample.end());
  if (is_named) return 2 * sample.size() > size;
  if (sample.size() < size) return false;
  std::ranges::sort(sample, {}, &Entry::value);
  return expects_ties(static_cast<double>(row_count_), static_cast<double>(size),
                      sample[3 * size / 4].value - sample[size / 4].value);
}

}  // namespace covary
