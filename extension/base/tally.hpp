// Counts rows by key, in a hash table that gives each key a small, stable id.
//
// A key whose count falls to zero is forgotten and its id reused, so a sliding window holds only
// the keys in its frame. A handful of keys need no allocation.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>

#include "base/buffer.hpp"
#include "base/failure.hpp"
#include "base/integers.hpp"
#include "base/prefetch.hpp"

namespace covary {

using Id = std::uint32_t;

struct NoPayload {};

// A Payload must be back in its initial state by the time its key's count is zero.
template <class Key, class Payload = NoPayload, std::size_t InlineSize = 8>
class Tally {
 public:
  struct Entry {
    template <class View>
    explicit Entry(const View& view) : key(view) {}  // NOLINT(modernize-pass-by-value)

    Key key;
    Count count = 0;
    [[no_unique_address]] Payload payload;
  };

  Tally() { slots_.resize(inline_slots); }

  // `count` is not 0. A negative one takes out rows that were added.
  template <class View>
  [[gnu::always_inline]] Id add(const View& key, Count count) {
    const std::size_t slot = find_slot(key);
    const Id id = slots_[slot] == vacant ? insert(key, slot) : id_in(slot);
    entries_[id].count += count;
    if (count < 0 && entries_[id].count == 0) erase(slot);
    if (entries_[id].count == busy_count) [[unlikely]] {
      spread_out();
    }
    return id;
  }

  // Adds the other's counts, times a sign of 1 or -1, but not its payloads. Returns the ids here,
  // indexed by the ids there.
  template <class View>
  Buffer<Id, 16> merge(const Tally& other, Cancellation& cancellation, int sign) {
    Buffer<Id, 16> ids;
    ids.resize(other.id_limit());
    other.for_each([&](const Entry& entry) {
      cancellation.advance(16);
      ids[other.id_of(entry)] = add<View>(entry.key, sign * entry.count);
    });
    return ids;
  }

  // Look-ups then wait for memory, unless prefetch_keys() goes before them.
  bool outgrows_cache() const { return entries_.size() > cached_bytes / sizeof(Entry); }

  // Call it before looking up key_at(0) to key_at(size - 1). A look-up waits twice, for its slot
  // and for its entry, and this lets all keys wait together. Prefetching each key as it comes is
  // slower, because the address translations then wait one after another.
  template <class KeyAt>
  [[gnu::always_inline]] void prefetch_keys(std::size_t size, KeyAt key_at) const {
    for (std::size_t i = 0; i < size; ++i) {
      const std::uint64_t hash = key_at(i).hash();
      prefetch(slots_[wrap(hash)]);
      prefetch(slots_[wrap(hash + usual_probes - 1)]);
    }
    for (std::size_t i = 0; i < size; ++i) {
      // It guesses without a branch, which would be mispredicted as often as not.
      const std::uint64_t hash = key_at(i).hash();
      std::size_t found = 1;
      for (std::size_t probe = 0; probe < usual_probes; ++probe) {
        const Slot slot = slots_[wrap(hash + probe)];
        found = std::max(found, wrap(slot) * (tag_of(slot) == tag_of(hash)));
      }
      prefetch(entries_[found - 1]);
    }
  }

  template <class View>
  std::optional<Id> find(const View& key) const {
    const std::size_t slot = find_slot(key);
    return slots_[slot] == vacant ? std::nullopt : std::optional(id_in(slot));
  }

  template <class View>
  Count count_of(const View& key) const {
    const auto id = find(key);
    return id ? entries_[*id].count : 0;
  }

  Tally copy() const {
    Tally result;
    result.entries_.assign(entries_.span());
    result.slots_.assign(slots_.span());
    result.free_ids_ = free_ids_;
    return result;
  }

  // The number of keys.
  std::size_t size() const { return entries_.size() - free_ids_.size(); }
  // Every id is below this.
  std::size_t id_limit() const { return entries_.size(); }
  Entry& operator[](Id id) { return entries_[id]; }
  const Entry& operator[](Id id) const { return entries_[id]; }

