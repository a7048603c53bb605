#include "execution/source.hpp"

#include <bit>

namespace covary {
namespace {

// A morsel's pages should fit the second-level cache. But a sink may combine a matrix of all pairs
// of columns after each one, which enough rows must pay for.
std::size_t choose_morsel_row_count(std::size_t source_column_count, std::size_t column_count) {
  constexpr std::size_t cell_count = 32'768;
  return std::bit_floor(
      std::max(std::clamp<std::size_t>(cell_count / source_column_count, 256, 4096),
               std::min<std::size_t>(4 * column_count, 1024)));
}

}  // namespace

bool scan_morsels(Source& source, std::span<const std::size_t> columns,
                  const MorselCallback& callback, ExecutionContext context) {
  if (columns.empty()) return true;
  MorselScheduler scheduler(columns.size(),
                            choose_morsel_row_count(source.column_names().size(), columns.size()),
                            callback, context);
  try {
    source.scan(columns, scheduler);
  } catch (const Interrupted&) {
    throw;
  } catch (...) {
    // The source has run ahead, so an error in the rows that it did submit comes first.
    scheduler.drain();
    if (!scheduler.is_stopped()) throw;
  }
  scheduler.drain();
  return !scheduler.is_stopped();
}

void scan_batches(Source& source, std::span<const std::size_t> columns,
                  const BatchCallback& callback, Cancellation& cancellation) {
  const auto consume = [&](const Morsel& morsel, MorselTask& /*task*/) {
    return std::ranges::all_of(morsel.get_batches(), std::cref(callback));
  };
  scan_morsels(source, columns, std::cref(consume), {cancellation});
}

}  // namespace covary
