"""p-values and their logarithms, against integrals of the densities in 50-digit arithmetic."""

import unittest

import mpmath as mp
import numpy as np
from support import Case

mp.mp.dps = 50


def log_integral(log_density, start):
    """ln of the integral from `start` up, for a smooth density with one peak."""
    slope = abs(mp.diff(log_density, start))
    curvature = abs(mp.diff(log_density, start, 2))
    step = 1 / max(slope, mp.sqrt(curvature))
    peak = log_density(start)
    points = [0, 1, 2, 4, 8, 16, 32, 64, 128, 512]
    area = mp.quad(
        lambda u: mp.exp(log_density(start + u * step) - peak), points, method="gauss-legendre"
    )
    return peak + mp.log(area * step)


# Both integrate over the logarithm of the statistic, where the densities have no poles.
def log_chi_square_tail(statistic, df):
    a = mp.mpf(df) / 2
    return log_integral(lambda s: a * s - mp.exp(s), mp.log(mp.mpf(statistic) / 2)) - mp.loggamma(a)


def log_f_tail(statistic, df1, df2):
    a, b = mp.mpf(df1) / 2, mp.mpf(df2) / 2
    area = log_integral(lambda s: a * s - (a + b) * mp.log1p(mp.exp(s)), mp.log(statistic * a / b))
    return area - mp.loggamma(a) - mp.loggamma(b) + mp.loggamma(a + b)


class Tails(Case):
    def assert_tail(self, report, log_p):
        # Where p rounds to 1, its logarithm is 0.
        self.assert_near(report["log10_p"], float(log_p / mp.log(10)), 1e-10, absolute=2**-54)
        self.assert_near(report["p_value"], float(mp.exp(log_p)), 1e-10, absolute=1e-322)

    def test_chi_square(self):
        for levels in (2, 3, 12, 40, 300):
            a, b = np.divmod(np.arange(levels**2), levels)
            for z in (0.5, 3, 20, 33, 36.5, 45, 1e4):
                # The diagonal's excess is chosen to put X² about z deviations above its mean.
                df = (levels - 1) ** 2
                excess = round(1e4 * ((df + z * (2 * df) ** 0.5 + z * z / 2) / (levels - 1)) ** 0.5)
                report = self.report("chi2_independence", a, b, 10**8 + excess * (a == b))
                with self.subTest(levels=levels, z=z):
                    self.assert_tail(report, log_chi_square_tail(report["statistic"], df))

    def test_chi_square_with_enormous_df(self):
        for levels in (1000, 1500, 100_000):
            for doubled in (0, 1, 10, 30, 60):
                # A diagonal table has X² = n (levels - 1).
                ids = np.arange(levels)
                report = self.report("chi2_independence", ids, ids, 1 + (ids < doubled))
                statistic = (levels + doubled) * (levels - 1)
                with self.subTest(levels=levels, doubled=doubled):
                    self.assertEqual(report["statistic"], statistic)
                    self.assert_tail(report, log_chi_square_tail(statistic, (levels - 1) ** 2))

    def test_f(self):
        for groups in (2, 3, 50, 2000):
            for half_size in (1, 4, 100, 2400, 10**6, 10**9, 10**12):
                for f in (1.3, 4, 30, 1400, 1e9):
                    # Each group holds its mean ± 1, and the means alternate in sign.
                    group, side = np.divmod(np.arange(2 * groups), 2)
                    values = (group % 2 * 2 - 1) * (f / (2 * half_size)) ** 0.5 + side * 2 - 1
                    report = self.report("anova_test", values, group, [half_size] * len(group))
                    with self.subTest(groups=groups, half_size=half_size, f=f):
                        dfs = report["df_between"], report["df_within"]
                        self.assert_tail(report, log_f_tail(report["statistic"], *dfs))

    def test_f_beyond_the_doubles(self):
        report = self.report("anova_test", [0, 2.0**-1000, 2.0**1000, 2.0**1000], [1, 1, 2, 2])
        self.assertEqual(report["statistic"], float("inf"))
        self.assert_tail(report, log_f_tail(mp.mpf(2) ** 4002, 1, 2))


if __name__ == "__main__":
    unittest.main()
