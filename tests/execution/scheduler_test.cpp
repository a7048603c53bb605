// The morsel scheduler, on sources that are made of plain numbers.
#include <doctest/doctest.h>

#include <set>
#include <string>

#include "execution/source.hpp"

namespace covary {
namespace {

// Its one value in each row is the row's index. Its first reader cannot decode `undecodable_row`.
class CountingSource final : public Source {
 public:
  static constexpr std::size_t row_count = 400'000;

  const String& name() const override { return names_[0]; }
  std::span<const String> column_names() const override { return names_; }
  bool was_direct() const override { return false; }

  void scan(std::span<const std::size_t> /*columns*/, MorselScheduler& scheduler) override {
    submit_rows(scheduler, undecodable_row);
    resumed_row = scheduler.drain();
    if (!scheduler.is_stopped()) submit_rows(scheduler, row_count);
  }

  std::size_t undecodable_row = row_count;
  std::size_t failing_row = row_count;  // at which the source itself throws
  std::size_t resumed_row = 0;

 private:
  struct Rows final : EncodedRows {
    explicit Rows(std::size_t row) : undecodable_row(row) {}
    bool decode(Morsel& morsel) const override {
      RecordBatch* batch = nullptr;
      for (std::size_t row = morsel.first_row; row < morsel.first_row + morsel.row_count; ++row) {
        if (row == undecodable_row) return false;
        if (batch == nullptr) batch = &morsel.add_batch();
        batch->set(0, {Cell::Type::number, Number::integer(static_cast<Count>(row)), {}});
        if (batch->end_row()) batch = nullptr;
      }
      return true;
    }

    std::size_t undecodable_row;
  };

  void submit_rows(MorselScheduler& scheduler, std::size_t undecodable) const {
    do {
      Morsel& morsel = scheduler.acquire();
      if (morsel.first_row == row_count) return;
      morsel.row_count = std::min(morsel.max_row_count, row_count - morsel.first_row);
      if (morsel.first_row + morsel.row_count > failing_row) throw InputError("the source failed");
      morsel.encoded = std::make_unique<Rows>(undecodable);
      morsel.is_encoded = true;
    } while (scheduler.submit());
  }

  std::array<String, 1> names_{"a"};
};

std::string scan_with_workers(CountingSource& source, std::size_t workers,
                              const MorselCallback& callback) {
  Cancellation never;
  try {
    return scan_morsels(source, std::array<std::size_t, 1>{0}, callback, {never, workers})
               ? "complete"
               : "stopped";
  } catch (const InputError& error) {
    return error.what();
  }
}

bool contains_row(const Morsel& morsel, std::size_t row) {
  return row - morsel.first_row < morsel.row_count;
}

}  // namespace

TEST_SUITE_BEGIN("threads");

TEST_CASE("morsels and their order do not depend on the thread count, or on a change of reader") {
  std::set<std::vector<std::size_t>> boundaries;
  for (const std::size_t workers : {0U, 1U, 3U}) {
    for (const std::size_t undecodable_row :
         {CountingSource::row_count, std::size_t{0}, std::size_t{250'001}}) {
      CountingSource source;
      source.undecodable_row = undecodable_row;
      std::vector<std::size_t> first_rows;
      std::atomic<Count> sum = 0;
      const auto consume = [&](const Morsel& morsel, MorselTask& task) {
        for (const RecordBatch& batch : morsel.get_batches()) {
          for (std::size_t row = 0; row < batch.rows(); ++row)
            sum += batch.cell(0, row).number.as_integer();
        }
        task.wait_for_turn();
        first_rows.push_back(morsel.first_row);
        return true;
      };
      CHECK(scan_with_workers(source, workers, consume) == "complete");
      CHECK(sum == Count{399'999} * 400'000 / 2);  // each row once
      CHECK(std::ranges::is_sorted(first_rows));
      CHECK(source.resumed_row <= undecodable_row);
      CHECK(source.resumed_row + 4096 > undecodable_row);
      boundaries.insert(first_rows);
    }
  }
  CHECK(boundaries.size() == 1);
}

TEST_CASE("the first error in row order wins, though a later one is thrown sooner") {
  for (const std::size_t workers : {0U, 1U, 3U}) {
    CountingSource source;
    source.failing_row = 210'000;
    const auto fail_twice = [](const Morsel& morsel, MorselTask& /*task*/) {
      if (contains_row(morsel, 200'000)) {
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        throw InputError("first");
      }
      if (contains_row(morsel, 204'000)) throw InputError("second");
      return true;
    };
    CHECK(scan_with_workers(source, workers, fail_twice) == "first");
    CHECK(scan_with_workers(source, workers, [](const Morsel&, MorselTask&) { return true; }) ==
          "the source failed");
    // An error past the morsel that has stopped the scan is none.
    CHECK(scan_with_workers(source, workers, [](const Morsel& morsel, MorselTask&) {
            return !contains_row(morsel, 200'000);
          }) == "stopped");
  }
}

TEST_SUITE_END();

}  // namespace covary
