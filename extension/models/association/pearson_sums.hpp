// Pearson's r for every pair of terms: in doubles, or exactly for pairs that doubles cannot
// resolve.
#pragma once

#include "execution/design_matrix_sink.hpp"
#include "kernels/rounded_moments.hpp"
#include "summaries/moments.hpp"

namespace covary {

// A summary for DesignMatrixSink.
class PearsonSums : public HostAllocated {
 public:
  static constexpr bool is_exact = false;
  using Workspace = RoundedMoments::Workspace;

  // Ordinary data need the defaults alone.
  struct Options {
    std::size_t term_count = 0;  // to which the rest applies
    Vector<double> origins;
    Vector<std::pair<std::size_t, std::size_t>> exact_pairs;
    bool has_means = false;  // as its origins
  };

  // Takes the origins from a plan's samples, unless the options have some.
  static void bind_options(Options& options, std::span<const Column> samples,
                           std::span<const Term> terms);

  PearsonSums(std::size_t term_count, const Options& options);

  void add(const TermRows& rows, Workspace& workspace, Cancellation& cancellation);
  void merge(PearsonSums& other, Cancellation& cancellation);

  // By triangle_index(). If some pair is not within 1e-12, it returns nothing, and changes the
  // options to those with which sums of the same rows will do better.
  std::optional<Vector<Correlation>> resolve(Options& options, Cancellation& cancellation);

 private:
  struct ExactPair {
    std::size_t i;
    std::size_t j;
    Moments moments;
  };

  std::size_t term_count_;
  RoundedMoments rounded_;
  Buffer<ExactPair> exact_;
};

// For rows in memory. feed(sums) adds all of them.
template <class Feed>
Vector<Correlation> correlate_stored_rows(std::size_t term_count, Cancellation& cancellation,
                                          Feed feed) {
  for (PearsonSums::Options options;;) {
    PearsonSums sums(term_count, options);
    feed(sums);
    if (auto pairs = sums.resolve(options, cancellation)) return std::move(*pairs);
  }
}

extern template class DesignMatrixSink<PearsonSums>;

}  // namespace covary
