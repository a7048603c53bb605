#include "models/regression/subsets.hpp"

#include <numbers>

#include "base/indexes.hpp"
#include "columns/names.hpp"
#include "models/regression/subset_scores.hpp"
#include "numeric/linear/collinearity.hpp"
#include "numeric/linear/subset_search.hpp"

namespace covary {
namespace {

struct Model {
  double aic() const { return 2 * (coefficients - log_likelihood); }
  double bic() const { return log_n * coefficients - 2 * log_likelihood; }

  FigureList names;
  TermList terms;  // without those that repeat others
  double coefficients = 1;
  double r2 = 0;  // McFadden's, for an event
  double log_likelihood = 0;
  double log_n = 0;
  bool separates = false;
  bool is_limit = false;  // some indicator's rows all have one outcome
};

TermList varying_terms(const ModelData& data) {
  TermList terms;
  for (std::size_t term = 0; term < data.terms().size(); ++term) {
    if (data.factor(term) != 0) terms.push_back(term);
  }
  return terms;
}

class Search {
 public:
  Search(const ModelData& data, Cancellation& cancellation)
      : data_(data),
        cancellation_(cancellation),
        terms_(varying_terms(data)),
        scores_(data, terms_, cancellation),
        notes_(data.notes()) {
    if (!is_for_event() && total_squares() == 0)
      throw UndefinedResultError("y is constant on the complete rows");
    choose_predictors();
    if (predictors_.empty())
      throw UndefinedResultError("there is no predictor to use", notes_.empty() ? "" : "; ",
                                 notes_.render());
    null_likelihood_ =
        is_for_event() ? null_log_likelihood(data.rows()) : normal_likelihood(total_squares());
  }

  Vector<BestSubset> run(std::optional<std::size_t> max_size) {
    const BestSubsets found = max_size ? search(*max_size) : search_useful_sizes();
    Vector<Model> models;
    for (const Vector<Subset>& leaders : found.by_size) models.push_back(fit(leaders[0]));
    if (is_for_event()) refit_runners_up(found, models);
    // It throws, and names the cause.
    if (models[0].separates) data_.fit_events(models[0].terms, {});
    const Model& best = least_bic(models);
    if (log_n() * scores_.coefficients({}) - 2 * null_likelihood_ < best.bic())
      notes_.add(DiagnosticCode::intercept_is_best);
    Vector<BestSubset> result;
    for (const Model& model : models) {
      const bool is_exact = result.size() < found.exact_sizes;
      const char* method = is_for_event()
                               ? (is_exact ? "quadratic" : "quadratic, forward steps and swaps")
                               : (is_exact ? "exact" : "forward steps and swaps");
      BestSubset& row =
          result.emplace_back(BestSubset{model.names, {}, &model == &best, method, {}});
      if (model.separates) row.notes.add(DiagnosticCode::subset_separates);
      if (!model.separates)
        row.figures = {model.r2, model.log_likelihood, model.aic(), model.bic()};
      if (model.is_limit) row.notes.add(DiagnosticCode::likelihood_is_limit);
      row.notes.add(notes_);
    }
    return result;
  }

 private:
  bool is_for_event() const { return data_.target().type == Target::Type::event; }
  double rows() const { return static_cast<double>(data_.complete_rows()); }
  double log_n() const { return std::log(rows()); }
  double total_squares() const { return scores_.products()(terms_.size(), terms_.size()); }

  SweptMatrix<double> products_among(const TermList& places) const {
    SweptMatrix<double> part(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
      for (std::size_t j = 0; j <= i; ++j) part(i, j) = scores_.products()(places[i], places[j]);
    }
    return part;
  }

  // Whether the second has as many terms as the first, which explains them all.
  bool is_copy(TermList first, const TermList& second) const {
    if (first.size() != second.size()) return false;
    cancellation_.advance(100);
    first.insert(first.end(), second.begin(), second.end());
    Collinearity collinearity(correlations_of(products_among(first)));
    for (std::size_t i = 0; i < first.size(); ++i) {
      if (collinearity.add(i, cancellation_) == (i >= second.size())) return false;
    }
    return true;
  }

  // A copy of one other column could do no better in any subset. All other repeats depend on the
  // subset.
  void choose_predictors() {
    Vector<String> left_out;
    const Vector<Term>& all = data_.terms();
    for (std::size_t term = 0, place = 0; term < all.size();) {
      const Term& first = all[term];
      TermList places;
      for (; term < all.size() && all[term].column == first.column; ++term) {
        if (place < terms_.size() && terms_[place] == term) places.push_back(place++);
      }
      if (places.empty() || std::ranges::any_of(predictors_, [&](const TermList& earlier) {
            return is_copy(earlier, places);
          })) {
        left_out.push_back(quote(first.column_name));
      } else {
        predictors_.push_back(places);
      }
    }
    if (!left_out.empty()) notes_.add(DiagnosticCode::excluded_as_collinear, list_some(left_out));
  }

  double cost(double residual_squares, std::size_t terms) const {
    return log_n() * static_cast<double>(terms) +
           (is_for_event() ? residual_squares : -2 * normal_likelihood(residual_squares));
  }

  BestSubsets search(std::size_t max_size) const {
    TermList places;
    TermList ends;
    for (const TermList& predictor : predictors_) {
      places.insert(places.end(), predictor.begin(), predictor.end());
      ends.push_back(places.size());
    }
    places.push_back(terms_.size());
    return search_subsets(
        {products_among(places), ends, std::min(max_size, ends.size()), is_for_event() ? 10U : 1U,
         [this](double residual_squares, std::size_t terms) {
           return cost(residual_squares, terms);
         }},
        cancellation_);
  }

