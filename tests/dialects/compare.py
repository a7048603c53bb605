"""Scores the applicants with exported SQL in PostgreSQL and DuckDB. run.sh sets those up."""

import csv
import unittest

from exported import assert_same_scores, cases, expected_scores, quoted
from support import Case, run
from typed_rows import RESULT_COLUMNS, assert_equal_to_score_rows, generate_cases

CLIENTS = {
    "postgresql": ["psql", "-Xqt", "--csv", "-v", "ON_ERROR_STOP=1"],
    "duckdb": ["duckdb", "-csv", "-noheader", "-nullvalue", "", "-bail"],
}
TYPES = {"number": "DOUBLE PRECISION", "date": "DATE", "label": "TEXT"}


def literal(value):
    return "NULL" if value is None else "'" + str(value).replace("'", "''") + "'"


class Dialects(Case):
    def scores(self, dialect, types, rows, score="score"):
        columns = ", ".join(f"{quoted(name)} {kind}" for name, kind in types.items())
        values = (f"({i}, {', '.join(map(literal, row))})" for i, row in enumerate(rows))
        sql = self.value("SELECT sql FROM scorecard_sql('card', 'new; rows', ?)", dialect)
        result = run(
            CLIENTS[dialect],
            f"""CREATE TEMP TABLE "new; rows"(place INT, {columns});
            INSERT INTO "new; rows" VALUES {", ".join(values)};
            CREATE TEMP VIEW scored AS {sql};
            SELECT {score}, probability FROM scored ORDER BY place;""",
        )
        self.assertEqual(result.returncode, 0, result.stdout)
        lines = result.stdout.splitlines()
        return [[float(cell) if cell else None for cell in line.split(",")] for line in lines]

    def test_every_row_scores_as_in_score_rows(self):
        for name, kinds in cases(self.db):
            rows = self.db.execute("SELECT * FROM applicants").fetchall()
            types = {column: TYPES[kind] for column, kind in kinds.items()}
            score = "card_score" if "score" in kinds else "score"
            for dialect in CLIENTS:
                with self.subTest(file=name, dialect=dialect):
                    found = self.scores(dialect, types, rows, score)
                    assert_same_scores(found, expected_scores(self.db))

    def test_columns_of_every_type_score_as_in_score_rows(self):
        for seed, applicants in generate_cases(self.db, 24):
            # PostgreSQL folds a name that is not quoted.
            names = map(quoted if seed % 2 else str, applicants.types)
            columns = ", ".join(map(" ".join, zip(names, applicants.types.values(), strict=True)))
            rows = (
                f"({i}, {', '.join(text for text, _ in row)})"
                for i, row in enumerate(applicants.rows)
            )
            table = (
                f"CREATE TEMP TABLE a(i INT, {columns}); INSERT INTO a VALUES {', '.join(rows)};"
            )
            for dialect, client in CLIENTS.items():
                with self.subTest(seed=seed, dialect=dialect, types=applicants.types):
                    sql = self.value("SELECT sql FROM scorecard_sql('card', 'a', ?, 1)", dialect)
                    query = f"SELECT {', '.join(RESULT_COLUMNS)} FROM ({sql}) AS scored ORDER BY i;"
                    result = run(client, f"SET TIME ZONE 'Asia/Tokyo'; {table} {query}")
                    self.assertEqual(result.returncode, 0, result.stdout)
                    actual = [
                        [
                            float(score or "nan"),
                            float(risk or "nan"),
                            *(text or None for text in rest),
                        ]
                        for score, risk, *rest in csv.reader(result.stdout.splitlines())
                    ]
                    assert_equal_to_score_rows(self.db, actual)

    def test_a_column_that_is_absent_in_either_case_is_an_error(self):
        self.create("t", DEROG=[i % 9 for i in range(900)], y=[i % 10 < i % 9 for i in range(900)])
        self.db.execute("CREATE TABLE card AS SELECT * FROM fit_scorecard('t', 'y')")
        sql = self.value("SELECT sql FROM scorecard_sql('card', 'a', 'postgresql')")
        result = run(CLIENTS["postgresql"], f"CREATE TEMP TABLE a AS SELECT 1 AS other; {sql};")
        self.assertIn("the source has no column DEROG", result.stdout)

    def test_what_cannot_be_read_has_no_score(self):
        self.create(
            "t",
            x=[*(i // 2 for i in range(1000)), *[None] * 200],
            y=[i % 10 < i / 150 for i in range(1200)],
        )
        self.db.execute("CREATE TABLE card AS SELECT * FROM fit_scorecard('t', 'y')")
        self.assertGreater(self.value("SELECT count(bin) FROM card"), 2)
        readable = [" 12 ", "9e2", "NaN", "n/a", "#DIV/0!", "\\N", ""]
        self.create("applicants", x=readable)
        for dialect in CLIENTS:
            rows = [[text] for text in ["abc", "1,5", "1_0", *readable]]
            found = self.scores(dialect, {"x": "TEXT"}, rows)
            self.assertEqual(found[:3], [[None, None]] * 3)
            assert_same_scores(found[3:], expected_scores(self.db))


if __name__ == "__main__":
    unittest.main()
