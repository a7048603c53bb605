#include "support/oracle.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "support/rational.hpp"

namespace testing {
namespace {

constexpr bool root = true;

// NULL over zero.
Value ratio(const Rational& top, const Rational& bottom, bool take_root = false) {
  return bottom == 0 ? Value() : Value(to_double(top / bottom, take_root));
}

// Infinite over zero, unless the top is zero too.
Value unbounded_ratio(const Rational& top, const Rational& bottom, bool take_root = false) {
  if (bottom != 0 || top == 0) return ratio(top, bottom, take_root);
  return std::numeric_limits<double>::infinity() * top.sign();
}

void add_correlation(Figures& figures, const std::string& name, const Rationals& x,
                     const Rationals& y) {
  const Rational sxy = covariation(x, y);
  const Rational spread = covariation(x, x) * covariation(y, y);
  figures[name + "(x, y)"] = ratio(sxy * abs(sxy), spread, root);
  figures[name + "_json(x, y).statistic"] =
      unbounded_ratio(sxy * abs(sxy) * (x.size() - 2), spread - sxy * sxy, root);
}

Rationals mean_ranks(const Rationals& values) {
  Rationals ranks;
  for (const Rational& value : values) {
    const auto below =
        std::count_if(values.begin(), values.end(), [&](const Rational& v) { return v < value; });
    ranks.push_back(below + Rational(std::count(values.begin(), values.end(), value) + 1) / 2);
  }
  return ranks;
}

Value welch_f(const std::map<int, Rationals>& members) {
  Rationals weights;
  Rational total = 0;
  Rational weighted_sum = 0;
  for (const auto& [group, x] : members) {
    if (covariation(x, x) == 0) return {};
    total += weights.emplace_back(x.size() * (x.size() - 1) / covariation(x, x));
    weighted_sum += weights.back() * mean(x);
  }
  const Rational k = members.size();
  Rational spread = 0;
  Rational lambda = 0;
  auto weight = weights.begin();
  for (const auto& [group, x] : members) {
    const Rational gap = mean(x) - weighted_sum / total;
    spread += *weight * gap * gap;
    lambda += (1 - *weight / total) * (1 - *weight / total) / (x.size() - 1);
    ++weight;
  }
  return ratio(spread / (k - 1), 1 + 2 * (k - 2) * lambda / (k * k - 1));
}

}  // namespace

Figures exact_moment_figures(const Row& x_values, const Row& y_values) {
  const Rationals x = to_rationals(x_values);
  const Rationals y = to_rationals(y_values);
  const Rational n = x.size();
  const Rational sxx = covariation(x, x);
  const Rational syy = covariation(y, y);
  const Rational sxy = covariation(x, y);
  Rational rss = 0;
  for (std::size_t i = 0; i < x.size(); ++i) rss += (y[i] - x[i]) * (y[i] - x[i]);
  Figures figures{
      {"pearson_json(x, y).r2", ratio(sxy * sxy, sxx * syy)},
      {"r2(y, x)", ratio(syy - rss, syy)},
      {"r2_json(y, x).tss", to_double(syy)},
      {"r2_json(y, x).rss", to_double(rss)},
      {"r2_json(y, x).ess", to_double(sum_of_products(x, mean(y), x, mean(y)))},
      {"r2_json(y, x).rmse", ratio(rss, n, root)},
      {"var_pop(x)", ratio(sxx, n)},
      {"var_samp(x)", ratio(sxx, n - 1)},
      {"stddev_pop(x)", ratio(sxx, n, root)},
      {"stddev_samp(x)", ratio(sxx, n - 1, root)},
      {"corr(y, x)", ratio(sxy * abs(sxy), sxx * syy, root)},
      {"covar_pop(y, x)", ratio(sxy, n)},
      {"covar_samp(y, x)", ratio(sxy, n - 1)},
      {"regr_count(y, x)", to_double(n)},
      {"regr_avgx(y, x)", to_double(mean(x))},
      {"regr_avgy(y, x)", to_double(mean(y))},
      {"regr_sxx(y, x)", to_double(sxx)},
      {"regr_syy(y, x)", to_double(syy)},
      {"regr_sxy(y, x)", to_double(sxy)},
      {"regr_slope(y, x)", ratio(sxy, sxx)},
      {"regr_intercept(y, x)", ratio(mean(y) * sxx - sxy * mean(x), sxx)},
      {"regr_r2(y, x)", sxx != 0 && syy == 0 ? Value(1.0) : ratio(sxy * sxy, sxx * syy)},
  };
  add_correlation(figures, "pearson", x, y);
  Rationals gaps;
  for (std::size_t i = 0; i < x.size(); ++i) gaps.push_back(x[i] - y[i]);
  figures["paired_t_test_json(x, y).statistic"] =
      unbounded_ratio(mean(gaps) * abs(mean(gaps)) * n * (n - 1), covariation(gaps, gaps), root);
  return figures;
}

Figures exact_rank_figures(const Row& x, const Row& y) {
  Figures figures;
  const Rationals a = mean_ranks(to_rationals(x));
  const Rationals b = mean_ranks(to_rationals(y));
  add_correlation(figures, "spearman", a, b);
  const auto agreement = [](const Rationals& p, const Rationals& q) {
    int sum = 0;
    for (std::size_t i = 0; i < p.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        sum +=
            p[i].compare(p[j]) == 0 || q[i] == q[j] ? 0 : ((p[i] < p[j]) == (q[i] < q[j]) ? 1 : -1);
      }
    }
    return Rational(sum);
  };
  figures["kendall(x, y)"] =
      ratio(agreement(a, b) * abs(agreement(a, b)), agreement(a, a) * agreement(b, b), root);
  return figures;
}

