"""The kinds of columns, on tables where a careless default is wrong."""

import itertools
import sqlite3
import unittest

from planted import Planted


class Reading(Planted):
    def described(self, expression, where="1"):
        self.table(f"{expression} x")
        return self.frame(f"describe_columns('t') WHERE {where}").fillna("").iloc[0]

    def test_zero_padded_codes_are_labels(self):
        for code in ("printf('%05d', i % 40 * 37)", "printf('%03d', 109 - i / 500)"):
            found = self.described(code)
            self.assertEqual(found.kind, "label")
            self.assertIn("zero-padded", found.note)
            self.assertEqual(self.frame("stat_by('t', NULL, 'pearson', 'x', 'x')").value[0], 1)
        self.assertIn("zero-padded codes of 20", self.described("printf('%020d', x)").note)
        self.assertIn("are codes of 20", self.described("printf('7%019d', x)").note)
        for number in ("printf('%02d', 1 + i % 12)", "printf('%03d', i)", "'' || (100 + x)"):
            self.assertEqual(self.described(number).kind, "number")

    def test_numbers_with_a_unit_are_no_ids(self):
        self.assertIn("an id", self.described("'' || (7 * i)").note)
        for amount in ("printf('$%d', 7 * i)", "i || '%'"):
            self.assertEqual(self.described(amount).note, "")
            self.table(f"{amount} x, u < i / 200 y")
            self.assertEqual(self.value("SELECT keep FROM select_features('t', 'y')"), 1)

    def test_the_year_is_the_end_that_does_not_spread_as_days_do(self):
        day = "date('2023-01-15', '+' || (i % 717) || ' days')"
        parts = {"y": f"substr({day}, 3, 2)", "m": f"substr({day}, 6, 2)", "d": f"substr({day}, 9)"}
        for order, mark in itertools.product(("ymd", "dmy", "mdy"), "/-."):
            found = self.described(f" || '{mark}' || ".join(parts[part] for part in order))
            self.assertEqual((found["min"], found["max"]), ("2023-01-15", "2024-12-31"))
            self.assertNotIn("date_order", found.note)
        monthly = "printf('%d/%02d/01', 20 + i % 4, 1 + i % 12)"
        self.assertIn("date_order", self.described(monthly).note)
        found = self.described(monthly, "date_order = 'ymd'")
        self.assertEqual(found["min"], "2020-01-01")
        self.assertNotIn("date_order", found.note)
        unclear = "printf('%02d/02/2024', 1 + i % 9)"
        self.assertEqual(self.described(unclear, "date_order = 'mdy'")["max"], "2024-09-02")

    def test_to_date(self):
        for text, date in {
            "16-07-68": "2068-07-16",
            "15OCT1978": "1978-10-15",
            "Oct-78": "1978-10-01",
            "15 Sept 2020": "2020-09-15",
            "Jan 5, 2024, 10:30 AM": "2024-01-05 10:30:00",
            "20240131T101500": "2024-01-31 10:15:00",
            "2024-01-31T24:00": "2024-02-01 00:00:00",
            "31/01/2024": "2024-01-31",
        }.items():
            self.assertEqual(self.value("SELECT to_date(?)", text), date)
            self.assertEqual(self.described(f"iif(i % 2, '{text}', '')")["max"], date)
        self.assertEqual(self.value("SELECT to_date('23/01/15', 'ymd')"), "2023-01-15")
        self.assertIsNone(self.value("SELECT to_date('NA')"))
        for arguments, message in {
            "'2024-01-31T10:00+25:61'": "not a date",
            "'2024-01-31T24:01'": "not a date",
            "20240131": "not a date",
            "'23/01/15'": "more than one date",
            "'31/01/2024', 'mdy'": "not a date in the order 'mdy'",
            "'2024-01-31', 'ydm'": "not an order",
        }.items():
            self.assert_refused(f"(SELECT to_date({arguments}))", message)

    def test_doubts_get_a_note(self):
        thousands = "iif(i % 9, '' || (x + 1), printf('%d.%03d', 1 + i % 10, i % 997))"
        self.assertRegex(self.described(thousands).note, "ambiguous.*decimal")
        self.assertEqual(self.described(thousands, "decimal = '.'").note, "")
        self.table("iif(i % 9, x, 'NA') x, iif(i % 3, char(65 + i % 2), 'NA') sex")
        self.assertIn("may mean missing", self.frame("describe_columns('t')").note[1])

    def test_a_dash_is_zero_only_in_accounts(self):
        for first in (0, 5000):
            found = self.described(f"iif(i % 2 AND i > {first}, ' - ', '1,200.50')")
            self.assert_near(found["mean"], 1200.5 * (1 - (10_000 - first) / 20_000))
        for usual in ("x + 0.5", "i % 5", "'1,200.50'"):
            found = self.described(f"iif(i % 4, {usual}, '-')")
            self.assertEqual((found.kind, found.missing), ("number", 2500))

    def test_an_errors_advice_fits_the_value(self):
        for value, advice in {
            "2024-01-31": "to_date",
            "TRUE": "x = 'TRUE'",
            "north": "chi2_independence",
            "36 months": "replace",
        }.items():
            with self.assertRaisesRegex(sqlite3.OperationalError, advice):
                self.value("SELECT pearson(?, 1)", value)


if __name__ == "__main__":
    unittest.main()
