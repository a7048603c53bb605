"""validate_card: figures against scikit-learn and statsmodels, and verdicts on a planted truth."""

import unittest

import numpy as np
import statsmodels.api as sm
from cards import Cards
from scipy import special, stats
from sklearn.metrics import brier_score_loss, roc_auc_score
from support import ROOT


class Monitoring(Cards):
    def setUp(self):
        super().setUp()
        self.random = np.random.default_rng(8)

    def draw(self, size, table="t", level=0.0, signal=1.0, shift=0.0, **more):
        x = self.random.normal(shift, size=(3, size))
        risk = special.expit(level - 2.6 + signal * (np.array([0.8, 0.6, 0.4]) @ x))
        self.create(table, a=x[0], b=x[1], c=x[2], y=(self.random.random(size) < risk) * 1, **more)

    def develop(self, size=10_000):
        self.draw(size, "development")
        self.fit("('development', 'y')")

    def periods(self, count, size, **truth):
        self.draw(count * size, period=np.arange(count * size) % count, **truth)
        return self.frame("validate_card('card', 't', 'y') WHERE group_by = 'period'")

    def test_figures(self):
        self.develop()
        self.draw(3000, level=0.2, w=self.random.integers(1, 5, 3000))
        rows = self.frame("t").join(self.frame("score_rows('card', 't')"))
        odds = sm.add_constant(special.logit(rows.probability))
        for weight, w in (("'w'", rows.w), ("NULL", rows.w * 0 + 1)):
            found = self.frame(f"validate_card('card', 't', 'y', {weight})").iloc[0]
            fit = sm.GLM(rows.y, odds, sm.families.Binomial(), freq_weights=w).fit(tol=1e-12)
            auc = roc_auc_score(rows.y, -rows.score, sample_weight=w)
            self.assert_figures(
                found,
                1e-8,
                n=3000,
                events=rows.y.sum(),
                observed_rate=np.average(rows.y, weights=w),
                expected_rate=np.average(rows.probability, weights=w),
                slope=fit.params.iloc[1],
                auc=auc,
                gini=2 * auc - 1,
                brier=brier_score_loss(rows.y, rows.probability, sample_weight=w),
            )
        p = rows.probability
        z = [
            (abs(sum(rows.y - p)) - 0.5) / np.sqrt(sum(p * (1 - p))),
            (found.slope - 1) / fit.bse.iloc[1],
        ]
        self.assert_near(found.calibration_p, 4 * stats.norm.sf(np.abs(z).max()), 1e-5)
        self.assert_near(
            found.ks, stats.ks_2samp(rows.score[rows.y == 1], rows.score[rows.y == 0]).statistic
        )
        before = self.frame("score_rows('card', 'development')").score
        cuts = self.frame("card, json_each(reading, '$.band_highs')").value[:-1]
        a, b = (np.bincount(np.searchsorted(cuts, x)) / len(x) for x in (before, rows.score))
        self.assert_near(found.psi, (a - b) @ np.log(a / b), 1e-7)

    def test_few_false_alarms(self):
        for size, count in ((100, 100), (500, 40), (20_000, 2)):
            alarms = []
            for development in (1000, 1000, 2000, 5000, 20_000):
                self.develop(development)
                alarms += [
                    verdict not in ("holds", "too few rows to tell")
                    for verdict in self.periods(count, size).verdict
                ]
            self.assertLessEqual(np.mean(alarms), 0.1, size)

    def test_each_change_raises_its_own_alarm(self):
        self.develop()
        doubled = self.periods(100, 2000, level=0.92)
        self.assert_near(np.mean(doubled.observed_rate / doubled.expected_rate), 2, 0.07)
        self.assertGreaterEqual(np.mean(doubled.verdict == "miscalibrated"), 0.95)
        self.assertEqual(set(self.periods(3, 8000, shift=0.35).verdict), {"shifted"})
        self.assertEqual(set(self.periods(3, 8000, signal=0.4).verdict), {"miscalibrated, weaker"})
        self.assertEqual(set(self.periods(3, 8000).verdict), {"holds"})
        self.assertEqual(set(self.periods(3, 20).verdict), {"too few rows to tell"})
        self.assertEqual(set(self.periods(2, 500, level=-30).verdict), {"miscalibrated"})

    def test_weighted_intervals_cover_and_raise_few_false_alarms(self):
        self.develop()
        count, size = 400, 1000
        weights = self.random.lognormal(0, 0.8, count * size)
        self.draw(count * size, period=np.arange(count * size) % count, w=weights)
        rows = self.frame("t").join(self.frame("score_rows('card', 't')").score)
        truth = roc_auc_score(rows.y, -rows.score)
        found = self.frame("validate_card('card', 't', 'y', 'w') WHERE group_by = 'period'")
        self.assertGreaterEqual(np.mean((found.auc_low < truth) & (truth < found.auc_high)), 0.93)
        self.assertGreaterEqual(np.mean(found.verdict == "holds"), 0.9)

    def test_rows_without_an_outcome(self):
        self.develop()
        self.draw(1000, shift=0.5)
        known = self.frame("validate_card('card', 't', 'y')")
        self.db.execute("UPDATE t SET y = NULL")
        for call in ("validate_card('card', 't')", "validate_card('card', 't', 'y')"):
            found = self.frame(call)
            self.assertEqual(
                list(found.dropna(axis=1)), ["n", "expected_rate", "psi", "verdict", "note"]
            )
            self.assertEqual((found.psi[0], found.verdict[0]), (known.psi[0], "shifted"))
        self.db.execute("UPDATE t SET y = iif(a > 0, 'bad', 'good')")
        self.assert_refused("validate_card('card', 't', 'y')", "event is 1, which no row has")

    def test_a_card_of_version_1(self):
        self.db.executescript((ROOT / "tests/golden/cards_of_0.2.0.sql").read_text())
        found = self.frame("validate_card('plain', 'loans', 'defaulted')").iloc[0]
        self.assertEqual((found.psi, found.verdict), (None, "holds"))
        self.assertIn("version 1", found.note)

    def test_the_page_gives_the_same_verdicts(self):
        self.develop()
        call = "scorecard_html('card', 'development', 'y', 't') WHERE group_by = 'period'"
        for level, sentence in (
            (0, "card holds on the test"),
            (0.92, "card is miscalibrated on the test"),
        ):
            verdicts = self.periods(3, 1500, level=level).verdict
            page = self.frame(call).html[0]
            self.assertIn(sentence, page)
            self.assertEqual(page.count(f">{verdicts[0]}<"), 3)
        self.assert_refused(call.replace("'period'", "'a'"), "at most 240")


if __name__ == "__main__":
    unittest.main()
