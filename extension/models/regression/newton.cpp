#include "models/regression/newton.hpp"

#include <Eigen/Cholesky>
#include <cmath>

namespace covary {
namespace {

using Outcome = RegressionFit::Outcome;
using Products = LikelihoodSums::Products;

// A lower triangular root of the products, which may be singular, as with few clusters.
Matrix factorise_semidefinite(const LikelihoodSums& sums, Index size, Cancellation& cancellation) {
  Matrix result(size, size);
  auto root = result.view();
  for (Index j = 0; j < size; ++j) {
    cancellation.advance(static_cast<std::size_t>(size * j / 4));
    const double pivot = sums.get_product(j, j) - root.row(j).head(j).squaredNorm();
    if (!(pivot > 1e-13 * sums.get_product(j, j))) continue;
    for (Index i = j; i < size; ++i)
      root(i, j) = (sums.get_product(i, j) - root.row(i).head(j).dot(root.row(j).head(j))) /
                   std::sqrt(pivot);
  }
  return result;
}

}  // namespace

Newton::Newton(const ModelRows& rows, const TermList& terms, Cancellation& cancellation)
    : cancellation_(cancellation),
      size_(static_cast<Index>(terms.size()) + 1),
      sums_(rows, terms, cancellation),
      factor_(size_, size_),
      whitener_(size_, size_),
      scratch_(size_, 2),
      step_(terms.size() + 1) {}

RegressionFit Newton::run(Vector<double> start, std::size_t stride, double floor,
                          double tolerance) {
  RegressionFit fit{Outcome::failed, std::move(start), 0, {}, {}};
  reset_basis();
  std::ranges::fill(step_, 0);
  sums_.accumulate(fit.coefficients, step_, stride);
  if (!(sums_.log_likelihood >= floor)) return fit;
  bool has_converged = false;
  for (int steps = 0; steps < (stride > 1 ? 10 : 150); ++steps) {
    if (!whiten(fit.coefficients, stride)) return fit;
    const double gain = find_step().gain;
    const double before = sums_.log_likelihood;
    for (std::size_t i = 0; i < step_.size(); ++i) fit.coefficients[i] += step_[i];
    if (has_converged || gain < -tolerance * before) {
      fit.log_likelihood = before + gain;
      if (!has_converged && steps > 5 && sums_.max_gain > 0.5) fit.drift = step_;
      fit.outcome = Outcome::converged;
      return fit;
    }
    sums_.accumulate(fit.coefficients, step_, stride);
    bool is_whole_step = true;
    // A gain this small is certain, and could be lost in the rounding of the likelihood.
    for (int halvings = 0; !(sums_.log_likelihood >= before) && gain > -1e-9 * before; ++halvings) {
      if (halvings == 60) return fit;
      for (std::size_t i = 0; i < step_.size(); ++i) fit.coefficients[i] -= (step_[i] /= 2);
      sums_.accumulate(fit.coefficients, step_, stride);
      is_whole_step = false;
    }
    // The error in any row's log odds is now at most about the square of the largest change.
    has_converged = is_whole_step && std::max(sums_.max_gain, -sums_.min_gain) < 1e-4;
    // Albert and Anderson (1984): there is no maximum if some direction harms no row.
    const bool harms_none =
        !has_converged && tolerance == 0 && -sums_.min_gain <= 1e-11 * sums_.max_gain;
    if (sums_.min_margin > 0 || harms_none) {
      if (harms_none) fit.coefficients = step_;
      fit.outcome = Outcome::separated;
      return fit;
    }
  }
  return fit;
}

// The first step solves the normal equations, and the second refines that solution.
RegressionFit Newton::run_least_squares() {
  RegressionFit fit{Outcome::failed, Vector<double>(step_.size()), 0, {}, {}};
  for (int steps = 0; steps < 2; ++steps) {
    sums_.accumulate(fit.coefficients, {}, 1);
    if (!whiten(fit.coefficients, 1)) return fit;
    fit.log_likelihood = std::min(0.0, sums_.log_likelihood + find_step().gain);
    for (std::size_t i = 0; i < step_.size(); ++i) fit.coefficients[i] += step_[i];
  }
  fit.outcome = Outcome::converged;
  return fit;
}

Vector<double> Newton::get_model_covariance_root() const {
  return {whitener_.view().data(), whitener_.view().data() + size_ * size_};
}

// With H = LLᵀ and the scores' products RRᵀ, both in the basis, a root of the sandwich is WL⁻¹R.
Vector<double> Newton::compute_sandwich_root(std::span<const double> coefficients,
                                             bool is_jackknifed, std::span<const Id> clusters) {
  if (!clusters.empty()) {
    sums_.accumulate_clusters(coefficients, clusters);
  } else if (is_jackknifed) {
    const Matrix inverse = invert_information();
    sums_.accumulate(coefficients, {}, 1, Products::jackknifed_scores, &inverse);
    if (sums_.max_leverage > 1 - 1e-9) return {};
  } else {
    sums_.accumulate(coefficients, {}, 1, Products::squared_scores);
  }
  Matrix scores = factorise_semidefinite(sums_, size_, cancellation_);
  Vector<double> root;
  for (Index j = 0; j < size_; ++j) {
    cancellation_.advance(static_cast<std::size_t>(size_ * size_ / 4));
    auto column = scores.view().col(j);
    factor_.view().triangularView<Eigen::Lower>().solveInPlace(column);
    for (Index i = 0; i < size_; ++i) root.push_back(whitener_.view().row(i).dot(column));
  }
  return root;
}

double Newton::evaluate_penalised(std::span<const double> coefficients) {
  reset_basis();
  sums_.accumulate(coefficients, {}, 1);
  if (!whiten(coefficients, 1)) return -std::numeric_limits<double>::infinity();
  double penalised = sums_.log_likelihood;
  for (Index i = 0; i < size_; ++i) penalised -= std::log(whitener_.view()(i, i));
  return penalised;
}

std::optional<Newton::PenalisedStep> Newton::find_penalised_step(
    std::span<const double> coefficients, std::span<const double> constraint, double change) {
  const Matrix inverse = invert_information();
  sums_.accumulate(coefficients, {}, 1, Products::penalised_information, &inverse);
  if (!(factorise(0) > 0)) return std::nullopt;
  update_whitener();
  return find_step(constraint, change);
}

void Newton::reset_basis() {
  if (basis_) sums_.set_basis(nullptr);
  basis_.reset();
}

// Leaves L in factor_, where LLᵀ is the products with their diagonal raised by the share `shift`.
// Returns the smallest share of a diagonal element that the earlier terms leave unexplained.
double Newton::factorise(double shift) {
  auto factor = factor_.view();
  for (Index j = 0; j < size_; ++j) {
    for (Index i = j; i < size_; ++i)
      factor(i, j) = sums_.get_product(j, i) * (i == j ? 1 + shift : 1);
  }
  Eigen::Ref<Eigen::MatrixXd> block(factor);
  if (Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>>(block).info() != Eigen::Success) return 0;
  double min_share = 1;
  for (Index j = 0; j < size_; ++j)
    min_share = std::min(min_share, factor(j, j) * factor(j, j) / sums_.get_product(j, j));
  return min_share;
}

// W = basis × L⁻ᵀ, a row at a time.
void Newton::update_whitener() {
  auto row = scratch_.view().col(0);
  for (Index i = 0; i < size_; ++i) {
    cancellation_.advance(static_cast<std::size_t>(size_ * size_ / 16));
    row.setUnit(i);
    if (basis_) row = basis_->view().row(i);
    factor_.view().triangularView<Eigen::Lower>().solveInPlace(row);
    whitener_.view().row(i) = row;
  }
}

// Forming the information squares its condition number, so where terms are nearly collinear it is
// summed again from whitened terms, as in shifted Cholesky QR (Fukaya and others 2020).
bool Newton::whiten(std::span<const double> coefficients, std::size_t stride) {
  for (int round = 0; round < 5; ++round) {
    const bool is_accurate = factorise(0) > 1e-4;
    if (!is_accurate && !(factorise(1e-12) > 0)) return false;
    update_whitener();
    if (is_accurate) return true;
    sums_.set_basis(&basis_.emplace(whitener_));
    sums_.accumulate(coefficients, step_, stride);
  }
  return false;
}

// In the basis.
Matrix Newton::invert_information() {
  Matrix inverse(size_, size_);
  const auto factor = factor_.view();
  for (Index j = 0; j < size_; ++j) {
    cancellation_.advance(static_cast<std::size_t>(size_ * size_ / 8));
    auto column = inverse.view().col(j);
    column.setUnit(j);
    factor.triangularView<Eigen::Lower>().solveInPlace(column);
    factor.transpose().triangularView<Eigen::Upper>().solveInPlace(column);
  }
  return inverse;
}

// In whitened coordinates the step is the gradient, plus a Lagrange multiple of the constraint.
Newton::PenalisedStep Newton::find_step(std::span<const double> constraint, double change) {
  auto whitened = scratch_.view().col(0);
  for (Index i = 0; i < size_; ++i) whitened(i) = sums_.get_gradient(i);
  factor_.view().triangularView<Eigen::Lower>().solveInPlace(whitened);
  double multiplier = 0;
  if (!constraint.empty()) {
    auto normal = scratch_.view().col(1);
    normal.setZero();
    for (Index i = 0; i < size_; ++i)
      normal += constraint[static_cast<std::size_t>(i)] * whitener_.view().row(i).transpose();
    multiplier = (change - normal.dot(whitened)) / normal.squaredNorm();
    whitened += multiplier * normal;
  }
  for (Index i = 0; i < size_; ++i)
    step_[static_cast<std::size_t>(i)] = whitener_.view().row(i).dot(whitened);
  return {whitened.squaredNorm() / 2, -multiplier};
}

}  // namespace covary
