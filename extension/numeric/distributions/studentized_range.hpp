// The studentized range: the range of k normal means over an independent estimate of their standard
// error. Boost.Math lacks it.
#pragma once

#include <array>
#include <optional>

namespace covary {

// It keeps what it has worked out for this k, so it serves one thread.
class StudentizedRange {
 public:
  explicit StudentizedRange(double means) : means_(means) {}

  double tail(double q, double df);
  // The q whose tail is 5%.
  double critical_value(double df);

 private:
  static constexpr std::size_t piece_nodes = 16;
  static constexpr std::size_t piece_count = 20;  // each of width 1
  using Piece = std::array<double, piece_nodes>;

  // Where the standard error is known.
  double log_range_tail(double range);
  Piece fit_piece(std::size_t start) const;

  double means_;
  std::array<std::optional<Piece>, piece_count>
      pieces_;  // Chebyshev's coefficients of that function
};

}  // namespace covary
