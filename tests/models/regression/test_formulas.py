"""Formulas, robust errors, tests of whole terms and predictions, against statsmodels and R."""

import unittest

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from cards import Cards
from numpy.testing import assert_allclose
from support import ROOT

# Unbalanced, and the cell (a, q) is empty. R's figures below are for these rows, from car 3.1.5,
# sandwich 3.1.3 and logistf 1.26.1.
UNBALANCED = """CREATE TABLE d AS WITH RECURSIVE g(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM g
    WHERE i < 120) SELECT char(97 + i % 3) a, char(112 + i * i / 7 % 4) b, i * 37 % 23 x,
    i * 53 % 31 + 5 * (i % 3) + i * 37 % 23 / 4.0 y, i * i * i % 101 < 25 + 2 * (i * 37 % 23) z
    FROM g WHERE a || b <> 'aq'"""
REFERENCES = """reference = '{"a": "a", "b": "p"}'"""


class Regressions(Cards):
    def setUp(self):
        super().setUp()
        self.db.execute(UNBALANCED)
        random = np.random.default_rng(5)
        t = pd.DataFrame({"a": random.choice(list("abc"), 900), "g": random.integers(40, size=900)})
        t["b"], t["x"] = random.choice(list("pqrs"), 900), random.normal(2000, 3, 900)
        t["w"], t["k"] = random.uniform(1, 4, 900), random.integers(1, 4, 900)
        t["y"] = t.x * (1 + (t.a == "b")) + t.g / 9 + random.normal(size=900) * t.w
        t["z"] = (random.logistic(size=900) < (t.x - 2000) / 4 + (t.a == "b")) * 1
        self.create("t", **t)
        self.t = t

    def assert_fit(self, call, expected, tolerance=1e-7):
        actual = self.frame(call).set_index("term")
        names = expected.params.index.str.replace(r"\[(?:T\.)?(\w+)\]", r"=\1", regex=True)
        names = names.str.replace("Intercept", "(intercept)")
        self.assertEqual(set(names), set(actual.index))
        actual = actual.loc[names]
        assert_allclose(actual.estimate, expected.params, tolerance)
        assert_allclose(actual.std_error, expected.bse, tolerance)
        assert_allclose(actual.p_value, expected.pvalues, 100 * tolerance, 1e-12)
        assert_allclose(actual.ci_low, expected.conf_int()[0], 100 * tolerance)
        return actual


class Defaults(Regressions):
    def test_labels_are_predictors(self):
        i = np.arange(1, 201)
        discount, plan = i % 10 + 10 * (i > 100), np.where(i <= 100, "basic", "pro")
        y = 10 + 90 * (i > 100) - 2 * (i % 10) + i % 3
        self.create("s", plan=plan, discount=discount, y=y, town=[f"t{j % 51}" for j in i])
        fit = self.frame("ols('s', 'y')").set_index("term")
        self.assertEqual(list(fit.index), ["(intercept)", "plan=pro", "discount"])
        self.assertEqual(round(fit.estimate["discount"], 3), -2.006)
        self.assertRegex(fit.note[0], "over 50 levels.*'town'")
        self.assertEqual(len(self.frame("ols('s', 'y ~ town')")), 51)

    def test_firth_uses_the_penalised_likelihood(self):
        self.create("s", x=np.arange(1, 21), y=(np.arange(1, 21) > 10) * 1)
        row = self.frame("logit('s', 'y') WHERE method = 'firth'").iloc[1]
        assert_allclose(
            [row.estimate, row.ci_low, row.p_value],
            [0.852386133685, 0.267248864649, 1.28430974287e-05],
            1e-7,
        )
        fit = self.frame("logit('d', 'z ~ x + y') WHERE method = 'firth'")[:2]
        assert_allclose(
            fit[["estimate", "ci_low", "ci_high", "p_value"]],
            [
                [-1.5761911389335, -2.82571643705444, -0.4229903743908, 0.00687206927339],
                [0.0684047150139, 0.01000066193083, 0.1298485419240, 0.02139991719170],
            ],
            1e-6,
        )

    def test_firth_on_sorted_rows_adds_a_half_to_each_cell(self):
        counts = np.array([25000, 475000, 26315, 473684])
        self.create("s", arm=list("aabb"), y=[1, 0, 1, 0], n=counts)
        self.create("u", arm=np.repeat(list("aabb"), counts), y=np.repeat([1, 0, 1, 0], counts))
        for call in ("logit('s', 'y') WHERE count = 'n' AND", "logit('u', 'y') WHERE"):
            fit = self.frame(f"{call} method = 'firth'")
            self.assert_near(fit.estimate[1], np.log(counts + 0.5) @ [-1, 1, 1, -1], 1e-8)


