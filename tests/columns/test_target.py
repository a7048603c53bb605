"""The choice of the event, on targets where a careless default is wrong."""

import unittest

from planted import Planted


class Event(Planted):
    def test_bad_is_the_event_though_commoner(self):
        self.table("x, iif(u < x + 5, 'Bad', 'Good') y")
        card = self.frame("fit_scorecard('t', 'y')")
        self.assertLess(card.points.iloc[-1], card.points[1])
        self.assertIn("less risk that y is 'Bad'", card.note[0])
        self.db.execute("CREATE TABLE card AS SELECT * FROM fit_scorecard('t', 'y')")
        self.assertRegex(
            self.value("SELECT * FROM scorecard_html('card', 't', 'y')"), "risk.*'Bad'"
        )

    def test_an_unclear_event_is_asked_for_where_signs_depend_on_it(self):
        for target in ("iif(u < x + 5, 'left', 'stayed')", "i % 2 + 3", "1 + (u < x / 2)"):
            self.table(f"x, {target} y")
            for call in ("logit", "fit_scorecard", "auto_bins", "woe_table", "gains_table"):
                more = ", 'x'" if call.endswith("table") else ""
                self.assert_refused(f"{call}('t', 'y'{more})", r"\(\d+\), .* \(\d+\), and either")
            for call in ("screen", "select_features", "best_subset"):
                self.assertEqual(len(self.frame(f"{call}('t', 'y')")), 1)
        self.table("x, iif(u < 40, 'left', 'stayed') y")
        self.assertEqual(self.value("SELECT event FROM logit('t', 'y')"), "left")

    def test_spellings_and_spaces_make_no_other_value(self):
        for clean, untidy in (
            ("'yes', 'no'", "iif(i % 3 = 0, 'yes', iif(i % 3 = 1, 'Y', 'Yes ')), 'no'"),
            ("'bad', 'good'", "'bad', iif(i % 7 = 0, ' good ', iif(i % 7 = 1, 'GOOD', 'good'))"),
            ("'left', 'in'", "iif(i % 2, ' left', 'left'), 'in'"),
        ):
            event = clean.split(",")[0]
            self.table(f"x, iif(u < x / 2 + 5, {clean}) y", "clean")
            self.table(f"x, iif(u < x / 2 + 5, {untidy}) y")
            for given in (event, "NULL"):
                bins = self.frame(f"woe_table('t', 'y', 'x', {given})")
                events = self.value(f"SELECT sum(y = {event}) FROM clean")
                self.assertEqual(bins.events.sum(), events)
            cards = [self.frame(f"fit_scorecard('{name}', 'y')") for name in ("t", "clean")]
            self.assertEqual(list(cards[0].points), list(cards[1].points))


if __name__ == "__main__":
    unittest.main()
