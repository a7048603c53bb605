// The normal equations square the condition number, which is harmless here: they are formed
// exactly, and solved by the sweep operator in a precision that has bits to spare.
#include "statistics/least_squares.hpp"

#include "numeric/double_double.hpp"
#include "numeric/linear/sweep.hpp"
#include "numeric/long_float.hpp"

namespace covary {
namespace {

// The matrix is by column of the summary, with the intercept last. It starts as already swept on
// the intercept, which is to say centred.
template <class Real>
SweptMatrix<Real> create_centred_matrix(const CrossProducts& sums, Cancellation& cancellation) {
  const std::size_t intercept = sums.columns();
  SweptMatrix<Real> matrix(intercept + 1);
  const Real share = Real(Exact(sums.n)).reciprocal();
  for (std::size_t i = 0; i < intercept; ++i) {
    cancellation.advance(i * sizeof(Real) * sizeof(Real) / 1024);
    for (std::size_t j = 0; j <= i; ++j) matrix(i, j) = Real(sums.scaled_covariation(i, j)) * share;
    matrix(intercept, i) = Real(sums.sums[i].total()) * share;
  }
  matrix(intercept, intercept) = -share;
  return matrix;
}

// Solves in 104 bits, and returns nothing unless an error bound shows every figure right to 2^-58.
//
// Gauss-Jordan elimination is forward stable (Higham 2002, section 14.4): the error of the
// solution, scaled to unit variances, is about k u κ times its norm. The condition number κ is at
// most k times the sum of the predictors' variance inflation factors, and that norm at most the
// sum's root.
std::optional<Fit> solve_well_conditioned(const CrossProducts& sums, Cancellation& cancellation) {
  constexpr std::size_t response = 0;
  const std::size_t intercept = sums.columns();
  const auto n = static_cast<double>(sums.n);
  if (std::cmp_less_equal(sums.n, intercept)) return std::nullopt;
  Buffer<double, 16> squares;  // about 0
  if (!sums.is_in_band()) return std::nullopt;
  for (std::size_t i = 0; i < intercept; ++i)
    squares.emplace_back(sums.products[triangle_index(i, i)].total().rounded().to_double());
  SweptMatrix<DoubleDouble> matrix = create_centred_matrix<DoubleDouble>(sums, cancellation);
  const auto get = [&](std::size_t i, std::size_t j) { return matrix(i, j).to_double(); };
  const DoubleDouble tss = matrix(response, response);
  Buffer<double, 16> variations;
  for (std::size_t i = 0; i < intercept; ++i) variations.emplace_back(get(i, i));

  Fit fit;
  for (std::size_t p = 1; p < intercept; ++p) {
    if (variations[p] == 0) continue;  // exactly constant
    if (!(get(p, p) > 0x1p-40 * std::abs(variations[p]))) return std::nullopt;
    matrix.sweep(p, cancellation);
    ++fit.df_model;
  }
  double inflation = 1;
  double offset =
      0;  // the uncentred counterpart, which bounds how far rounding could explain a term
  for (std::size_t p = 1; p < intercept; ++p) {
    if (variations[p] == 0) continue;
    inflation -= get(p, p) * variations[p];
    offset -= get(p, p) * squares[p];
  }
  const auto k = static_cast<double>(intercept);
  const double min_share = 0x1p-100 * k * k * inflation * std::sqrt(inflation) / 0x1p-58;
  const auto is_accurate = [&](double value, double scale) {
    return std::abs(value) > min_share * scale;
  };
  const double total = tss.to_double();
  const DoubleDouble ess = tss - matrix(response, response);
  bool is_certain =
      offset * rounding_of_fractions * k < 1e-3 && get(response, response) > 0 &&
      is_accurate(get(response, response), total * std::sqrt(inflation)) &&
      is_accurate(ess.to_double(), total * std::sqrt(inflation)) &&
      is_accurate(get(intercept, response), std::sqrt(squares[response] / n) +
                                                std::sqrt(-total * get(intercept, intercept) * k));
  fit.terms.resize(intercept);
  for (std::size_t p = 1; p <= intercept; ++p) {
    if (p < intercept && variations[p] == 0) continue;
    is_certain = is_certain && (p == intercept ||
                                is_accurate(get(p, response), std::sqrt(total / variations[p])));
    if (!is_certain) return std::nullopt;
    fit.terms[p % intercept] = {matrix(p, response).rounded(), -matrix(p, p).rounded()};
  }
  fit.tss = tss.rounded();
  fit.ess = ess.rounded();
  fit.rss = matrix(response, response).rounded();
  fit.df_residual = sums.n - 1 - fit.df_model;
  return fit;
}

template <std::size_t Limbs>
class NormalEquations {
 public:
  NormalEquations(const CrossProducts& sums, Cancellation& cancellation)
      : sums_(sums),
        cancellation_(cancellation),
        intercept_(sums.columns()),
        matrix_(create_centred_matrix<Real>(sums, cancellation)) {}

