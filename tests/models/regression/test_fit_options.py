"""Counts, reference levels and penalties in fits."""

import json
import unittest

import numpy as np
import statsmodels.api as sm
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from planted import Planted
from scipy import optimize, special


class Fits(Planted):
    def test_counts_equal_the_repeated_rows(self):
        self.table("x / 10 x, i % 3 z, u < x / 2 + 5 + i % 3 * 9 y", "raw")
        self.db.executescript(
            """CREATE TABLE t AS SELECT x, z, y, count(*) n FROM raw GROUP BY 1, 2, 3;
            INSERT INTO t VALUES (99, 99, 1, 0);
            CREATE TABLE repeated AS SELECT * FROM raw ORDER BY 1, 2, 3"""
        )
        self.fit("('raw', 'y')")
        calls = [
            f"{name}($, 'y')"
            for name in [
                "ols",
                "logit",
                "best_subset",
                "screen",
                "select_features",
                "auto_bins",
                "fit_scorecard",
            ]
        ]
        calls += ["woe_table($, 'y', 'x')", "gains_table($, 'y', 'x')", "stability_index($, $)"]
        calls += ["validate_card('card', $, 'y')", "compare_groups($, 'y', 'x')"]
        for call in calls:
            with self.subTest(call=call):
                counted = self.frame(call.replace("$", "'t'") + " WHERE count = 'n'")
                repeated = self.frame(call.replace("$", "'repeated'"))
                # A count multiplies a term that repeated rows add up, and the two round apart.
                # Only the functions that sum probabilities or search in doubles show it.
                if call.startswith(("logit", "best_subset", "fit_scorecard", "validate_card")):
                    columns = repeated.columns.drop("settings", errors="ignore")
                    assert_frame_equal(counted[columns], repeated[columns], rtol=1e-11, atol=0)
                else:
                    assert_frame_equal(counted, repeated, check_exact=True)
        self.assertIn(
            "10,000 rows", self.frame("scorecard_html('card', 't', 'y') WHERE count = 'n'").html[0]
        )
        for count, message in (
            (None, "has NULL"),
            (1.5, "has 1.5"),
            (-1, "has -1"),
            (2**53, r"2\^53"),
        ):
            self.db.execute("UPDATE t SET n = ? WHERE x = 99", (count,))
            self.assert_refused("logit('t', 'y') WHERE count = 'n'", message)

    def test_a_wide_search_goes_past_the_planted_size_and_stops(self):
        random = np.random.default_rng(7)
        x = random.normal(size=(100, 1500))
        for planted, sizes in ((4, 30), (35, 60)):
            y = x[:planted].sum(axis=0) + random.normal(size=1500)
            self.create("t", y=y, **{f"x{i}": column for i, column in enumerate(x)})
            rows = self.frame("best_subset('t', 'y')")
            self.assertEqual(
                json.loads(rows["columns"][planted - 1]), [f"x{i}" for i in range(planted)]
            )
            self.assertEqual(len(rows), sizes)
            self.assertIn("give max_size", rows.note[0])

    def test_reference(self):
        loans = self.frame("loans")
        for name, y, model in (("ols", "amount", sm.OLS), ("logit", "defaulted", sm.Logit)):
            call = f"""{name}('loans', '{y}', '["grade"]') WHERE reference = '{{"grade": "D"}}'"""
            terms = np.column_stack([np.ones(2000), *(loans.grade == level for level in "ABC")])
            assert_allclose(
                self.frame(call).estimate, model(loans[y], terms).fit(disp=0).params, 1e-8
            )
            self.assertEqual(
                set(self.frame(call + " AND group_by = 'region'").note.dropna()), {"against 'D'"}
            )
            self.assert_refused(call.replace('"D"', '"Z"'), "reference has 'Z' for 'grade'")

    def test_firth_adds_a_half_to_each_cell_of_a_table(self):
        self.create("t", x=[0, 0, 1], y=[0, 1, 1], n=[7, 3, 5])
        found = self.frame("logit('t', 'y') WHERE count = 'n' AND method = 'firth'").estimate
        assert_allclose(found, [np.log(3.5 / 7.5), np.log(5.5 / 0.5 * 7.5 / 3.5)], 1e-8)
        self.assert_refused("logit('t', 'y') WHERE weight = 'n' AND method = 'firth'", "as count")

    def test_firth_maximises_the_penalised_likelihood(self):
        random = np.random.default_rng(6)
        for size, noise in ((12, 0), (60, 0), (400, 2)):
            x = np.column_stack([np.ones(size), random.normal(3, 2, (size, 2))])
            y = (x[:, 1] - x[:, 2] + noise * random.normal(size=size) > 0) * 1
            self.create("t", a=x[:, 1], b=x[:, 2], y=y)

            def information(b, x=x):
                return x.T * (special.expit(x @ b) * special.expit(-x @ b)) @ x

            def loss(b, x=x, y=y):
                return (
                    np.logaddexp(0, (1 - 2 * y) * (x @ b)).sum()
                    - np.linalg.slogdet(information(b))[1] / 2
                )

            best = optimize.minimize(
                loss, [0, 1, -1], method="Nelder-Mead", options={"xatol": 1e-9, "fatol": 1e-14}
            ).x
            found = self.frame("logit('t', 'y') WHERE method = 'firth'")
            assert_allclose(found.estimate, best, 1e-5, 1e-6)
            assert_allclose(
                found.std_error, np.sqrt(np.diag(np.linalg.inv(information(best)))), 1e-5
            )
            if noise == 0:
                self.assert_refused("logit('t', 'y')", "separation.*method = 'firth'")


if __name__ == "__main__":
    unittest.main()
