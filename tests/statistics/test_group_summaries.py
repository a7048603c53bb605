"""ANOVA's groups, Levene's test and the percentiles."""

import sqlite3
import unittest

import numpy as np
from numpy.testing import assert_allclose
from planted import Planted
from scipy import stats
from support import LIBRARY


class Aggregates(Planted):
    def test_anova_lists_its_groups(self):
        report = self.report("anova_f", [1, 2, 6, 5, 7, 9], ["b", "b", "b", "a", "c", "c"])
        self.assertEqual(
            [tuple(group.items()) for group in report["by_group"]],
            [
                (("group", name), ("n", n), ("mean", mean), ("stddev", deviation))
                for name, n, mean, deviation in (
                    ("a", 1, 5, None),
                    ("b", 3, 3, 7**0.5),
                    ("c", 2, 8, 2**0.5),
                )
            ],
        )

    def test_levene(self):
        random = np.random.default_rng(4)
        for size in (9, 10, 500):
            g = np.arange(size) % 3
            v = random.normal(0, 4 + 3 * g).round().astype(int)
            expected = stats.levene(*(v[g == level] for level in range(3)))
            for values in (v, v / 8, v + 2**62):
                report = self.report("levene_test", values, g)
                self.assert_figures(report, statistic=expected.statistic, p_value=expected.pvalue)

    def test_percentiles(self):
        values = np.random.default_rng(5).normal(size=60).round(1)
        self.create("t", x=[*map(str, values), None, "NA"])
        for p in (0, 0.25, 0.33, 0.5, 1):
            found = self.db.execute(
                "SELECT percentile(x, 100 * ?1), percentile_cont(x, ?1), "
                "percentile_disc(x, ?1) FROM t",
                (p,),
            ).fetchone()
            assert_allclose(
                found,
                [np.quantile(values, p, method=m) for m in ("linear", "linear", "lower")],
                atol=1e-15,
            )
        moving = self.db.execute(
            "SELECT median(x) OVER (ROWS 5 PRECEDING) FROM t LIMIT 60"
        ).fetchall()
        assert_allclose(
            np.ravel(moving),
            [np.median(values[max(0, i - 5) : i + 1]) for i in range(60)],
            atol=1e-15,
        )
        self.assertIsNone(self.value("SELECT median(x) FROM t WHERE 0"))
        self.assertEqual(self.value("SELECT median(column1) FROM (VALUES (-1e308), (1e308))"), 0)
        for call, message in (
            ("percentile(x, 101)", "from 0 to 100"),
            ("percentile_cont(x, NULL)", "from 0 to 1"),
            ("percentile(x, rowid)", "same in all rows"),
            ("median(x || 'z')", "not a number"),
        ):
            self.assert_refused(f"(SELECT {call} FROM t)", message)

    def test_a_hosts_own_median_stays(self):
        db = sqlite3.connect(":memory:")
        self.addCleanup(db.close)
        db.create_function("MEDIAN", 1, lambda _: "the host's")
        db.enable_load_extension(True)
        db.load_extension(LIBRARY)
        self.assertEqual(
            db.execute("SELECT median(1), percentile(4, 50)").fetchone(), ("the host's", 4)
        )

    def test_postgresqls_names_leave_a_hosts_own(self):
        self.create("t", x=[2, 4, 6])
        self.assertEqual(self.db.execute("SELECT variance(x), stddev(x) FROM t").fetchone(), (4, 2))
        db = sqlite3.connect("")
        db.create_function("stddev", 1, lambda _: "the host's")
        db.enable_load_extension(True)
        db.load_extension(LIBRARY)
        self.assertEqual(db.execute("SELECT stddev(1)").fetchone(), ("the host's",))


if __name__ == "__main__":
    unittest.main()
