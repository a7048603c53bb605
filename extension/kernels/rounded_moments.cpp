#include "kernels/rounded_moments.hpp"

#include <cmath>

namespace covary {
namespace {

constexpr std::size_t additions_between_totals = 256;
// Σd² may be this many times the spread about the mean. Beyond that, digits are lost.
constexpr double largest_cancellation = 16;
constexpr double largest_distance = 1e140;

void move_sum(Vector<double>& from, Vector<double>& to) {
  if (to.empty()) return from.swap(to);
  std::ranges::transform(from, to, to.begin(), std::plus<>());
  from.clear();
}

}  // namespace

void RoundedMoments::Sums::take(Sums& other) {
  count += std::exchange(other.count, 0);
  for (const auto part : {&Sums::products, &Sums::sums, &Sums::squares, &Sums::pair_counts,
                          &Sums::pair_sums, &Sums::pair_squares}) {
    move_sum(other.*part, this->*part);
  }
}

RoundedMoments::RoundedMoments(std::size_t column_count, std::span<const double> origins)
    : columns_(column_count), stride_(Panels::padded(column_count)) {
  for (std::size_t i = 0; i < std::min(column_count, origins.size()); ++i)
    columns_[i].origin = origins[i];
}

std::optional<double> RoundedMoments::find_origin(std::span<const double> values) {
  // The median of a few is typical enough, and a small group has little time to spend.
  constexpr std::size_t max_sample_size = 9;
  const std::size_t step = values.size() / max_sample_size + 1;
  Buffer<double, 2 * max_sample_size> sample;
  for (std::size_t start = 0; start < step && sample.size() < max_sample_size / 2; ++start) {
    for (std::size_t i = start; i < values.size(); i += step) {
      if (std::isfinite(values[i])) sample.emplace_back(values[i]);
    }
  }
  if (sample.empty()) return std::nullopt;
  // Tukey's ninther (1978) has no branch to mispredict.
  for (std::size_t i = 0; sample.size() < max_sample_size; ++i) sample.emplace_back(+sample[i]);
  const auto find_median = [](double a, double b, double c) {
    return std::max(std::min(a, b), std::min(std::max(a, b), c));
  };
  return find_median(find_median(sample[0], sample[3], sample[6]),
                     find_median(sample[1], sample[4], sample[7]),
                     find_median(sample[2], sample[5], sample[8]));
}

void RoundedMoments::centre(std::size_t column, const TermBlock& block, std::size_t rows,
                            bool has_missing, Workspace& workspace) {
  ColumnState& state = columns_[column];
  if (!state.origin) state.origin = find_origin(std::span(block.values).first(rows));
  const double origin = state.origin.value_or(0);
  double sum = 0;
  double squares = 0;
  bool is_in_range = true;
  for (std::size_t row = 0; row < rows; ++row) {
    double value = block.values[row] - origin;
    if (block.has_remainders) value += block.remainders[row];
    if (has_missing) {
      workspace.present(row, column) = std::isnan(value) ? 0 : 1;
      value = std::isnan(value) ? 0 : value;
      workspace.squares(row, column) = value * value;
    }
    const double size = value == 0 ? 1 : std::abs(value);
    is_in_range &= size < largest_distance && size > 1 / largest_distance;
    workspace.values(row, column) = value;
    sum += value;
    squares += value * value;
  }
  state.is_trusted = state.is_trusted && is_in_range;
  if (has_missing) return;
  recent_.sums[column] += sum;
  recent_.squares[column] += squares;
}

void RoundedMoments::add(const TermRows& block, Workspace& workspace, Cancellation& cancellation) {
  const std::span terms = block.terms;
  const std::size_t rows = block.size;
  auto& [values, squares, present] = workspace;
  if (values.panel_count() * Panels::width != stride_) values = Panels(stride_);
  static_assert(Panels::max_rows >= RecordBatch::max_rows);
  recent_.sums.resize(stride_);
  recent_.squares.resize(stride_);
  const bool has_missing = std::ranges::any_of(terms, &TermBlock::has_missing);
  if (has_missing && present.panel_count() != values.panel_count())
    squares = present = Panels(stride_);
  for (std::size_t i = 0; i < terms.size(); ++i) centre(i, terms[i], rows, has_missing, workspace);
  const auto add = [&](const Panels& a, const Panels& b, Part part, Vector<double>& matrix) {
    matrix.resize(stride_ * stride_);
    add_products(a, b, rows, part, matrix.data(), cancellation);
  };
  add(values, values, Part::upper_triangle, recent_.products);
  if (has_missing) {
    add(present, present, Part::upper_triangle, recent_.pair_counts);
    add(values, present, Part::whole, recent_.pair_sums);
    add(squares, present, Part::whole, recent_.pair_squares);
  } else {
    recent_.count += static_cast<double>(rows);
  }
  count_addition();
}

void RoundedMoments::count_addition() {
  if (++addition_count_ % additions_between_totals == 0) total_.take(recent_);
}

void RoundedMoments::merge(RoundedMoments& other) {
  for (std::size_t i = 0; i < columns_.size(); ++i)
    columns_[i].is_trusted = columns_[i].is_trusted && other.columns_[i].is_trusted;
  recent_.take(other.total_);
  recent_.take(other.recent_);
  other.addition_count_ = 0;
  count_addition();
}

void RoundedMoments::finish() {
  recent_.sums.resize(stride_);
  recent_.squares.resize(stride_);
  total_.take(recent_);
  recent_ = {};
}

bool RoundedMoments::SharedRows::has_cancelled() const {
  return n >= 2 && spread() * largest_cancellation < squares;
}

RoundedMoments::SharedRows RoundedMoments::shared_rows(std::size_t column,
                                                       std::size_t other) const {
  return {total_.count + at(total_.pair_counts, std::min(column, other), std::max(column, other)),
          total_.sums[column] + at(total_.pair_sums, column, other),
          total_.squares[column] + at(total_.pair_squares, column, other)};
}

Vector<double> RoundedMoments::find_better_origins() const {
  const auto has_mean = [&](std::size_t i) {
    return columns_[i].is_trusted && shared_rows(i, i).n > 0;
  };
  bool is_far = false;
  for (std::size_t i = 0; i < columns_.size(); ++i)
    is_far = is_far || (has_mean(i) && shared_rows(i, i).has_cancelled());
  Vector<double> means;
  for (std::size_t i = 0; is_far && i < columns_.size(); ++i) {
    const SharedRows all = shared_rows(i, i);
    means.push_back(columns_[i].origin.value_or(0) + (has_mean(i) ? all.sum / all.n : 0));
  }
  return means;
}

std::optional<Correlation> RoundedMoments::correlation(std::size_t i, std::size_t j) const {
  if (!columns_[i].is_trusted || !columns_[j].is_trusted) return std::nullopt;
  const SharedRows x = shared_rows(i, j);
  const SharedRows y = shared_rows(j, i);
  const double n = x.n;
  Correlation result{static_cast<Count>(n), {}, {}};
  if (n < 2 || x.squares == 0 || y.squares == 0) return result;
  if (x.has_cancelled() || y.has_cancelled()) return std::nullopt;
  const double joint = at(total_.products, i, j) - x.sum * (y.sum / n);
  const double variation = x.spread() * y.spread();
  const double r = i == j ? 1
                   : std::isnormal(variation)
                       ? joint / std::sqrt(variation)
                       : (joint / sqrt(WideFloat(x.spread()) * y.spread())).to_double();
  // Near ±1, p depends on digits of r that are not there. With more rows it underflows anyway.
  if (i != j && 1 - r * r < 1e-3 && n < 250) return std::nullopt;
  result.r = std::clamp(r, -1.0, 1.0);
  return result;
}

}  // namespace covary
