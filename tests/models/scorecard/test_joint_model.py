"""The joint scorecard, on tables with a known truth."""

import unittest

import numpy as np
from numpy.testing import assert_allclose
from planted import Planted
from scipy.special import expit
from support import DATA, needs_data


class Joint(Planted):
    def classes(self, name, where="1"):
        card = self.fit(f"('t', 'y', 1) WHERE {where}")
        return card[(card.name == name) & card.bin.notna()]

    def test_it_recovers_planted_log_odds_beside_a_repeat(self):
        random = np.random.default_rng(1)
        a, b, noise = random.normal(size=(3, 40_000))
        b = (a + b) / 2**0.5
        level = random.integers(300, size=40_000)
        truth = 0.6 * a + 0.5 * (abs(b) - 0.8) + 0.5 * random.normal(size=300)[level] - 1.5
        self.create(
            "t",
            y=(random.random(40_000) < expit(truth)) * 1,
            a=a,
            b=b,
            level=np.char.add("n", level.astype(str)),
            blurred=a + noise / 3,
            copy=3 * a,
        )
        card = self.fit("('t', 'y')")
        self.assertEqual(set(card.name[card.bin.notna()]), {"a", "b", "level"})
        self.assertTrue(card.note[card.points.isna()].str.startswith("It repeats 'a'").all())
        found = self.frame("score_rows('card', 't')").probability
        self.assertLess(np.std(np.log(found / (1 - found)) - truth), 0.3)
        self.assert_near(found.mean(), self.value("SELECT avg(y) FROM t"), 1e-6)
        for _, classes in card[card.bin.notna()].groupby("name"):
            self.assertAlmostEqual(classes.n @ classes.log_odds, 0)
            assert_allclose(classes.points, (-20 / np.log(2) * classes.log_odds).round())
            self.assertLessEqual(len(classes), 10)

    def test_a_small_risky_tail_gets_a_class(self):
        self.db.execute("INSERT INTO g SELECT i + 10000, x, u FROM g")
        self.table("i * 0.5 x, iif(i > 19960, i % 4 > 0, i % 20 = 0) y")
        classes = self.classes("x")
        self.assertEqual(classes.n.iloc[-1], 40)
        self.assertLess(classes.points.iloc[-1], classes.points.iloc[0] - 60)

    def test_weak_evidence_earns_few_points(self):
        self.table("x, 'z' || (i * i * i % 9973 % 113) z, u < x / 2 + 5 y")
        for method in ("joint", "woe"):
            self.assertLess(np.ptp([0, *self.classes("z", f"method = '{method}'").points]), 10)
        self.table("iif(i < 4, NULL, x) x, i < 4 OR u < x / 2 + 5 y")
        self.assertLessEqual(abs(self.classes("x").points.iloc[-1]), 30)

    def test_codes_stand_outside_the_trend_and_counts_inside(self):
        self.table(
            "iif(x < 5, -9, iif(x < 9, -8, x / 5 - 1)) x, u < iif(x < "
            "5, 60, iif(x < 9, 5, x / 3)) y"
        )
        classes = self.classes("x")
        self.assertEqual(list(classes.members.dropna()), ["[-9]", "[-8]"])
        self.assertTrue(classes.points[classes.members.isna()].is_monotonic_decreasing)
        self.table(
            "iif(x < 94, 0, iif(i % 400 < 390, 1, 2 + i / 400 % 3)) x, u < 10 + 10 * (x > 93) y"
        )
        self.assertEqual(self.classes("x").label.iloc[0], "(-inf, 0.5]")

    def test_few_known_values_still_get_classes(self):
        self.table("iif(i > 9300, x, NULL) x, u < iif(i > 9300, 5 + x * 0.8, 45) y")
        self.assertGreaterEqual(self.classes("x").low.count(), 4)

    def test_keep(self):
        self.table("i AS id, x, i * i % 97 noise, 'same' flat, u < x / 2 + 5 y")
        for method in ("joint", "woe"):
            where = f"method = '{method}' AND keep = "
            self.assertEqual(len(self.classes("id", where + "NULL")), 0)
            self.assert_refused(f"""fit_scorecard('t', 'y') WHERE {where} '["flat"]'""", "constant")
            for name in ("id", "noise"):
                self.assertGreater(len(self.classes(name, where + f"""'["{name}"]'""")), 0)

    def test_weights_that_depend_on_the_outcome_move_only_the_base(self):
        self.table("x, u < x / 2 + 5 y, iif(u < x / 2 + 5, 1, 8) w")
        plain = self.fit("""('t', 'y') WHERE ignored = '["w"]'""")
        weighted = self.fit("('t', 'y') WHERE weight = 'w'")
        sums = [card.log_odds[0] + card.log_odds[1:].dropna() for card in (plain, weighted)]
        assert_allclose(sums[0] - sums[1], np.log(8))

    @needs_data
    def test_the_textbook_card_does_not_reward_postcodes_for_their_noise(self):
        rows = self.import_file(DATA / "credit/lending_early.csv")
        self.db.executescript(
            "CREATE TEMP VIEW train AS SELECT * FROM data WHERE rowid % 3;"
            "CREATE TEMP VIEW test AS SELECT * FROM data WHERE rowid % 3 = 0"
        )
        areas = []
        for ignored in ("[]", '["zip_code"]'):
            self.fit(f"('train', 'loan_status') WHERE method = 'woe' AND ignored = '{ignored}'")
            scored = "score_rows('card', 'test', 'loan_status')"
            areas.append(self.value(f"SELECT auc(key = 'Fully Paid', score) FROM {scored}"))
        self.assertGreater(areas[0], areas[1] - 0.002)
        self.assertEqual(len(rows), 39_786)


if __name__ == "__main__":
    unittest.main()
