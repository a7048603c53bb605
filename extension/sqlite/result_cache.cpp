#include "sqlite/result_cache.hpp"

namespace covary {

void ResultCache::evict_oldest() {
  constexpr std::size_t max_call_count = 2000;
  constexpr std::size_t max_row_count = 100'000;
  while (hashes_.size() - evicted_count_ >= max_call_count ||
         evictable_row_count_ > max_row_count) {
    Entry& entry = entries_[hashes_[evicted_count_++]];
    evictable_row_count_ -= entry.evictable_row_count;
    if (!entry.is_pinned) entry.calls = Calls();
  }
}

TableCall& ResultCache::find_or_compute(sqlite3* db, const Signature& function,
                                        std::span<const Cell> arguments) {
  if (last_call_ != nullptr && last_call_->has_arguments(arguments)) return *last_call_;
  last_call_ = nullptr;
  const std::uint64_t hash = hash_arguments(arguments);
  const auto known = entries_.find(hash);
  const bool is_repeated = known != entries_.end();
  for (std::size_t i = 0; is_repeated && i < known->second.calls.size(); ++i) {
    TableCall& call = *known->second.calls[i];
    if (call.has_arguments(arguments)) return *(last_call_ = &call);
  }

  evict_oldest();
  auto call = std::make_unique<TableCall>(db, function, arguments);
  Entry& entry = entries_[hash];
  entry.is_pinned = is_repeated;
  if (!is_repeated) {
    hashes_.push_back(hash);
    evictable_row_count_ += entry.evictable_row_count = call->result().size();
  }
  return *(last_call_ = entry.calls.emplace_back(std::move(call)).get());
}

}  // namespace covary
