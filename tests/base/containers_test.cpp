// The radix sort and the hash table, against the standard library's.
#include <algorithm>
#include <map>
#include <set>

#include "base/key_sort.hpp"
#include "summaries/row_store.hpp"
#include "support/random.hpp"
#include "values/label_counts.hpp"

namespace covary {

TEST_SUITE_BEGIN("unit");

TEST_CASE("sort_by_key sorts keys of any spread, and loses no row") {
  testing::Random random(1);
  const auto key_of_style = [&](int style, std::uint64_t index) -> std::uint64_t {
    if (style == 0) return random.bits();
    if (style == 1) return random.bits() % 3;
    if (style == 2) return random.bits() >> random.below(64);
    if (style == 3) return OrderKey::of_double(random.bell());
    if (style == 4) return random.one_in(1000) ? random.bits() : 7;
    return ~index;
  };
  for (const std::size_t size : {0U, 1U, 2U, 16U, 17U, 256U, 257U, 1000U, 5000U, 300'000U}) {
    for (int style = 0; style < 6; ++style) {
      std::vector<std::uint64_t> keys;
      std::vector<SingleRow> rows;
      rows.reserve(size);
      for (std::uint64_t i = 0; i < size; ++i) {
        rows.push_back({keys.emplace_back(key_of_style(style, i)), i});
      }
      Cancellation never;
      sort_by_key<SingleRow>(rows, never);
      std::vector<bool> seen(size);
      for (const SingleRow& row : rows) seen[row.other] = row.key == keys[row.other];
      CHECK(std::ranges::find(seen, false) == seen.end());
      CHECK(std::ranges::is_sorted(rows, [](SingleRow a, SingleRow b) { return a.key < b.key; }));
    }
  }
}

TEST_CASE("a tally follows keys that come and go") {
  testing::Random random(2);
  for (const int key_count : {5, 40, 3000}) {
    LabelCounts tally;
    std::map<std::string, Count> expected;
    for (int step = 0; step < 30'000; ++step) {
      const int key = random.below(key_count);
      const std::string text =
          std::string(static_cast<std::size_t>(key % 30), '.') + std::to_string(key);
      const Count change = expected.contains(text) && !random.one_in(3) ? -1 : 1;
      const Id id = tally.add(Label::bytes(Label::Type::text, text), change);
      REQUIRE(tally[id].count == (expected[text] += change));
      if (expected[text] == 0) expected.erase(text);
    }
    std::map<std::string, Count> actual;
    tally.for_each(
        [&](const auto& entry) { actual[std::string(entry.key.as_bytes())] = entry.count; });
    CHECK(actual == expected);
    CHECK(tally.size() == expected.size());
    CHECK(tally.id_limit() <= static_cast<std::size_t>(key_count));
  }
}

TEST_CASE("labels are sorted, however much of them is shared") {
  testing::Random random(3);
  for (const std::size_t shared : {0U, 3U, 7U, 16U, 200U}) {
    for (const bool has_number : {false, true}) {
      LabelCounts tally;
      std::set<std::string> expected;
      for (int i = 0; i < 500; ++i) {
        std::string text(shared, 'x');
        for (int size = random.below(12); size > 0; --size) text += random.one_in(2) ? '\0' : 'x';
        tally.add(Label::bytes(Label::Type::text, *expected.insert(text).first), 1);
      }
      std::vector<std::string> in_order(expected.begin(), expected.end());
      if (has_number) {
        tally.add(Label::integer(7), 1);
        in_order.insert(in_order.begin(), "a number");
      }
      std::vector<std::string> actual;
      Cancellation never;
      for_each_in_label_order(tally, never, [&](const auto& entry) {
        actual.emplace_back(entry.key.is_number() ? "a number" : entry.key.as_bytes());
      });
      CHECK(actual == in_order);
    }
  }
}

TEST_CASE("a row store can let go of a row that is not its oldest") {
  RowStore store;
  const auto key = [](std::int64_t value) { return OrderKey::of(Number::integer(value)); };
  for (const std::int64_t value : {1, 2, 3, 4, 5}) store.add(key(value), key(-value), 1);
  store.add(key(3), key(-3), -1);
  Cancellation never;
  std::vector<double> left;
  std::move(store).consume(never, [&](auto rows) {
    for (const auto& row : rows) left.push_back(OrderKey{row.key, 0}.number().as_double());
  });
  std::ranges::sort(left);
  CHECK(left == std::vector<double>{1, 2, 4, 5});
}

TEST_SUITE_END();

}  // namespace covary
