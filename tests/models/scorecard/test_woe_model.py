"""fit_scorecard, against statsmodels and on public data."""

import json
import unittest

import numpy as np
import pandas as pd
import statsmodels.api as sm
from cards import Cards, classes_of, drop_arguments
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from sklearn import metrics
from support import DATA, needs_data


class Fitting(Cards):
    def check_model(self, card, rows, target, weights=None, scale=(600, 50, 20)):
        chosen = dict(list(card[card.bin.notna()].groupby("name")))
        coded = pd.DataFrame(
            {
                name: bins.woe.to_numpy()[classes_of(bins, rows[name])]
                for name, bins in chosen.items()
            }
        )
        fit = sm.GLM(
            rows[target], sm.add_constant(coded), sm.families.Binomial(), freq_weights=weights
        ).fit(tol=1e-13)
        terms = card.groupby("name").first().loc[["(intercept)", *chosen]]
        assert_allclose(terms.coefficient, fit.params, rtol=1e-8)
        effects = coded * fit.params[1:]
        means = np.average(effects, axis=0, weights=weights)
        self.assertTrue((fit.params[1:] > 0).all())
        if weights is None:
            assert_allclose(terms.std_error, fit.bse, rtol=1e-7)
            self.assertTrue((fit.tvalues[1:] ** 2 > 2).all())
        factor = scale[2] / np.log(2)
        base = round(scale[0] - factor * (np.log(scale[1]) + fit.params["const"] + means.sum()))
        points = (-factor * (effects - means)).round()
        scored = self.frame("score_rows('card', 'loans')")
        self.assertEqual(list(scored.key), list(rows.id))
        assert_allclose(scored.score, base + points.sum(axis=1))
        assert_allclose(scored.probability, fit.fittedvalues, rtol=1e-8)
        costs = points.mean() - points
        for reasons, (_, cost) in zip(scored.reasons[:200], costs.iterrows(), strict=False):
            self.assertEqual(list(cost[json.loads(reasons)]), list(cost[cost > 0].nlargest(4)))

    def test_model_points_and_reasons(self):
        rows = self.frame("loans")
        card = self.fit("('loans', 'defaulted') WHERE method = 'woe'")
        self.check_model(card, rows, "defaulted")
        self.assertEqual(set(card.name) - {"(intercept)"}, set(rows) - {"defaulted"})
        self.assertTrue(card.note[card.points.isna()].notna().all())
        card = self.fit(
            "('loans', 'defaulted') WHERE base_points = 1000 AND odds = 10 AND pdo = 75"
            " AND method = 'woe'"
        )
        self.check_model(card, rows, "defaulted", scale=(1000, 10, 75))
        card = self.fit(
            f"('weighted', 'defaulted') WHERE {self.add_weights()} AND "
            "weight = 'w' AND method = 'woe'"
        )
        self.check_model(card, rows, "defaulted", 1 + rows.id % 5)

    def test_noise_leaks_and_a_pure_class(self):
        random = np.random.default_rng(3)
        sizes = []
        for _ in range(30):
            noise = {f"x{i}": random.integers(2 + i**2, size=1500) for i in range(20)}
            self.create("t", y=(random.random(1500) < 0.2) * 1, **noise)
            card = self.fit("('t', 'y')")
            sizes.append(card.name[card.bin.notna()].nunique())
            self.assertEqual("empty" in (card.note[0] or ""), sizes[-1] == 0)
        self.assertGreaterEqual(sizes.count(0), 22)
        self.assertLessEqual(max(sizes), 3)
        self.db.execute(
            "CREATE TEMP VIEW leaky AS SELECT *, iif(defaulted, 'lost', 'paid') AS fate FROM loans"
        )
        self.assert_refused(
            "fit_scorecard('leaky', 'defaulted')", "'fate' determines.*probable leak"
        )
        self.db.execute(
            "CREATE TEMP VIEW pure AS SELECT *, defaulted AND id % 3 = 0 AS fraud FROM loans"
        )
        card = self.fit("""('pure', 'defaulted') WHERE keep = '["fraud"]'""").set_index("name")
        self.assertLess(card.points["fraud"].min(), -100)

    def test_leaks_with_blanks_or_two_sides(self):
        x = np.arange(2000) % 1000
        for values, y in [
            (np.where(np.arange(2000) == 1, np.nan, x), x > 966),
            (x, abs(x - 500) > 477),
        ]:
            self.create("t", x=values, y=y * 1)
            self.assert_refused("fit_scorecard('t', 'y')", "probable leak")

    def test_a_card_as_binning_keeps_its_missing_values(self):
        i = np.arange(2000)
        self.create("t", x=np.where(i % 5 == 0, -1, i % 100), y=(i * 37 % 101 < i % 100 / 2) * 1)
        card = self.fit("('t', 'y') WHERE missing_values = '[-1]' AND method = 'woe'")
        again = self.fit("('t', 'y') WHERE binning = 'card' AND method = 'woe'", "again")
        assert_frame_equal(drop_arguments(card), drop_arguments(again))

    def test_an_edited_binning(self):
        self.db.executescript(
            "CREATE TABLE saved AS SELECT * FROM auto_bins('loans', 'defaulted')"
            " WHERE name = 'purpose';"
            "INSERT INTO saved(name, low, high) VALUES ('debt_ratio', -9e999, 20),"
            " ('debt_ratio', 20, 35), ('debt_ratio', 35, 9e999)"
        )
        card = self.fit("('loans', 'defaulted') WHERE binning = 'saved' AND method = 'woe'")
        self.check_model(card, self.frame("loans"), "defaulted")
        card = self.fit("('loans', 'defaulted') WHERE binning = 'saved'")
        expected = self.frame(
            "woe_table('loans', 'defaulted', 'debt_ratio') WHERE cuts = '[20, 35]'"
        )
        assert_allclose(card[card.name == "debt_ratio"][["n", "woe"]], expected[["n", "woe"]])
        self.assertEqual(list(card.note[card.name == "grade"]), ["It is not in the binning."])
        for edit, message in {
            "low = 21 WHERE low = 20": r"row \d of 'edited' \('debt_ratio'\): .*gap from 20",
            "low = 19 WHERE low = 20": "row . of 'edited'.*overlaps",
            "high = 50 WHERE low = 35": "gap above its high",
            """members = '["car"]' WHERE name = 'purpose'""": "'car' is in two classes",
            "members = replace(members, 'car', 'van')": "no class has 'car'",
        }.items():
            self.db.executescript(
                "DROP TABLE IF EXISTS edited; CREATE TABLE edited AS SELECT * FROM saved;"
                f"UPDATE edited SET {edit}"
            )
            self.assert_refused(
                "fit_scorecard('loans', 'defaulted') WHERE binning = 'edited'", message
            )

    @needs_data
    def test_public_files(self):
        for name, target, event, least in (
            ("hmeq", "BAD", "1", 0.92),  # optbinning has 0.9099, and scorecardpy 0.9109
            ("credit-g", "'class'", "bad", 0.7787),  # they have 0.7919 and 0.7615
        ):
            rows = pd.read_csv(DATA / f"credit/{name}.csv", dtype=str, keep_default_na=False)
            areas = []
            for fold in range(3):
                is_test = (rows.index + 1) % 3 == fold
                rows[~is_test].to_sql("train", self.db, if_exists="replace", index=False)
                rows[is_test].to_sql("test", self.db, if_exists="replace", index=False)
                self.fit(f"""('train', '{target.replace("'", "''")}')""")
                scores = self.frame("score_rows('card', 'test')").score
                areas.append(metrics.roc_auc_score(rows[target][is_test] == event, -scores))
            self.assertGreaterEqual(np.mean(areas), least)


if __name__ == "__main__":
    unittest.main()
