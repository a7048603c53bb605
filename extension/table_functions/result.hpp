// What a table function returns, and how it declares its result columns.
#pragma once

#include <algorithm>
#include <memory>
#include <tuple>

#include "statistics/report.hpp"

namespace covary {

class Result : public HostAllocated {
 public:
  virtual ~Result() = default;
  virtual std::size_t size() const = 0;
  Figure figure(std::size_t row, std::size_t column) {
    if (column != note_column || diagnostics.empty()) return get_value(row, column);
    return get_note(row);
  }

  Figure event;             // that was used, for a query that asks
  Diagnostics diagnostics;  // which end the note of every row
  // The indexes of `note`, and of `group_value` in a function that takes group_by.
  std::size_t note_column = 0;
  std::size_t group_column = 0;

 private:
  virtual Figure get_value(std::size_t row, std::size_t column) = 0;

  [[gnu::noinline]] Figure get_note(std::size_t row) {
    const Figure value = get_value(row, note_column);
    const String* note = std::get_if<String>(&value.value);
    return {note != nullptr ? concat(*note, Diagnostics::separator, diagnostics.render())
                            : diagnostics.render()};
  }
};

// One row that has only a note.
class NoteResult final : public Result {
 public:
  explicit NoteResult(Diagnostic note) { diagnostics.add(std::move(note)); }
  std::size_t size() const override { return 1; }

 private:
  Figure get_value(std::size_t /*row*/, std::size_t /*column*/) override { return {}; }
};

struct ColumnDeclaration {
  std::string_view name;
  std::string_view type;
};

template <class Row>
struct ResultColumn : ColumnDeclaration {
  // The getter captures nothing, and returns anything that to_figure() takes.
  template <class Getter>
  constexpr ResultColumn(std::string_view column_name, std::string_view sql_type, Getter /*getter*/)
      : ColumnDeclaration{column_name, sql_type},
        value([](const Row& row) { return to_figure(Getter()(row)); }) {}

  Figure (*value)(const Row&);
};

template <class... Arrays>
constexpr auto joined(const Arrays&... arrays) {
  return std::apply([](const auto&... each) { return std::array{each...}; },
                    std::tuple_cat(arrays...));
}

// If there is no `note`, it is the index at which a function that takes group_by gets one.
template <const auto& Columns>
inline constexpr auto note_index = static_cast<std::size_t>(
    std::ranges::find_if(Columns, [](const auto& column) { return column.name == "note"; }) -
    Columns.begin());

// `rows` has size() and operator[], which may work a row out only when it is asked for.
template <const auto& Columns, class Rows>
std::unique_ptr<Result> result_of(Rows rows, Figure event = {}) {
  class Of final : public Result {
   public:
    explicit Of(Rows&& all) : rows_(std::move(all)) {}
    std::size_t size() const override { return rows_.size(); }

   private:
    Figure get_value(std::size_t row, std::size_t column) override {
      return column < Columns.size() ? Columns[column].value(rows_[row]) : Figure();
    }

    Rows rows_;
  };
  auto result = std::make_unique<Of>(std::move(rows));
  result->event = std::move(event);
  result->note_column = note_index<Columns>;
  return result;
}

}  // namespace covary
