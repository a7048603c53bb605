"""Gains, stability, weights and the page, against SciPy and scikit-learn."""

import re
import unittest
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from cards import Cards
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy import stats
from scipy.special import expit
from sklearn import metrics


class Validation(Cards):
    def test_gains_whichever_way_the_score_runs(self):
        random = np.random.default_rng(4)
        score, w = random.normal(size=1000), random.integers(1, 4, 1000)
        y = (random.random(1000) < expit(score - 1)) * 1
        self.create("t", y=y, up=score, down=-score, w=w)
        gains = self.frame("gains_table('t', 'y', 'up')")
        bands = y[np.argsort(-score)].reshape(10, 100)
        found, missed = (
            bands.sum(axis=1).cumsum() / y.sum(),
            (1 - bands).sum(axis=1).cumsum() / (1 - y).sum(),
        )
        assert_allclose(
            gains[["lift", "cumulative_events", "ks"]].T,
            [bands.mean(axis=1) / y.mean(), found, abs(found - missed)],
            atol=1e-14,
        )
        assert_allclose(gains.mean_score, -np.sort(-score).reshape(10, 100).mean(axis=1))
        assert_allclose(self.frame("gains_table('t', 'y', 'down')").high, -gains.low)
        weighted = self.frame("gains_table('t', 'y', 'up') WHERE weight = 'w'")
        self.create("t", y=np.repeat(y, w), up=np.repeat(score, w))
        repeated = self.frame("gains_table('t', 'y', 'up')")
        assert_allclose(
            weighted.loc[:, "event_rate":"ks"], repeated.loc[:, "event_rate":"ks"], atol=1e-13
        )

    def test_a_long_tie_does_not_swallow_a_tail(self):
        i = np.arange(2000)
        self.create("t", x=(i < 80) * 1, y=np.where(i < 80, i % 10 > 0, i % 10 == 0) * 1)
        self.assertEqual(list(self.frame("gains_table('t', 'y', 'x')").n), [80, 1920])

    def test_p_values_on_noise_where_weights_follow_the_predictor(self):
        random = np.random.default_rng(8)
        i = np.arange(3000)
        p = []
        for _ in range(200):
            y = (random.random(3000) < 0.2) * 1
            self.create(
                "t", y=y, x=np.where(i < 100, "a", "b"), z=i / 7, w=np.where(i < 100, 10, 1)
            )
            p.append(self.frame("screen('t', 'y') WHERE weight = 'w' ORDER BY name").p_value)
        self.assertLess(np.max(np.mean(np.array(p) < 0.05, axis=0)), 0.09)
        self.assertGreater(np.min(np.mean(np.array(p) < 0.5, axis=0)), 0.35)

    def test_stability(self):
        self.db.executescript(
            "CREATE TABLE later AS SELECT rate + 2 AS rate, iif(id % 4, grade, 'E') AS grade,"
            " id % 2 AS defaulted, income || ' a year' AS income FROM loans"
        )
        card = self.fit("""('loans', 'defaulted') WHERE columns = '["rate"]'""")
        rate = self.frame("loans").rate

        def psi(before, after):
            shares = pd.concat([before.value_counts(True), after.value_counts(True)], axis=1)
            shares = shares.fillna(0).add(shares.isna().any(axis=1) * 0.5 / 2000, axis=0).to_numpy()
            return np.diff(shares).ravel() @ np.diff(np.log(shares)).ravel()

        deciles = np.quantile(rate, np.arange(1, 10) / 10, method="inverted_cdf")
        for binning, cuts in (("NULL", deciles), ("'card'", card.high.dropna()[:-1])):
            table = self.frame(
                f"stability_index('loans', 'later') WHERE binning = {binning}"
            ).set_index("name")
            self.assert_near(
                table.psi["rate"],
                # A value within rounding noise of a cut counts as that cut.
                psi(*(pd.Series(np.searchsorted(cuts, x)) for x in (rate, (rate + 2).round(9)))),
            )
        self.assertRegex(
            table.note["grade"], "large shift; 500 rows of other have new values, such as 'E'"
        )
        self.assertRegex(table.note["income"], "a year', not a number")
        self.assertEqual(table.note["age"], "other has no such column")

    def test_weights_in_screening(self):
        ignored = self.add_weights()
        for function in ("screen", "select_features", "auto_bins"):
            plain, weighted, tiny, undersampled = (
                self.frame(
                    f"{function}('weighted', 'defaulted') WHERE {ignored} AND weight = {weight}"
                )
                for weight in ("NULL", "'w'", "'tiny'", "'undersampled'")
            )
            assert_frame_equal(weighted, tiny, rtol=1e-10)
            changing = ["cramers_v", "pearson", "spearman", "event_rate"]
            assert_frame_equal(
                *(t.drop(columns=changing, errors="ignore") for t in (plain, undersampled)),
                rtol=1e-10,
            )
        rows = self.frame("weighted")
        table = self.frame(
            f"screen('weighted', 'defaulted') WHERE {ignored} AND weight = 'w'"
        ).set_index("name")
        self.assert_near(
            table.auc["rate"],
            metrics.roc_auc_score(rows.defaulted, rows.rate, sample_weight=rows.w),
        )
        self.assertTrue(table.pearson.isna().all())
        sums = pd.crosstab(rows.grade, rows.defaulted, rows.w, aggfunc="sum")
        effective = sums * sums.sum() / (rows.w**2).groupby(rows.defaulted).sum()
        self.assertAlmostEqual(
            table.statistic["grade"] / stats.chi2_contingency(effective)[0], 1, delta=0.1
        )
        bins = self.frame("woe_table('weighted', 'defaulted', 'grade') WHERE weight = 'w'")
        assert_allclose(bins.event_rate, sums[1] / sums.sum(axis=1))
        assert_allclose(bins.woe, np.log(sums[1] / sums[0] * sums[0].sum() / sums[1].sum()))
        self.assertEqual(bins.n.sum(), 2000)
        self.assert_refused(
            "screen('weighted', 'rate') WHERE weight = 'w'", "weight needs an event"
        )

    def page(self, test):
        return self.value(f"SELECT html FROM scorecard_html('card', 'loans', 'defaulted', {test})")

    def test_the_pages_verdicts_on_planted_samples(self):
        self.fit("('loans', 'defaulted')")
        self.assertIn("There is no test sample", self.page("NULL"))
        self.assertIn("is the training sample", self.page("'loans'"))
        columns = ", ".join(self.frame("loans").columns.drop("defaulted"))
        for outcome, rows, verdicts in (
            ("defaulted", "1", ["The card holds", "scores is stable"]),
            ("1 - defaulted", "1", ["the wrong way round", "It ranks less well"]),
            ("id % 2", "1", ["not shown to rank risk"]),
            ("defaulted", "id < 40", ["too little data", "too few rows to tell"]),
            ("defaulted", "debt_ratio > 35", ["has shifted a lot"]),
        ):
            self.db.executescript(
                f"DROP TABLE IF EXISTS later; CREATE TABLE later AS "
                f"SELECT {columns}, {outcome} AS defaulted FROM loans WHERE {rows}"
            )
            for verdict in verdicts:
                self.assertIn(verdict, self.page("'later'"))

    def test_the_page_and_stability_index_judge_a_shift_alike(self):
        self.fit("""('loans', 'defaulted') WHERE columns = '["rate", "debt_ratio"]'""")
        loans, alarms = self.frame("loans"), 0
        for seed in range(100):
            later = loans.sample(100, random_state=seed)
            later.to_sql("later", self.db, index=False, if_exists="replace")
            page = self.page("'later'")
            alarms += "has shifted" in page
            notes = self.frame("stability_index('loans', 'later') WHERE binning = 'card'")
            note = notes.set_index("name").note["debt_ratio"] or ""
            row = re.search(r"<tr><th[^\n]*debt_ratio[^\n]*(stable|shift)", page)
            self.assertEqual(row[1] == "shift", "shift" in note)
        self.assertLessEqual(alarms, 10)

    def test_the_page(self):
        hostile = "<script>&'\"</svg>"
        self.db.execute(
            f"""CREATE TABLE t AS SELECT defaulted, 1 + id % 3 AS w,
                debt_ratio AS [{hostile}], grade || ? AS grade FROM loans""",
            (hostile,),
        )
        self.db.execute("CREATE TABLE later AS SELECT * FROM t WHERE rowid % 3 = 0")
        self.fit("('t', 'defaulted') WHERE weight = 'w'")
        html = self.value("SELECT html FROM scorecard_html('card', 't', 'defaulted', 'later')")
        page = ElementTree.fromstring(html[html.index("<html") :])
        text = "".join(page.itertext())
        self.assertEqual(list(page.iter("script")), [])
        self.assertNotRegex(html, r"(src|href)=|url\(")
        self.assertGreaterEqual(len(list(page.iter("svg"))), 4)
        self.assertIn("D" + hostile, text)
        for table in ("t", "later"):
            rows, scores = self.frame(table), self.frame(f"score_rows('card', '{table}')").score
            others, events, _ = metrics.roc_curve(rows.defaulted, -scores, sample_weight=rows.w)
            area = metrics.auc(others, events)
            for figure in (area, 2 * area - 1, max(events - others)):
                self.assertIn(f"{figure:.3f}", text)
        self.fit("""('loans', 'defaulted') WHERE columns = '["age"]'""")
        self.assertIn(
            "empty", self.value("SELECT html FROM scorecard_html('card', 'loans', 'defaulted')")
        )


if __name__ == "__main__":
    unittest.main()