Figures exact_anova_figures(const Row& values, const std::vector<int>& groups) {
  const Rationals all = to_rationals(values);
  std::map<int, Rationals> members;
  for (std::size_t i = 0; i < all.size(); ++i) members[groups[i]].push_back(all[i]);
  const Rational grand_mean = mean(all);
  Rational between = 0;
  Rational within = 0;
  for (const auto& [group, x] : members) {
    between += (mean(x) - grand_mean) * (mean(x) - grand_mean) * x.size();
    within += covariation(x, x);
  }
  const Rational ms_between = between / (members.size() - 1);
  const Rational ms_within = within / (all.size() - members.size());
  Figures figures{{"anova_f(x, y)", unbounded_ratio(ms_between, ms_within)},
                  {"anova_f_json(x, y).ss_between", to_double(between)},
                  {"anova_f_json(x, y).ss_within", to_double(within)},
                  {"anova_f_json(x, y).ss_total", to_double(covariation(all, all))},
                  {"anova_f_json(x, y).ms_between", to_double(ms_between)},
                  {"anova_f_json(x, y).ms_within", to_double(ms_within)},
                  {"anova_f_json(x, y).eta_squared", ratio(between, covariation(all, all))}};
  // Its denominators multiply, so the rationals grow too long with more groups.
  if (members.size() <= 3) figures["welch_anova_test_json(x, y).statistic"] = welch_f(members);
  return figures;
}

Figures exact_chi_square_figures(const std::vector<std::vector<std::int64_t>>& counts) {
  Rationals rows(counts.size());
  Rationals columns(counts[0].size());
  Rational n = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      rows[i] += counts[i][j];
      columns[j] += counts[i][j];
      n += counts[i][j];
    }
  }
  Rational statistic = 0;
  Rational yates = 0;
  Rational gini = 1;
  Rational gini_left = 1;
  for (const Rational& row : rows) gini -= row * row / n / n;
  Rationals all_expected;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const Rational expected = all_expected.emplace_back(rows[i] * columns[j] / n);
      const Rational gap = abs(counts[i][j] - expected);
      const Rational corrected = gap - std::min(gap, Rational(1) / 2);
      statistic += gap * gap / expected;
      gini_left -= Rational(counts[i][j]) * counts[i][j] / columns[j] / n;
      yates += corrected * corrected / expected;
    }
  }
  const auto sparse = std::count_if(all_expected.begin(), all_expected.end(),
                                    [](const Rational& e) { return e < 5; });
  const std::string report = "chi2_independence_json(x, y, n).";
  return {
      {"chi2_statistic(x, y, n)", to_double(statistic)},
      {"goodman_kruskal_tau(x, y, n)", ratio(gini - gini_left, gini)},
      {report + "cramers_v",
       ratio(statistic, n * (std::min(rows.size(), columns.size()) - 1), root)},
      {report + "min_expected", to_double(*std::ranges::min_element(all_expected))},
      {report + "cells_expected_below_5", static_cast<double>(sparse)},
      {report + "yates_statistic", all_expected.size() == 4 ? Value(to_double(yates)) : Value()}};
}

Figures exact_fit_figures(const Rows& rows) {
  // Gauss-Jordan elimination on [XᵀX | Xᵀy | I].
  const std::size_t size = rows[0].size();
  std::vector<Rationals> system(size, Rationals(2 * size + 1));
  std::vector<Rationals> design;
  Rationals y;
  for (const Row& row : rows) {
    Rationals& x = design.emplace_back(to_rationals(row));
    y.push_back(std::exchange(x[0], 1));
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = 0; j < size; ++j) system[i][j] += x[i] * x[j];
      system[i][size] += x[i] * y.back();
      system[i][size + 1 + i] = 1;
    }
  }
  for (std::size_t pivot = 0; pivot < size; ++pivot) {
    for (std::size_t i = 0; i < size; ++i) {
      const Rational factor = (system[i][pivot] - (i == pivot ? 1 : 0)) / system[pivot][pivot];
      for (std::size_t j = pivot; j <= 2 * size; ++j) system[i][j] -= factor * system[pivot][j];
    }
  }
  Rational rss = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    Rational residual = y[row];
    for (std::size_t i = 0; i < size; ++i) residual -= system[i][size] * design[row][i];
    rss += residual * residual;
  }
  const Rational tss = covariation(y, y);
  const Rational variance = rss / (rows.size() - size);
  Figures figures{{"tss", to_double(tss)},
                  {"rss", to_double(rss)},
                  {"ess", to_double(tss - rss)},
                  {"r2", ratio(tss - rss, tss)},
                  {"residual_sd", to_double(variance, root)},
                  {"statistic", unbounded_ratio((tss - rss) / (size - 1), variance)}};
  for (std::size_t i = 0; i < size; ++i) {
    figures["coefficients[" + std::to_string(i) + "]"] = to_double(system[i][size]);
    figures["std_errors[" + std::to_string(i) + "]"] =
        to_double(variance * system[i][size + 1 + i], root);
  }
  return figures;
}

}  // namespace testing
