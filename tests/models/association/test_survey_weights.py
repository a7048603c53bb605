"""Sampling weights in comparisons, cross tables and correlations, against R's survey."""

import sqlite3
import unittest

import numpy as np
from cards import Cards
from numpy.testing import assert_allclose

# The figures below for these rows are from R's survey 4.5, with svydesign(~1, weights = ~w).
SURVEY = """CREATE TABLE s AS WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r
    WHERE i < 300) SELECT char(97 + i % 3) g, char(112 + i * i / 7 % 2) b, i * 37 % 23 x,
    1 + i * i % 17 / 2.0 w, iif(i % 25, i * 53 % 31 + 2 * (i % 3) + i * 37 % 23 / 4.0, NULL) y,
    i * i * i % 101 < 40 z, 7 same, i * 37 % 307 u FROM r"""


class SurveyWeights(Cards):
    def setUp(self):
        super().setUp()
        self.db.execute(SURVEY)

    def test_means_rates_and_ranks(self):
        columns = ["difference", "ci_low", "ci_high"]
        row = self.frame("compare_groups('s', 'y', 'g', 'a') WHERE weight = 'w'").iloc[0]
        assert_allclose(list(row[columns]), [1.3782759922786, -1.6143623863708, 4.3709143709279])
        row = self.frame("compare_groups('s', 'z', 'b', 'p') WHERE weight = 'w'").iloc[0]
        self.assert_near(row.p_value, 0.54631005263775)
        row = self.frame("compare_groups('s', 'u', 'b') WHERE weight = 'w' AND compare = 'ranks'")
        self.assert_near(row.p_value[0], 0.9630970010459)

    def test_crosstab(self):
        table = self.frame("crosstab('s', 'g', 'b') WHERE weight = 'w'")
        totals = np.array([[255, 248.5], [259, 243], [259, 240.5]])
        assert_allclose(table.observed, totals.ravel())
        assert_allclose(table.row_share, (totals / totals.sum(1, keepdims=True)).ravel())
        assert_allclose(table.column_share, (totals / totals.sum(0)).ravel())
        assert_allclose(
            self.frame("crosstab('s', 'g', 'b') WHERE weight = 'same'").residual,
            self.frame("crosstab('s', 'g', 'b')").residual,
        )
        table = self.frame("""crosstab('s', 'g', 'b') WHERE missing_values = '["c"]'""")
        self.assertEqual((set(table.a_label), table.observed.sum()), ({"a", "b"}, 200))

    def test_weighted_residuals_are_standard_normal(self):
        random = np.random.default_rng(6)
        a = random.random(200_000) < 0.2
        weights = random.lognormal(size=a.size) / (1 + 3 * a)
        self.create(
            "t", a=a * 1, b=random.integers(3, size=a.size), w=weights, g=np.arange(a.size) // 500
        )
        table = self.frame("crosstab('t', 'a', 'b') WHERE weight = 'w' AND group_by = 'g'")
        self.assertAlmostEqual(table.residual.std(), 1, delta=0.07)

    def test_pearson(self):
        row = self.frame("corr_matrix('s') WHERE weight = 'w' AND a = 'x' AND b = 'y'").iloc[0]
        assert_allclose([row.r, row.p_value, row.n], [0.0915483649284, 0.1674264180687, 288])
        with self.assertRaisesRegex(sqlite3.OperationalError, "sampling weight is not a count"):
            self.value("SELECT pearson(x, y, w) FROM s")


if __name__ == "__main__":
    unittest.main()
