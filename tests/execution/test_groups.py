"""rows_of() as a source, and group_by. Each is compared with the call on a plain table."""

import sqlite3
import unittest

import pandas as pd
from cards import Cards, drop_arguments
from pandas.testing import assert_frame_equal

COLUMNS = """ignored = '["id", "region"]'"""
# Groups share the whole source's reference levels, where a call on one group would choose its own.
REFERENCES = """ AND reference = '{"grade": "A", "purpose": "car"}'"""
CALLS = {
    "describe_columns($)": COLUMNS,
    "screen($, 'defaulted')": COLUMNS,
    "screen($, 'rate')": COLUMNS,
    "screen($, 'grade')": COLUMNS,
    "screen($, 'defaulted', 1)": COLUMNS + " AND weight = 'age'",
    "select_features($, 'defaulted')": COLUMNS,
    "woe_table($, 'defaulted', 'purpose')": "1",
    "crosstab($, 'grade', 'purpose', 'age')": "1",
    "corr_matrix($)": COLUMNS,
    "corr_matrix($, 'spearman')": COLUMNS,
    "ols($, 'income')": COLUMNS + REFERENCES,
    "anova_table($, 'income ~ grade * age')": "1",
    "vif($)": COLUMNS,
    "pca($)": COLUMNS,
    "factor_analysis($)": COLUMNS,
    "logit($, 'defaulted')": COLUMNS + REFERENCES,
    "best_subset($, 'defaulted')": COLUMNS,
    "gains_table($, 'defaulted', 'rate')": "1",
    "stability_index('loans', $)": COLUMNS,
    "validate_card('card', $, 'defaulted')": "1",
    "characteristic_analysis('card', $, 'defaulted')": "1",
    "compare_groups($, 'amount', 'purpose')": "1",
    "compare_groups($, 'defaulted', 'grade', 'A')": "1",
    "corr_matrix($, 'partial')": COLUMNS,
}


def rows_of(where, *values):
    return f"rows_of({', '.join([repr(f'SELECT * FROM loans WHERE {where}'), *values])})"


class GroupBy(Cards):
    def setUp(self):
        super().setUp()
        self.fit("""('loans', 'defaulted', 1) WHERE ignored = '["region"]'""")

    def call(self, call, source, more="1"):
        return self.frame(f"{call.replace('$', source)} WHERE {CALLS[call]} AND {more}")

    def test_every_function_with_the_argument_is_listed(self):
        modules = self.frame("pragma_module_list").name
        query = "SELECT count(*) FROM pragma_table_xinfo(?) WHERE name = 'group_by'"
        plain = set(pd.read_sql("SELECT name FROM pragma_module_list", sqlite3.connect("")).name)
        grouped = {name for name in set(modules) - plain if self.value(query, name)}
        self.assertEqual(
            grouped - {"stat_by", "scorecard_html"}, {call.split("(")[0] for call in CALLS}
        )

    def test_a_groups_rows_are_those_of_the_call_on_it_alone(self):
        self.db.execute("UPDATE loans SET region = NULL WHERE id % 7 = 0")
        regions = [None, *sorted(set(self.frame("loans").region.dropna()))]
        for call in CALLS:
            with self.subTest(call=call):
                found = self.call(call, "'loans'", "group_by = 'region'")
                alone = [
                    self.call(call, rows_of("region IS ?", repr(key) if key else "NULL"))
                    for key in regions
                ]
                self.assertTrue(alone[0].group_value.isna().all())
                expected = pd.concat(
                    [
                        rows.assign(group_value=key)
                        for rows, key in zip(alone, regions, strict=True)
                    ],
                    ignore_index=True,
                )
                if call == "screen($, 'grade')":  # the target's values are counted once
                    self.assertTrue(
                        found.pop("note").str.contains("over all groups, the target has 4").all()
                    )
                    del expected["note"]
                assert_frame_equal(found, expected, check_dtype=False, rtol=1e-9)

    def test_a_group_without_an_answer_gets_a_note(self):
        self.db.executescript(
            "UPDATE loans SET region = 'a: one row' WHERE id = 1;"
            "UPDATE loans SET region = 'b: one outcome' WHERE id BETWEEN 2 AND 90 AND defaulted;"
            "UPDATE loans SET region = 'c: no target', defaulted = NULL WHERE id IN (91, 92);"
            "UPDATE loans SET region = 'd: separated' WHERE id BETWEEN 100 AND 400"
            "  AND defaulted = (rate > 12)"
        )
        for call in CALLS:
            found = self.call(call, "'loans'", "group_by = 'region'")
            self.assertEqual(found.group_value.nunique(), self.frame("loans").region.nunique())
        found = self.call("logit($, 'defaulted')", "'loans'", "group_by = 'region'")
        notes = found[found.term.isna()].note
        for note, words in zip(
            notes, ("1 row", "one outcome", "no row", "separation"), strict=True
        ):
            self.assertIn(words, note)
        self.db.execute("UPDATE loans SET amount = '1O' WHERE id = 1")
        for call in ("logit('loans', 'defaulted')", "ols('loans', 'rate')"):
            self.assert_refused(f"{call} WHERE group_by = 'region'", "'1O', not a number")

    def test_what_groups_share_is_decided_on_the_whole(self):
        self.db.execute(
            """CREATE TABLE t AS SELECT id <= 200 AS few, rate,
              iif((id % 10 < 2) <> (id <= 200), 'left', 'stayed') AS y,
              iif((id % 3 = 0) <> (id <= 200), 'b', 'a') AS kind,
              iif(id <= 200, (1 + id % 9) || '.250', id || ',5') AS price FROM loans"""
        )
        found = self.frame(
            """(SELECT *, event FROM logit('t', 'y', '["kind"]') WHERE group_by = 'few')"""
        )
        self.assertEqual((set(found.event), set(found.term)), ({"left"}, {"(intercept)", "kind=b"}))
        prices = self.frame("describe_columns('t') WHERE group_by = 'few' AND name = 'price'")
        self.assertEqual(prices["min"][1], 1250)

    def test_threads_change_nothing(self):
        self.db.execute("CREATE TABLE many AS SELECT a.* FROM loans a, loans b WHERE b.id <= 10")
        for call in CALLS:
            found = []
            for threads in (0, 2):
                self.db.execute(f"PRAGMA threads = {threads}")
                found.append(self.call(call, "'many'", "group_by = 'age'"))
            assert_frame_equal(*found, check_exact=True)


