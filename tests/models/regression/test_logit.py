"""logit() and best_subset(), against statsmodels, R and brute force."""

import itertools
import json
import sqlite3
import unittest

import numpy as np
import pandas as pd
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.special import expit
from support import DATA, ROOT, Case, needs_data


def logistic(y, x):
    return sm.Logit(y, sm.add_constant(x)).fit(disp=0, tol=1e-13, maxiter=100)


def sample(random, rows, columns, intercept=-1.0):
    x = random.normal(size=(rows, columns)) + random.normal(size=(rows, 1)) * 0.7
    slopes = random.normal(size=columns) * (random.random(columns) < 0.6) * 0.5
    return x, (random.random(rows) < expit(intercept + x @ slopes)) * 1


class Models(Case):
    def store(self, x, y, **others):
        self.create("t", y=y, **{f"x{i}": column for i, column in enumerate(x.T)}, **others)

    def frame(self, call):
        return pd.read_sql(f"SELECT * FROM {call}", self.db)

    def assert_refused(self, call, message):
        with self.assertRaisesRegex(sqlite3.OperationalError, message):
            self.db.execute(f"SELECT * FROM {call}")


class Logit(Models):
    def test_every_figure(self):
        x, y = sample(np.random.default_rng(1), 800, 5)
        self.store(x, np.where(y, "yes", "no"))
        table, fit = self.frame("logit('t', 'y')"), logistic(y, x)
        expected = [
            fit.params,
            fit.bse,
            fit.tvalues,
            fit.pvalues,
            fit.conf_int(),
            np.exp(fit.params),
        ]
        assert_allclose(table.loc[:, "estimate":"odds_ratio"], np.column_stack(expected), rtol=1e-8)
        assert_allclose(table.loc[0, "n":"aic"].astype(float), [800, fit.llf, fit.aic], rtol=1e-12)
        assert_allclose(self.frame("logit('t', 'y', NULL, 'no')").estimate, -fit.params, rtol=1e-8)

    def test_r_with_and_without_weights(self):
        """The figures are those of R's glm() and of svyglm() in its survey package."""
        self.db.executescript((ROOT / "sql/loans.sql").read_text())
        self.db.execute(
            "CREATE TEMP VIEW v AS SELECT defaulted, income, rate, debt_ratio, w, w * 1e200 huge "
            "FROM (SELECT *, (id % 50 > 0) * (1 + id % 7 * iif(defaulted, 0.1, 1)) AS w FROM loans)"
        )
        call = """logit('v', 'defaulted', '["income", "rate", "debt_ratio"]')"""
        plain = [
            [-3.99026433201548, 2.89624221518172e-6, 0.125079835383996, 0.0335054698807386],
            [0.347026393206800, 3.44423639944002e-6, 0.0169956077209617, 0.00470842497037577],
        ]
        weighted = [
            [-4.96034455922881, 2.43393820347261e-6, 0.113120209624660, 0.0335328799409793],
            [0.359314469683733, 3.79975735611665e-6, 0.0172550041238771, 0.00508828301484122],
        ]
        for weight, expected in (("NULL", plain), ("'w'", weighted), ("'huge'", weighted)):
            table = self.frame(f"{call} WHERE weight = {weight}")
            assert_allclose([table.estimate, table.std_error], expected, rtol=1e-8)

    def test_offsets_scales_and_rare_events(self):
        random = np.random.default_rng(2)
        for rows, intercept in ((500, 0), (200_000, -9.5)):
            x, y = sample(random, rows, 4, intercept)
            scales, offsets = np.array([1e-6, 1, 1e12, 1]), np.array([0, 1e9, 0, -1e9])
            stored = x * scales + offsets
            self.store(stored, y)
            fit = logistic(y, (stored - offsets) / scales)
            back = np.diag([1, *1 / scales])
            back[0, 1:] = -offsets / scales
            table = self.frame("logit('t', 'y')")
            assert_allclose(table.estimate, back @ fit.params, rtol=1e-8)
            assert_allclose(
                table.std_error**2, np.diag(back @ fit.cov_params() @ back.T), rtol=2e-8
            )

    def test_columns_that_nearly_or_wholly_repeat(self):
        random = np.random.default_rng(3)
        x, y = sample(random, 3000, 3)
        start = random.integers(10**9, size=3000)
        gap = (x[:, 0] * 100).round().astype(int)
        cents = x[:, 1:].round(2)
        self.create(
            "t",
            y=y,
            start=start,
            stop=start + gap,
            a=cents[:, 0] + 1e4,
            b=cents[:, 1],
            total=(cents.sum(axis=1) + 1e4).round(2),
            flat=[0.1] * 3000,
        )
        table = self.frame("logit('t', 'y')").set_index("term")
        fit = logistic(y, np.column_stack([start / 1e9, gap, cents]))
        assert_allclose(table.estimate[["stop", "a", "b"]], fit.params[2:], rtol=1e-8)
        assert_allclose(table.std_error[["stop", "a", "b"]], fit.bse[2:], rtol=1e-8)
        self.assertRegex(table.note["total"], "repeats")
        self.assertRegex(table.note["flat"], "constant")
        self.assertEqual(table.estimate.count(), 5)

    def test_an_outlier_or_one_overlap_is_no_separation(self):
        x, y = sample(np.random.default_rng(4), 300, 1)
        x = x[:, 0] + y
        expected = logistic(y, x).params
        self.create("t", y=np.append(y, 1), x=np.append(x, 1e7))
        assert_allclose(self.frame("logit('t', 'y')").estimate, expected, rtol=1e-8)
        x = np.arange(200.0)
        y = (x >= 100) * 1
        y[[99, 100]] = 1, 0
        self.create("t", y=y, x=x)
        assert_allclose(self.frame("logit('t', 'y')").estimate, logistic(y, x).params, rtol=1e-8)

    def test_separation_names_its_cause(self):
        random = np.random.default_rng(5)
        for rows in (60, 3000):
            a, b, noise = random.integers(-9, 10, size=(3, rows))
            coin = random.integers(2, size=rows)
            kind = random.choice(list("pqr"), rows, p=[0.6, 0.2, 0.2])
            for y, message in (
                (a > 0, "'a' is at least 1 for every event"),
                (np.where(a == 0, coin, a < 0), "'a' is at most 0"),
                (a + b > 0, "columns, 'a', 'b'"),
                (np.where(a == b, coin, a > b), "columns, 'a', 'b'"),
                (kind == "r", "'kind', .*'r' has only events"),
            ):
                self.create("t", y=y * 1, a=a, b=b, noise=noise, kind=kind)
                self.assert_refused("""logit('t', 'y') WHERE labels = '["kind"]'""", message)
                subsets = """best_subset('t', 'y') WHERE labels = '["kind"]'"""
                if message.startswith("columns"):
                    found = self.db.execute(f"SELECT r2 IS NULL FROM {subsets}").fetchall()
                    self.assertEqual(found, [(0,), (1,), (1,), (1,)])
                else:
                    self.assert_refused(subsets, message)

    def test_refusals(self):
        self.create(
            "t",
            y=[0, 1, 0, 1],
            three=[0, 1, 2, 1],
            x=[1, 2, 3, None],
            w=[1, 1, -1, 1],
            half=[1, 0, 1, 0],
        )
        self.assert_refused("logit('t', 'three')", "say which is the event")
        self.assert_refused("logit('t', 'y') WHERE weight = 'w'", "'w' has -1")
        self.assert_refused("logit('t', 'y') WHERE weight = 'x'", "'x' has a missing value")
        self.assert_refused(
            "logit('t', 'y') WHERE weight = 'half'", "every event has a weight of 0"
        )

    @needs_data
    def test_hmeq_with_labels_and_blanks(self):
        pd.read_csv(DATA / "credit/hmeq.csv", dtype=str).to_sql("t", self.db, index=False)
        rows = pd.read_csv(DATA / "credit/hmeq.csv").dropna()
        x = pd.get_dummies(rows.drop(columns="BAD"), prefix_sep="=")
        fit = logistic(rows.BAD, x.drop(columns=["REASON=DebtCon", "JOB=Other"]))
        table = self.frame(f"logit('t', 'BAD', '{json.dumps(list(rows))}')").set_index("term")
        table = table.rename({"(intercept)": "const"}).loc[fit.params.index]
        assert_allclose([table.estimate, table.std_error], [fit.params, fit.bse], rtol=1e-8)
        self.assertRegex(
            table.note["LOAN"], "2596 of 5960 rows lost to blanks, chiefly in 'DEBTINC'"
        )


