"""What a validator checks in a fitted card, on tables with a known truth."""

import json
import unittest

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from planted import Planted
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from support import DATA, ROOT, needs_data


def count_reversals(card):
    """Neighbouring classes of which the riskier has more points, and special classes likewise."""
    count = 0
    for _, classes in card[card.bin.notna() & (card.n > 0)].groupby("name"):
        is_ordinary = classes.low.notna() if classes.low.notna().any() else classes.is_missing == 0
        ordinary, special = classes[is_ordinary], classes[~is_ordinary]
        count += sum(np.diff(ordinary.event_rate) * np.diff(ordinary.points) > 0)
        count += sum(special.woe * special.points > 0)
    return count


class Fitting(Planted):
    def create_from_uniforms(self, columns):
        self.db.executescript(
            f"""DROP TABLE IF EXISTS t; CREATE TABLE t AS SELECT {columns} FROM (
            SELECT i, (i*i*7919+i*31)%10007/10007.0 u, (i*i*104729+i*57)%10009/10009.0 v,
                   (i*i*15485863+i*91)%10037/10037.0 w FROM g WHERE i <= 5000)"""
        )

    def fit_classes(self, name, where="1"):
        card = self.fit(f"('t', 'y', 1) WHERE {where}")
        return card[(card.name == name) & card.bin.notna()]

    def score_values(self, **columns):
        self.create("applicants", **columns)
        return self.frame("score_rows('card', 'applicants')")

    def test_points_follow_the_event_rates(self):
        self.create_from_uniforms("u x, v<1-u z, w<1/(1+exp(1+3*(v<1-u)-8*(u-.4)*(u-.4))) y")
        self.assertGreater(len(self.fit_classes("x")), 2)
        self.assertEqual(count_reversals(self.frame("card")), 0)

    @needs_data
    def test_no_public_file_has_a_reversal(self):
        for name, target, event in (
            ("hmeq", "BAD", "1"),
            ("heloc", "RiskPerformance", "Bad"),
            ("polish", "bankruptcy", "1"),
            ("gmsc", "SeriousDlqin2yrs", "1"),
        ):
            self.import_file(DATA / f"credit/{name}.csv")
            self.assertEqual(count_reversals(self.fit(f"('data', '{target}', '{event}')")), 0, name)

    def test_a_kept_column_or_specified_classes_report_a_reversal(self):
        random = np.random.default_rng(5)
        a, noise = random.normal(size=(2, 20_000))
        b = a + noise / 2
        self.create("t", a=a, b=b, y=(random.random(20_000) < expit(2 * a - 0.8 * b - 1)) * 1)
        self.assertEqual(len(self.fit_classes("b")), 0)
        self.db.execute("CREATE TABLE bins AS SELECT * FROM auto_bins('t', 'y', 1)")
        for where in ("""keep = '["b"]'""", """keep = '["b"]' AND binning = 'bins'"""):
            self.assertIn("run against its event rates", self.fit_classes("b", where).note.iloc[0])
            self.assertIsNone(self.fit_classes("a", where).note.iloc[0])

    def test_a_cap_stays_in_the_trend_unless_its_outcomes_contradict_it(self):
        x = "min(850, 300 + cast(u * 556 AS int))"
        self.create_from_uniforms(f"{x} x, v < 1 / (1 + exp((u * 556 - 100) / 60)) y")
        self.assertTrue(self.fit_classes("x").members.isna().all())
        below, at_cap = self.score_values(x=[849, 850]).score
        self.assertGreaterEqual(at_cap, below)
        self.create_from_uniforms(f"{x} x, v < iif({x} = 850, 0.7, 0.4 - u / 3) y")
        self.assertEqual(list(self.fit_classes("x").members.dropna()), ["[850]"])

    def test_a_cut_finds_a_cliff(self):
        for cliff in (431, 620, 777):
            self.create_from_uniforms(
                f"300+cast(550*u AS int) x, v<iif(300+550*u>={cliff},.05,.5) y"
            )
            classes = self.fit_classes("x")
            steepest = np.argmax(np.diff(classes.points))
            self.assertLessEqual(abs(classes.high.iloc[steepest] - cliff), 3)
            rows = self.frame("t")
            expected = rows.y.groupby(np.searchsorted(classes.high, rows.x)).agg(["size", "sum"])
            assert_allclose(classes[["n", "events"]], expected)

    def test_every_predictor_with_clear_evidence_stays(self):
        random = np.random.default_rng(2)
        x = random.normal(size=(60, 50_000))
        log_odds = 0.2 * x.sum(axis=0) - 1.5
        y = (random.random(50_000) < expit(log_odds)) * 1
        self.create("t", y=y[:40_000], **{f"x{i}": x[i, :40_000] for i in range(60)})
        card = self.fit("('t', 'y')")
        self.assertEqual(card.name[card.bin.notna()].nunique(), 60)
        scores = self.score_values(**{f"x{i}": x[i, 40_000:] for i in range(60)}).score
        best = roc_auc_score(y[40_000:], log_odds[40_000:])
        self.assertGreater(roc_auc_score(y[40_000:], -scores), best - 0.02)

    def test_a_possible_leak_is_excluded_unless_it_is_named(self):
        self.table("iif(u < 15 OR i % 500 = 1, 1 + i % 977, 0) loss, x, u < 15 y")
        card = self.fit("('t', 'y')").set_index("name")
        self.assertRegex(card.note["loss"], r"possible leak, with an information value of \d")
        for argument in ("keep", "columns"):
            self.assertGreater(len(self.fit_classes("loss", f"""{argument} = '["loss"]'""")), 1)

    def test_cuts_and_stability_ignore_rounding_noise(self):
        self.table("(1 + i % 3) / 10.0 x, i / 3 % 100 < 10 + i % 3 * 20 y")
        self.assertEqual(list(self.fit_classes("x").high[:-1]), [0.15, 0.25])
        exact = np.array([0.1, 0.2, 0.3])
        rounded = self.score_values(x=exact.astype(np.float32).astype(float)).score
        self.assertEqual(list(self.score_values(x=exact).score), list(rounded))
        for level_count in (8, 50):
            self.table(f"i % {level_count} / 10.0 x")
            self.table(f"i % {level_count} * 0.1 x", "other")
            self.assertEqual(self.value("SELECT psi FROM stability_index('t', 'other')"), 0)
        self.table("i % 8 / 10.0 x")
        self.table("iif(i % 8 = 3, 0.35, i % 8 * 0.1) x", "other")
        self.assertIn("such as 0.35", self.value("SELECT note FROM stability_index('t', 'other')"))

    def test_an_unknown_predictor_leaves_the_mean_risk_unchanged(self):
        self.table(
            "x, char(65 + i % 4) k, 1 + i % 5 + x % 3 w, u < iif(x < 80, 2, 40) + i % 4 * 6 y"
        )
        rows = self.frame("t")
        for weight, weights in (("'w'", rows.w), ("NULL", None)):
            self.fit(f"""('t', 'y') WHERE weight = {weight} AND columns = '["x", "k"]'""")
            for columns in (
                {"x": [None] * 10_000, "k": rows.k},
                {"x": rows.x, "k": ["Z"] * 10_000},
            ):
                risks = self.score_values(**columns).probability
                expected = np.average(rows.y, weights=weights)
                self.assert_near(np.average(risks, weights=weights), expected, 1e-3)

    def test_a_monotone_trend_takes_either_direction_and_no_turn(self):
        for sign in (1, -1):
            self.table(f"{sign} * x x, u < 5 + (x - 30) * (x - 30) / 80 y")
            self.assertGreater(len(set(np.sign(np.diff(self.fit_classes("x").points)))), 1)
            steps = np.diff(self.fit_classes("x", "trend = 'monotone'").points)
            self.assertEqual(set(np.sign(steps)), {-sign})

    def test_a_binning_may_cover_only_some_columns(self):
        self.db.executescript(
            "CREATE TABLE bins(name, low, high, members, is_missing);"
            "INSERT INTO bins(name, low, high) VALUES "
            "('debt_ratio', -9e999, 30), ('debt_ratio', 30, 9e999)"
        )
        for columns in ('["grade"]', '["grade", "debt_ratio"]'):
            card = self.fit(
                f"('loans', 'defaulted') WHERE binning = 'bins' AND columns = '{columns}'"
            )
            self.assertEqual(set(card.name[card.bin.notna()]), {"grade", "debt_ratio"})
            self.assertEqual(list(card.high.dropna()), [30, np.inf])

    def test_the_card_records_how_it_was_fitted(self):
        where = """ignored = '["region"]' AND bins = 6 AND method = 'woe'"""
        card = self.fit(f"('loans', 'defaulted') WHERE {where}")
        base = json.loads(card.reading[0])
        version = json.loads((ROOT / "package.json").read_text())["version"]
        self.assertEqual(
            (base["version"], base["method"], base["covary_version"]), (3, "woe", version)
        )
        self.assertEqual(
            base["arguments"],
            {"bins": 6, "min_share": 0.02, "ignored": '["region"]', "trend": "auto"},
        )
        reasons = card[card.points.isna()].set_index("name").note
        self.assertEqual(reasons["region"], "It is in ignored.")
        self.assertTrue(reasons.drop(["region", "id"]).str.contains(r"\d").all(), reasons)

    def test_cards_of_version_2_give_the_scores_that_they_gave(self):
        self.db.executescript((ROOT / "tests/golden/cards_of_0.3.0.sql").read_text())
        for card in ("joint", "weighted", "textbook"):
            expected = self.frame(f"expected WHERE card = '{card}'")
            actual = self.frame(f"score_rows('{card}', 'applicants') LIMIT {len(expected)}")
            pd.testing.assert_frame_equal(
                actual[["score", "unseen"]], expected[["score", "unseen"]]
            )
            assert_allclose(actual.probability, expected.probability, rtol=1e-12)


if __name__ == "__main__":
    unittest.main()