class RowsOf(Cards):
    def test_it_stands_wherever_a_table_does(self):
        card = self.fit("('loans', 'defaulted')")
        self.db.execute("CREATE TABLE later AS SELECT * FROM loans WHERE id > 1000")
        later, saved = rows_of("id > ?", "1000"), "rows_of('SELECT * FROM card')"
        for call in (
            "score_rows({card}, {later}, 'id')",
            "stability_index('loans', {later}) WHERE binning = {card}",
            "fit_scorecard({later}, 'defaulted') WHERE binning = {card}",
        ):
            assert_frame_equal(
                drop_arguments(self.frame(call.format(card=saved, later=later))),
                drop_arguments(self.frame(call.format(card="'card'", later="'later'"))),
            )
        page = self.value(
            f"SELECT html FROM scorecard_html({saved}, 'loans', 'defaulted', {later})"
        )
        self.assertIn("id &gt; ? with 1000", page)
        self.assertGreater(len(card), 3)

    def test_forms_of_a_query_and_its_values(self):
        for query, values, least in (
            ("VALUES (2), (?)", [1], 1),
            (" /* ; */ -- a\nwith v(a) AS (SELECT :x) SELECT a, a FROM v; ; -- end", [2.5], 2.5),
            ("SELECT length(?2) + length(?1) -- no end", ["'); DROP TABLE loans; --", b"ab"], 26),
            ("SELECT ? IS NULL", [None], 1),
        ):
            marks = ", ?" * len(values)
            found = self.value(
                f"SELECT min FROM describe_columns(rows_of(?{marks}))", query, *values
            )
            self.assertEqual(found, least)

    def test_anything_else_is_refused_before_it_runs(self):
        for query, message in {
            "DELETE FROM loans RETURNING id": "read-only SELECT",
            "WITH v AS (SELECT 1) DELETE FROM loans RETURNING id": "read-only SELECT",
            "PRAGMA query_only = 1": "read-only SELECT",
            "ATTACH ':memory:' AS other": "read-only SELECT",
            "EXPLAIN SELECT 1": "read-only SELECT",
            "": "read-only SELECT",
            "SELECT 1; PRAGMA query_only = 1": "one statement",
            "SELECT 1\0; SELECT 2": "one statement",
            "SELECT 1) UNION SELECT (2": "syntax error",
            "SELECT ?, ?": "0 values, but its query takes 2",
        }.items():
            with self.assertRaisesRegex(sqlite3.OperationalError, message):
                self.value("SELECT * FROM describe_columns(rows_of(?))", query)
        self.assertEqual(self.value("SELECT count(*) FROM loans"), 2000)
        self.assertEqual(self.value("PRAGMA query_only"), 0)
        self.assert_refused("describe_columns('SELECT * FROM loans')", "no table.*rows_of")
        self.db.execute("CREATE VIEW stored AS SELECT rows_of('SELECT 1')")
        self.assert_refused("stored", "unsafe use")
        self.db.set_authorizer(lambda _, table, column, *__: int(column == "income"))
        with self.assertRaisesRegex(sqlite3.DatabaseError, "prohibited"):
            self.value("SELECT * FROM describe_columns(rows_of('SELECT income FROM loans'))")

    def test_a_correlated_call(self):
        found = self.db.execute(
            f"SELECT r, n FROM (SELECT region r FROM loans WHERE id < 50), "
            f"describe_columns({rows_of('region = ?', 'r')}) WHERE name = 'id'"
        ).fetchall()
        counts = self.frame("loans").region.value_counts()
        self.assertEqual((len(found), dict(found)), (49, dict(counts)))

    def test_a_lost_query_is_an_error(self):
        self.fit("('loans', 'defaulted')")
        query = rows_of("1")
        kept = f"WITH kept(q) AS MATERIALIZED (SELECT {query}) SELECT * FROM kept"
        for call in (
            f"({kept}, vif(q))",
            f"({kept}, scorecard_html('card', 'loans', 'defaulted', q))",
            f"vif WHERE source IN ({query}, {query})",
            f"vif WHERE source IN ('loans', {query})",
        ):
            self.assert_refused(call, "rows_of")
        self.assert_refused(f"screen('loans', 'defaulted', {query})", "only a table")
        found = self.frame(
            "(SELECT source FROM describe_columns WHERE source IN ('loans', 'card'))"
        )
        self.assertEqual(set(found.source), {"loans", "card"})


if __name__ == "__main__":
    unittest.main()
