#include "models/association/level_means.hpp"

#include "columns/excluded_columns.hpp"
#include "columns/names.hpp"

namespace covary {
namespace {

// Maps a column's values into [-4, 4], so that their powers neither overflow nor lose an offset.
struct Scaling {
  explicit Scaling(const Column& column) {
    std::uint64_t low = std::numeric_limits<std::uint64_t>::max();
    std::uint64_t high = 0;
    for (const std::uint64_t key : column.keys()) {
      low = std::min(low, key);
      high = Column::is_missing_key(key) ? high : std::max(high, key);
    }
    const double min = OrderKey::to_double(low);
    const double max = OrderKey::to_double(high);
    factor = std::ldexp(1.0, -std::ilogb(std::max({-min, max, 0x1p-1000})));
    origin = std::clamp(0.0, min, max);
  }
  double apply(OrderKey key) const {
    return (OrderKey::to_double(key.key) * factor - origin * factor) + key.remainder * factor;
  }

  double factor;
  double origin;
};

}  // namespace

template <class Visitor>
void LevelMeans::for_each_row(const Dataset& data, Cancellation& cancellation,
                              Visitor visit) const {
  const Column& values = data.columns[0];
  const Column& labels = data.columns[1];
  for_each_index(values.size(), cancellation, [&](std::size_t row) {
    if (!labels.is_missing(row) && !values.is_missing(row))
      visit(row, indexes_[labels.label_id(row)]);
  });
}

LevelMeans::LevelMeans(const Dataset& data, bool uses_ranks, Cancellation& cancellation) {
  const Column& values = data.columns[0];
  const Column& labels = data.columns[1];
  Vector<Count> missing_counts(labels.labels().size());
  for (std::size_t row = 0; values.missing() > 0 && row < values.size(); ++row) {
    if (values.is_missing(row) && !labels.is_missing(row))
      missing_counts[labels.label_id(row)] += values.get_count(row);
  }
  indexes_.resize(missing_counts.size());
  Vector<String> empty_levels;
  for_each_in_label_order(labels.labels(), cancellation, [&](const LabelCounts::Entry& label) {
    const Id id = labels.labels().id_of(label);
    indexes_[id] = static_cast<Id>(levels_.size());
    if (label.count == missing_counts[id]) {
      empty_levels.push_back(describe(label.key));
    } else {
      levels_.push_back({label.key, label.count - missing_counts[id], missing_counts[id]});
    }
  });
  const std::uint64_t row_count = values.count_observations();
  diagnostics.add(describe_missing_rows(values.missing(), row_count, values.name()));
  diagnostics.add(describe_missing_rows(labels.missing(), row_count, labels.name()));
  if (!empty_levels.empty())
    diagnostics.add(DiagnosticCode::levels_without_values, list_some(empty_levels));
  if (levels_.size() < 2)
    throw UndefinedResultError(quote(labels.name()),
                               " has fewer than 2 levels in the rows that have a value",
                               diagnostics.empty() ? "" : "; ", diagnostics.render());

  if (uses_ranks) {
    set_mean_ranks(data, cancellation);
  } else if (!data.weights.are_sampling()) {
    sum_values(data, cancellation);
  } else if (!data.outcomes.empty()) {
    set_weighted_means(data, Vector<double>(data.outcomes.begin(), data.outcomes.end()), 0, 1,
                       cancellation);
  } else {
    const Scaling scaling(values);
    Vector<double> scaled(values.size());
    for (std::size_t row = 0; row < values.size(); ++row)
      scaled[row] = scaling.apply(values.key(row));
    set_weighted_means(data, scaled, scaling.origin, WideFloat(1) / scaling.factor, cancellation);
  }
}

void LevelMeans::sum_values(const Dataset& data, Cancellation& cancellation) {
  const Column& values = data.columns[0];
  sums_.resize(levels_.size());
  for_each_row(data, cancellation, [&](std::size_t row, Id level) {
    sums_[level].add(
        data.outcomes.empty() ? values.number(row).dyadic() : Dyadic{data.outcomes[row], 0},
        values.get_count(row));
  });
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    cancellation.advance(64);
    Level& level = levels_[i];
    const WideFloat sum = sums_[i].sum.total().rounded();
    level.mean = sum / level.n;
    level.df = level.n - 1;
    if (!data.outcomes.empty()) {
      level.event_count = std::llround(sum.to_double());
    } else if (level.n > 1) {
      level.variance =
          ErrorOfMean(sums_[i].scaled_variation(level.n).rounded() / level.n, level.n).variance;
    }
  }
  if (data.outcomes.empty()) compute_skewness(data, cancellation);
}

void LevelMeans::compute_skewness(const Dataset& data, Cancellation& cancellation) {
  struct Cubes {
    double mean;
    double factor;
    double sum = 0;
  };
  const Column& values = data.columns[0];
  const Scaling scaling(values);
  Vector<Cubes> cubes;
  for (const Level& level : levels_) {
    const double deviation =
        (sqrt(level.variance.value_or(0) * (level.n - 1)) * scaling.factor).to_double();
    cubes.push_back({((level.mean - scaling.origin) * scaling.factor).to_double(),
                     deviation > 1e-300 ? 1 / deviation : 0});
  }
  for_each_row(data, cancellation, [&](std::size_t row, Id level) {
    const double deviation =
        (scaling.apply(values.key(row)) - cubes[level].mean) * cubes[level].factor;
    cubes[level].sum +=
        static_cast<double>(values.get_count(row)) * deviation * deviation * deviation;
  });
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    if (cubes[i].factor > 0) levels_[i].skewness = cubes[i].sum / static_cast<double>(levels_[i].n);
  }
}

