#include "sqlite/scan/table_pages.hpp"

#include "sqlite/scan/page_tree.hpp"

namespace covary {
namespace {

// Reads leaves into morsels. It runs on the calling thread, so it looks at few of their bytes.
class MorselReader {
 public:
  MorselReader(const DatabaseFile& file, const TableLayout& layout, Cancellation cancellation)
      : file_(file, cancellation),
        cursor_(file_, layout.root_page),
        format_(std::allocate_shared<RecordFormat>(
            Allocator<RecordFormat>(), RecordDecoder(layout.columns), file_.get_page_size(),
            std::min<std::size_t>(layout.longest_record, INT32_MAX))) {}

  std::size_t estimate_row_count() {
    return static_cast<std::size_t>(cursor_.estimate_row_count());
  }

  // Finding the records that overflow takes a look at every row, which most tables can be spared.
  void seek(std::size_t row, bool gathers_overflow) {
    cursor_.rewind();
    next_cell_ = 0;
    last_rowid_.reset();
    gathers_overflow_ = false;
    constexpr std::size_t step = 4096;
    for (Morsel skipped; row > 0; row -= skipped.row_count) {
      skipped.max_row_count = std::min(row, step);
      expect(read(skipped));
    }
    gathers_overflow_ = gathers_overflow;
  }

  // Returns false if there are no more rows.
  bool read(Morsel& morsel, std::size_t max_bytes = Morsel::max_bytes) {
    if (!morsel.encoded) morsel.encoded = std::make_unique<LeafRun>();
    auto& run = static_cast<LeafRun&>(*morsel.encoded);
    run.format = format_;
    run.previous_rowid = last_rowid_;
    run.leaves.clear();
    run.pages.clear();
    run.overflow.clear();
    run.overflow_ends.clear();
    morsel.is_encoded = true;
    morsel.row_count = 0;
    while (morsel.row_count < morsel.max_row_count &&
           run.pages.size() + run.overflow.size() < max_bytes && !cursor_.get_leaves().empty())
      read_neighbours(morsel, run);
    run.pages.resize(run.pages.size() + spare_bytes);
    run.overflow.resize(run.overflow.size() + spare_bytes);
    return morsel.row_count > 0;
  }

 private:
  // A leaf that the morsel ends in is read again for the next one.
  void read_neighbours(Morsel& morsel, LeafRun& run) {
    const std::size_t page_size = file_.get_page_size();
    std::span<const PageNumber> leaves = cursor_.get_leaves();
    const std::size_t needed_count =
        (morsel.max_row_count - morsel.row_count + next_cell_) / cells_per_leaf_ + 1;
    leaves =
        leaves.first(file_.count_neighbours(leaves.first(std::min(leaves.size(), needed_count))));
    const std::size_t start = run.pages.size();
    run.pages.reserve(std::bit_ceil(
        start + (leaves.back() - leaves[0] + std::size_t{1}) * page_size + spare_bytes));
    file_.read(leaves[0], leaves.back(), run.pages);
    neighbours_ = {leaves[0], run.pages.span().subspan(start)};

    for (const PageNumber number : leaves) {
      const std::size_t offset = start + (number - leaves[0]) * page_size;
      const Bytes page = &run.pages[offset];
      const CellList cells(page, page_size, LeafRun::leaf_header_size);
      expect(page[0] == LeafCursor::leaf_page_type && next_cell_ < cells.size());
      const std::size_t end =
          std::min(cells.size(), next_cell_ + morsel.max_row_count - morsel.row_count);
      run.leaves.push_back({offset, next_cell_, end});
      for (std::size_t i = next_cell_; gathers_overflow_ && i < end; ++i) {
        const RecordCell cell(cells[i], page + page_size);
        if (cell.size > format_->get_max_local_size()) gather_overflow(cell, page + page_size, run);
      }
      morsel.row_count += end - next_cell_;
      cells_per_leaf_ = cells.size();
      next_cell_ = end % cells.size();
      if (next_cell_ == 0) cursor_.advance();
      if (morsel.row_count < morsel.max_row_count && number != leaves.back() &&
          run.overflow.size() < Morsel::max_bytes)
        continue;
      last_rowid_ = RecordCell(cells[end - 1], page + page_size).rowid;
      return;
    }
  }

