"""The scorecard's stored format."""

import json
import unittest

import numpy as np
from numpy.testing import assert_allclose
from planted import Planted
from support import ROOT


class Format(Planted):
    def test_cards_of_version_1_give_the_scores_that_they_gave(self):
        self.db.executescript((ROOT / "tests/golden/cards_of_0.2.0.sql").read_text())
        for card in ("plain", "untidy"):
            expected = self.frame(f"expected WHERE card = '{card}'")
            found = self.frame(f"score_rows('{card}', '{card}_rows') LIMIT {len(expected)}")
            self.assertEqual(list(found.score), list(expected.score))
            assert_allclose(found.probability, expected.probability, rtol=1e-12)
            page = f"SELECT html FROM scorecard_html('{card}', '{card}_rows', 'defaulted')"
            self.assertIn("coefficient", self.value(page))

    def test_the_base_row_describes_the_card(self):
        card = self.fit("('loans', 'defaulted')")
        base, scores = json.loads(card.reading[0]), self.frame("score_rows('card', 'loans')").score
        counts = card.groupby("name", sort=False).bin.count()
        self.assertEqual(
            dict(zip(base["predictors"], base["classes"], strict=True)), dict(counts[counts > 0])
        )
        assert_allclose(np.bincount(np.searchsorted(base["band_highs"], scores)), base["band_rows"])

    def test_a_card_that_has_lost_rows_is_refused(self):
        self.table("x, char(65 + i % 3) label, u < x / 2 + 20 * (i % 3) y")
        for edit, message in {
            "name = 'x'": "lost the rows of 'x'",
            "label = 'B'": "lost bin 2 of the 3 of 'label'",
        }.items():
            self.fit("('t', 'y', 1)")
            self.db.execute(f"DELETE FROM card WHERE {edit}")
            self.assert_refused("score_rows('card', 't')", message)
        self.db.executescript(
            "DELETE FROM card WHERE name = 'label';"
            "INSERT INTO card(name, note) VALUES ('label', 'Removed for a reason.')"
        )
        self.assertEqual(self.frame("score_rows('card', 'g')").score.count(), 10_000)

    def test_a_score_depends_on_its_own_row_alone(self):
        self.table("x / 50.0 x, x || '%' share, u < x / 2 + 5 y")
        self.fit("""('t', 'y') WHERE columns = '["x"]'""")
        self.create("a", x=[1.125])
        expected = self.value("SELECT score FROM score_rows('card', 'a')")
        self.create("a", x=["1.125", "1"], memo=["", "3,5"])
        self.assertEqual(self.value("SELECT score FROM score_rows('card', 'a')"), expected)
        self.create("a", x=["1,125"])
        self.assert_refused("score_rows('card', 'a')", "give decimal")
        self.assertEqual(
            self.value("SELECT score FROM score_rows('card', 'a', NULL, ',')"), expected
        )
        card = self.fit("""('t', 'y') WHERE columns = '["share"]'""")
        self.create("a", share=[0])
        self.assertEqual(
            self.value("SELECT score FROM score_rows('card', 'a')"), card.points[:2].sum()
        )


if __name__ == "__main__":
    unittest.main()
