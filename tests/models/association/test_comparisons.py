"""compare_groups, against SciPy and statsmodels."""

import itertools
import unittest

import numpy as np
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from planted import Planted
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep


def welch(a, b):
    errors = np.array([np.var(x, ddof=1) / len(x) for x in (a, b)])
    df = errors.sum() ** 2 / (errors**2 / [len(a) - 1, len(b) - 1]).sum()
    return np.mean(a) - np.mean(b), np.sqrt(errors.sum()), df


class CompareGroups(Planted):
    def groups(self, samples):
        labels = np.repeat(np.arange(len(samples)), [len(each) for each in samples])
        self.create("t", v=np.concatenate(samples), g=labels)

    def test_games_howell(self):
        random = np.random.default_rng(1)
        for levels, sizes in (
            (2, (9, 30)),
            (3, (2, 4)),
            (5, (5, 90)),
            (30, (3, 40)),
            (300, (4, 9)),
        ):
            samples = [
                random.normal(i % 5, 1 + i % 3, random.integers(*sizes)) for i in range(levels)
            ]
            self.groups(samples)
            rows = self.frame("compare_groups('t', 'v', 'g') LIMIT 4")
            self.assertEqual(
                self.value("SELECT count(*) FROM compare_groups('t', 'v', 'g')"),
                levels * (levels - 1) // 2,
            )
            for row in rows.itertuples():
                difference, error, df = welch(samples[row.a], samples[row.b])
                tail = stats.studentized_range(levels, df).sf
                self.assert_near(row.p_value, tail(abs(difference) / error * 2**0.5), 1e-8, 1e-10)
                self.assert_near(tail((row.ci_high - difference) / error * 2**0.5), 0.05, 1e-7)
                self.assert_near(row.ci_low + row.ci_high, 2 * difference)
                self.assert_near(row.lift, difference / abs(np.mean(samples[row.b])))

    def test_a_far_tail_lies_within_bonferronis_bounds(self):
        samples = [np.arange(200) % 7 + gap for gap in (0, 3, 9)]
        self.groups(samples)
        for row in self.frame("compare_groups('t', 'v', 'g')").itertuples():
            single = stats.ttest_ind(samples[row.a], samples[row.b], equal_var=False).pvalue
            self.assertLess(single, 1e-30)
            self.assert_near(row.p_value, 3 * single, 1e-4)

    def test_against_a_control(self):
        random = np.random.default_rng(2)
        samples = [random.normal(i / 3, 1 + i, 20 + 9 * i) for i in range(5)]
        self.groups(samples)
        rows = self.frame("compare_groups('t', 'v', 'g', '2')")
        self.assertEqual((rows.a.tolist(), set(rows.b)), ([0, 1, 3, 4], {2}))
        raw = [stats.ttest_ind(samples[a], samples[2], equal_var=False).pvalue for a in rows.a]
        assert_allclose(rows.p_value, multipletests(raw, method="holm")[1], 1e-10)
        difference, error, df = welch(samples[0], samples[2])
        self.assert_near(rows.ci_low[0], difference - stats.t.ppf(0.975, df) * error, 1e-8)
        self.assert_refused("compare_groups('t', 'v', 'g', 9)", "control is 9, which no row")

    def test_a_level_is_named_as_an_event_is(self):
        for levels, given, meant in (
            (["01", "1", "2"], 1, "1"),
            (["01", "1", "2"], "01", "01"),
            (["01", "02", "03"], 2, "02"),
            (["A", "a", "b"], "a", "a"),
            (["a ", "b", "c"], "a", "a "),
            (["No", "Yes", "maybe"], "yes", "Yes"),
        ):
            self.create("t", v=np.arange(30) % 7, g=levels * 10)
            rows = self.frame(f"compare_groups('t', 'v', 'g', {given!r})")
            self.assertEqual(set(rows.b), {meant})
            fit = self.frame(
                """ols('t', 'v', '["g"]') WHERE labels = '["g"]' """
                f"AND reference = json_object('g', {given!r})"
            )
            self.assertEqual(set(fit.term[1:]), {f"g={each}" for each in levels if each != meant})
        self.create("t", v=np.arange(30) % 7, g=["01", "001", "2"] * 10)
        self.assert_refused("compare_groups('t', 'v', 'g', 1)", "control 1 could be '01' or '001'")

    def test_rates(self):
        counts = [(0, 12), (3, 10), (56, 70), (48, 80)]
        self.groups([np.where(np.arange(n) < k, "yes", "no") for k, n in counts])
        rows = self.frame("compare_groups('t', 'v', 'g')")
        pairs = list(itertools.combinations(counts, 2))
        raw = [stats.fisher_exact([[k, n - k] for k, n in pair])[1] for pair in pairs]
        assert_allclose(rows.p_value, multipletests(raw, method="holm")[1], 1e-10)
        intervals = [confint_proportions_2indep(*a, *b, method="newcomb") for a, b in pairs]
        assert_allclose(rows[["ci_low", "ci_high"]], intervals, 1e-12)
        assert_allclose(
            self.frame("compare_groups('t', 'v', 'g', NULL, 'no')").difference, -rows.difference
        )
        flags = self.frame(
            """compare_groups(rows_of('SELECT v = ''yes'' v, g FROM t'), 'v', 'g')"""
        )
        assert_frame_equal(flags.drop(columns="note"), rows.drop(columns="note"))

    def test_family_wise_error_with_unequal_sizes_and_spreads(self):
        random = np.random.default_rng(3)
        trials, labels = 2000, np.repeat(range(5), [8, 12, 20, 40, 70])
        g = np.tile(labels, trials)
        self.create(
            "t",
            trial=np.repeat(range(trials), len(labels)),
            g=g,
            v=random.normal(0, 5 - g),
            flag=(random.random(len(g)) < 0.2) * 1,
        )
        for arguments, least in (("'v', 'g'", 0.03), ("'v', 'g', 4", 0.03), ("'flag', 'g'", 0.002)):
            share = self.value(
                f"SELECT count(DISTINCT group_value) / {trials}.0 FROM "
                f"compare_groups('t', {arguments}) "
                "WHERE group_by = 'trial' AND p_value < 0.05"
            )
            # Two standard errors of the simulation over 5%.
            self.assertTrue(least < share < 0.06, (arguments, share))

    def test_limits_and_levels_without_a_test(self):
        self.assert_refused("compare_groups('g', 'x', 'i')", "10000 levels.*give a control")
        self.assertEqual(len(self.frame("compare_groups('g', 'x', 'i', 1)")), 9999)
        self.groups([[2.0], [3.0, 3.0], [4.0, 4.0], [1.0, 5.0]])
        rows = self.frame("compare_groups('t', 'v', 'g')")
        self.assertEqual(rows.p_value.notna().tolist(), [False] * 4 + [True] * 2)
        self.assertTrue(rows.note.notna().all())


if __name__ == "__main__":
    unittest.main()