  Bytes read_overflow_page(PageNumber number) {
    file_.visit(number);
    const std::size_t offset = (number - neighbours_.first) * file_.get_page_size();
    if (offset < neighbours_.second.size()) return &neighbours_.second[offset];
    overflow_page_.clear();
    file_.read(number, number, overflow_page_);
    return overflow_page_.begin();
  }

  // Copies the record's start, following its chain of overflow pages only as far as needed.
  void gather_overflow(const RecordCell& cell, Bytes page_end, LeafRun& run) {
    const std::size_t page_size = file_.get_page_size();
    expect(cell.size <= format_->max_record_size && cell.size <= file_.get_file_size());
    const std::size_t min_local = (page_size - 12) * 32 / 255 - 23;
    const std::size_t filling_pages = min_local + (cell.size - min_local) % (page_size - 4);
    const std::size_t local = filling_pages <= page_size - 35 ? filling_pages : min_local;
    expect(std::cmp_less_equal(local + 4, page_end - cell.payload));

    const std::size_t start = run.overflow.size();
    const auto append = [&](Bytes bytes, std::size_t size) {
      run.overflow.extend(size + spare_bytes);
      run.overflow.resize(run.overflow.size() - spare_bytes);
      std::copy_n(bytes, size, run.overflow.end() - size);
    };
    append(cell.payload, local);
    auto next_page = big_endian<PageNumber>(cell.payload + local);
    const auto gather_up_to = [&](std::uint64_t size) {
      expect(size <= cell.size);
      while (run.overflow.size() - start < size) {
        const Bytes page = read_overflow_page(next_page);
        next_page = big_endian<PageNumber>(page);
        append(page + 4, std::min<std::size_t>(
                             page_size - 4, to_index(cell.size) - (run.overflow.size() - start)));
      }
    };
    Bytes header = cell.payload;
    const std::uint64_t header_size = read_varint(header, cell.payload + local);
    gather_up_to(header_size);
    gather_up_to(format_->decoder.get_required_size(
        run.overflow.span().subspan(start, to_index(header_size))));
    run.overflow_ends.push_back(run.overflow.size());
  }

  PageFile file_;
  LeafCursor cursor_;
  std::shared_ptr<const RecordFormat> format_;
  bool gathers_overflow_ = false;
  std::size_t next_cell_ = 0;  // in the cursor's leaf
  std::size_t cells_per_leaf_ = 1;
  std::optional<std::int64_t> last_rowid_;
  std::pair<PageNumber, std::span<const std::uint8_t>> neighbours_;  // that were read last
  Buffer<std::uint8_t> overflow_page_;
};

// Returns false if the rows cannot be decoded, and throws if they differ.
bool decode_again(MorselReader& reader, const Morsel& expected) {
  Morsel actual;
  actual.column_count = expected.column_count;
  actual.max_row_count = expected.row_count;
  expect(reader.read(actual, 8 * Morsel::max_bytes));
  if (!actual.encoded->decode(actual)) return false;
  expect(std::ranges::equal(actual.get_batches(), expected.get_batches()));
  return true;
}

}  // namespace

bool scan_table_pages(const DatabaseFile& file, const TableLayout& layout,
                      Cancellation cancellation, const Morsel* last, MorselScheduler& scheduler) {
  try {
    MorselReader reader(file, layout, cancellation);
    scheduler.estimated_row_count = reader.estimate_row_count();
    for (const bool gathers_overflow : {false, true}) {
      reader.seek(last != nullptr ? last->first_row : scheduler.drain(), gathers_overflow);
      if (last != nullptr && !decode_again(reader, *last)) continue;
      last = nullptr;
      std::size_t end_row = 0;
      bool is_at_end = false;
      do {
        Morsel& morsel = scheduler.acquire();
        is_at_end = !reader.read(morsel);
        end_row = morsel.first_row + morsel.row_count;
      } while (!is_at_end && scheduler.submit());
      if ((scheduler.drain() == end_row && is_at_end) || scheduler.is_stopped()) return true;
    }
  } catch (const PageFormatError&) {
    return false;
  }
  return false;
}

}  // namespace covary
