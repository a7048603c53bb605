#include "summaries/states.hpp"

#include "base/key_sort.hpp"

namespace covary {
namespace {

// Whether n rows could have these sums. It stops short of asking whether doubles could.
struct ColumnSums {
  ColumnSums(Count rows, const Exact& total, const Exact& total_of_squares)
      : n(rows), sum(total), squares(total_of_squares), variation(n * squares - sum * sum) {}
  ColumnSums(Count rows, const PowerSums& sums)
      : ColumnSums(rows, sums.sum.total(), sums.squares.total()) {}

  static ColumnSums read(StateReader& in, Count rows) {
    const Exact sum = in.read_sum(1);
    return {rows, sum, in.read_sum(2)};
  }

  bool is_possible() const {
    if (n == 0) return sum.is_zero() && squares.is_zero();
    return n == 1 ? variation.is_zero() : !variation.is_negative();
  }

  // Cauchy-Schwarz, which holds with equality for two rows, since they lie on a line.
  bool is_possible_with(const ColumnSums& other, const Exact& products) const {
    if (n == 0) return products.is_zero();
    const Exact joint = n * products - sum * other.sum;
    // The leading digits mostly settle it, and spare the longest products.
    constexpr double beyond_rounding = 1 + 0x1p-50;
    if (n > 2 &&
        square(joint.rounded()) * beyond_rounding < variation.rounded() * other.variation.rounded())
      return true;
    const Exact slack = variation * other.variation - joint * joint;
    return n <= 2 ? slack.is_zero() : !slack.is_negative();
  }

  void add_to(PowerSums& sums) const {
    sums.sum.add(sum, 1);
    sums.squares.add(squares, 1);
  }

