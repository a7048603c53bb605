"""The reports of pearson, spearman, chi-square and ANOVA, against SciPy."""

import itertools
import unittest

import numpy as np
from scipy import stats
from support import Case


class CoreStatistics(Case):
    def test_pearson_and_spearman(self):
        random = np.random.default_rng(1)
        for n in (4, 10, 11, 300, 5000):
            x = random.normal(size=n).round(1)
            y = (random.normal(size=n) - 0.3 * x).round(1)
            pearson = stats.pearsonr(x, y)
            low, high = pearson.confidence_interval()
            report = self.report("pearson", x, y)
            self.assert_figures(
                report, r=pearson[0], p_value=pearson[1], ci_low=low, ci_high=high, df=n - 2
            )
            if n > 9:
                r, p = stats.spearmanr(x, y)
                report = self.report("spearman", x, y)
                self.assert_figures(report, r=r, p_value=p)
                self.assertEqual(report["method"], "t")

    def test_spearman_is_exact_up_to_nine_rows(self):
        random = np.random.default_rng(2)
        for n in range(2, 10):
            orders = np.array(list(itertools.permutations(range(n))))
            for levels in (3, 6, 1000):
                x, y = (np.append(random.integers(levels, size=n - 1), -1) for _ in range(2))
                random.shuffle(y)
                a, b = (stats.rankdata(column) - (n + 1) / 2 for column in (x, y))
                report = self.report("spearman", x, y)
                self.assertEqual(report["method"], "exact")
                self.assert_near(
                    report["p_value"], np.mean(abs(b[orders] @ a) >= abs(b @ a)), 1e-15
                )

    def test_chi_square(self):
        random = np.random.default_rng(3)
        for shape in ((2, 2), (2, 5), (7, 4)):
            table = random.integers(1, 30, size=shape)
            a, b = np.indices(shape).reshape(2, -1)
            report = self.report("chi2_independence", a, b, table.ravel())
            statistic, p, df, _ = stats.chi2_contingency(table, correction=False)
            self.assert_figures(
                report, statistic=statistic, p_value=p, df=df, rows=shape[0], columns=shape[1]
            )
            if df == 1:
                self.assert_near(report["yates_p_value"], stats.chi2_contingency(table)[1])

    def test_anova(self):
        random = np.random.default_rng(4)
        group = random.integers(5, size=200)
        value = random.normal(size=200) + 0.1 * group
        f, p = stats.f_oneway(*(value[group == g] for g in range(5)))
        omega = 4 * (f - 1) / (4 * (f - 1) + 200)
        report = self.report("anova_f", value, group)
        self.assert_figures(
            report, statistic=f, p_value=p, omega_squared=omega, groups=5, df_within=195
        )
        self.assertEqual(report, self.report("anova_test", value, group))


if __name__ == "__main__":
    unittest.main()
