"""ols, vif and pca, against statsmodels and NumPy."""

import json
import unittest

import numpy as np
import pandas as pd
import scipy.linalg
import statsmodels.api as sm
from numpy.testing import assert_allclose
from pandas_case import Tables, vifs
from support import ROOT


class Fits(Tables):
    def setUp(self):
        super().setUp()
        self.db.executescript((ROOT / "sql/loans.sql").read_text())
        for label in ("region", "purpose", "grade"):
            self.db.execute(f"ALTER TABLE loans DROP {label}")
        self.loans = self.frame("SELECT * FROM loans").select_dtypes("number").dropna()

    def test_ols(self):
        predictors = self.loans.drop(columns=["id", "payment"])
        fit = sm.OLS(self.loans.payment, sm.add_constant(predictors)).fit()
        table = self.frame("SELECT * FROM ols('loans', 'payment')")
        expected = np.column_stack([fit.params, fit.bse, fit.tvalues, fit.pvalues, fit.conf_int()])
        assert_allclose(table.loc[:, "estimate":"ci_high"], expected, rtol=1e-7)
        report = json.loads(
            self.value(f"SELECT ols_json(payment, {', '.join(table.term[1:])}) FROM loans")
        )
        self.assertEqual(
            [report["t_values"], report["p_values"]], [list(table.t), list(table.p_value)]
        )
        self.assert_figures(
            report, n=fit.nobs, r2=fit.rsquared, adjusted_r2=fit.rsquared_adj, statistic=fit.fvalue
        )
        weak = sm.OLS(self.loans.age, sm.add_constant(self.loans[["rate", "income"]])).fit()
        self.assert_near(
            self.value("SELECT ols_json(age, rate, income) ->> 'p_value' FROM loans"), weak.f_pvalue
        )

    def test_vif(self):
        table = self.frame("SELECT * FROM vif('loans')")
        assert_allclose(table.vif, vifs(self.loans), rtol=1e-9)
        assert_allclose(table.r2, 1 - 1 / table.vif)
        self.assertEqual(set(table.n), {len(self.loans)})

    def test_vif_is_infinite_only_for_the_columns_involved(self):
        frame = self.loans[["rate", "age", "debt_ratio", "income"]]
        self.store(
            frame.assign(
                total=1e6 + 0.1 * frame.rate - frame.debt_ratio, flat=0.1, again=frame.rate
            )
        )
        expected = np.array(
            [np.inf, vifs(frame)[1], np.inf, vifs(frame)[3], np.inf, np.nan, np.inf]
        )
        assert_allclose(self.frame("SELECT vif FROM vif('t')").vif, expected, rtol=1e-7)

    def test_pca(self):
        self.store(self.loans.assign(flat=3))
        table = self.frame("SELECT * FROM pca('t')")
        self.assertTrue(table[table.name == "flat"].weight.isna().all())
        table = table[table.name != "flat"]
        values, vectors = np.linalg.eigh(self.loans.corr())
        values, vectors = values[::-1], vectors.T[::-1]
        vectors *= np.sign(vectors[range(len(values)), abs(vectors).argmax(axis=1)])[:, None]
        assert_allclose(table.weight, vectors.ravel(), atol=1e-10)
        assert_allclose(table.loading, (vectors * np.sqrt(values)[:, None]).ravel(), atol=1e-10)
        shares = np.column_stack([values, values / len(values), values.cumsum() / len(values)])
        assert_allclose(
            table.loc[:, "eigenvalue":"cumulative"].drop_duplicates(), shares, rtol=1e-10
        )

    def test_pca_with_repeated_and_zero_eigenvalues(self):
        random = np.random.default_rng(5)
        signs = scipy.linalg.hadamard(64)[:, 1:]
        frames = {
            "one column": random.normal(size=(9, 1)),
            "two columns": random.normal(size=(9, 2)),
            "uncorrelated": signs,
            "equally correlated": signs[:, 1:] + signs[:, :1],
            "copies": np.repeat(random.normal(size=(50, 3)), 20, axis=1),
            "more columns than rows": random.normal(size=(12, 150)),
            "graded": random.normal(size=(300, 1))
            + random.normal(size=(300, 40)) / 2 ** np.r_[:40],
        }
        for name, values in frames.items():
            with self.subTest(name):
                frame = pd.DataFrame(values).add_prefix("x")
                self.store(frame)
                size = frame.shape[1]
                table = self.frame("SELECT eigenvalue, weight FROM pca('t')")
                found = table.eigenvalue.to_numpy()[::size]
                vectors = table.weight.to_numpy().reshape(size, size)
                assert_allclose(found, np.linalg.eigvalsh(frame.corr())[::-1], rtol=0, atol=1e-12)
                assert_allclose(vectors @ vectors.T, np.eye(size), rtol=0, atol=1e-13)
                assert_allclose(vectors.T * found @ vectors, frame.corr(), rtol=0, atol=1e-12)

    def test_pca_scores_recipe(self):
        self.db.executescript((ROOT / "sql/pca_scores.sql").read_text())
        values = np.linalg.eigvalsh(self.loans[["income", "amount", "rate"]].corr())
        scores = self.frame("SELECT pc1, pc2 FROM scores")
        assert_allclose(scores.cov(), np.diag(values[:0:-1]), atol=1e-10)


if __name__ == "__main__":
    unittest.main()
