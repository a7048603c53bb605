"""Exact p-values, against counts of the orderings and tables in whole numbers."""

import itertools
import math
import unittest
from fractions import Fraction

import mpmath as mp
import numpy as np
from references import kendall, split
from scipy import stats
from support import Case


def ks_by_counting(ones, twos):
    """p from the count of each group at each value, by walking through every run of ties."""
    m, n = sum(ones), sum(ones) + sum(twos)
    ends = list(itertools.accumulate(map(sum, zip(ones, twos, strict=True))))
    gap = max(abs(i * n - t * m) for i, t in zip(itertools.accumulate(ones), ends, strict=True))
    ways = {0: 1}
    for start, end in itertools.pairwise([0, *ends]):
        steps = [math.comb(end - start, k) for k in range(min(m, end - start) + 1)]
        ways = {
            i: sum(ways.get(i - k, 0) * step for k, step in enumerate(steps))
            for i in range(m + 1)
            if abs(i * n - end * m) < gap
        }
    return 1 - Fraction(ways.get(m, 0), math.comb(n, m))


class ExactTests(Case):
    def test_ks_with_ties_counts_every_split(self):
        random = np.random.default_rng(2)
        for size, levels in itertools.product((1, 3, 6), (2, 4, 9)):
            values = np.append(random.integers(levels, size=11), -1)
            random.shuffle(values)
            below = values[:, None] <= np.unique(values)
            splits = list(itertools.combinations(range(12), size))
            gaps = np.array(
                [abs(12 * below[list(s)].sum(0) - size * below.sum(0)).max() for s in splits]
            )
            report = self.report("ks_test", values, np.arange(12) >= size)
            self.assert_near(report["p_value"], np.mean(gaps >= gaps[0]), 1e-14)

    def test_ks_on_large_samples(self):
        random = np.random.default_rng(3)
        group = np.arange(30_000) % 2
        for shift in (0, 0.01, 0.03, 0.3):
            value = random.normal(size=30_000) + shift * group
            report = self.report("ks_test", value, group)
            d = stats.ks_2samp(*split(value, group))[0]
            self.assertEqual(report["method"], "asymptotic")
            self.assert_figures(
                report, statistic=d, p_value=stats.kstwobign.sf(d * math.sqrt(7500))
            )
        apart = self.report("ks_test", np.arange(20_000), np.arange(20_000) // 10_000)
        self.assert_near(
            apart["log10_p"], math.log10(2) - math.log10(math.comb(20_000, 10_000)), 1e-13
        )

    def test_ks_with_one_small_group(self):
        apart = self.report("ks_test", np.arange(10_003), np.arange(10_003) < 2)
        self.assert_near(apart["p_value"], 2 / math.comb(10_003, 2), 1e-14)
        random = np.random.default_rng(5)
        for small, shift in ((1, 0), (3, 1), (12, 0), (40, 1)):
            group = np.arange(10_050) < small
            ones = group[np.argsort(random.normal(size=10_050) + shift * group)].astype(int)
            report = self.report("ks_test", np.arange(10_050), ones)
            self.assertEqual(report["method"], "exact")
            expected = ks_by_counting(ones.tolist(), (1 - ones).tolist())
            self.assert_near(report["p_value"], float(expected), 1e-13)

    def test_ks_with_one_small_group_and_counts(self):
        random = np.random.default_rng(6)
        for small, scale, levels in itertools.product((1, 7, 200), (10**5, 10**14), (2, 5, 40)):
            for reach in (levels, levels // 2):
                ones = np.bincount(random.integers(reach, size=small), minlength=levels).tolist()
                twos = random.integers(scale // 2, scale, size=levels).tolist()
                labels = np.repeat(random.permutation(2), levels)
                report = self.report("ks_test", [*range(levels)] * 2, labels, ones + twos)
                self.assert_near(report["p_value"], float(ks_by_counting(ones, twos)), 1e-13)
        alike = self.report("ks_test", [1, 2, 1, 2], [0, 0, 1, 1], [1, 1, 10**9, 10**9])
        self.assertEqual(alike["p_value"], 1)
        apart = self.report("ks_test", [1, 2], [0, 1], [200, 10**15])
        self.assert_near(apart["log10_p"], -math.log10(math.comb(10**15 + 200, 200)), 1e-13)

    def test_mann_whitney_with_one_small_group(self):
        random = np.random.default_rng(4)
        for small, large in ((1, 1), (1, 5000), (3, 4), (2, 9000), (5, 4000), (8, 8), (8, 3000)):
            value = random.permutation(small + large)
            report = self.report("mann_whitney_test", value, np.arange(small + large) >= small)
            # The Gaussian binomial coefficient counts the orderings by U.
            ways = [1] + [0] * int(min(report["statistic"], small * large - report["statistic"]))
            for i in range(1, small + 1):
                for u in range(len(ways) - 1, large + i - 1, -1):
                    ways[u] -= ways[u - large - i]
                for u in range(i, len(ways)):
                    ways[u] += ways[u - i]
            self.assertEqual(report["method"], "exact")
            self.assert_near(
                report["p_value"], min(1, 2 * sum(ways) / math.comb(small + large, small)), 1e-14
            )

    def test_kendall_in_near_perfect_order(self):
        for n in (2, 3, 34, 100):
            for y in (np.arange(n), np.append([1, 0], np.arange(2, n))):
                self.assert_figures(
                    self.report("kendall", np.arange(n), y), **kendall(np.arange(n), y)
                )
        report = self.report("kendall", np.arange(1000), -np.arange(1000))
        self.assert_near(report["log10_p"], math.log10(2) - math.log10(math.factorial(1000)), 1e-13)

    def fisher(self, *cells):
        return self.report("fisher_exact_test", [0, 0, 1, 1], [0, 1, 0, 1], cells)

    def test_fisher_on_every_small_table(self):
        for a, b, c, d in itertools.product((0, 1, 2, 3, 5, 8, 17), repeat=4):
            if min(a + b, c + d, a + c, b + d) > 0:
                ways = [math.comb(a + b, k) * math.comb(c + d, a + c - k) for k in range(a + c + 1)]
                expected = Fraction(sum(w for w in ways if w <= ways[a]), sum(ways))
                self.assert_near(self.fisher(a, b, c, d)["p_value"], float(expected), 4e-15)

    def test_fisher_on_a_billion_rows(self):
        mp.mp.dps = 30
        for shift in (30_000, 399_000, 401_000, 100_000_000, 250_000_000):
            # The margins are equal, so the two tails are too.
            a, b = 250_000_000 + shift, 250_000_000 - shift
            log_first = 4 * mp.loggamma(a + b + 1) - mp.loggamma(10**9 + 1)
            log_first -= 2 * (mp.loggamma(a + 1) + mp.loggamma(b + 1))
            k = np.arange(min(b, 100_000), dtype=np.longdouble)
            tail = 1 + np.cumprod(((b - k) / (a + k + 1)) ** 2).sum()
            self.assert_near(
                self.fisher(a, b, b, a)["log10_p"],
                float((log_first + mp.log(2 * float(tail))) / mp.log(10)),
                1e-11,
            )


if __name__ == "__main__":
    unittest.main()
