"""compare_groups on skewed metrics, missing values and ranks, and the sample ratio test."""

import itertools
import sqlite3
import unittest

import numpy as np
import pandas as pd
from cards import Cards
from numpy.testing import assert_allclose
from scipy import optimize, stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import test_proportions_2indep as compare_rates


class Experiments(Cards):
    def compare(self, *arms, where="1"):
        labels = np.repeat(np.arange(len(arms)), [len(arm) for arm in arms])
        self.create("t", v=np.concatenate(arms), arm=labels)
        return self.frame(f"compare_groups('t', 'v', 'arm') WHERE {where}")


class SkewedMetrics(Experiments):
    def test_a_small_arm_without_a_buyer(self):
        i = np.arange(201, 20201)
        row = self.compare(np.zeros(200), np.where(i % 200 == 0, 50 + i % 7, 0)).iloc[0]
        self.assertIn("permutation", row.method)
        self.assert_near(row.p_value, 2 * stats.hypergeom.pmf(0, 20200, 100, 200), 0.1)
        self.assertTrue(row.ci_low < 0 < row.ci_high and row.lift_low < 0 < row.lift_high)

    def test_the_p_value_is_that_of_all_permutations(self):
        a, b = np.array([9.0, 30, 4]), np.r_[np.arange(16) / 4, 7, 25, 60]
        expected = stats.permutation_test(
            (a, b),
            lambda x, y, axis: stats.ttest_ind(x, y, axis=axis, equal_var=False).statistic,
            vectorized=True,
        )
        self.assertAlmostEqual(self.compare(a, b).p_value[0], expected.pvalue, delta=0.015)

    def test_false_positives_and_agreement(self):
        random = np.random.default_rng(1)
        rejection_count = 0
        for _ in range(300):
            arms = [random.lognormal(size=n) * (random.random(n) < 0.03) for n in (60, 1500)]
            row = self.compare(*arms).iloc[0]
            rejection_count += row.p_value < 0.05
            self.assertEqual(row.p_value < 0.05, not row.ci_low <= 0 <= row.ci_high)
        self.assertLessEqual(rejection_count, 0.07 * 300)

    def test_the_tail_extends_past_the_resamples(self):
        random = np.random.default_rng(2)
        control = random.lognormal(size=20000) * (random.random(20000) < 0.02)
        self.assertLess(self.compare(random.lognormal(size=300), control).p_value[0], 1e-10)
        # No buyer where 12 were expected: Welch's p-value is under 1e-20.
        exact = 2 * stats.hypergeom.pmf(0, 20600, np.count_nonzero(control), 600)
        self.assert_near(
            np.log(self.compare(np.zeros(600), control).p_value[0]), np.log(exact), 0.1
        )

    def test_row_order_and_counts_change_nothing(self):
        random = np.random.default_rng(3)
        expected = self.compare(*(random.lognormal(size=n).round(1) for n in (30, 900, 200)))
        self.assertTrue(expected.method.str.contains("permutation").any())
        for source in (
            "SELECT v, arm, 1 n FROM t ORDER BY v DESC",
            "SELECT v, arm, count(*) n FROM t GROUP BY 1, 2",
        ):
            actual = self.frame(
                f"compare_groups(rows_of('{source}'), 'v', 'arm') WHERE count = 'n'"
            )
            pd.testing.assert_frame_equal(actual, expected, check_exact=True)
        self.create("c", v=[0, 9, 0, 9], arm=[0, 0, 1, 1], n=[10**13, 2, 10**15, 500])
        row = self.frame("compare_groups('c', 'v', 'arm') WHERE count = 'n'").iloc[0]
        self.assertAlmostEqual(row.p_value, 2 * stats.binom.cdf(2, 502, 1 / 101), delta=0.05)


class Readers(Experiments):
    def test_missing_values(self):
        row = self.compare(
            np.r_[np.arange(50) % 11, [np.nan] * 950], np.r_[np.arange(100) % 11, [np.nan] * 900]
        ).iloc[0]
        self.assertEqual((row.missing_a, row.missing_b), (950, 900))
        self.assertRegex(row.note, r"differ \(95% and 90%\).*coalesce")
        rows = self.compare([1, 2, np.nan], [3, 5, np.nan], [np.nan])
        self.assertRegex(rows.note[0], "^(?!.*differ).*none of their rows has a value: 2")

    def test_fiellers_interval(self):
        random = np.random.default_rng(4)
        for mean in (5, -5):
            a, b = random.normal(6, 2, 40), random.normal(mean, 3, 40)
            row = self.compare(a, b).iloc[0]
            critical = (row.ci_high - row.difference) / np.hypot(stats.sem(a), stats.sem(b))
            ratios = np.array([row.lift_low, row.lift_high]) * np.sign(mean) + 1
            t = (a.mean() - ratios * b.mean()) / np.hypot(stats.sem(a), ratios * stats.sem(b))
            assert_allclose(t, [critical, -critical])
        self.assertIsNone(self.compare([1, 2, 4], [-3, 1, 3]).lift_low[0])

    def test_the_score_interval_of_a_ratio_of_rates(self):
        row = self.compare(np.arange(40) < 36, np.arange(80) < 16).iloc[0]

        def compute_excess(ratio):
            options = {"compare": "ratio", "method": "score", "correction": False}
            return compare_rates(36, 40, 16, 80, ratio, **options).pvalue - 0.05

        ends = [optimize.brentq(compute_excess, *bounds) for bounds in ((1, 4.5), (4.5, 20))]
        assert_allclose([row.lift_low + 1, row.lift_high + 1], ends)

    def test_dunn(self):
        random = np.random.default_rng(5)
        arms = [random.poisson(mean, n) for mean, n in ((3, 30), (4, 50), (5, 20))]
        values = np.concatenate(arms)
        ranks = np.split(stats.rankdata(values), [30, 80])
        variance = 100 * 101 / 12 * stats.tiecorrect(stats.rankdata(values))
        z = [
            (a.mean() - b.mean()) / np.sqrt(variance * (1 / len(a) + 1 / len(b)))
            for a, b in itertools.combinations(ranks, 2)
        ]
        rows = self.compare(*arms, where="compare = 'ranks'")
        assert_allclose(rows.p_value, multipletests(2 * stats.norm.sf(np.abs(z)), method="holm")[1])
        self.assert_near(rows.mean_a[0], ranks[0].mean())

    def test_goodness_of_fit(self):
        observed, shares = np.array([5021, 4870, 10309]), np.array([0.1, 0.1, 0.2])
        report = self.report("chi2_goodness_of_fit", observed, shares)
        expected = stats.chisquare(observed, shares / shares.sum() * observed.sum())
        self.assert_figures(report, statistic=expected.statistic, p_value=expected.pvalue, df=2)
        self.assertEqual(
            self.report("chi2_goodness_of_fit", [10**15] * 3, [0.1] * 3)["statistic"], 0
        )
        for arguments in ("-1, 1", "0.5, 1", "1, 0"):
            with self.assertRaisesRegex(sqlite3.OperationalError, "argument"):
                self.value(f"SELECT chi2_goodness_of_fit({arguments})")


if __name__ == "__main__":
    unittest.main()