class Formulas(Regressions):
    def test_they_mean_what_they_do_in_r(self):
        for formula in ("a * b + x", "(a + b) * w - b:w", "b + a:w", "a + a:b + k:w + k + w"):
            self.assert_fit(
                f"ols('t', 'y ~ {formula}') WHERE {REFERENCES}",
                smf.ols(f"y ~ {formula}", self.t).fit(),
            )
        self.assert_fit(
            f"logit('t', 'z ~ a * b + x') WHERE {REFERENCES}",
            smf.logit("z ~ a * b + x", self.t).fit(disp=0, tol=1e-12),
        )
        terms = self.frame("""ols('t', '"y" ~ . - g - a - [b] - z - w + C(k)')""").term
        self.assertEqual([term[:2] for term in terms], ["(i", "x", "k=", "k="])

    def test_errors(self):
        for formula, message in (
            ("y ~ a + log(x)", r"position 9 .*log\(\).*rows_of"),
            ("y ~ x^2", "position 6 .*rows_of"),
            ("y ~ x - 1", "intercept"),
            ("y ~ xx", "no column 'xx'"),
            ("y ~ (x", "its end"),
            ("y ~ y", "both sides"),
            ("y ~ " + "(" * 5000, "nested"),
            ("y ~ " + "x+" * 20000, "limit"),
        ):
            self.assert_refused(f"ols('t', '{formula}')", message)
        self.assert_refused("""ols('t', 'y ~ x', '["x"]')""", "not both")
        self.assert_refused("ols('loans', 'rate ~ .*.*.*.*.*.*.*.*.*.*.')", "limit")

    def test_hundreds_of_terms(self):
        random = np.random.default_rng(6)
        x, level = random.normal(size=(3000, 250)), random.integers(250, size=3000)
        y = x.sum(axis=1) + level / 10 + random.normal(size=3000)
        self.create("s", y=y, **{f"x{j}": x[:, j] for j in range(250)}, g=level)
        fit = self.frame("""ols('s', 'y') WHERE reference = '{"g": 0}'""")
        expected = sm.OLS(y, np.c_[np.ones(3000), x, np.eye(250)[level][:, 1:]]).fit(method="qr")
        assert_allclose(fit.estimate, expected.params, 1e-9)
        assert_allclose(fit.std_error, expected.bse, 1e-9)


class Errors(Regressions):
    def test_sandwiches(self):
        clustered = {"cov_type": "cluster", "cov_kwds": {"groups": self.t.g}, "use_t": True}
        for where, options in (
            ("covariance = 'hc1'", {"cov_type": "HC1", "use_t": True}),
            ("covariance = 'hc3'", {"cov_type": "HC3", "use_t": True}),
            ("cluster = 'g'", clustered),
        ):
            call = f"ols('t', 'y ~ a * b + x') WHERE {REFERENCES} AND {where}"
            self.assert_fit(call, smf.ols("y ~ a * b + x", self.t).fit(**options), 1e-6)
            expected = smf.wls("y ~ a * b + x", self.t, weights=self.t.w).fit(**options)
            actual = self.assert_fit(call + " AND weight = 'w'", expected, 1e-6)
            self.assert_near(actual.adjusted_r2[0], expected.rsquared_adj)
            repeated = self.t.loc[self.t.index.repeat(self.t.k)].reset_index()
            if "cov_kwds" in options:
                options = {**options, "cov_kwds": {"groups": repeated.g}}
            expected = smf.ols("y ~ a * b + x", repeated).fit(**options)
            self.assert_fit(call + " AND count = 'k'", expected, 1e-6)
        self.assert_fit(
            f"logit('t', 'z ~ a + b + x') WHERE {REFERENCES} AND cluster = 'g'",
            smf.logit("z ~ a + b + x", self.t).fit(disp=0, tol=1e-12, **clustered),
            1e-6,
        )
        assert_allclose(
            self.frame("logit('d', 'z ~ x + y') WHERE covariance = 'hc3'").std_error,
            [0.6146572307891, 0.0321965272069, 0.0202681732902],
            1e-6,
        )

    def test_the_cluster_may_have_another_role(self):
        self.db.execute("CREATE TEMP VIEW v AS SELECT *, k AS copy FROM t")
        for call in ("ols('v', 'k ~ x') WHERE", "ols('v', 'y ~ x') WHERE weight = 'k' AND"):
            errors = [list(self.frame(f"{call} cluster = '{c}'").std_error) for c in ("k", "copy")]
            self.assertEqual(*errors)

    def test_undefined_errors_are_null(self):
        self.db.execute("UPDATE t SET a = 'alone' WHERE rowid = 1")
        fit = self.frame("ols('t', 'y ~ a + x') WHERE covariance = 'hc3'")
        self.assertTrue(fit.std_error.isna().all() and "leverage of 1" in fit.note[0])
        fit = self.frame("ols('t', 'y ~ b + x') WHERE cluster = 'b'")
        self.assertEqual(list(fit.std_error.isna()), [False, True, True, True, False])
        table = self.frame("anova_table('t', 'y ~ C(g) + x') WHERE cluster = 'b'")
        self.assertEqual(list(table.p_value.isna()), [True, False, True])