def subset_deviances(x, y):
    """Of every subset at once, by Newton's method on masked coefficients."""
    x = sm.add_constant(x)
    masks = np.array([(1, *mask) for mask in itertools.product((0, 1), repeat=x.shape[1] - 1)][1:])
    squares = (x[:, :, None] * x[:, None, :]).reshape(len(x), -1)
    slopes = np.zeros(masks.shape)
    for _ in range(8):
        p = expit(slopes @ x.T)
        information = (p * (1 - p) @ squares).reshape(*masks.shape, -1)
        information = information * masks[:, None] * masks[..., None] + np.eye(x.shape[1]) * (
            1 - masks[:, None]
        )
        slopes += np.linalg.solve(information, ((y - p) @ x * masks)[..., None])[..., 0]
    return masks[:, 1:], 2 * np.logaddexp(0, slopes @ x.T * (1 - 2 * y)).sum(axis=1)


class BestSubset(Models):
    def test_numbers_against_brute_force(self):
        random = np.random.default_rng(6)
        for _ in range(4):
            x, _ = sample(random, 120, 6)
            kind = random.choice(list("abcd"), 120)
            y = 1e6 + x[:, 0] - x[:, 1] + 0.3 * x[:, 2] + (kind == "a") + random.normal(size=120)
            x[random.random(x.shape) < 0.02] = np.nan
            self.store(x, y, kind=kind)
            rows = self.frame("t").dropna()
            table = self.frame("""best_subset('t', 'y') WHERE labels = '["kind"]'""")
            self.assertEqual(list(table["size"]), list(range(1, 8)))
            for row in table.itertuples():
                fits = {
                    names: sm.OLS(
                        rows.y - 1e6,
                        sm.add_constant(pd.get_dummies(rows[list(names)], drop_first=True)),
                    ).fit()
                    for names in itertools.combinations(rows.columns[1:], row.size)
                }
                names, fit = min(fits.items(), key=lambda item: item[1].bic)
                self.assertEqual(json.loads(row.columns), list(names))
                self.assert_figures(
                    row._asdict(), r2=fit.rsquared, log_likelihood=fit.llf, aic=fit.aic, bic=fit.bic
                )
            self.assertEqual(list(table.is_best), list(table.bic == table.bic.min()))
            self.assertEqual(set(table.method), {"exact"})
        self.assertEqual(len(self.frame("best_subset('t', 'y') WHERE max_size = 2")), 2)
        chosen = self.frame("""best_subset('t', 'y') WHERE columns = '["x5", "x0"]'""")
        self.assertEqual(list(chosen["columns"]), ['["x0"]', '["x5","x0"]'])
        passed_on = "best_subset('t', 'y') AS b, ols('t', 'y', b.columns) AS o WHERE size = 2"
        self.assertEqual(list(self.frame(passed_on).term), ["(intercept)", "x0", "x1"])

    def test_events_against_brute_force(self):
        found = 0
        for seed in range(100):
            x, y = sample(np.random.default_rng(seed), 250, 10)
            self.store(x, y)
            masks, deviances = subset_deviances(x, y)
            bics = deviances + np.log(250) * (masks.sum(axis=1) + 1)
            best = self.frame("best_subset('t', 'y') WHERE is_best").iloc[0]
            mask = [f"x{i}" in json.loads(best["columns"]) for i in range(10)]
            self.assert_near(best.bic, bics[(masks == mask).all(axis=1)][0], 1e-9)
            found += list(masks[bics.argmin()]) == mask
        self.assertGreaterEqual(found, 98)

    def test_an_exact_fit_and_pure_noise(self):
        x, y = sample(np.random.default_rng(7), 400, 5)
        self.store(x, x[:, 1] + 2 * x[:, 3], again=x[:, 0])
        best = self.frame("best_subset('t', 'y') WHERE is_best").iloc[0]
        self.assertEqual(json.loads(best["columns"]), ["x1", "x3"])
        self.assertRegex(best.note, "repeated: 'again'")
        self.store(x, y[::-1])
        self.assertRegex(self.frame("best_subset('t', 'y')").note[0], "intercept alone")

    def test_a_total_can_replace_its_parts(self):
        i = np.arange(2000)
        u, v, w = i % 7 * 3, i % 11 * 2, i % 13 * 2
        self.create("t", u=u, v=v, w=w, total=u + v + w, y=u + v + w + i % 3)
        self.assertEqual(
            self.db.execute(
                "SELECT columns, method FROM best_subset('t', 'y') WHERE is_best"
            ).fetchall(),
            [('["total"]', "exact")],
        )

    def test_weights_neither_let_noise_in_nor_keep_signal_out(self):
        random = np.random.default_rng(8)
        right = 0
        for trial in range(40):
            x = random.normal(size=(1000, 8))
            y = (random.random(1000) < expit(x[:, 0] + 0.6 * x[:, 1])) * 1
            self.store(x, y, w=np.where(y, 1, 50) if trial % 2 else random.lognormal(0, 1, 1000))
            best = self.value(
                "SELECT columns FROM best_subset('t', 'y') WHERE is_best AND weight = 'w'"
            )
            right += json.loads(best) == ["x0", "x1"]
        self.assertGreaterEqual(right, 30)


if __name__ == "__main__":
    unittest.main()
