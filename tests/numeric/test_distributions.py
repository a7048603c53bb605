"""The scalar cdf, sf and quantile functions."""

import itertools
import math
import sys
import unittest

import mpmath as mp
from scipy import stats
from support import Case
from test_tails import log_f_tail, log_integral


def log_cdf(name, x, *dfs):
    """For an x far down the lower tail."""
    x = mp.mpf(x)
    if name == "normal":
        return mp.log(mp.ncdf(x))
    if name == "t":
        return log_f_tail(x * x, 1, *dfs) - mp.log(2)
    if name == "f":
        return log_f_tail(1 / x, *reversed(dfs))
    a = mp.mpf(dfs[0]) / 2
    return log_integral(lambda s: -a * s - mp.exp(-s), -mp.log(x / 2)) - mp.loggamma(a)


class Distributions(Case):
    def test_against_scipy(self):
        cases = [("normal", stats.norm, ())]
        cases += [
            (name, peer, (df,))
            for name, peer in (("chi2", stats.chi2), ("t", stats.t))
            for df in (1, 2.5, 30, 1e5)
        ]
        cases += [("f", stats.f, dfs) for dfs in ((1, 1), (3, 40.5), (200, 1e5))]
        for (name, peer, dfs), p in itertools.product(cases, (1e-30, 0.001, 0.3, 0.975)):
            with self.subTest(name=name, dfs=dfs, p=p):
                marks = "?" + ", ?" * len(dfs)
                x = self.value(f"SELECT {name}_quantile({marks})", p, *dfs)
                self.assert_near(peer.cdf(x, *dfs), p, 1e-9)
                self.assert_near(self.value(f"SELECT {name}_cdf({marks})", x, *dfs), p)
                self.assert_near(
                    self.value(f"SELECT {name}_sf({marks})", x, *dfs), peer.sf(x, *dfs), 1e-9
                )

    def test_quantiles_invert_probabilities_over_the_whole_range_of_df(self):
        dfs = (0.1, 1, 7, 1e4, 1.9e6, 2.1e6, 1e9, 1e16)
        cases = [(name, (df,)) for name in ("chi2", "t") for df in dfs]
        cases += [("f", pair) for pair in itertools.product(dfs, dfs) if min(pair) <= 1e9]
        for (name, parameters), p in itertools.product(cases, (1e-12, 0.025, 0.4, 0.5, 0.999)):
            with self.subTest(name=name, dfs=parameters, p=p):
                marks = "?" + ", ?" * len(parameters)
                x = self.value(f"SELECT {name}_quantile({marks})", p, *parameters)
                low, high = (
                    self.value(
                        f"SELECT {name}_cdf({marks})", x + side * 1e-10 * abs(x), *parameters
                    )
                    for side in (-1, 1)
                )
                self.assertTrue(low <= p <= high, (x, low, high))

    def test_quantiles_of_the_smallest_probabilities(self):
        dfs = (0.1, 1, 2.5, 30, 1000, 1.9e6, 2.1e6, 1e16)
        cases = [("normal", ())] + [(name, (df,)) for name in ("chi2", "t") for df in dfs]
        cases += [("f", pair) for pair in itertools.product((0.1, 3, 1000, 1e9), repeat=2)]
        probabilities = (5e-324, 1e-315, 1e-300, 1e-201, 1e-199, 1e-100, 1e-30)
        for (name, parameters), p in itertools.product(cases, probabilities):
            with self.subTest(name=name, dfs=parameters, p=p):
                x = self.value(
                    f"SELECT {name}_quantile(?{', ?' * len(parameters)})", p, *parameters
                )
                if x == -math.inf:
                    self.assertGreater(log_cdf(name, -sys.float_info.max, *parameters), mp.log(p))
                    continue
                margin = max(1e-11 * abs(x), 5e-324)
                self.assertGreater(log_cdf(name, x + margin, *parameters), mp.log(p), x)
                if not 0 <= x <= margin:
                    self.assertLess(log_cdf(name, x - margin, *parameters), mp.log(p), x)


if __name__ == "__main__":
    unittest.main()
