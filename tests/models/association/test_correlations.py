"""Partial correlations and q-values."""

import json
import unittest

import numpy as np
import statsmodels.api as sm
from numpy.testing import assert_allclose
from planted import Planted
from statsmodels.stats.multitest import multipletests


class Correlations(Planted):
    def test_q_values(self):
        rows = self.frame("corr_matrix('loans')")
        pairs = rows[rows.a < rows.b]
        assert_allclose(pairs.q_value, multipletests(pairs.p_value, method="fdr_bh")[1], 1e-12)
        self.assertTrue(rows.q_value[rows.a == rows.b].isna().all())
        for statistic in ("pearson", "spearman", "anova_f", "cramers_v"):
            rows = self.frame(f"stat_by('loans', 'age', '{statistic}', 'rate', 'defaulted')")
            p = rows.report.map(lambda report: json.loads(report)["p_value"])
            assert_allclose(
                rows.q_value[p.notna()], multipletests(p.dropna(), method="fdr_bh")[1], 1e-12
            )
        self.assertTrue(
            self.frame("stat_by('loans', 'age', 'r2', 'rate', 'id')").q_value.isna().all()
        )

    def test_partial_correlations_are_those_of_residuals(self):
        numbers = self.frame("loans").select_dtypes("number").dropna()
        for row in self.frame("corr_matrix('loans', 'partial') WHERE a < b").itertuples():
            others = sm.add_constant(numbers.drop(columns=[row.a, row.b]))
            residuals = [sm.OLS(numbers[name], others).fit().resid for name in (row.a, row.b)]
            self.assert_near(row.r, np.corrcoef(*residuals)[0, 1], 0, 1e-9)
            fit = sm.OLS(numbers[row.a], others.join(numbers[row.b])).fit()
            self.assert_near(row.p_value, fit.pvalues[row.b], 1e-6, 1e-300)
        self.table("i, i % 7 + x k, x, u, x + u total")
        rows = self.frame("corr_matrix('t', 'partial') WHERE a < b")
        self.assertEqual(rows.dropna(subset="r")[["a", "b"]].values.tolist(), [["i", "k"]])
        self.assertIn("the other columns determine 'x'", rows.note[0])


if __name__ == "__main__":
    unittest.main()
