"""Shared by the tests of scorecards."""

import json
import sqlite3

import numpy as np
import pandas as pd
from support import ROOT, Case


def classes_of(bins, values):
    """The place of each value's class among these rows of a card, or -1."""
    places = np.full(len(values), -1)
    for place, row in enumerate(bins.itertuples()):
        if pd.notna(row.low):
            places[(places < 0) & (values > row.low) & (values <= row.high)] = place
        if pd.notna(row.members):
            places[values.isin(json.loads(row.members))] = place
        if row.is_missing:
            places[values.isna()] = place
    return places


def drop_arguments(result):
    """Returns the result without the call's arguments, which a card's base row records."""
    if "reading" not in result:
        return result
    result = result.copy()
    reading = json.loads(result.reading[0])
    del reading["arguments"]
    result.loc[0, "reading"] = json.dumps(reading)
    return result


class Cards(Case):
    def setUp(self):
        super().setUp()
        self.db.executescript((ROOT / "sql/loans.sql").read_text())

    def frame(self, call):
        return pd.read_sql(f"SELECT * FROM {call}", self.db)

    def fit(self, call, table="card"):
        self.db.executescript(
            f"DROP TABLE IF EXISTS {table};"
            f"CREATE TABLE {table} AS SELECT * FROM fit_scorecard{call}"
        )
        return self.frame(table)

    def assert_refused(self, call, message):
        with self.assertRaisesRegex(sqlite3.OperationalError, message):
            self.db.execute(f"SELECT * FROM {call}")

    def add_weights(self):
        self.db.execute(
            "CREATE TABLE weighted AS SELECT *, 1 + id % 5 AS w, 1e-9 * (1 + id % 5) AS tiny, "
            "iif(defaulted, 1, 20) AS undersampled FROM loans"
        )
        return """ignored = '["w", "tiny", "undersampled"]'"""
