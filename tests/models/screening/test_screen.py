"""screen, against pandas and on noise."""

import itertools
import json
import unittest

import numpy as np
import pandas as pd
from references import information_value
from scipy import stats
from sklearn import metrics
from support import DATA, ROOT, Case, needs_data


class Screen(Case):
    def compare(self, table, frame, target, event, unscored=()):
        flag = frame[target] == event
        rows = pd.read_sql("SELECT * FROM screen(?, ?)", self.db, params=(table, target))
        self.assertEqual(set(rows.name[rows.iv.notna()]), set(frame) - {target, *unscored})
        for row in rows.dropna(subset="iv").itertuples():
            levels = frame[row.name]
            if row.kind == "number":
                self.assert_near(
                    row.auc, metrics.roc_auc_score(flag[levels.notna()], levels.dropna())
                )
                bins = "SELECT high FROM woe_table(?, ?, ?) WHERE NOT is_missing"
                ends = [high for (high,) in self.db.execute(bins, (table, target, row.name))]
                if levels.value_counts().max() <= 3:
                    ordered = np.sort(levels.dropna())
                    deciles = ordered[[-(-i * len(ordered) // 10) - 1 for i in range(1, 10)]]
                    self.assertEqual(ends[:-1], list(deciles))
                levels = pd.cut(levels, [-np.inf, *ends], labels=False)
            levels = levels.astype(str)
            expected = information_value(flag, levels)
            statistic, p, _, counts = stats.chi2_contingency(
                pd.crosstab(levels, flag), correction=False
            )
            self.assert_figures(
                row._asdict(),
                iv=expected["iv"],
                strength=expected["iv_adjusted"],
                levels=expected["levels"],
                statistic=statistic,
            )
            if counts.min() >= 5:
                self.assert_near(row.p_value, p)

    def test_the_loan_book(self):
        self.db.executescript((ROOT / "sql/loans.sql").read_text())
        self.compare("loans", pd.read_sql("SELECT * FROM loans", self.db), "defaulted", 1)

    @needs_data
    def test_public_files(self):
        for name, *target in (
            ("credit/hmeq.csv", "BAD", 1),
            ("credit/credit-g.csv", "'class'", "bad"),
            ("misc/titanic.csv", "survived", 1, ("name", "ticket", "cabin")),
        ):
            pd.read_csv(DATA / name, dtype=str, keep_default_na=False).to_sql(
                "t", self.db, if_exists="replace", index=False
            )
            self.compare("t", pd.read_csv(DATA / name, float_precision="round_trip"), *target)


class SparseTables(Case):
    def screen(self, y, columns):
        self.create("t", y=y, **{f"x{i}": column for i, column in enumerate(columns)})
        labels = json.dumps([f"x{i}" for i in range(len(columns))])
        return pd.read_sql("SELECT * FROM screen('t', 'y', NULL, 10, ?)", self.db, params=(labels,))

    def test_noise_is_seldom_significant(self):
        random = np.random.default_rng(1)
        n = 1000
        targets = {
            "rare events": lambda: (random.random(n) < 0.02) * 1,
            "events": lambda: (random.random(n) < 0.2) * 1,
            "labels": lambda: random.choice(list("abcd"), n, p=[0.7, 0.2, 0.09, 0.01]),
            "long-tailed numbers": lambda: random.lognormal(0, 1, n),
        }
        predictors = {
            "steep Zipf": lambda: random.zipf(3, n),
            "Zipf": lambda: random.zipf(1.5, n),
            "five stray rows": lambda: np.maximum(random.permutation(n) - (n - 6), 0),
        }
        for (kind, target), (shape, noise) in itertools.product(
            targets.items(), predictors.items()
        ):
            with self.subTest(target=kind, predictor=shape):
                rows = pd.concat(
                    self.screen(target(), [noise() for _ in range(200)]) for _ in range(15)
                )
                self.assertEqual(rows.p_value.count(), 3000)
                self.assertLessEqual((rows.p_value < 0.05).mean(), 0.09)
                self.assertLessEqual((rows.p_value < 0.001).mean(), 0.005)
                self.assertLessEqual(rows.strength.median(), 0.02)

    def test_p_has_the_mean_and_variance_of_all_shuffles(self):
        x = np.array([0, 0, 0, 1, 1, 2, 3, 3])
        y = np.array([0, 1, 2, 0, 1, 0, 0, 1])

        def pearson(labels):
            table = stats.contingency.crosstab(x, labels)[1]
            return stats.chi2_contingency(table, correction=False)[0]

        shuffled = [pearson(labels) for labels in set(itertools.permutations(y))]
        scale = np.var(shuffled) / 2 / np.mean(shuffled)
        self.assert_near(
            self.screen(np.array(list("abc"))[y], [x]).p_value[0],
            stats.chi2.sf(pearson(y) / scale, np.mean(shuffled) / scale),
        )

    def test_chance_information_of_huge_counts(self):
        """On each side of the switch from a sum to a series."""
        for size in (10**8, 10**9):
            counts = [size // 5, size - size // 5, size // 5 + 10**5, size - size // 5]
            report = self.report("information_value", [1, 0, 1, 0], [1, 1, 2, 2], counts)
            events, others = report["events"], report["non_events"]
            chance = 0
            for rows in (sum(counts[:2]), sum(counts[2:])):
                k = rows * events // (events + others) + np.arange(-120_000.0, 120_000)
                steps = np.log((events - k) * (rows - k) / (k + 1) / (others - rows + k + 1))
                logs = np.cumsum(steps) - steps
                a, b = k / events, (rows - k) / others
                chance += np.average((a - b) * np.log(a / b), weights=np.exp(logs - logs.max()))
            self.assert_near(report["iv"] - report["iv_adjusted"], chance, 1e-9)


if __name__ == "__main__":
    unittest.main()
