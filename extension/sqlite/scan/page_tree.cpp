#include "sqlite/scan/page_tree.hpp"

namespace covary {

PageFile::PageFile(const DatabaseFile& file, Cancellation cancellation)
    : file_(file), cancellation_(cancellation) {
  std::array<std::uint8_t, 100> header{};
  expect(file.read(0, header));
  const auto get_word = [&](std::size_t offset) {
    return big_endian<std::uint32_t>(&header[offset]);
  };
  const std::size_t stated_size = big_endian<std::uint16_t>(&header[16]);
  page_size_ = stated_size == 1 ? 65'536 : stated_size;
  const bool is_utf8 = get_word(56) == 1;
  const bool reserves_bytes = header[20] != 0;
  expect(std::memcmp(header.data(), "SQLite format 3", 16) == 0 && page_size_ >= 512 &&
         std::has_single_bit(page_size_) && is_utf8 && !reserves_bytes);
  page_count_ = file.size / page_size_;
  const bool states_count = get_word(28) != 0 && get_word(24) == get_word(92);
  if (states_count) page_count_ = std::min<std::uint64_t>(page_count_, get_word(28));
  lock_page_ = static_cast<PageNumber>((1U << 30) / page_size_ + 1);
}

std::size_t PageFile::count_neighbours(std::span<const PageNumber> pages) const {
  constexpr PageNumber max_step = 3;
  constexpr std::size_t max_bytes = 1U << 16;  // the most that every VFS reads at once
  std::size_t count = 1;
  for (; count < pages.size(); ++count) {
    const PageNumber next = pages[count];
    if (next <= pages[count - 1] || next - pages[count - 1] > max_step ||
        next - pages[0] >= max_bytes / page_size_ || next > page_count_ ||
        (pages[0] < lock_page_ && lock_page_ <= next))
      break;
  }
  return count;
}

void PageFile::read(PageNumber first, PageNumber last, Buffer<std::uint8_t>& out) const {
  expect(is_valid(first));
  const std::size_t size = (last - first + std::size_t{1}) * page_size_;
  out.extend(size);
  expect(file_.read((first - 1ULL) * page_size_, out.span().last(size)));
}

LeafCursor::LeafCursor(PageFile& file, PageNumber root) : file_(file), root_(root) {
  constexpr std::size_t max_depth = 16;
  file.start_walk();
  for (auto children = read_children(root); !children.empty();
       children = read_children(children[0]))
    expect(++leaf_depth_ <= max_depth);
}

Vector<PageNumber> LeafCursor::read_children(PageNumber number) {
  constexpr std::uint8_t interior_page_type = 5;
  constexpr std::size_t interior_header_size = 12;
  file_.visit(number);
  page_.clear();
  file_.read(number, number, page_);
  page_.resize(page_.size() + spare_bytes);
  const Bytes page = page_.begin();
  if (page[0] == leaf_page_type) return {};
  const CellList cells(page, file_.get_page_size(), interior_header_size);
  expect(page[0] == interior_page_type && cells.size() > 0);
  Vector<PageNumber> children(cells.size() + 1, big_endian<PageNumber>(page + 8));
  for (std::size_t i = 0; i < cells.size(); ++i) {
    children[i] = big_endian<PageNumber>(cells[i]);
    Bytes key = cells[i] + 4;
    read_varint(key, page + file_.get_page_size());
  }
  return children;
}

std::uint64_t LeafCursor::estimate_row_count(std::span<const PageNumber> pages, std::size_t depth) {
  if (depth == leaf_depth_) {
    expect(read_children(pages[(pages.size() - 1) / 2]).empty());
    return pages.size() *
           CellList(page_.begin(), file_.get_page_size(), LeafRun::leaf_header_size).size();
  }
  std::uint64_t row_count = 0;
  for (const PageNumber page : pages) {
    const Vector<PageNumber> children = read_children(page);
    expect(!children.empty());
    row_count += estimate_row_count(children, depth + 1);
  }
  return row_count;
}

std::uint64_t LeafCursor::estimate_row_count() {
  file_.start_walk();
  return std::min(estimate_row_count({&root_, 1}, 0), file_.get_file_size() / 6);
}

void LeafCursor::rewind() {
  file_.start_walk();
  path_.clear();
  path_.push_back({{root_}});
}

std::span<const PageNumber> LeafCursor::get_leaves() {
  while (!path_.empty()) {
    Level& level = path_.back();
    if (level.next == level.pages.size()) {
      path_.pop_back();
    } else if (path_.size() == leaf_depth_ + 1) {
      return std::span(level.pages).subspan(level.next);
    } else {
      Vector<PageNumber> children = read_children(level.pages[level.next++]);
      expect(!children.empty());
      path_.push_back({std::move(children)});
    }
  }
  return {};
}

}  // namespace covary
