"""score_rows, and the stored format of a card."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
from cards import Cards
from numpy.testing import assert_allclose
from scipy.special import expit
from support import LIBRARY, ROOT, SHELL, run


class Scoring(Cards):
    def test_the_golden_card(self):
        """A card of version 1. The scores are sums of the points in its rows."""
        self.db.executescript((ROOT / "tests/golden/card1.sql").read_text())
        self.create(
            "t",
            id=["a", None, 2.5],
            income=["1.500,5", "-1", "?"],
            home=["rent", "boat", None],
            since=["01/02/2020", "02/01/2020", ""],
        )
        scored = self.frame("score_rows('golden', 't', 'id')")
        self.assertEqual(list(scored.key), ["a", None, 2.5])
        self.assertEqual(list(scored.score), [527 + 14 - 12 - 6, 527 - 43 + 0 + 6, 527 - 7])
        assert_allclose(
            scored.probability, expit([-1.4 - 0.5 + 0.4 + 0.2, -1.4 + 1.5 - 0.2, -1.4 + 0.25])
        )
        # The card has no counts, so its average applicant has 0 points.
        self.assertEqual(list(scored.reasons), ['["home","since"]', '["income"]', '["income"]'])
        self.assertEqual(list(scored.unseen), ["[]", '["home"]', '["home","since"]'])
        self.db.execute("UPDATE t SET income = '1.5'")
        self.assert_refused("score_rows('golden', 't')", "'income' has '1.5'")
        self.assert_refused("score_rows('golden', 'loans')", "no column 'home'.*The card needs it")
        self.assert_refused(
            "score_rows('loans', 'loans')", "must be a table saved from fit_scorecard"
        )

    def test_a_card_survives_dump_and_csv(self):
        script = f""".load '{LIBRARY}'
.read '{ROOT}/sql/loans.sql'
CREATE TABLE odd AS SELECT defaulted, debt_ratio / 7 AS 'a "ratio", odd',
  iif(id % 9, purpose || ',"' || char(10), NULL) AS purpose,
  replace(rate, '.', ',') || '%' AS rate FROM loans;
CREATE TABLE card AS SELECT * FROM fit_scorecard('odd', 'defaulted');
.once card.sql
.dump card
ALTER TABLE card RENAME TO original;
.read card.sql
.mode csv
.headers on
.once card.csv
SELECT * FROM original;
.import card.csv imported
.headers off
SELECT count(DISTINCT name) FROM imported WHERE bin <> '';
"""
        for copy in ("card", "imported"):
            script += f"""SELECT sum(a.score = b.score
  AND abs(a.probability - b.probability) < 1e-13)
FROM score_rows('original', 'odd') AS a JOIN score_rows('{copy}', 'odd') AS b USING (key);\n"""
        with tempfile.TemporaryDirectory() as folder:
            output = run([SHELL], script, cwd=Path(folder)).stdout
        self.assertEqual(output.split(), ["3", "2000", "2000"])

    def test_units_spellings_and_special_values_that_training_lacked(self):
        i = np.arange(4000)
        y = (i * 37 % 101 < i % 20 * 2 + 30 * (i % 3 == 0)) * 1
        flag = np.where(i % 3 == 0, np.where(i % 2, "yes", "Y"), "no")
        self.create("t", rate=[f"{5 + k % 20}%" for k in i], flag=flag, y=y)
        card = self.fit("('t', 'y') WHERE special = '[-999]'")
        self.assertEqual(list(card.members[card.name == "flag"]), ['["no"]', '["Y","yes"]'])
        self.create("new", rate=["-999%", "-999%"], flag=["YES", "N"])
        expected = card.points[0] + card.points[card.name == "flag"]
        self.assertEqual(list(self.frame("score_rows('card', 'new')").score), list(expected)[::-1])
        for rate, found in [(0.24, "plain numbers"), ("$24", r"numbers in \$")]:
            self.create("new", rate=[rate], flag=["no"])
            self.assert_refused("score_rows('card', 'new')", f"has {found}, but .* numbers in %")

    def test_keys_and_order(self):
        self.fit("('loans', 'defaulted')")
        self.db.executescript(
            "DELETE FROM loans WHERE id % 2;"
            "CREATE TEMP VIEW v AS SELECT * FROM loans ORDER BY id DESC"
        )
        table, view = (
            self.frame("score_rows('card', 'loans')"),
            self.frame("score_rows('card', 'v')"),
        )
        self.assertEqual(
            [list(table.key), list(view.key)], [list(range(2, 2001, 2)), list(range(1, 1001))]
        )
        self.assertEqual(list(table.score), list(view.score[::-1]))


if __name__ == "__main__":
    unittest.main()
