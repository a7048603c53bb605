#include "models/association/cross_table.hpp"

namespace covary {

namespace {

// The mean weight of a unit of weight, in a level and outside it, mixed as their shares of the
// variance of the level's centred indicator. It is 1 for weights of 1.
double compute_weight_factor(WeightSums level, WeightSums total) {
  const double share = level.sum / total.sum;
  return (1 - share) * level.squares / level.sum +
         share * std::max(0.0, total.squares - level.squares) / (total.sum - level.sum);
}

// The variance is the linearised one, at independence. At the observed shares it would be far too
// small for an empty cell.
std::optional<double> compute_weighted_residual(const CrossCell::Weighted& cell) {
  const auto& [observed, row, column, total, unit] = cell;
  const double p = row.sum / total.sum;
  const double q = column.sum / total.sum;
  const double variance = total.sum * p * (1 - p) * q * (1 - q) *
                          compute_weight_factor(row, total) * compute_weight_factor(column, total) *
                          total.sum / total.squares;
  return variance > 0 ? std::optional((observed - total.sum * p * q) / std::sqrt(variance))
                      : std::nullopt;
}

}  // namespace

double CrossCell::compute_expected() const {
  if (weighted)
    return weighted->row.sum / weighted->total.sum * weighted->column.sum * weighted->unit;
  return (WideFloat(Int128{a->count} * b->count) / n).to_double();
}

// Haberman's adjusted residual, (O - E) / sqrt(E (1 - R/n) (1 - C/n)).
std::optional<double> CrossCell::compute_residual() const {
  if (weighted) return compute_weighted_residual(*weighted);
  const Int128 margins = Int128{a->count} * b->count;
  const WideFloat variance = WideFloat(margins) * (Int128{n - a->count} * (n - b->count)) / n;
  if (variance.is_zero()) return std::nullopt;
  return ((Int128{n} * observed - margins) / sqrt(variance)).to_double();
}

Count count_incomplete_pairs(const Dataset& data) {
  Count count = 0;
  for (std::size_t row = 0; row < data.columns[0].size(); ++row) {
    if (data.columns[0].is_missing(row) || data.columns[1].is_missing(row))
      count += data.columns[0].get_count(row);
  }
  return count;
}

CrossTable tabulate_columns(const Dataset& data, Cancellation& cancellation) {
  const Column& a = data.columns[0];
  const Column& b = data.columns[1];
  Contingency table;
  std::optional<TableWeights> weights;
  if (data.weights.are_sampling()) weights.emplace();
  // The table's ids by the columns', so that each label is looked up once.
  constexpr Id no_id = std::numeric_limits<Id>::max();
  Vector<Id> row_ids(a.labels().size(), no_id);
  Vector<Id> column_ids(b.labels().size(), no_id);
  const auto add_label = [](const Column& column, std::size_t row, Vector<Id>& ids,
                            LabelCounts& labels) {
    Id& id = ids[column.label_id(row)];
    if (id == no_id) return id = labels.add(column.value(row), column.get_count(row));
    labels[id].count += column.get_count(row);
    return id;
  };
  for_each_index(a.size(), cancellation, [&](std::size_t row) {
    if (a.is_missing(row) || b.is_missing(row) || data.weights[row] == 0) return;
    const Contingency::Place ids{add_label(a, row, row_ids, table.rows),
                                 add_label(b, row, column_ids, table.columns)};
    const Id cell = table.cells.add(ids, a.get_count(row));
    table.n += a.get_count(row);
    if (!weights) return;
    const double weight = data.weights.get_unit_weight(row);
    for (const auto& [sums, id] :
         {std::pair(&weights->cells, cell), std::pair(&weights->rows, ids.row),
          std::pair(&weights->columns, ids.column)}) {
      if (id == sums->size()) sums->emplace_back();
      (*sums)[id].add(weight, data.weights.get_frequency(row));
    }
    weights->total.add(weight, data.weights.get_frequency(row));
  });
  if (weights) weights->unit = data.weights.get_unit();
  return {std::move(table), cancellation, std::move(weights)};
}

CrossTable::CrossTable(Contingency table, Cancellation& cancellation,
                       std::optional<TableWeights> weights)
    : table_(std::move(table)),
      weights_(std::move(weights)),
      a_ids_(ids_in_label_order(table_.rows, cancellation)),
      b_ids_(ids_in_label_order(table_.columns, cancellation)) {
  if (std::uint64_t{a_ids_.size()} * b_ids_.size() > 100'000'000)
    throw InputError(
        "the table would have over 100,000,000 cells; for those that occur, use GROUP BY");
}

const CrossCell& CrossTable::operator[](std::size_t index) {
  if (std::exchange(index_, index) == index) return cell_;
  // Rows are read in order, and their labels and cells lie anywhere in memory.
  constexpr std::size_t burst = 64;
  if (index % burst == 0 && table_.cells.outgrows_cache()) {
    table_.cells.prefetch_keys(std::min(burst, size() - index), [&](std::size_t i) {
      const Contingency::Place place = place_of(index + i);
      prefetch(table_.rows[place.row]);
      prefetch(table_.columns[place.column]);
      return place;
    });
  }
  const Contingency::Place place = place_of(index);
  const std::optional<Id> id = table_.cells.find(place);
  cell_ = {&table_.rows[place.row], &table_.columns[place.column], id ? table_.cells[*id].count : 0,
           table_.n};
  if (weights_)
    cell_.weighted = {id ? weights_->cells[*id].sum : 0, weights_->rows[place.row],
                      weights_->columns[place.column], weights_->total, weights_->unit};
  return cell_;
}

}  // namespace covary
