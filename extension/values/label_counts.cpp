#include "values/label_counts.hpp"

#include "base/key_sort.hpp"
#include "values/order_key.hpp"

namespace covary {
namespace {

constexpr std::size_t bytes_in_key = 7;

// A key that keeps the order, though labels that differ may share it. Text is read from `offset`.
std::uint64_t coarse_key(const Label& label, std::size_t offset) {
  if (label.is_number()) return OrderKey::of(label.as_number()).key >> 2;
  const std::string_view bytes = label.as_bytes();
  auto key = static_cast<std::uint64_t>(label.type()) << 6;
  for (std::size_t i = offset; i < offset + bytes_in_key; ++i) {
    key = key << 8 | (i < bytes.size() ? static_cast<unsigned char>(bytes[i]) : 0U);
  }
  return key;
}

// How many bytes all labels share, if they are all text or all BLOBs.
std::size_t common_prefix(std::span<const PlacedLabel> labels) {
  const Label& first = *labels[0].label;
  std::string_view prefix = first.is_number() ? std::string_view() : first.as_bytes();
  for (std::size_t i = 1; i < labels.size() && !prefix.empty(); ++i) {
    if (labels[i].label->type() != first.type()) return 0;
    const std::string_view bytes = labels[i].label->as_bytes();
    prefix = {prefix.begin(), std::ranges::mismatch(prefix, bytes).in1};
  }
  return prefix.size();
}

// Comparing labels through their pointers misses the cache at every step, so keys do most of it.
void sort_from(std::size_t offset, std::span<PlacedLabel> labels, Cancellation& cancellation) {
  constexpr std::size_t deepest_offset = 20 * bytes_in_key;
  cancellation.advance(labels.size());
  for (PlacedLabel& placed : labels) placed.key = coarse_key(*placed.label, offset);
  sort_by_key(labels, cancellation);
  while (!labels.empty()) {
    const auto end = std::ranges::find_if(
        labels, [&](const PlacedLabel& placed) { return placed.key != labels[0].key; });
    const std::span<PlacedLabel> run(labels.begin(), end);
    labels = labels.subspan(run.size());
    if (run.size() > 2 && !run[0].label->is_number() && offset < deepest_offset) {
      sort_from(offset + bytes_in_key, run, cancellation);
    } else if (run.size() > 1) {
      std::ranges::sort(run, [&](const PlacedLabel& a, const PlacedLabel& b) {
        cancellation.advance(1);
        return *a.label < *b.label;
      });
    }
  }
}

}  // namespace

void sort_labels(std::span<PlacedLabel> labels, Cancellation& cancellation) {
  if (labels.size() > 1) sort_from(common_prefix(labels), labels, cancellation);
}

}  // namespace covary