class AnovaTables(Regressions):
    def test_an_empty_cell(self):
        table = self.frame("anova_table('d', 'y ~ a * b + x')")
        self.assertEqual(list(table.term), ["a", "b", "x", "a:b", "(residual)"])
        self.assertEqual(list(table.df), [2, 3, 1, 5, 97])
        squares = [1722.3668510496, 287.8188589673, 67.9010269907, 95.3811690014, 8095.8475841205]
        assert_allclose(table.sum_sq, squares, 1e-10)
        assert_allclose(
            table.p_value[:4], [8.65258347429e-05, 0.333167181396, 0.369306176284, 0.949253104002]
        )
        self.assert_near(table.partial_eta_squared[0], squares[0] / (squares[0] + squares[4]))

    def test_likelihood_ratios(self):
        table = self.frame("anova_table('d', 'z ~ a * b + x')")
        assert_allclose(
            table.statistic[:4], [10.20378484204, 3.64078109117, 5.3321140942, 4.94520913656], 1e-6
        )
        self.assertEqual(list(table.df[:4]), [2, 3, 1, 5])

    def test_wald_tests(self):
        table = self.frame("anova_table('d', 'y ~ a * x + b') WHERE covariance = 'hc3'")
        assert_allclose(
            table.p_value[:4],
            [0.000122357365331, 0.472200838276919, 0.376453898612807, 0.94576723349598],
        )


class Predictions(Regressions):
    def predict(self, call, source="'t'"):
        self.db.executescript(f"DROP TABLE IF EXISTS m; CREATE TABLE m AS SELECT * FROM {call}")
        return self.frame(f"predict_rows('m', {source})")

    def test_they_equal_the_fitted_values(self):
        for call, fit in (
            ("ols('t', 'y ~ x + w')", smf.ols("y ~ x + w", self.t).fit()),
            ("ols('t', 'y ~ a + C(k)')", smf.ols("y ~ a + C(k)", self.t).fit()),
            ("ols('t', 'y ~ a * b * w')", smf.ols("y ~ a * b * w", self.t).fit()),
            ("logit('t', 'z ~ a * w + x')", smf.logit("z ~ a * w + x", self.t).fit(disp=0)),
        ):
            rows = self.predict(call)
            assert_allclose(rows.prediction, fit.predict(), 1e-8)
            assert_allclose(rows.residual, fit.model.endog - fit.predict(), atol=1e-6)

    def test_rows_that_have_no_prediction(self):
        self.create("n", a=["a", "new", "a", " b "], b=list("qppp"), x=[1, 1, None, "1"])
        rows = self.predict("ols('d', 'y ~ a * b + x')", "'n'")
        self.assertEqual(list(rows.prediction.isna()), [True, True, True, False])
        for note, cause in zip(
            rows.note, ("combination", "'a' has a level", "'x' is missing"), strict=False
        ):
            self.assertIn(cause, note)

    def test_infinite_estimates(self):
        self.db.execute("UPDATE t SET z = 0 WHERE a = 'c'")
        self.db.execute("UPDATE t SET k = iif(z AND g < 5, 1, 7)")
        rows = self.predict("logit('t', 'z ~ a + k + x')")
        t = self.frame("t")
        self.assertEqual(set(rows.prediction[t.a == "c"]), {0})
        self.assertEqual(set(rows.prediction[t.k == 1]), {1})
        self.assert_near(rows.prediction.sum(), t.z.sum(), 1e-8)  # the intercept's score equation

    def test_damaged_models(self):
        self.predict("ols('t', 'y ~ a + x')")
        for query, message in (
            ("SELECT * FROM m WHERE rowid <> 2", "lost the row"),
            ("SELECT * FROM m WHERE rowid <> 1", "intercept"),
            ("SELECT * FROM m UNION ALL SELECT * FROM m", "2 models"),
        ):
            self.assert_refused(f"predict_rows(rows_of('{query}'), 't')", message)

    def test_a_stored_model_of_version_1(self):
        self.db.executescript((ROOT / "tests/golden/regression1.sql").read_text())
        d = self.frame("d")
        for table, fit in (
            ("linear", smf.ols("y ~ a * b + x", d).fit()),
            ("logistic", smf.logit("z ~ a * x", d).fit(disp=0)),
        ):
            rows = self.frame(f"predict_rows('{table}', 'd')")
            assert_allclose(rows.prediction, fit.predict(), 1e-8)


if __name__ == "__main__":
    unittest.main()
