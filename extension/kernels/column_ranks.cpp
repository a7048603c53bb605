#include "kernels/column_ranks.hpp"

#include <cmath>

#include "base/wide_vectors.hpp"
#include "statistics/spearman.hpp"

namespace covary {
namespace {

// A product of two ranks is under 2^56, so a short block of them adds up in 64 bits.
constexpr std::size_t dot_block = 128;
constexpr std::size_t block_rows = 1024;

Int128 dot(std::span<const std::int32_t> a, std::span<const std::int32_t> b) {
  return with_wide_vectors([=] {
    Int128 sum = 0;
    for (std::size_t start = 0; start < a.size(); start += dot_block) {
      std::int64_t part = 0;
      for (std::size_t i = start; i < std::min(start + dot_block, a.size()); ++i) {
        part += std::int64_t{a[i]} * b[i];
      }
      sum += part;
    }
    return sum;
  });
}

// Unlike std::popcount, this is vectorised (Warren, Hacker's Delight, 5-1).
std::int32_t count_bits(std::uint32_t bits) {
  bits -= bits >> 1 & 0x5555'5555;
  bits = (bits & 0x3333'3333) + (bits >> 2 & 0x3333'3333);
  bits = (bits + (bits >> 4)) & 0x0f0f'0f0f;
  bits += bits >> 8;
  return static_cast<std::int32_t>((bits + (bits >> 16)) & 0x3f);
}

}  // namespace

Pairs collect_pairs(const Column& a, const Column& b) {
  Pairs pairs;
  pairs.rows.reserve(a.size());
  for (std::size_t row = 0; row < a.size(); ++row) {
    if (a.is_missing(row) || b.is_missing(row)) continue;
    pairs.rows.add(a.key(row), b.key(row), a.get_count(row));
    pairs.n += a.get_count(row);
  }
  return pairs;
}

ColumnRanks::ColumnRanks(const SortedColumn& values) : size_(static_cast<Count>(values.size())) {
  if (values.column().has_counts()) {
    counted_ = &values.column();
    values.for_each_run([&](SortedColumn::Run run) {
      const auto count = static_cast<Count>(run.size());
      powers_.add(centred_rank(static_cast<Count>(run.start), count, size_), count);
    });
    return;
  }
  centred_.resize(values.column().size());
  is_missing_.resize(centred_.size());
  for (Id row = 0; row < centred_.size() && values.size() < centred_.size(); ++row) {
    if (!values.column().is_missing(row)) continue;
    is_missing_[row] = true;
    missing_rows_.push_back(row);
  }
  RankPowers powers;  // in registers, unlike a member
  const Count n = size();
  // for_each_run() would make a Spearman matrix take a tenth longer.
  for (std::size_t index = 0, end = 0; index < values.rows().size();) {
    const auto rows = values.rows();
    for (end = index + 1; end < rows.size() && rows[end].key == rows[index].key;) ++end;
    const auto count = static_cast<Count>(end - index);
    const Count rank = centred_rank(static_cast<Count>(index), count, n);
    powers.add_small(rank, count);
    values.cancellation().advance(end - index);
    for (; index < end; ++index) {
      prefetch_ahead(index, rows.size(), [&](std::size_t later) {
        prefetch(centred_[SortedColumn::get_row(rows[later])]);
      });
      centred_[SortedColumn::get_row(rows[index])] = static_cast<Rank>(rank);
    }
  }
  powers_ = powers;
}

Count ColumnRanks::overlap(const ColumnRanks& a, const ColumnRanks& b) {
  return a.size() - std::count_if(b.missing_rows_.begin(), b.missing_rows_.end(),
                                  [&](Id row) { return !a.is_missing_[row]; });
}

// A column's ranks once some rows are gone. Each row that goes moves the centred ranks above it
// down by 1, and those below it up by 1.
//
// The rank plus n is a place on a line of 2n bits, on which a tie of c rows owns c bits on either
// side. A row that goes sets one on each side, so a rank moves by the number of rows gone, less the
// bits before it. A table of the moves themselves would be 8 times as large, and miss the cache.
class ColumnRanks::Reranked {
 public:
  Reranked(const ColumnRanks& ranks, std::span<const Id> rows)
      : n_(static_cast<Rank>(ranks.size())),
        words_(static_cast<std::size_t>(2 * n_ / word_bits + 1)) {
    // In a loop of its own, so that the waits for memory overlap.
    Vector<Rank> places(rows.size());
    std::size_t count = 0;
    for (const Id row : rows) {
      places[count] = ranks.centred_[row] + n_;
      count += ranks.is_missing_[row] ? 0U : 1U;
    }
    LabelCounts ties;
    for (const Rank place : std::span(places).first(count)) {
      const bool is_tied = (word_at(place).bits & bit_at(place)) != 0;
      const auto earlier =
          static_cast<Rank>(is_tied ? ties[ties.add(Label::integer(place), 1)].count : 0);
      for (const Rank side : {place - earlier - 1, place + earlier})
        word_at(side).bits |= bit_at(side);
    }
    auto gone = static_cast<Rank>(count);
    for (Word& word : words_) word.move = std::exchange(gone, gone - count_bits(word.bits));
  }

