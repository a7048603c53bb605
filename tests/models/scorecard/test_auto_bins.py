"""auto_bins, on tables with a planted truth."""

import json
import unittest

import numpy as np
from cards import Cards
from scipy.special import expit


class AutoBins(Cards):
    def test_planted_steps_are_found_and_the_rules_hold(self):
        random = np.random.default_rng(1)
        for trial in range(30):
            x = random.integers(10, size=6000)
            cuts = np.sort(random.choice(range(1, 8), 2, replace=False))
            trend, rates = [
                ("ascending", [0.1, 0.3, 0.6]),
                ("descending", [0.6, 0.3, 0.1]),
                ("none", [0.3, 0.6, 0.1]),
            ][trial % 3]
            y = random.random(6000) < np.array(rates)[np.searchsorted(cuts, x)]
            self.create("t", x=x, y=y * 1)
            found = self.frame(f"auto_bins('t', 'y', 1, 3) WHERE trend = '{trend}'")
            self.assertEqual(list(found.high[:-1]), list(cuts + 0.5))
            self.assertEqual(list(np.argsort(found.woe)), list(np.argsort(rates)))
            self.create("t", x=x, y=(random.random(6000) < 0.2 + x / 200) * 1)
            found = self.frame("auto_bins('t', 'y') WHERE min_share = 0.15")
            self.assertGreaterEqual(found.n.min(), 900)

    def test_bands_with_words_keep_their_order(self):
        random = np.random.default_rng(4)
        for names in (
            ["< 1 year", "1 year", "2 years", "9 years", "10+ years"],
            ["under 26", "26 to 30", "31 to 100", "101 to 69000", "more than 69000"],
            ["<0", "0<=X<200", "200<=X<1000", "1000<=X<2000", ">=2000"],
            ["up to $9k", "$10k-$19k", "$20,000 - $99,999", "$100k-$199k", "$200k or more"],
            ["10 days", "6 months", "1 year", "18 months", "2 yrs"],
        ):
            step = random.integers(6, size=6000)
            y = random.random(6000) < np.array([0.1, 0.2, 0.3, 0.4, 0.5, 0.25])[step]
            self.create("t", x=np.array([*names, "unknown"])[step], y=y * 1)
            self.assertEqual(list(self.frame("auto_bins('t', 'y', 1)").label), [*names, "unknown"])
            self.assertEqual(
                len(self.frame("auto_bins('t', 'y', 1) WHERE trend = 'descending'")), 2
            )
        for trend in ("""'{"purpose": "ascending"}'""", "'ascending'"):
            self.assert_refused(
                """auto_bins('loans', 'defaulted') WHERE columns = """
                f"""'["purpose"]' AND trend = {trend}""",
                "trend is given.* order",
            )

    def test_turns_where_they_are_real(self):
        random = np.random.default_rng(2)
        x = random.normal(size=(3000, 101))
        y = (random.random(3000) < expit(x[:, 0] ** 2 / 4 + x[:, 1:51].sum(axis=1) / 10 - 1.5)) * 1
        self.create("t", y=y, **{f"x{i}": x[:, i] for i in range(101)})
        signs = (
            self.frame("auto_bins('t', 'y')")
            .groupby("name")
            .woe.agg(lambda w: np.count_nonzero(np.diff(np.sign(np.diff(w)))))
        )
        self.assertEqual(signs["x0"], 1)
        self.assertLessEqual(signs.drop("x0").sum(), 5)
        forced = self.frame(
            """auto_bins('t', 'y') WHERE trend = '{"x0": "descending"}' AND name = 'x0'"""
        )
        self.assertTrue(forced.woe.is_monotonic_decreasing)

    def test_tails_codes_cuts_and_rare_labels(self):
        i = np.arange(1, 2001)
        y = np.where(i <= 80, i % 10 > 0, i % 10 == 0) * 1
        self.create(
            "t",
            y=y,
            x=np.where(i <= 80, -i, np.where(i > 1920, i, 0)),
            coded=np.where(i % 25 == 0, -9, np.where(i == 1001, 77, i + 0.5)),
            label=[
                f"rare{k}" if k % 4 == 1 and k > 80 else "ab"[k // 81 > 0] for k in range(1, 2001)
            ],
        )
        bins = self.frame("""auto_bins('t', 'y') WHERE special = '{"coded": [77]}'""").set_index(
            "name"
        )
        self.assertEqual(bins.n["x"][bins.high["x"] < 0].sum(), 80)
        self.assertEqual(list(bins.members["coded"].dropna()), ["[-9]", "[77]"])
        self.assertEqual(sum("rare" in members for members in bins.members["label"]), 1)
        self.create("t", y=y, x=np.where(i <= 80, 23.773610404, 23.85))
        self.assertEqual(self.frame("auto_bins('t', 'y')").high[0], 23.8)

    def test_bands_join_their_neighbours(self):
        # The bands at both ends are rare, and at opposite extremes of risk.
        random = np.random.default_rng(3)
        step = np.clip(random.normal(10, 3, 2000).astype(int), 0, 20)
        y = (random.random(2000) < expit(4 - step / 2)) * 1
        names = np.array(["<85", *(f"{80 + 5 * i}-{84 + 5 * i}" for i in range(1, 20)), "180+"])
        self.create("t", y=y, band=names[step], crossing=np.where(step == 0, "0-999", names[step]))
        found = self.frame("auto_bins('t', 'y') WHERE name = 'band'")
        members = [member for each in found.members for member in json.loads(each)]
        self.assertEqual(members, list(names[np.unique(step)]))
        self.assertTrue(len(found) > 4 and found.woe.is_monotonic_decreasing)
        against = self.frame("auto_bins('t', 'y') WHERE trend = 'ascending'").name.value_counts()
        self.assertTrue(against["band"] == 1 and against["crossing"] > 4)

    def test_counts_stay_in_the_trend(self):
        i = np.arange(1, 2001)
        k = np.where(i <= 1300, 0, np.where(i <= 1850, 1, 2 + i % 6))
        self.create("t", k=k, y=(i % 10 < 1 + (i > 1300) + 2 * (i > 1850)) * 1)
        self.assertEqual(list(self.frame("auto_bins('t', 'y')").high[:2]), [0.5, 1.5])
        self.assertEqual(len(self.frame("auto_bins('t', 'y') WHERE trend = 'descending'")), 1)


if __name__ == "__main__":
    unittest.main()
