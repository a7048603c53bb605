"""A scorecard's exported SQL."""

import sqlite3
import tempfile
import unittest
from pathlib import Path

import numpy as np
from exported import assert_same_scores, cases, expected_scores
from planted import Planted
from support import DATA, LIBRARY, ROOT, SHELL, needs_data, run
from typed_rows import RESULT_COLUMNS, assert_equal_to_score_rows, fit_typed_card, generate_cases


class ExportedSql(Planted):
    def without_covary(self, columns="score, probability"):
        self.db.commit()
        plain = sqlite3.connect(":memory:")
        self.addCleanup(plain.close)
        self.db.backup(plain)
        sql = self.value("SELECT sql FROM scorecard_sql('card', 'main.applicants', NULL, 1)")
        plain.execute(f"CREATE VIEW scored AS {sql}")
        return plain.execute(f"SELECT {columns} FROM scored").fetchall()

    def test_every_row_scores_as_in_score_rows(self):
        for name, kinds in cases(self.db):
            with self.subTest(file=name):
                self.assertGreaterEqual(len(kinds), 3)
                score = "card_score" if "score" in kinds else "score"
                found = self.without_covary(f"{score}, probability")
                assert_same_scores(found, expected_scores(self.db))

    def test_columns_of_every_type_score_as_in_score_rows(self):
        for seed, _ in generate_cases(self.db, 24):
            with self.subTest(seed=seed):
                assert_equal_to_score_rows(self.db, self.without_covary(", ".join(RESULT_COLUMNS)))

    def test_a_point_is_not_read_on_a_card_with_a_decimal_comma(self):
        fit_typed_card(self.db, np.random.default_rng(0))
        self.db.execute("CREATE TABLE applicants AS SELECT * FROM data LIMIT 1")
        self.db.execute("UPDATE applicants SET price = '19.500'")
        self.assertEqual(self.without_covary(), [(None, None)])

    def test_no_name_collides_with_a_column_of_the_source(self):
        self.table("x, 5000 x_points, 1 score, 2 token, u < x / 2 y", '"q1.sales"')
        self.table("x, u < x / 2 y")
        self.fit("('t', 'y')")
        expected = list(self.frame("score_rows('card', 't')").score)
        export = "SELECT sql FROM scorecard_sql('card', ?)"
        scored = self.frame(f"({self.value(export, 'q1.sales')})")
        self.assertEqual((list(scored.card_score), set(scored.score)), (expected, {1}))
        # The table need not exist at the export.
        sql = self.value(export, "later")
        self.db.execute('CREATE TABLE later AS SELECT * FROM "q1.sales"')
        self.assertEqual([row[-3] for row in self.db.execute(sql)], expected)

    @needs_data
    def test_an_imported_file_scores_as_it_is(self):
        self.import_file(DATA / "credit/hmeq.csv")
        self.fit("('data', 'BAD')")
        self.db.execute("ALTER TABLE data RENAME TO applicants")
        assert_same_scores(self.without_covary(), expected_scores(self.db))

    def test_what_cannot_be_read_has_no_score(self):
        self.table("nullif(x, 3) x, date(2459000 + i % 100 + u) d, u < (x + u) / 3 y")
        self.fit("""('t', 'y') WHERE keep = '["x", "d"]'""")
        bad = [("abc", "2020-06-01"), ("1,5", None), (b"1", None), ("5%", None)]
        bad += [(1, day) for day in ("2020-02-31", "01/06/2020", 2459000, "now", "12:00")]
        good = [(" 12 ", "2020-07-01T10:00"), ("9e1", "NA"), ("n/a", ""), ("#DIV/0!", None)]
        self.create("applicants", x=[row[0] for row in good], d=[row[1] for row in good])
        expected = expected_scores(self.db)
        self.db.executemany("INSERT INTO applicants VALUES (?, ?)", bad)
        found = self.without_covary()
        assert_same_scores(found[: len(good)], expected)
        self.assertEqual(found[len(good) :], [(None, None)] * len(bad))
        self.assert_refused("scorecard_sql('card', 't', 'oracle')", "not 'sqlite', 'postgresql'")

    def test_labels_in_any_encoding(self):
        spellings = ["x'e9'", "x'c3a9'", "x'610062'", "x'610063'", "x'78'"]
        label = " ".join(f"WHEN {i} THEN {text}" for i, text in enumerate(spellings))
        self.table(
            f"CAST(CASE x % 6 {label} ELSE x'e8' END AS TEXT) g, "
            "CAST(iif(u < 5 + x % 6 * 12, iif(i % 2, x'fc', x'c3bc'), 'ok') AS TEXT) y",
            "applicants",
        )
        card = self.fit("('applicants', 'y', 'ü') WHERE missing_values = '[\"è\"]'")
        counts = card[card.bin.notna()].groupby("points").n.sum().to_dict()
        self.assertGreater(len(counts), 3)
        scored = self.frame("score_rows('card', 'applicants')")
        self.assertEqual((scored.score - card.points[0]).value_counts().to_dict(), counts)
        self.assertEqual(card[card.is_missing == 1].n.tolist(), [1600])
        assert_same_scores(self.without_covary(), expected_scores(self.db))
        self.assertEqual(self.frame("validate_card('card', 'applicants', 'y')").verdict[0], "holds")
        self.assertIn("</html>", self.frame("scorecard_html('card', 'applicants', 'y')").html[0])

    @needs_data
    def test_the_recipe(self):
        with tempfile.TemporaryDirectory() as folder:
            script = (
                f".load {LIBRARY}\n.import --csv {DATA}/credit/lending_raw.csv data\n"
                f".read {ROOT}/sql/production.sql\n"
                "SELECT count(*), sum(s.score = r.score) FROM scored s "
                "JOIN score_rows('card', 'later', 'id') r ON key = id;"
            )
            lines = run([SHELL, "-bail"], script, cwd=folder).stdout.splitlines()
            self.assertIn("By period", (Path(folder) / "card.html").read_text())
        months = self.import_file(DATA / "credit/lending_raw.csv").issue_d
        later = sum(months.str[-4:] >= "2016")
        self.assertEqual(lines[-1], f"{later}|{later}")
        self.assertEqual(sum(line.startswith("201") for line in lines), 12)


if __name__ == "__main__":
    unittest.main()
