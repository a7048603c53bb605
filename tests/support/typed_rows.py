"""Seeded cards, and applicants of every column type, on which exported SQL must equal score_rows.

A value is a pair: its SQL expression in PostgreSQL or DuckDB, and what SQLite would store for it.
"""

import json
from dataclasses import dataclass

import numpy as np
import pandas as pd

MARKERS = ["", " ", "NA", "n/a", "#DIV/0!", "NaT", "-", "0000-00-00 00:00:00"]
LABELS = ["1", "1.0", "02", "a", "A", "b c", "true", "2.5"]
# By predictor, in the case that an unquoted name loses in PostgreSQL.
COLUMN_TYPES = {
    "Flag": ["BOOLEAN", "INTEGER", "NUMERIC(9, 2)", "TEXT"],
    "answer": ["BOOLEAN", "INTEGER", "TEXT"],
    "AMOUNT": ["INTEGER", "REAL", "DOUBLE PRECISION", "NUMERIC(9, 2)", "TEXT"],
    "price": ["DOUBLE PRECISION", "NUMERIC(9, 2)", "TEXT"],
    "code": ["INTEGER", "DOUBLE PRECISION", "NUMERIC(9, 2)", "TEXT"],
    "Opened": ["DATE", "TIMESTAMP", "TEXT"],
    "seen": ["DATE", "TIMESTAMP", "TEXT"],
}
RESULT_COLUMNS = ["score", "probability", "unseen", *(f"reason_{i}" for i in range(1, 5))]


@dataclass
class Applicants:
    types: dict
    rows: list


def fit_typed_card(db, random):
    size = 4000
    flag, answer, code, day, hour = (random.integers(top, size=size) for top in (2, 2, 8, 90, 2000))
    amount, price = random.integers(-20, 60, size) / 10, random.integers(1, 40, size) * 1.25
    risk = flag + answer / 2 + amount / 4 + price / 40 + code / 4 + day / 80 + hour / 1500 - 5.5
    start = pd.Timestamp("2020-01-01")
    seen = (start + pd.to_timedelta(hour, "h")).strftime("%Y-%m-%d %H:%M:%S")
    pd.DataFrame(
        {
            "Flag": flag,
            "answer": np.array(["no", "yes"])[answer],
            "AMOUNT": np.where(random.random(size) < 0.05, None, amount),
            "price": [f"{value:.2f}".replace(".", ",") for value in price],
            "code": np.array(LABELS)[code],
            "Opened": (start + pd.to_timedelta(day, "D")).strftime("%Y-%m-%d"),
            "seen": np.select(
                [hour % 10 == 0, hour % 10 == 1], ["9999-12-31 23:59:59", "1900-01-01"], seen
            ),
            "outcome": (random.random(size) < 1 / (1 + np.exp(-risk - (hour % 10 == 0)))) * 1,
        }
    ).to_sql("data", db, index=False, if_exists="replace")
    db.execute("DROP TABLE IF EXISTS card")
    db.execute(
        """CREATE TABLE card AS SELECT * FROM fit_scorecard('data', 'outcome', 1) WHERE keep = ?
        AND labels = '["code"]' AND special = '{"AMOUNT": [0.1]}' AND date_order = 'ymd'
        AND missing_values = '{"seen": ["1900-01-01"], "AMOUNT": [3, "none!"], "code": [7]}'""",
        (json.dumps(list(COLUMN_TYPES)),),
    )
    # Two classes for one number.
    db.execute(
        """UPDATE card SET members = CASE bin WHEN 1 THEN '["1", "a"]' WHEN 2 THEN '["1.0", "true"]'
        WHEN 3 THEN '["02", "A", "b c"]' ELSE json_array(bin - 1.5) END WHERE name = 'code'"""
    )


def list_numbers(db, name, column_type):
    cuts = [
        row[0]
        for row in db.execute("SELECT high FROM card WHERE name = ? AND high < 9e999", (name,))
    ]
    if column_type == "INTEGER":
        return [0, 1, 2, 3, 7, -4, 50]
    numbers = [0.0, 0.1, 1.0, 2.5, 3.0, 7.0, -1.5, 19.5, *(round(cut, 2) for cut in cuts)]
    if column_type == "DOUBLE PRECISION":
        numbers += [*np.nextafter(cuts, np.inf).tolist(), *cuts, np.inf, -np.inf, np.nan]
    return numbers


def list_values(db, name, column_type):
    if column_type == "BOOLEAN":
        # A column of booleans is 0 and 1 in SQLite.
        return [("'true'", 1), ("'false'", 0)]
    days = ["2020-01-05", "2020-02-01", "2020-02-29", "2020-03-20", "1900-01-01"]
    moments = ["9999-12-31 23:59:59", "1900-01-01 00:00:00", "2020-02-10 12:00:00.25"]
    query = "SELECT datetime(high + step / 86400.0) FROM card, (SELECT 0 step UNION SELECT 1)"
    moments += [row[0] for row in db.execute(f"{query} WHERE name = ? AND high < 5e6", (name,))]
    if column_type in ("DATE", "TIMESTAMP"):
        values = days if column_type == "DATE" else moments
    elif column_type != "TEXT":
        values = list_numbers(db, name, column_type)
    elif name in ("Opened", "seen"):
        zones = ["T10:15:00+0200", "T23:30-05:00", " 01:00:00+03", "T10:15:00Z", "T10:15"]
        values = [*days, *moments, " 2020-02 ", *(f"2020-02-01{zone}" for zone in zones), *MARKERS]
    elif name == "code":
        values = [*LABELS, " a", "1.00", "2", "7.0", "new", "NA", "", "TRUE"]
    elif name == "answer":
        values = ["yes", "no", " Y", "False", "1", "0.0", "maybe", *MARKERS]
    else:
        values = ["1", " 2 ", "+3", "1e1", "Inf", "-infinity", *MARKERS]
        values += ["0.1", "none!", "3.0", ".5"] if name == "AMOUNT" else []
    return [(f"'{value}'", value) for value in values]


def create_applicants(db, random):
    """Also leaves the table `applicants` in SQLite."""
    types = {name: random.choice(choices) for name, choices in COLUMN_TYPES.items()}
    pools = [[*list_values(db, name, kind), ("NULL", None)] for name, kind in types.items()]
    rows = [[pool[random.integers(len(pool))] for pool in pools] for _ in range(250)]
    db.execute("DROP TABLE IF EXISTS applicants")
    db.execute(
        f"CREATE TABLE applicants({', '.join(f'{name} {kind}' for name, kind in types.items())})"
    )
    marks = ", ".join("?" * len(types))
    db.executemany(
        f"INSERT INTO applicants VALUES ({marks})", [[v for _, v in row] for row in rows]
    )
    return Applicants(types, rows)


def generate_cases(db, count):
    for seed in range(count):
        random = np.random.default_rng(seed)
        if seed % 4 == 0:
            fit_typed_card(db, random)
        yield seed, create_applicants(db, random)


def assert_equal_to_score_rows(db, actual):
    """`actual` has RESULT_COLUMNS."""
    rows = db.execute(
        "SELECT score, probability, unseen, reasons FROM score_rows('card', 'applicants')"
    )
    inputs = db.execute("SELECT * FROM applicants").fetchall()
    for row, (score, probability, unseen, reasons), values in zip(
        actual, rows, inputs, strict=True
    ):
        expected = [score, unseen, *[*json.loads(reasons), *[None] * 4][:4]]
        assert [row[0], *row[2:]] == expected, (values, row, expected)
        np.testing.assert_allclose(row[1], probability, 1e-12)