  Fit solve() {
    const Real tss = at(response, response);
    Fit fit;
    fit.terms.resize(intercept_);
    Buffer<bool, 16> is_swept;
    Buffer<WideFloat, 16> rounding;
    is_swept.resize(intercept_);
    rounding.resize(intercept_);
    for (std::size_t p = 1; p < intercept_; ++p) {
      // A predictor repeats earlier ones if their rounding and its own could make its residual.
      WideFloat noise = rounding[p] = squared_rounding(p);
      for (std::size_t j = 1; j < p; ++j) {
        if (is_swept[j]) noise = noise + square(at(p, j).rounded()) * rounding[j];
      }
      is_swept[p] = noise < checked_residual(p, fit.df_model);
      if (!is_swept[p]) continue;
      matrix_.sweep(p, cancellation_);
      ++fit.df_model;
    }
    fit.tss = tss.rounded();
    fit.rss = unless_noise(checked_residual(response, fit.df_model), fit.tss);
    fit.ess = unless_noise((tss - at(response, response)).rounded(), fit.tss);
    fit.terms[0] = term(intercept_, sqrt(uncentred_squares(response) / sums_.n));
    for (std::size_t p = 1; p < intercept_; ++p) {
      if (is_swept[p]) fit.terms[p] = term(p, sqrt(fit.tss * at(p, p).rounded()));
    }
    fit.df_residual = sums_.n - 1 - fit.df_model;
    return fit;
  }

 private:
  using Real = LongFloat<Limbs>;
  static constexpr std::size_t response = 0;

  // An exact fit, or an exact zero, comes out as rounding error far below anything in the data.
  static WideFloat unless_noise(WideFloat value, WideFloat scale) {
    constexpr int bits_lost_at_most = 192;
    return abs(value) < abs(scale) * WideFloat(1, bits_lost_at_most - Real::bits, false)
               ? WideFloat()
               : value;
  }

  Real& at(std::size_t i, std::size_t j) { return matrix_(i, j); }
  WideFloat uncentred_squares(std::size_t i) const {
    return sums_.products[triangle_index(i, i)].total().rounded();
  }

  // Only sums are known here. Σx² of rounded fractions is as good as never whole. Beyond 64 bits,
  // whole numbers are rounded too.
  WideFloat squared_rounding(std::size_t i) const {
    const Exact squares = sums_.products[triangle_index(i, i)].total();
    const bool is_whole = squares.first_limb() >= 0 && !(0x1p126 < squares.rounded() / sums_.n);
    return squares.rounded() * (is_whole ? rounding_of_whole_numbers : rounding_of_fractions);
  }

  // What the swept columns leave of this one's sum of squares. That cannot be negative, nor
  // anything once they fit every row; but sums from saved states need not come from any rows.
  WideFloat checked_residual(std::size_t i, Count swept) {
    const WideFloat residual = at(i, i).rounded();
    if (!residual.is_negative() && swept < sums_.n - 1) return residual;
    if (uncentred_squares(i) * rounding_of_fractions < abs(residual)) {
      throw InputError(
          "no rows could give these sums: rows were taken out of a state that were not in it");
    }
    return {};
  }

  Fit::Term term(std::size_t p, WideFloat scale) {
    return {unless_noise(at(p, response).rounded(), scale), -at(p, p).rounded()};
  }

  const CrossProducts& sums_;
  Cancellation& cancellation_;
  std::size_t intercept_;
  SweptMatrix<Real> matrix_;
};

}  // namespace

Fit fit_least_squares(const CrossProducts& sums, Cancellation& cancellation) {
  if (auto fit = solve_well_conditioned(sums, cancellation)) return std::move(*fit);
  // A column that spans hundreds of orders of magnitude needs the precision to span them too.
  constexpr std::size_t ordinary_limbs = 6;
  for (std::size_t i = 0; i < sums.columns(); ++i) {
    if (sums.products[triangle_index(i, i)].total().digits().size() > ordinary_limbs) {
      return NormalEquations<77>(sums, cancellation).solve();
    }
  }
  return NormalEquations<11>(sums, cancellation).solve();
}

}  // namespace covary