// Domain means, with their linearised variances (Lumley 2010, section 2.5).
void LevelMeans::set_weighted_means(const Dataset& data, std::span<const double> values,
                                    WideFloat origin, WideFloat unit, Cancellation& cancellation) {
  struct Sums {
    double first_value = 0;  // from which the others are measured, so that a constant is exact
    double weight = 0;
    double sum = 0;
    double squares = 0;
    Count row_count = 0;
  };
  const Weights& weights = data.weights;
  Vector<Sums> sums(levels_.size());
  for_each_row(data, cancellation, [&](std::size_t row, Id level) {
    if (weights[row] == 0) return;
    if (sums[level].row_count == 0) sums[level].first_value = values[row];
    sums[level].row_count += weights.get_count(row);
    sums[level].weight += weights[row];
    sums[level].sum += weights[row] * (values[row] - sums[level].first_value);
  });
  for_each_row(data, cancellation, [&](std::size_t row, Id level) {
    Sums& total = sums[level];
    const double score = weights.get_unit_weight(row) / total.weight *
                         (values[row] - total.first_value - total.sum / total.weight);
    total.squares += weights.get_frequency(row) * score * score;
  });
  const auto n = static_cast<double>(data.columns[0].count_observations());
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    if (sums[i].row_count == 0)
      throw UndefinedResultError("every row of the level ", describe(levels_[i].label),
                                 " has a weight of 0");
    levels_[i].mean = origin + unit * (sums[i].first_value + sums[i].sum / sums[i].weight);
    levels_[i].df = sums[i].row_count - 1;
    if (levels_[i].df > 0) levels_[i].variance = square(unit) * (sums[i].squares * n / (n - 1));
  }
}

// Dunn (1964). With weights, the ranks are shares of the total weight (Lumley and Scott 2013).
void LevelMeans::set_mean_ranks(const Dataset& data, Cancellation& cancellation) {
  const Column& labels = data.columns[1];
  const Weights& weights = data.weights;
  const SortedColumn sorted(data.columns[0], {}, cancellation);
  Vector<double> ranks(labels.size());
  double total = 0;
  double untied = 0;  // Σ over the runs of size × rows before × rows up to its end
  sorted.for_each_run([&](SortedColumn::Run run) {
    double size = 0;
    for (const SingleRow& value : sorted.get_rows(run)) {
      if (const Id row = SortedColumn::get_row(value); !labels.is_missing(row))
        size += weights[row];
    }
    for (const SingleRow& value : sorted.get_rows(run))
      ranks[SortedColumn::get_row(value)] = total + size / 2;
    untied += size * total * (total + size);
    total += size;
  });
  if (weights.are_sampling())
    return set_weighted_means(data, ranks, 0, WideFloat(1) / total, cancellation);
  Vector<ExactSum> sums(levels_.size());
  for_each_row(data, cancellation, [&](std::size_t row, Id level) {
    sums[level].add(Number::real(ranks[row]).dyadic(), weights.get_count(row));
  });
  // The ranks' sum of squares is (n³ - Σ size³) / 12, and that is untied / 4 without cancellation.
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    levels_[i].mean = sums[i].total().rounded() / levels_[i].n + 0.5;
    levels_[i].variance = WideFloat(untied / 4 / (total - 1)) / levels_[i].n;
  }
}

WideFloat LevelMeans::compute_difference(Id a, Id b) const {
  if (sums_.empty()) return levels_[a].mean - levels_[b].mean;
  return ExactSum::scaled_difference(levels_[b].n, sums_[a].sum, levels_[a].n, sums_[b].sum)
             .rounded() /
         (Int128{levels_[a].n} * levels_[b].n);
}

void LevelMeans::create_strata(const Dataset& data, Cancellation& cancellation) {
  const Column& values = data.columns[0];
  const Scaling scaling(values);
  Vector<Vector<CountedRow>> rows(levels_.size());
  for_each_row(data, cancellation, [&](std::size_t row, Id level) {
    // Sparse values come in long runs.
    const std::uint64_t key = OrderKey::of_double(scaling.apply(values.key(row)));
    if (rows[level].empty() || rows[level].back().key != key) rows[level].push_back({key, 0, 0});
    rows[level].back().count += values.get_count(row);
  });
  Vector<Stratum> distinct;
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    sort_by_key<CountedRow>(rows[i], cancellation);
    distinct.clear();
    for (const CountedRow& row : std::exchange(rows[i], {})) {
      const double value = OrderKey::to_double(row.key);
      if (distinct.empty() || distinct.back().mean != value) distinct.push_back({0, value});
      distinct.back().count += static_cast<double>(row.count);
    }
    levels_[i].strata = covary::create_strata(distinct, cancellation);
  }
}

}  // namespace covary
