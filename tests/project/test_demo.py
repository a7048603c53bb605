"""sql/demo.sh, as a new user would run it."""

import csv
import itertools
import json
import os
import tempfile
import unittest
from pathlib import Path

from scipy import stats
from support import LIBRARY, ROOT, Case, run


def demo(*arguments, script="", folder=None):
    environment = {**os.environ, "COVARY_LIBRARY": LIBRARY}
    return run([ROOT / "sql/demo.sh", *arguments], script, cwd=folder, env=environment)


class Demo(Case):
    def test_the_loan_book(self):
        result = demo(folder=tempfile.gettempdir())
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertIn("SYNTHETIC", result.stdout)
        self.db.executescript((ROOT / "sql/loans.sql").read_text())
        rows = self.db.execute(
            "SELECT income, amount FROM loans WHERE purpose = 'car' AND income NOT NULL"
        )
        r = stats.pearsonr(*zip(*rows, strict=True))[0]
        self.assertRegex(result.stdout, rf"\ncar +\d+ +{round(r, 3)} ")

    def test_a_file_of_any_name(self):
        for name in ("plain.csv", "my 'own' \"file\" \\n.csv", "|pipe.csv", "-dash.csv"):
            for end in "\n\r":
                with self.subTest(name=name, end=end), tempfile.TemporaryDirectory() as folder:
                    (Path(folder) / name).write_text("x,y\n1,1\n2,3\n,9\n4,2\n", newline=end)
                    result = demo(name, script="SELECT pearson(x, y) FROM data;", folder=folder)
                    self.assertIn("0.32732683535398", result.stdout)  # √(3/28), by hand

    def test_the_data_frame_holds_parsed_values(self):
        with tempfile.TemporaryDirectory() as directory:
            path = Path(directory) / "prices.csv"
            path.write_text('price\n"$1,200"\n$35\nNA\n')
            result = demo(path, script="SELECT sum(price) FROM df WHERE price > 100;")
        self.assertEqual(result.stdout.split()[-1], "1200")

    def assert_opens(self, rows, **dialect):
        with self.subTest(rows=rows, **dialect), tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "export.csv"
            with path.open("w", newline="") as file:
                csv.writer(file, **dialect).writerows(rows)
            result = demo(path, script=".mode json\nSELECT * FROM data;")
            self.assertEqual(
                json.loads(result.stdout.partition("\n")[2]),
                [dict(zip(rows[0], row, strict=True)) for row in rows[1:]],
            )

    def test_separators_and_line_ends(self):
        tables = (
            [["x", "y"], ["1", "2"], ["", "3"], ["4", ""]],
            [["Weight, kg", "Height, cm"], ["61,5", "170,2"], ["80,1", "181,0"]],
            [["a;b", "note"], ["1", 'say "a, b; c"'], ["2", "one,\ttwo;\nlines"]],
        )
        for rows, delimiter, end, quoting in itertools.product(
            tables, ",;\t", ("\n", "\r\n", "\r"), (csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
        ):
            self.assert_opens(rows, delimiter=delimiter, lineterminator=end, quoting=quoting)

    def test_one_column_is_not_split_at_its_semicolons(self):
        self.assert_opens([["tags"], ["a;b"], ["c;d"]])

    def test_a_pipe_loses_no_rows(self):
        command = '"$0" <(printf "x,y\\n1,20\\n3,400\\n")'
        result = run(
            ["bash", "-c", command, ROOT / "sql/demo.sh"],
            "SELECT sum(y) FROM data;",
            env={**os.environ, "COVARY_LIBRARY": LIBRARY},
        )
        self.assertEqual(result.stdout.split()[-1], "420")

    def test_a_missing_file(self):
        result = demo("absent.csv")
        self.assertEqual(
            (result.returncode, result.stdout), (1, "sql/demo.sh: cannot read absent.csv\n")
        )


if __name__ == "__main__":
    unittest.main()
