"""Broken inputs, edited points, characteristic_analysis and recalibrate_card."""

import json
import re
import unittest

import numpy as np
import statsmodels.api as sm
from cards import classes_of
from numpy.testing import assert_allclose
from planted import Planted
from scipy.special import expit, logit
from support import ROOT


class Drift(Planted):
    def setUp(self):
        super().setUp()
        self.table("x, i / 100 % 5 k, 1 + i % 7 + x / 20 w, u < 5 + x / 2 + i / 100 % 5 * 5 y")

    def fit_card(self, weight="NULL"):
        return self.fit(f"""('t', 'y') WHERE columns = '["x", "k"]' AND weight = {weight}""")

    def validate(self, query):
        self.db.executescript(f"DROP TABLE IF EXISTS later; CREATE TABLE later AS {query}")
        return self.frame("validate_card('card', 'later', 'y')").iloc[0]

    def test_lost_or_stuck_inputs_raise_an_alarm_that_names_them(self):
        self.fit_card()
        self.assertEqual(self.validate("SELECT * FROM t").verdict, "holds")
        for value in ("NULL", "iif(x % 4, k, NULL)", "2"):
            result = self.validate(f"SELECT x, {value} k, y FROM t")
            self.assertIn("broken inputs", result.verdict)
            self.assertRegex(result.note, "^'k' is")
        page = self.value("SELECT html FROM scorecard_html('card', 't', 'y', 'later')")
        self.assertIn("Some inputs are broken", page)
        by_k = self.frame("validate_card('card', 't', 'y') WHERE group_by = 'k'")
        self.assertFalse(by_k.verdict.str.contains("broken").any())

    def test_an_empty_card_or_a_lost_weight_is_reported(self):
        self.table("i * i % 97 z, u < 20 y", "noise")
        self.fit("('noise', 'y')")
        self.assertEqual(self.validate("SELECT * FROM noise").verdict, "empty card")
        self.fit_card("'w'")
        self.assertIn("the weight 'w'", self.validate("SELECT x, k, y FROM t").note)

    def test_edited_points_move_neither_psi_nor_reasons(self):
        self.table("nullif(x, 7) x, i % 5 k", "applicants")
        for weight in ("NULL", "'w'"):
            self.fit_card(weight)
            before = self.frame("score_rows('card', 'applicants')")
            self.db.execute("UPDATE card SET points = points + iif(bin, 50, -20)")
            after = self.frame("score_rows('card', 'applicants')")
            self.assertEqual(list(after.reasons), list(before.reasons))
            self.assertEqual(set(after.score - before.score), {80})
            self.db.execute("UPDATE card SET points = 0 WHERE bin = 2")
            self.assertLess(self.validate("SELECT * FROM t").psi, 1e-12)

    def test_score_shifts_add_up_to_the_change_in_the_mean_score(self):
        training = self.frame("t")
        for weight in ("NULL", "'w'"):
            card = self.fit_card(weight)
            self.validate("SELECT iif(x % 9, x, NULL) x, k, w, y FROM t WHERE x + 10 * k > 30")
            later = self.frame("later")
            rows = self.frame("characteristic_analysis('card', 'later', 'y')")
            weights = [each.w if weight != "NULL" else each.w * 0 + 1 for each in (training, later)]
            means = [
                np.average(self.frame(f"score_rows('card', '{table}')").score, weights=w)
                for table, w in zip(("t", "later"), weights, strict=True)
            ]
            self.assert_near(rows.score_shift.sum(), means[1] - means[0], 1e-9)
            bins = card[(card.name == "k") & card.bin.notna()]
            before, after = (classes_of(bins, each.k) for each in (training, later))
            of_k = rows[rows.name == "k"]
            assert_allclose(of_k.expected_share, np.bincount(before, weights[0]) / sum(weights[0]))
            assert_allclose(of_k.share, np.bincount(after, weights[1]) / sum(weights[1]))
            events = np.bincount(after, weights[1] * later.y)
            assert_allclose(of_k.event_rate, events / np.bincount(after, weights[1]))
            self.assertEqual(list(rows.n[rows.label == "(unseen)"]), [later.x.isna().sum()])

    def test_recalibration_is_the_logistic_fit_on_the_log_odds(self):
        self.db.executescript((ROOT / "tests/golden/cards_of_0.2.0.sql").read_text())
        self.fit("('loans', 'defaulted') WHERE pdo = 35")
        random = np.random.default_rng(6)
        for card in ("card", "plain"):
            log_odds = logit(self.frame(f"score_rows('{card}', 'loans')").probability)
            later = self.frame("loans").assign(w=random.integers(1, 4, 2000))
            later["defaulted"] = (random.random(2000) < expit(0.6 + 0.9 * log_odds)) * 1
            later.to_sql("later", self.db, index=False, if_exists="replace")
            for weight, weights in (("'w'", later.w), ("NULL", None)):
                self.db.executescript(
                    "DROP TABLE IF EXISTS new; CREATE TABLE new AS "
                    f"SELECT * FROM recalibrate_card('{card}', 'later', 'defaulted', {weight})"
                )
                design = sm.add_constant(log_odds)
                fit = sm.GLM(later.defaulted, design, sm.families.Binomial(), freq_weights=weights)
                scored = self.frame("score_rows('new', 'later')")
                assert_allclose(scored.probability, fit.fit(tol=1e-12).fittedvalues, rtol=1e-7)
            old, new = self.frame(card), self.frame("new")
            described = ["name", "members", "bin", "label", "low", "high", "n", "event_rate"]
            self.assertTrue(old[described].equals(new[described]))
            scale = json.loads(new.reading[0])
            expected = 600 - scale["pdo"] * np.log2(50 * np.exp(logit(scored.probability)))
            self.assertLess(np.abs(scored.score - expected).max(), 3.5)
            before, after = (
                self.frame(f"validate_card('{name}', 'later', 'defaulted')").iloc[0]
                for name in (card, "new")
            )
            self.assertEqual((before.verdict, after.verdict), ("miscalibrated", "holds"))
            self.assertEqual(after.psi, before.psi)

    def test_recalibration_refuses_rows_that_cannot_fix_it(self):
        self.fit_card()
        for query, cause in (
            ("SELECT x, k, 1 - y y FROM t", "does not rank these rows"),
            ("SELECT * FROM t LIMIT 30", "needs 20 of each"),
            ("SELECT * FROM t WHERE 0", "0 events"),
            ("SELECT 1 x, 1 k, y FROM t", "same score"),
        ):
            self.assert_refused(f"recalibrate_card('card', rows_of('{query}'), 'y')", cause)

    def test_the_page_uses_the_training_bands_and_skips_tiny_periods(self):
        self.fit_card()
        self.validate("SELECT *, iif(rowid IN (99, 199), 9, rowid % 3) p FROM t WHERE x > 25")
        self.db.execute("UPDATE later SET y = 1 WHERE p = 9")
        page = self.value(
            "SELECT html FROM scorecard_html('card', 't', 'y', 'later') WHERE group_by = 'p'"
        )
        training, test = (
            [re.findall(r">([^<]+)</t[hd]>", row) for row in table.split("\n") if "'row'" in row]
            for table in re.findall(r"(?s)<table class='gains'>.*?</table>", page)
        )
        self.assertEqual([row[0] for row in training], [row[0] for row in test])
        scores, y = self.frame("score_rows('card', 'later')").score, self.frame("later").y
        approved = scores >= int(test[3][0].split()[0])
        self.assertEqual(test[3][7:9], [f"{approved.mean():.1%}", f"{y[approved].mean():.1%}"])
        chart = re.search(r"(?s)aria-label='Event rate'.*?</svg>", page)[0]
        self.assertNotIn("100%", chart)


if __name__ == "__main__":
    unittest.main()