  // Of a block of the old ranks.
  void translate(std::span<const Rank> ranks, std::span<Rank, block_rows> moved) const {
    const Rank n = n_;  // in a register, unlike a member
    std::array<Word, block_rows> words;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < ranks.size(); ++i)
      words[i] = words_[static_cast<std::uint32_t>(ranks[i] + n) / word_bits];
    for (std::size_t i = 0; i < ranks.size(); ++i)
      moved[i] = ranks[i] + words[i].move - count_bits(words[i].bits & (bit_at(ranks[i] + n) - 1));
  }

 private:
  struct Word {
    std::uint32_t bits;
    Rank move;  // of a rank at its first bit
  };
  static constexpr int word_bits = 32;

  Word& word_at(Rank place) { return words_[static_cast<std::size_t>(place) / word_bits]; }
  static std::uint32_t bit_at(Rank place) { return 1U << (place & (word_bits - 1)); }

  Rank n_;
  Vector<Word> words_;
};

ColumnRanks::Joint ColumnRanks::join(const ColumnRanks& a, const ColumnRanks& b,
                                     Cancellation& cancellation) {
  if (a.counted_ != nullptr && b.counted_ != nullptr) {
    Pairs pairs = collect_pairs(*a.counted_, *b.counted_);
    const Count n = pairs.n;
    return {n, compute_rank_variation(std::move(pairs), cancellation)};
  }
  cancellation.advance(a.centred_.size());
  if (a.missing_rows_ == b.missing_rows_)
    return {a.size(),
            {a.powers_.squares(), b.powers_.squares(), Exact(dot(a.centred_, b.centred_))}};
  const Reranked new_a(a, b.missing_rows_);
  const Reranked new_b(b, a.missing_rows_);
  Int128 xx = 0;
  Int128 yy = 0;
  Int128 xy = 0;
  with_wide_vectors([&] {
    std::array<Rank, block_rows> x;
    std::array<Rank, block_rows> y;
    std::array gaps{a.missing_rows_.begin(), b.missing_rows_.begin()};
    for (std::size_t start = 0; start < a.centred_.size(); start += block_rows) {
      const std::size_t size = std::min(block_rows, a.centred_.size() - start);
      new_a.translate({&a.centred_[start], size}, x);
      new_b.translate({&b.centred_[start], size}, y);
      for (std::size_t i = 0; const ColumnRanks* each : {&a, &b}) {
        for (auto& gap = gaps[i++]; gap != each->missing_rows_.end() && *gap < start + size; ++gap)
          x[*gap - start] = y[*gap - start] = 0;
      }
      xx += dot({x.data(), size}, x);
      yy += dot({y.data(), size}, y);
      xy += dot({x.data(), size}, y);
    }
  });
  return {overlap(a, b), {Exact(xx), Exact(yy), Exact(xy)}};
}

// On the shared rows, ranking afresh moves no rank by more than the number of rows that go. That
// limits how far each vector of ranks can turn, and so how far the angle between the two can close.
bool ColumnRanks::may_exceed(const ColumnRanks& a, const ColumnRanks& b, double limit,
                             Cancellation& cancellation) {
  if (a.counted_ != nullptr) return true;
  cancellation.advance(a.centred_.size());
  const Count n = overlap(a, b);
  double turn = 0;
  double lengths = 1;
  for (const auto& [one, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    Int128 squares = one->powers_.get_small_squares();
    for (const Id row : other->missing_rows_) {
      squares -= Count{one->centred_[row]} * one->centred_[row];
    }
    const double length = std::sqrt(static_cast<double>(squares));
    const double movement =
        static_cast<double>(one->size() - n) * std::sqrt(static_cast<double>(n));
    if (movement >= length) return true;
    turn += std::asin(movement / length);
    lengths *= length;
  }
  constexpr double rounding = 1e-6;
  const double cosine = std::abs(static_cast<double>(dot(a.centred_, b.centred_))) / lengths;
  return std::acos(std::min(1.0, cosine)) - turn < std::acos(limit) + rounding;
}

}  // namespace covary
