// Plain vectors as a source, so that models can be run without SQLite.
#pragma once

#include <string>
#include <vector>

#include "execution/partition.hpp"
#include "execution/source_options.hpp"

namespace covary {

class VectorSource final : public Source {
 public:
  // NaN is missing.
  VectorSource(std::initializer_list<std::pair<const char*, std::vector<double>>> columns) {
    for (const auto& [name, values] : columns) {
      names_.emplace_back(name);
      values_.push_back(values);
    }
  }

  const String& name() const override { return names_[0]; }
  std::span<const String> column_names() const override { return names_; }
  bool was_direct() const override { return false; }

  void scan(std::span<const std::size_t> columns, MorselScheduler& scheduler) override {
    for (std::size_t row = 0; row < values_[0].size();) {
      Morsel& morsel = scheduler.acquire();
      morsel.row_count = std::min(morsel.max_row_count, values_[0].size() - row);
      RecordBatch* batch = nullptr;
      for (const std::size_t end = row + morsel.row_count; row < end; ++row) {
        if (batch == nullptr) batch = &morsel.add_batch();
        for (std::size_t i = 0; i < columns.size(); ++i) {
          const double value = values_[columns[i]][row];
          batch->set(
              i, std::isnan(value) ? Cell() : Cell{Cell::Type::number, Number::real(value), {}});
        }
        if (batch->end_row()) batch = nullptr;
      }
      if (!scheduler.submit()) return;
    }
  }

  // The first column is the target.
  SourceOptions input() {
    SourceOptions result;
    result.source = this;
    result.target = 0;
    return result;
  }
  // Of the specified source options, which input() has created.
  static TrainingData read_sample(const SourceOptions& options, ExecutionContext context) {
    Dataset data = read_dataset(options.create_model_request(), context);
    return create_training_data(data, {}, context.cancellation);
  }
  Dataset read_all(ExecutionContext context) {
    const SourceOptions options = input();
    return read_dataset(options.create_training_request(options.get_predictors()), context);
  }
  TrainingData sample(ExecutionContext context) {
    Dataset data = read_all(context);
    return create_training_data(data, {}, context.cancellation);
  }

 private:
  std::vector<String> names_;
  std::vector<std::vector<double>> values_;
};

struct ModelFixture {
  Cancellation never;
  ExecutionContext context{never};
};

// An absent result is near nothing.
inline bool is_near(std::optional<double> actual, double expected, double tolerance = 1e-9) {
  return actual && std::abs(*actual - expected) <= tolerance * std::max(1.0, std::abs(expected));
}

// Returns compute(i) for i from 0.
template <class Compute>
std::vector<double> generate_column(int row_count, Compute compute) {
  std::vector<double> values(static_cast<std::size_t>(row_count));
  std::ranges::generate(values, [&, i = 0] mutable { return static_cast<double>(compute(i++)); });
  return values;
}

// 30 of the 40 rows with x = 1 are events, and 10 of the 40 with x = 0. `noise` halves each cell.
inline VectorSource create_two_by_two() {
  const auto x = generate_column(80, [](int i) { return i < 40; });
  return {{"y", generate_column(80, [](int i) { return i < 30 || i >= 70; })},
          {"noise", generate_column(80, [](int i) { return i % 2; })},
          {"x", x},
          {"copy", x}};
}

}  // namespace covary
