"""Tables with a known truth, on which a careless default gives a wrong verdict."""

import itertools
import math
import unittest

import numpy as np
import statsmodels.api as sm
from planted import Planted
from support import DATA, connect, needs_data


class Screening(Planted):
    def test_a_skewed_relation_has_the_strength_of_its_line(self):
        self.table("1e4 / i * (1 + u / 500.0) y, 1e4 / i x, i <= 20 top")
        rows, first = self.frame("t"), self.frame("screen('t', 'y')").iloc[0]
        self.assertEqual(first["name"], "x")
        self.assert_near(first.strength, sm.OLS(rows.y, sm.add_constant(rows.x)).fit().rsquared_adj)
        self.assertIn("possible leak", first.note)

    def test_declared_keys(self):
        self.db.executescript(
            "CREATE TABLE t(k INTEGER PRIMARY KEY, shop REFERENCES shops, x, y);"
            "INSERT INTO t SELECT i, i % 30, x, i + 100 * x FROM g"
        )
        for call in ("screen('t', 'y')", "describe_columns('t')"):
            kinds = self.frame(call).set_index("name").kind
            self.assertEqual(list(kinds[["k", "shop", "x"]]), ["identifier", "label", "number"])
        for call in ("ols('t', 'y')", "vif('t')"):
            self.assertIn("primary key: 'k'", self.frame(call).note[0])
        self.assertEqual(self.frame("ols('t', 'y')").term.str.startswith("shop=").sum(), 29)
        self.assertEqual(list(self.frame("""ols('t', 'y', '["k"]')""").term), ["(intercept)", "k"])
        self.assertEqual(len(self.frame("""corr_matrix('t', NULL, '["k", "shop"]')""")), 4)

    @needs_data
    def test_an_applications_database(self):
        self.db = connect()
        self.db.execute("ATTACH ? AS music", (f"file:{DATA}/misc/chinook.sqlite?mode=ro",))
        found = self.frame("screen('Track', 'Milliseconds')").set_index("name")
        self.assertEqual(set(found.index[:2]), {"AlbumId", "Bytes"})
        self.assertGreater(found.strength["Bytes"], 0.92)
        self.assertEqual(set(found.kind[["AlbumId", "GenreId", "MediaTypeId"]]), {"label"})
        self.assertGreater(found.strength[found.p_value < 1e-6].min(), 0)
        kept = self.frame("select_features('Track', 'Milliseconds')").set_index("name").keep
        self.assertEqual(kept["Bytes"], 1)

    def test_a_coarse_label_is_kept_unless_its_parts_differ(self):
        for seed, is_event, own in itertools.product(range(6), (0, 1), (0, 1)):
            random = np.random.default_rng(seed)
            craft = random.integers(2000, size=20_000)
            y = (
                craft % 10 / 5
                + own * random.normal(size=2000)[craft]
                + random.logistic(size=20_000)
            )
            labels = {"craft": craft.astype(str), "airline": (craft % 10).astype(str)}
            labels = {name: np.char.add("n", values) for name, values in labels.items()}
            self.create("t", y=(y > 2) * 1 if is_event else y, **labels)
            kept = self.frame("select_features('t', 'y')").set_index("name").keep
            self.assertEqual(kept["craft"], own)
            self.assertTrue(own or kept["airline"])

    def test_a_large_level_of_events_is_a_possible_leak(self):
        self.table("x, iif(u < 14, i, 0) recoveries, u < 20 y")
        for call in ("screen", "fit_scorecard"):
            notes = self.frame(f"{call}('t', 'y')").dropna(subset="note")
            self.assertEqual(set(notes.name[notes.note.str.contains("leak")]), {"recoveries"})

    def test_infinity_is_the_greatest_value(self):
        self.table("iif(i % 50 = 0, 1e6, iif(i % 70 = 0, -1e6, x)) x, u, u < x / 2 + 5 y", "large")
        for high, low in (("9e999", "-9e999"), ("'inf'", "'-Inf'")):
            self.table(f"iif(i % 50 = 0, {high}, iif(i % 70 = 0, {low}, x)) x, u, u < x / 2 + 5 y")
            for query in (
                "SELECT auc, ks, spearman, iv FROM screen('{}', 'y')",
                "SELECT r FROM corr_matrix('{}', 'kendall')",
                "SELECT n, events FROM gains_table('{}', 'y', 'x')",
                "SELECT median, distinct_values FROM describe_columns('{}')",
            ):
                found = [self.db.execute(query.format(name)).fetchall() for name in ("t", "large")]
                self.assertEqual(*found)
            described = self.db.execute("SELECT mean, max FROM describe_columns('t')").fetchone()
            self.assertEqual(described, (None, math.inf))
            self.assertIsNone(
                self.value("SELECT r FROM corr_matrix('t') WHERE a = 'x' AND b = 'u'")
            )
            self.assert_refused("ols('t', 'y')", "'x' has infinity")
            self.assert_refused("stat_by('t', NULL, 'pearson', 'x', 'u')", "infinity")
            self.fit("""('t', 'y') WHERE columns = '["x"]'""")
            scores = self.frame("score_rows('card', 't', 'x')")
            self.assertEqual(set(scores.unseen), {"[]"})


if __name__ == "__main__":
    unittest.main()
