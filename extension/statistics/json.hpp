// Writes reports as JSON.
#pragma once

#include <cstring>

#include "statistics/report.hpp"

namespace covary {

// Doubles keep every digit, and infinity is 9e999, which SQLite reads back as infinity.
class JsonWriter {
 public:
  JsonWriter(Cancellation& cancellation, std::size_t usual_size) : cancellation_(cancellation) {
    grow(usual_size);
  }

  void write(std::monostate /*null*/) { put("null,"); }
  void write(Count value);
  void write(double value);
  void write(std::string_view text);
  void write(const OwnedLabel& label);
  void write(const JsonText& json);
  void write(const FigureList& list);
  void write(const Fields& fields);
  void write(const Figure& figure);

  // The key must need no escapes.
  template <class Value>
  [[gnu::always_inline]] void member(std::string_view key, const Value& value) {
    char* const start = extend(key.size() + 3);
    start[0] = start[key.size() + 1] = '"';
    start[key.size() + 2] = ':';
    std::memcpy(start + 1, key.data(), key.size());
    write(value);
  }
  // An array or an object, by its two brackets, with what `fill` writes.
  template <class Filler>
  void within(std::string_view brackets, Filler fill) {
    cancellation_.advance(32);
    put(brackets.substr(0, 1));
    fill();
    if (out_[used_ - 1] == ',') --used_;
    put(brackets.substr(1));
    put(",");
  }

  // After one value has been written.
  JsonText finish() && {
    out_.resize(used_ - 1);
    return {std::move(out_)};
  }

 private:
  [[gnu::always_inline]] char* extend(std::size_t size) {
    if (used_ + size > out_.size()) grow(size);
    return &out_[std::exchange(used_, used_ + size)];
  }
  [[gnu::always_inline]] void put(std::string_view text) {
    std::memcpy(extend(text.size()), text.data(), text.size());
  }
  void grow(std::size_t size);

  Cancellation& cancellation_;
  String out_;  // every value is followed by a comma, which a closing bracket takes back
  std::size_t used_ = 0;
};

String to_json(const Fields& fields, Cancellation cancellation);

String to_json(const FigureList& list, Cancellation cancellation);

}  // namespace covary
