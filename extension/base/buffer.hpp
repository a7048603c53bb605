// A growing array for state that is built row by row.
//
// Unlike std::vector, its first elements live inside it, so a small group allocates nothing, and
// it grows by realloc in steps of a quarter, so a large one never holds two copies. For that, T
// must survive being moved with memcpy: it may own memory, but not point into itself.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "base/memory.hpp"

namespace covary {

template <class T, std::size_t InlineSize = 0>
class Buffer {
 public:
  Buffer() noexcept : data_(inline_data()) {}
  Buffer(const Buffer&) = delete;
  Buffer(Buffer&& other) noexcept { take(other); }
  Buffer& operator=(const Buffer&) = delete;
  Buffer& operator=(Buffer&& other) noexcept {
    if (this != &other) {
      dispose();
      take(other);
    }
    return *this;
  }
  ~Buffer() { dispose(); }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& operator[](std::size_t index) { return data_[index]; }
  const T& operator[](std::size_t index) const { return data_[index]; }
  std::span<T> span() { return {data_, size_}; }
  std::span<const T> span() const { return {data_, size_}; }

  template <class... Arguments>
  void emplace_back(Arguments&&... arguments) {
    if (size_ == capacity_) [[unlikely]] {
      grow();
    }
    ::new (static_cast<void*>(end())) T{std::forward<Arguments>(arguments)...};
    ++size_;
  }

  // New elements are value-initialised.
  void resize(std::size_t size) {
    reserve(size);
    if (size > size_) {
      std::uninitialized_value_construct(end(), data_ + size);
    } else {
      std::destroy(data_ + size, end());
    }
    size_ = size;
  }

  // Adds elements that are for the caller to set.
  void extend(std::size_t count)
    requires std::is_trivial_v<T>
  {
    if (size_ + count > capacity_) reserve(std::max(size_ + count, capacity_ + capacity_ / 8));
    size_ += count;
  }

  void clear() {
    std::destroy(begin(), end());
    size_ = 0;
  }

  void assign(std::span<const T> values) {
    clear();
    reserve(values.size());
    std::uninitialized_copy(values.begin(), values.end(), data_);
    size_ = values.size();
  }

  void drop_front(std::size_t count) {
    std::move(data_ + count, end(), data_);
    resize(size_ - count);
  }

  void reserve(std::size_t capacity) {
    if (capacity <= capacity_) return;
    const bool was_inline = is_inline();
    void* block = reallocate(was_inline ? nullptr : data_, multiply_sizes(capacity, sizeof(T)));
    if (was_inline) copy_inline(block, data_);
    data_ = static_cast<T*>(block);
    capacity_ = capacity;
  }

  void shrink_to_fit() {
    if (size_ == capacity_ || size_ <= InlineSize) return;
    data_ = static_cast<T*>(reallocate(data_, size_ * sizeof(T)));
    capacity_ = size_;
  }

 private:
  static_assert(alignof(T) <= host_alignment);

  // It compares no pointers, so a Buffer without inline elements may itself be moved with memcpy.
  bool is_inline() const { return capacity_ == InlineSize; }
  T* inline_data() { return reinterpret_cast<T*>(storage_.data()); }

  void copy_inline(void* to, const void* from) const {
    if constexpr (InlineSize > 0) std::memcpy(to, from, size_ * sizeof(T));
  }

  [[gnu::noinline]] void grow() {
    constexpr std::size_t doubles_below = 128;
    reserve(capacity_ < doubles_below ? std::max<std::size_t>(4, 2 * capacity_)
                                      : capacity_ + capacity_ / 4);
  }

  void take(Buffer& other) noexcept {
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, InlineSize);
    data_ = std::exchange(other.data_, other.inline_data());
    if (is_inline()) {
      copy_inline(inline_data(), data_);
      data_ = inline_data();
    }
  }

  void dispose() noexcept {
    std::destroy(begin(), end());
    if (!is_inline()) release(data_);
  }

  T* data_;
  std::size_t size_ = 0;
  std::size_t capacity_ = InlineSize;
  alignas(T) std::array<std::byte, std::max<std::size_t>(1, InlineSize * sizeof(T))> storage_;
};

}  // namespace covary