  Count n;
  Exact sum;
  Exact squares;
  Exact variation;
};

bool is_possible(const ColumnSums& first, const ColumnSums& second, const Exact& products) {
  return first.is_possible() && second.is_possible() && first.is_possible_with(second, products);
}

// Each pair of columns by itself. The fit checks them all together.
bool is_possible(const CrossProducts& sums) {
  const auto column = [&](std::size_t i) {
    return ColumnSums(sums.n, sums.sums[i].total(), sums.products[triangle_index(i, i)].total());
  };
  for (std::size_t i = 0; i < sums.columns(); ++i) {
    const ColumnSums first = column(i);
    if (!first.is_possible()) return false;
    for (std::size_t j = 0; j < i; ++j) {
      if (!first.is_possible_with(column(j), sums.products[triangle_index(i, j)].total())) {
        return false;
      }
    }
  }
  return true;
}

void write_power_sums(const PowerSums& sums, StateWriter& out) {
  out.write_sum(sums.sum.total());
  out.write_sum(sums.squares.total());
}

// Returns each id's place in the list.
Buffer<Id, 16> write_labels(const LabelCounts& labels, StateWriter& out,
                            Cancellation& cancellation) {
  Buffer<Id, 16> places;
  places.resize(labels.id_limit());
  out.write_size(labels.size());
  Id place = 0;
  for_each_in_label_order(labels, cancellation, [&](const LabelCounts::Entry& label) {
    out.write_label(label.key);
    places[labels.id_of(label)] = place++;
  });
  return places;
}

struct ListedLabel {
  Label label;
  Count total;  // of its cells
};
using LabelList = Buffer<ListedLabel, 16>;

LabelList read_labels(StateReader& in) {
  LabelList list;
  for (std::size_t left = in.read_size(); left > 0; --left) {
    const Label label = in.read_label();
    in.require(list.empty() || list.span().back().label < label);
    list.emplace_back(label, Count{0});
  }
  return list;
}

// Each label's id comes out as its place in the list.
void add_labels(const LabelList& list, LabelCounts& labels, StateReader& in) {
  for (const ListedLabel& listed : list) {
    in.cancellation().advance(16);
    in.require(listed.total > 0);
    labels.add(listed.label, listed.total);
  }
}

Count read_positive_count(StateReader& in) {
  const Count count = in.read_count();
  in.require(count > 0);
  return count;
}

}  // namespace

void refuse_total_count() {
  throw InputError("the counts add up to more than the limit of 2^53 rows");
}

void refuse_subtraction() {
  throw InputError("no rows could give what is left: the rows taken out were not all in the state");
}

Count checked_change(Count total, Count change) {
  if (total + change > max_count) refuse_total_count();
  if (total + change < 0) refuse_subtraction();
  return change;
}

void write_summary(const Moments& moments, StateWriter& out, Cancellation& /*cancellation*/) {
  out.write_count(moments.n);
  write_power_sums(moments.first, out);
  write_power_sums(moments.second, out);
  out.write_sum(moments.products.total());
}

void read_summary(StateReader& in, Moments& moments) {
  moments.n = in.read_count();
  const ColumnSums first = ColumnSums::read(in, moments.n);
  const ColumnSums second = ColumnSums::read(in, moments.n);
  const Exact products = in.read_sum(2);
  in.require(is_possible(first, second, products));
  first.add_to(moments.first);
  second.add_to(moments.second);
  moments.products.add(products, 1);
}

void subtract(Moments& moments, const Moments& part, Cancellation& cancellation) {
  moments.merge(part, cancellation, -1);
  if (!is_possible({moments.n, moments.first}, {moments.n, moments.second},
                   moments.products.total())) {
    refuse_subtraction();
  }
}

void write_summary(const Contingency& table, StateWriter& out, Cancellation& cancellation) {
  const auto rows = write_labels(table.rows, out, cancellation);
  const auto columns = write_labels(table.columns, out, cancellation);
  struct PlacedCell {
    std::uint64_t key;  // the row's place, then the column's
    Count count;
  };
  Buffer<PlacedCell, 16> cells;
  cells.reserve(table.cells.size());
  table.cells.for_each([&](const auto& cell) {
    cells.emplace_back(std::uint64_t{rows[cell.key.row]} << 32 | columns[cell.key.column],
                       cell.count);
  });
  sort_by_key(cells.span(), cancellation);
  out.write_size(cells.size());
  for (const PlacedCell& cell : cells) {
    out.write_size(cell.key >> 32);
    out.write_size(static_cast<Id>(cell.key));
    out.write_count(cell.count);
  }
}

void read_summary(StateReader& in, Contingency& table) {
  LabelList rows = read_labels(in);
  LabelList columns = read_labels(in);
  std::pair<Count, Count> last{-1, 0};
  for (std::size_t left = in.read_size(); left > 0; --left) {
    const std::pair place{in.read_count(), in.read_count()};
    const Count count = read_positive_count(in);
    in.require(place > last && place.first < std::ssize(rows) &&
               place.second < std::ssize(columns));
    last = place;
    const Contingency::Place ids{static_cast<Id>(place.first), static_cast<Id>(place.second)};
    table.n += checked_change(table.n, count);
    rows[ids.row].total += count;
    columns[ids.column].total += count;
    table.cells.add(ids, count);
  }
  add_labels(rows, table.rows, in);
  add_labels(columns, table.columns, in);
}

void subtract(Contingency& table, const Contingency& part, Cancellation& cancellation) {
  part.cells.for_each([&](const auto& cell) {
    cancellation.advance(16);
    if (table.count_of(part.rows[cell.key.row].key, part.columns[cell.key.column].key) <
        cell.count) {
      refuse_subtraction();
    }
  });
  table.merge(part, cancellation, -1);
}

void write_summary(const Groups& summary, StateWriter& out, Cancellation& cancellation) {
  out.write_size(summary.groups.size());
  for_each_in_label_order(summary.groups, cancellation, [&](const Groups::Group& group) {
    out.write_label(group.key);
    out.write_count(group.count);
    write_power_sums(group.payload, out);
  });
}

void read_summary(StateReader& in, Groups& summary) {
  std::optional<Label> last;
  for (std::size_t left = in.read_size(); left > 0; --left) {
    const Label label = in.read_label();
    const ColumnSums group = ColumnSums::read(in, read_positive_count(in));
    in.require((!last || *last < label) && group.is_possible());
    last = label;
    group.add_to(summary.add_group(label, checked_change(summary.n, group.n)));
  }
}

// Group by group, since one that empties can no longer be found to be checked.
void subtract(Groups& summary, const Groups& part, Cancellation& cancellation) {
  part.groups.for_each([&](const Groups::Group& group) {
    cancellation.advance(64);
    const Count remaining = summary.groups.count_of(group.key) - group.count;
    if (remaining < 0) refuse_subtraction();
    PowerSums& sums = summary.add_group(group.key, -group.count);
    sums.add(group.payload, -1);
    if (!ColumnSums(remaining, sums).is_possible()) refuse_subtraction();
  });
}

// With no rows the number of columns may be unknown, so it is always left out.
void write_summary(const CrossProducts& sums, StateWriter& out, Cancellation& /*cancellation*/) {
  out.write_count(sums.n);
  if (sums.n == 0) return;
  out.write_size(sums.columns());
  for (const ExactSum& sum : sums.sums) out.write_sum(sum.total());
  for (const ExactSum& product : sums.products) out.write_sum(product.total());
}

void read_summary(StateReader& in, CrossProducts& sums) {
  sums.n = in.read_count();
  if (sums.n == 0) return;
  const std::size_t columns = in.read_size();
  in.require(columns >= 2 && columns <= CrossProducts::most_columns);
  sums.set_columns(columns);
  for (ExactSum& sum : sums.sums) sum.add(in.read_sum(1), 1);
  for (ExactSum& product : sums.products) product.add(in.read_sum(2), 1);
  in.require(is_possible(sums));
}

void subtract(CrossProducts& sums, const CrossProducts& part, Cancellation& cancellation) {
  sums.merge(part, cancellation, -1);
  if (!is_possible(sums)) refuse_subtraction();
}

}  // namespace covary
