"""Through the sqlite3 shell: CSV files as people save them."""

import re
import tempfile
import unittest
from pathlib import Path

from support import LIBRARY, SHELL, Case, run

HEADER = ["income", "rate", "region", "bad"]
ROWS = [
    [str(1000 + 137 * i * i % 9001), f"{i * 7 % 31 / 4 + 0.25}", "ns"[i % 3 % 2], str(i % 5 // 3)]
    for i in range(60)
]
QUERIES = [
    "SELECT pearson(income, rate), spearman(income, rate), anova_f(rate, region) FROM t",
    "SELECT name, kind, strength, note FROM screen('t', 'bad')",
    "SELECT a, b, n, round(r, 12) FROM corr_matrix('t') WHERE a = 'income'",
]


def csv(rows=ROWS, separator=",", end="\n", income=str, rate=str):
    changed = [[income(row[0]), rate(row[1]), *row[2:]] for row in rows]
    return "".join(separator.join(row) + end for row in [HEADER, *changed])


def results(text):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "file.csv").write_bytes(text.encode())
        command = [SHELL, ":memory:", f".load '{LIBRARY}'", ".import --csv file.csv t"]
        outputs = [run([*command, query], cwd=folder).stdout for query in QUERIES]
    # The shell itself warns of short rows.
    outputs = [re.sub(r"file\.csv:\d+: expected.*\n", "", output) for output in outputs]
    # A note counts the blank rows.
    excluded = r"(; )?\d+ of \d+ rows are excluded, since 'bad' is missing"
    return [re.sub(excluded, "", output) for output in outputs]


class CsvFiles(Case):
    def test_forms_that_give_the_clean_result(self):
        clean = results(csv())
        self.assertNotIn("rror", "".join(clean))
        forms = {
            "CRLF": csv(end="\r\n"),
            "byte-order mark": "\ufeff" + csv(),
            "blank rows": csv(end="\n\n") + ",,,\n",
            "padding": csv(income=" {} ".format, rate="\t{}".format),
            "quotes": csv(income='"{}"'.format),
            "exponents": csv(income=lambda v: f"{int(v):E}", rate=lambda v: f"{float(v):.4e}"),
            "leading plus": csv(income="+{}".format),
            "rows of NA": csv() + "NA,#N/A,,null\nNaN,,,\n",
        }
        for name, text in forms.items():
            with self.subTest(name):
                self.assertEqual(results(text), clean)

    def test_blank_cells_are_skipped(self):
        gappy = [["", *row[1:]] if index % 9 == 0 else row for index, row in enumerate(ROWS)]
        shorter = results(csv([row for row in gappy if row[0]]))
        self.assertEqual(results(csv(gappy))[0].split("|")[:2], shorter[0].split("|")[:2])
        self.assertEqual(results(csv(gappy))[2], shorter[2])

    def test_forms_that_get_a_message_naming_the_cause(self):
        clean = results(csv())
        forms = {
            "'0,25'": csv(rate=lambda v: '"' + v.replace(".", ",") + '"'),
            "'1,000'": csv(income=lambda v: f'"{int(v):,}"'),
            "'0.25%'": csv(rate="{}%".format),
        }
        for value, text in forms.items():
            aggregates, *tables = results(text)
            self.assertRegex(aggregates, value + ".*to_number")
            self.assertEqual(tables, clean[1:])
        for text in ("Loan book, 2026\n" + csv(), "Loan book,,,\n" + csv(), csv(separator=";")):
            aggregates, screen, matrix = results(text)
            self.assertIn("no such column: income", aggregates)
            self.assertRegex(screen, "no column 'bad'.*separator.*title")
            self.assertRegex(matrix, "separator.*title|has 'income', not a number")


if __name__ == "__main__":
    unittest.main()
