"""A scorecard's points and reasons, and the rows that it is given."""

import json
import unittest

import numpy as np
from planted import Planted


class Scoring(Planted):
    def test_points_add_up_and_reasons_are_shortfalls_from_the_average(self):
        base = self.fit("('loans', 'defaulted')").points[0]
        rows = self.frame("score_rows('card', 'loans')")
        points = rows.points.map(json.loads).apply(type(rows.points))
        np.testing.assert_array_equal(points.sum(axis=1) + base, rows.score)
        for (_, short), reasons in zip(
            (points.mean() - points).iterrows(), rows.reasons, strict=True
        ):
            ranked = sorted(short[short > 0].index, key=lambda name, s=short: (-s[name], name))
            self.assertEqual(json.loads(reasons), ranked[:4])

    def test_ties_go_by_name(self):
        self.table("x % 2 b, x / 2 % 2 a, u < 10 + 20 * (x % 2 + x / 2 % 2) y")
        self.fit("('t', 'y')")
        self.db.execute("UPDATE card SET points = iif(points < 0, -9, 9) WHERE bin NOT NULL")
        reasons = "SELECT reasons FROM score_rows('card', rows_of('SELECT 1 b, 1 a'))"
        self.assertEqual(self.value(reasons), '["a","b"]')

    def test_labels_match_by_meaning(self):
        self.table(
            "iif(x % 2, 'True', 'False') f, x / 2 % 3 c, iif(x > 49, ' "
            "60 months', ' 36 months') m, "
            "u < 5 + 20 * (x % 2) + 10 * (x / 2 % 3) + 25 * (x > 49) y"
        )
        self.fit("""('t', 'y') WHERE labels = '["c"]'""")
        self.create(
            "a",
            f=["True", 1, " YES"],
            c=[2, "2.0", " 2"],
            m=[" 60 months", "60 months"] + ["60 months\t"],
        )
        rows = self.frame("score_rows('card', 'a')")
        self.assertEqual((rows.points.nunique(), set(rows.unseen)), (1, {"[]"}))
        self.assertEqual(len(json.loads(rows.points[0])), 3)

    def test_an_exact_label_wins(self):
        self.table("iif(x % 2, 'a', 'b') g, u < 10 + 50 * (x % 2) y")
        self.fit("('t', 'y')")
        # A stored card may have members that differ only in white space.
        self.db.execute("""UPDATE card SET members = '["a "]' WHERE members = '["b"]'""")
        self.create("a", g=["a", "a "])
        low, high = self.frame("score_rows('card', 'a')").score
        self.assertLess(low + 50, high)

    def test_keys_follow_select_all(self):
        self.table("x, u < x / 2 y")
        self.fit("('t', 'y')")
        self.db.executescript(
            """CREATE TABLE a(id, x, memo); INSERT INTO a VALUES (1, 90, ''), (2, 0, '');
            CREATE INDEX by_x ON a(x); CREATE VIEW v AS SELECT * FROM a;
            CREATE TABLE w(id PRIMARY KEY, x, memo) WITHOUT ROWID; INSERT INTO w SELECT * FROM a;
            CREATE INDEX w_by_x ON w(x); CREATE VIEW narrow AS SELECT x FROM a"""
        )
        for source, name in (
            ("'v'", "v"),
            ("'w'", "w"),
            ("'narrow'", "narrow"),
            ("rows_of('SELECT * FROM a')", "a"),
        ):
            by_x = dict(
                self.db.execute(f"SELECT key, score FROM score_rows('card', {source}, 'x')")
            )
            rows = self.frame(f"score_rows('card', {source})")
            self.assertEqual(rows.score.tolist(), [by_x[x] for x in self.frame(name).x], name)

    def test_a_bad_cell_names_its_key(self):
        self.table("'k' || i id, x || '%' p, x % 7 x, u < x / 2 + x % 7 * 5 y")
        self.fit("('t', 'y')")
        for column, value, cause in (("x", "abc", "'abc'"), ("p", "0.24", "plain numbers")):
            self.db.execute(f"UPDATE t SET {column} = ? WHERE rowid = 5000", (value,))
            self.assert_refused("score_rows('card', 't', 'id')", f"at the key 'k5000'.*{cause}")
            self.db.execute(f"UPDATE t SET {column} = 0 WHERE rowid = 5000")

    def test_very_long_whole_numbers(self):
        self.table(
            "(1 << 60) + x * 1000000 big, '1234567890123456789' || (i % "
            "4) code, u < x / 3 + i % 4 * 12 y"
        )
        self.assertEqual(set(self.fit("('t', 'y')").dropna(subset="bin").name), {"big", "code"})
        self.assertGreater(self.value("SELECT auc FROM validate_card('card', 't', 'y')"), 0.7)
        self.table("(1 << 60) + x big, u < x y")
        self.assertIn("15 digits", self.fit("('t', 'y')").note.iloc[-1])


if __name__ == "__main__":
    unittest.main()