  // Among many predictors, the sizes far past the best one would take nearly all the time.
  BestSubsets search_useful_sizes() {
    constexpr std::size_t sizes_past_best = 10;
    if (predictors_.size() <= many_predictors) return search(predictors_.size());
    for (std::size_t limit = 3 * sizes_past_best;; limit *= 2) {
      BestSubsets found = search(limit);
      if (found.by_size.size() < limit || limit >= predictors_.size()) return found;
      const auto best =
          std::ranges::min_element(found.by_size, {}, [&](const Vector<Subset>& leaders) {
            return cost(leaders[0].residual_squares, leaders[0].terms);
          });
      if (std::cmp_less_equal(found.by_size.end() - best, sizes_past_best)) continue;
      notes_.add(DiagnosticCode::sizes_not_searched, limit);
      return found;
    }
  }

  double log_variance_of_one() const {
    return std::log(2 * std::numbers::pi / rows()) -
           2 * std::log(data_.factor(data_.terms().size()));
  }

  double normal_likelihood(double residual_squares) const {
    // Less than this is rounding: the fit is exact.
    const bool is_exact = residual_squares < rounding_of_products * total_squares();
    return -rows() / 2 * (std::log(is_exact ? 0 : residual_squares) + log_variance_of_one() + 1);
  }

  Model fit(const Subset& subset) const {
    Model model{.names = {}, .terms = {}, .log_n = log_n()};
    TermList places;
    for (const std::size_t predictor : subset.predictors) {
      model.names.push_back({data_.terms()[terms_[predictors_[predictor][0]]].column_name});
      places.insert(places.end(), predictors_[predictor].begin(), predictors_[predictor].end());
    }
    TermList order = indexes_below(places.size());
    places.push_back(terms_.size());
    SweptMatrix<double> swept = products_among(places);
    FitOptions options{FitOptions::Output::likelihood,
                       {scores_.intercept()},
                       scores_.is_finite() && subset.residual_squares < 1000};
    TermList used;
    for (const std::size_t i : sweep_independent(swept, order, cancellation_)) {
      used.push_back(places[i]);
      model.terms.push_back(terms_[places[i]]);
      options.start.push_back(swept(i, order.size()));
    }
    model.coefficients = scores_.coefficients(used);
    if (is_for_event()) {
      refit(options, model);
    } else {
      model.log_likelihood = normal_likelihood(subset.residual_squares);
      model.r2 = 1 - subset.residual_squares / total_squares();
    }
    return model;
  }

  void refit(const FitOptions& options, Model& model) const {
    const RegressionFit fit = fit_logistic(data_.rows(), model.terms, options, cancellation_);
    model.log_likelihood =
        fit.outcome == RegressionFit::Outcome::failed ? null_likelihood_ : fit.log_likelihood;
    model.r2 = 1 - model.log_likelihood / null_likelihood_;
    model.separates = fit.outcome != RegressionFit::Outcome::converged;
    if (scores_.is_finite() || fit.drift.empty()) return;
    // logit() gives the limit that an indicator leads to, but no other.
    const double largest =
        std::abs(*std::max_element(fit.drift.begin() + 1, fit.drift.end(),
                                   [](double a, double b) { return std::abs(a) < std::abs(b); }));
    for (std::size_t i = 0; i < model.terms.size(); ++i)
      model.separates |=
          std::abs(fit.drift[i + 1]) > largest / 20 && !data_.is_indicator(model.terms[i]);
    model.is_limit = !model.separates;
  }

  // The approximation can misjudge a close race. On large tables only those that could decide the
  // best model of all are run again.
  void refit_runners_up(const BestSubsets& found, Vector<Model>& models) const {
    const bool is_small =
        std::uint64_t{data_.rows().size} * terms_.size() * models.size() <= 5'000'000;
    for (std::size_t size = 0; size < models.size(); ++size) {
      const Vector<Subset>& leaders = found.by_size[size];
      const auto cost_of = [&](std::size_t i) {
        return cost(leaders[i].residual_squares, leaders[i].terms);
      };
      const double leader_bic = models[size].bic();
      for (std::size_t i = 1; i < leaders.size(); ++i) {
        const double doubt = 0.5 + leaders[i].residual_squares / 4;
        const bool could_win =
            leader_bic + cost_of(i) - cost_of(0) - doubt < least_bic(models).bic();
        if (!is_small && !could_win) break;
        if (Model model = fit(leaders[i]); model.bic() < models[size].bic())
          models[size] = std::move(model);
      }
    }
  }

  // Not one with as many coefficients as rows, which fits anything.
  const Model& least_bic(const Vector<Model>& models) const {
    const std::uint64_t observation_count = data_.rows().count_observations();
    const auto order = [&](const Model& model) {
      return std::tuple(model.separates, model.terms.size() + 1 >= observation_count, model.bic());
    };
    return *std::ranges::min_element(
        models, [&](const Model& a, const Model& b) { return order(a) < order(b); });
  }

  const ModelData& data_;
  Cancellation& cancellation_;
  TermList terms_;
  SubsetScores scores_;
  Vector<TermList> predictors_;  // the places of each one's terms
  Diagnostics notes_;
  double null_likelihood_ = 0;
};

}  // namespace

Vector<BestSubset> best_subsets(TrainingData sample, std::optional<std::size_t> max_size,
                                Cancellation& cancellation) {
  const ModelData data(std::move(sample), subset_rules, cancellation);
  return Search(data, cancellation).run(max_size);
}

}  // namespace covary