  // The order depends on the order of the rows, so no result may depend on it.
  template <class Visitor>
  void for_each(Visitor visit) const {
    for (const Entry& entry : entries_) {
      if (entry.count != 0) visit(entry);
    }
  }
  Id id_of(const Entry& entry) const { return static_cast<Id>(&entry - entries_.begin()); }

 private:
  // An id + 1. The bits above, which no id needs, hold those of the key's hash: a tag that spares
  // most visits to other keys' entries.
  using Slot = std::uint32_t;

  static constexpr std::size_t cached_bytes = 1U << 20;
  static constexpr Count busy_count = 512;
  static constexpr std::size_t sparse_slots = 1U << 14;
  static constexpr std::size_t usual_probes = 3;
  static constexpr Slot vacant = 0;
  static constexpr std::size_t inline_slots = 4 * InlineSize;

  std::size_t wrap(std::uint64_t slot) const { return to_index(slot & (slots_.size() - 1)); }

  Slot tag_of(std::uint64_t bits) const { return static_cast<Slot>(bits - wrap(bits)); }
  Id id_in(std::size_t slot) const { return static_cast<Id>(wrap(slots_[slot]) - 1); }

  // Linear probing: the key's slot, or the vacant one where it belongs.
  template <class View>
  [[gnu::always_inline]] std::size_t find_slot(const View& key) const {
    const std::uint64_t hash = key.hash();
    std::size_t slot = wrap(hash);
    while (slots_[slot] != vacant &&
           !(tag_of(slots_[slot]) == tag_of(hash) && entries_[id_in(slot)].key == key)) {
      slot = wrap(slot + 1);
    }
    return slot;
  }

  template <class View>
  Id insert(const View key, std::size_t slot) {
    if (2 * size() >= slots_.size()) {
      rehash(slots_.size() * (slots_.size() < sparse_slots ? 4 : 2));
      slot = find_slot(key);
    }
    auto id = static_cast<Id>(entries_.size());
    if (free_ids_.empty()) {
      entries_.emplace_back(key);
    } else {
      id = free_ids_.back();
      entries_[id].key = Key(key);
      free_ids_.pop_back();
    }
    slots_[slot] = tag_of(key.hash()) | (id + 1);
    return id;
  }

  // A collision costs a mispredicted branch on every row of its key. So a table that proves busy
  // gets enough slots to make any collision unlikely, which a small group would have no time for.
  [[gnu::noinline]] void spread_out() {
    const std::uint64_t ideal = std::bit_ceil(std::uint64_t{8} * size() * size());
    const std::size_t slot_count = to_index(std::min<std::uint64_t>(ideal, sparse_slots));
    if (slot_count > slots_.size()) rehash(slot_count);
  }

  [[gnu::noinline]] void rehash(std::size_t slot_count) {
    Buffer<Slot, inline_slots> larger;
    larger.resize(slot_count);
    slots_ = std::move(larger);
    for (Id id = 0; id < entries_.size(); ++id) {
      prefetch_ahead(id, entries_.size(), [&](std::size_t later) {
        prefetch(slots_[wrap(entries_[later].key.hash())]);
      });
      if (entries_[id].count == 0) continue;
      const std::uint64_t hash = entries_[id].key.hash();
      std::size_t slot = wrap(hash);
      while (slots_[slot] != vacant) slot = wrap(slot + 1);
      slots_[slot] = tag_of(hash) | (id + 1);
    }
  }

  // Moves later keys back into the hole, so that probing still reaches them (Knuth, 6.4 R).
  void erase(std::size_t hole) {
    free_ids_.push_back(id_in(hole));
    for (std::size_t slot = wrap(hole + 1); slots_[slot] != vacant; slot = wrap(slot + 1)) {
      const std::size_t home = wrap(entries_[id_in(slot)].key.hash());
      if (wrap(slot - home) < wrap(slot - hole)) continue;
      slots_[hole] = slots_[slot];
      hole = slot;
    }
    slots_[hole] = vacant;
  }

  Buffer<Entry, InlineSize> entries_;
  Buffer<Slot, inline_slots> slots_;  // a power of two
  Vector<Id> free_ids_;
};

}  // namespace covary
