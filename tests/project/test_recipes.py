"""The recipes in sql/, against pandas and figures worked out by hand."""

import contextlib
import math
import sqlite3
import tempfile
import unittest
from pathlib import Path

import numpy as np
import pandas as pd
from support import LIBRARY, ROOT, SHELL, Case, connect, run


def recipe(name):
    return (ROOT / "sql" / name).read_text()


class Recipes(Case):
    def setUp(self):
        super().setUp()
        self.db.executescript(recipe("loans.sql"))
        self.loans = pd.read_sql("SELECT * FROM loans", self.db)

    def test_woe_coding_keeps_every_row(self):
        self.create(
            "applicants",
            income=["", "NA", "1", "1e9", "60000"],
            purpose=["car", "", "boat", None, "home"],
        )
        self.db.executescript(recipe("woe_coding.sql"))
        loans = self.loans

        def woe(rows):
            shares = loans[rows].defaulted.value_counts() / loans.defaulted.value_counts()
            return np.log(shares[1] / shares[0])

        cuts = np.quantile(loans.income.dropna(), np.arange(1, 10) / 10, method="inverted_cdf")
        bins = pd.cut(loans.income, [-np.inf, *cuts, np.inf], labels=False)
        incomes = [
            bins.isna(),
            bins.isna(),
            bins == 0,
            bins == 9,
            bins == np.searchsorted(cuts, 60000),
        ]
        purposes = [woe(loans.purpose == "car"), 0, 0, 0, woe(loans.purpose == "home")]
        coded = self.db.execute("SELECT income_woe, purpose_woe FROM coded").fetchall()
        np.testing.assert_allclose(
            coded, list(zip(map(woe, incomes), purposes, strict=True)), rtol=1e-11
        )

    def test_stability_with_ties_that_need_every_digit(self):
        self.create(
            "loans", id=range(1, 2001), income=np.repeat([1, 2, 1, 2], [500, 500, 100, 900]) / 3
        )
        view, query = recipe("stability.sql").split(";\n\n")
        self.db.executescript(view)
        self.assertEqual(self.value(query), round(0.4 * np.log(9), 4))

    def test_stability(self):
        view, query = recipe("stability.sql").split(";\n\n")
        self.db.executescript(view)
        later = self.loans.id > 1000
        cuts = np.quantile(
            self.loans.income[~later].dropna(), np.arange(1, 10) / 10, method="inverted_cdf"
        )
        bins = pd.cut(self.loans.income, [-np.inf, *cuts, np.inf], labels=False).fillna(-1)
        before, after = pd.crosstab(bins, later, normalize="columns").to_numpy().T
        self.assertEqual(self.value(query), round((after - before) @ np.log(after / before), 4))

    def test_stability_sees_a_move_away_from_a_common_value(self):
        view, query = recipe("stability.sql").split(";\n\n")
        self.db.executescript(view)
        for common, rare in ((1, 0), (0, 1), (2**60 + 1, 2**60)):
            income = np.repeat([common, rare, common, rare], [950, 50, 500, 500])
            self.create("loans", id=range(1, 2001), income=income)
            self.assertEqual(self.value(query), round(0.45 * math.log(19), 4))

    def test_woe_coding_gives_each_row_its_own_category(self):
        for known, declared, seen in (
            ([10, 20, 30, None], "", [10, 20, 30, None]),
            (["10", "20", "30", ""], "INTEGER", [10, 20, 30, ""]),
            ([10, 20, 30, None], "TEXT", ["10", "20", "30", " "]),
            (["1", "01", "x", None], "INTEGER", [1, None, "x", None]),
            (["car", "Car", "home", "\t"], "COLLATE NOCASE", ["car", "Car", "home", "\t"]),
        ):
            with self.subTest(known=known, seen=seen), contextlib.closing(connect()) as self.db:
                # Category k has k + 1 events in 10 rows.
                self.create(
                    "loans",
                    income=range(40),
                    purpose=[label for label in known for _ in range(10)],
                    defaulted=[row <= k for k in range(4) for row in range(10)],
                )
                self.db.execute(f"CREATE TABLE applicants(income, purpose {declared})")
                self.db.executemany("INSERT INTO applicants VALUES (1, ?)", zip(seen, strict=True))
                self.db.executescript(recipe("woe_coding.sql"))
                events = [4 if label is None else k + 1 for k, label in enumerate(seen)]
                np.testing.assert_allclose(
                    self.db.execute("SELECT purpose_woe FROM coded").fetchall(),
                    [[math.log(3 * count / (10 - count))] for count in events],
                    rtol=1e-13,
                )

    def test_screen_bars_draws_nothing_for_negative_strength(self):
        i = np.arange(120)
        self.create("t", a=i % 3, b=i % 5, y=i // 15)
        rows = self.db.execute(recipe("screen_bars.sql"), {"source": "t", "target": "y"}).fetchall()
        self.assertEqual([(row[1] < 0, row[2]) for row in rows], [(True, "")] * 2)


class LiveSummary(Case):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name) / "live.db"
        self.db = connect(self.path)
        self.addCleanup(self.db.close)
        self.db.executescript("""CREATE TABLE readings(sensor COLLATE NOCASE, x, y);
            INSERT INTO readings VALUES ('a', 1, 2), ('A', 2, 1), (NULL, 3, 5), (NULL, 4, 4)""")

    def shell(self, script):
        return run([SHELL, self.path], f".load {LIBRARY}\n{script}").stdout

    def assert_nothing_is_installed(self):
        self.assertEqual(self.value("SELECT group_concat(name) FROM sqlite_schema"), "readings")

    def test_a_bad_reading_installs_nothing(self):
        self.db.executescript("INSERT INTO readings VALUES ('b', 'oops', 1)")
        self.assertIn("'oops', not a number", self.shell(recipe("live_summary.sql")))
        self.assert_nothing_is_installed()
        with self.assertRaisesRegex(sqlite3.OperationalError, "oops"):
            self.db.executescript(recipe("live_summary.sql"))
        self.assert_nothing_is_installed()
        self.db.executescript("DELETE FROM readings WHERE x = 'oops'")
        self.assertEqual(self.shell(recipe("live_summary.sql")), "")
        self.assertEqual(self.value("SELECT regr_count(state) FROM summaries"), 4)

    def test_stopping_at_any_step_installs_nothing(self):
        lines = recipe("live_summary.sql").splitlines(keepends=True)
        for end in range(len(lines)):
            self.shell("".join(lines[:end]))
            self.assert_nothing_is_installed()

    def test_keys_match_as_in_group_by(self):
        self.db.executescript(recipe("live_summary.sql"))
        self.db.executescript("""
            INSERT INTO readings VALUES (NULL, 7, 1), ('B', 1, 1), ('b', 2, 5), ('A', 9, 9);
            DELETE FROM readings WHERE x IN (2, 3) AND sensor IS NOT 'b';
            UPDATE readings SET sensor = NULL WHERE x = 9""")
        kept = "SELECT lower(sensor), state FROM summaries ORDER BY 1"
        fresh = "SELECT lower(sensor), moments_state(x, y) FROM readings GROUP BY sensor ORDER BY 1"
        self.assertEqual(self.db.execute(kept).fetchall(), self.db.execute(fresh).fetchall())


if __name__ == "__main__":
    unittest.main()
