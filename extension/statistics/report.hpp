// What a statistic says about a summary: named figures, or the reason why there are none.
//
// One function serves both spellings of a statistic. For the one-number form the report keeps
// only the figure asked for, and is_answered() lets the function stop as soon as it has that.
#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <string_view>
#include <variant>

#include "base/diagnostics.hpp"
#include "base/failure.hpp"
#include "numeric/distributions/tails.hpp"
#include "numeric/wide_float.hpp"
#include "values/label.hpp"

namespace covary {

// Null, or a number.
using Scalar = std::variant<std::monostate, Count, double>;

struct Field;
struct Figure;
using FigureList = Vector<Figure>;
using Fields = Vector<Field>;

// A value that is written already. A report's long lists are, which spares a Figure for each cell.
struct JsonText {
  String text;
};

struct Figure {
  std::variant<std::monostate, Count, double, String, OwnedLabel, FigureList, Fields, JsonText>
      value;
};

struct Field {
  std::string_view key;
  Figure figure;
};

inline Figure figure_of(const Scalar& scalar) {
  return std::visit([](auto value) { return Figure{value}; }, scalar);
}

inline Figure to_figure(const Diagnostics& diagnostics) {
  return diagnostics.empty() ? Figure() : Figure{diagnostics.render()};
}

template <class Value>
Figure to_figure(Value value) {
  if constexpr (requires { value.has_value(); }) {
    return value ? to_figure(*value) : Figure();
  } else if constexpr (std::is_same_v<Value, Figure>) {
    return value;

  } else if constexpr (std::is_same_v<Value, Number>) {
    return value.is_integer() ? Figure{value.as_integer()} : Figure{value.as_double()};
  } else if constexpr (std::is_integral_v<Value>) {
    return {static_cast<Count>(value)};
  } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
    return {String(std::move(value))};
  } else {
    return {std::move(value)};
  }
}

// One member of something that may be absent, or what one of its methods returns.
template <class Whole, class Part>
auto part_of(const std::optional<Whole>& whole, Part part) {
  return whole ? std::optional(std::invoke(part, *whole)) : std::nullopt;
}

class Report {
 public:
  enum class Detail { result_only, full };

  // `result_key` names the figure that the one-number form returns.
  Report(std::string_view result_key, Detail detail, Cancellation cancellation = {})
      : result_key_(result_key), is_full_(detail == Detail::full), cancellation_(cancellation) {}

  // Adds keys, separated by spaces, that are null until set.
  void declare(std::string_view keys) {
    if (is_full_) declare_each(keys);
  }

  [[gnu::always_inline]] void set(std::string_view key, double value) { set_scalar(key, value); }
  [[gnu::always_inline]] void set(std::string_view key, WideFloat value) {
    if (wants(key)) set_scalar(key, value.to_double());
  }
  template <std::integral Integer>
  [[gnu::always_inline]] void set(std::string_view key, Integer value) {
    set_scalar(key, static_cast<Count>(value));
  }
  void set(std::string_view key, const char* text) {
    if (is_full_) set(key, Figure{String(text)});
  }
  void set(std::string_view key, Figure figure);

  void set_p_value(Tail tail) {
    set("p_value", tail.p);
    set("log10_p", tail.log10_p);
  }

  // Says why the statistic stops here. The reason is dropped if the result is already set.
  void undefined(std::string_view reason) {
    if (is_full_ && !has_result()) set("reason", Figure{String(reason)});
  }

  bool is_full() const { return is_full_; }
  [[gnu::always_inline]] bool wants(std::string_view key) const {
    return is_full_ || key == result_key_;
  }
  bool is_answered() const { return !is_full_ && has_result(); }

  const Scalar& result() const { return result_; }
  const Fields& fields() const { return fields_; }

  Cancellation& cancellation() { return cancellation_; }

 private:
  bool has_result() const { return result_.index() != 0; }
  void declare_each(std::string_view keys);
  Figure& figure_at(std::string_view key);
  void set_field(std::string_view key, Scalar value);

  template <class T>
  [[gnu::always_inline]] void set_scalar(std::string_view key, T value) {
    if (key == result_key_) result_ = value;
    if (is_full_) set_field(key, value);
  }

  std::string_view result_key_;
  bool is_full_;
  Cancellation cancellation_;
  Scalar result_;
  Fields fields_;
  std::size_t next_field_ = 0;
};

}  // namespace covary
