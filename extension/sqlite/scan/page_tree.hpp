// The pages of a database file, and the leaves of one table's b-tree in order.
#pragma once

#include "sqlite/scan/leaf_run.hpp"

namespace covary {

using PageNumber = std::uint32_t;

class PageFile {
 public:
  PageFile(const DatabaseFile& file, Cancellation cancellation);

  std::size_t get_page_size() const { return page_size_; }
  std::uint64_t get_file_size() const { return file_.size; }

  // A sound table has no page twice, so the file's size bounds each walk.
  void start_walk() { visits_left_ = page_count_; }
  void visit(PageNumber number) {
    expect(visits_left_-- > 0);
    cancellation_.advance(page_size_ / 4);
    expect(is_valid(number));
  }

  // Returns how many of these pages, from the first, can be read with one system call.
  std::size_t count_neighbours(std::span<const PageNumber> pages) const;
  // Appends the pages from `first` to `last`.
  void read(PageNumber first, PageNumber last, Buffer<std::uint8_t>& out) const;

 private:
  bool is_valid(PageNumber number) const {
    return number > 1 && number <= page_count_ && number != lock_page_;
  }

  const DatabaseFile& file_;
  Cancellation cancellation_;
  std::size_t page_size_;
  std::uint64_t page_count_;
  std::uint64_t visits_left_ = 0;
  PageNumber lock_page_;  // it has no data, and cannot be read on Windows
};

class LeafCursor {
 public:
  static constexpr std::uint8_t leaf_page_type = 13;

  LeafCursor(PageFile& file, PageNumber root);

  // One leaf stands for all those under its parent, so about one page in 200 is read.
  std::uint64_t estimate_row_count();
  void rewind();
  // The current leaf and those that follow it under the same parent. Empty at the end.
  std::span<const PageNumber> get_leaves();
  void advance() { file_.visit(path_.back().pages[path_.back().next++]); }

 private:
  struct Level {
    Vector<PageNumber> pages;
    std::size_t next = 0;
  };

  // Reads the page into `page_`. Returns its children, of which a leaf has none.
  Vector<PageNumber> read_children(PageNumber number);
  std::uint64_t estimate_row_count(std::span<const PageNumber> pages, std::size_t depth);

  PageFile& file_;
  PageNumber root_;
  std::size_t leaf_depth_ = 0;
  Vector<Level> path_;
  Buffer<std::uint8_t> page_;
};

}  // namespace covary
