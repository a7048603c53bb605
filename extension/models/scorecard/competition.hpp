// Several effects on one quadratic approximation of the likelihood, each judged given the others.
//
// The matrix holds the information about all terms, and their scores, once the effects that are in
// have been integrated out. Letting one in or out, or changing its variances, updates the matrix by
// that effect's rank and never inverts it (Tipping and Faul 2003).
#pragma once

#include "base/execution_context.hpp"
#include "models/scorecard/effect.hpp"
#include "numeric/linear/panels.hpp"

namespace covary {

class Competition {
 public:
  struct Entrant {
    const FineBins* bins;
    Effect* effect;  // not large
  };

  // By row: the information, and that times the working response. All start out.
  Competition(Vector<Entrant> entrants, std::span<const double> information,
              std::span<const double> responses, ExecutionContext context);

  // Learns its variances beside the others, and returns the evidence for it.
  double judge(std::size_t entrant);
  // By bin, if it were in as last judged.
  Vector<double> estimate(std::size_t entrant) const;
  const Vector<double>& information_of(std::size_t entrant) const { return by_bin_[entrant]; }
  void let_in(std::size_t entrant, bool is_in);

 private:
  double at(std::size_t i, std::size_t j) const {
    return matrix_[std::min(i, j) * stride_ + std::max(i, j)];
  }
  // Its block, with its scores in a last column.
  SweptMatrix<double> block_of(std::size_t entrant) const;
  // The same as if it were out.
  SweptMatrix<double> block_without(std::size_t entrant) const;

  Vector<Entrant> entrants_;
  Cancellation& cancellation_;
  Vector<std::size_t> starts_;  // of each one's terms; the last is the scores' place
  std::size_t stride_;
  Vector<double> matrix_;             // its upper triangle
  Vector<Vector<double>> variances_;  // with which each is in, or 0
  Vector<Vector<double>> by_bin_;     // each one's information
  Panels left_;
  Panels right_;
};

}  // namespace covary
