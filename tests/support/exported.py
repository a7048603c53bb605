"""Cards and applicants on which exported SQL must score as score_rows does, in any database."""

import json

import numpy as np
import pandas as pd
from support import DATA

# The flag that is predicted, and the columns that would give it away.
FILES = {
    "credit-g": ("class = 'bad'", ["class"]),
    "gmsc": ("SeriousDlqin2yrs = '1'", ["SeriousDlqin2yrs"]),
    "heloc": ("RiskPerformance = 'Bad'", ["RiskPerformance"]),
    "hmeq": ("BAD = '1'", ["BAD"]),
    "lending_early": (None, []),
    "lending_raw": ("grade > 'C'", ["grade", "sub_grade", "int_rate"]),
    "loansData": ("""to_number("Interest.Rate", '.') > 15""", ["Interest.Rate"]),
    "polish": (None, []),
}
ODD = ["it's", 'a "b"', "back\\slash\\", "two\nlines", "-- x", "*/ y /*", "é", "$1 :a ?"]


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def fit_on_file(db, name):
    rows = pd.read_csv(DATA / f"credit/{name}.csv", dtype=str, keep_default_na=False)
    rows = rows.rename(columns=lambda name: name.strip("'")).applymap(lambda x: x.strip("'"))
    rows.to_sql("data", db, index=False, if_exists="replace")
    flag, ignored = FILES[name]
    if flag is None:
        ignored = [rows.columns[-1]]
        flag = f"{quoted(ignored[0])} = '{rows[ignored[0]].value_counts().idxmin()}'"
    db.execute("DROP TABLE IF EXISTS card")
    db.execute(
        "CREATE TABLE card AS SELECT * FROM fit_scorecard(rows_of(?), 'outcome') WHERE ignored = ?",
        (f"SELECT *, {flag} AS outcome FROM data", json.dumps(ignored)),
    )


def fit_on_odd_rows(db):
    """Every kind of column and class, under names and labels that look like SQL."""
    random = np.random.default_rng(3)
    size = 6000
    label, flag, code, day = (random.integers(top, size=size) for top in (8, 2, 4, 900))
    x = random.normal(size=size).round(7)
    odds = np.exp(label / 3 + flag + code / 2 + day / 500 + x - 5)
    x = np.select([np.arange(size) % 20 == k for k in range(3)], [-9, 9999, np.nan], x)
    pd.DataFrame(
        {
            'a "name"\n-- */': np.array(ODD)[label],
            "score": x,
            "flag": np.array(["False", "True"])[flag],
            "code": code,
            "day": (pd.Timestamp("2020-01-01") + pd.to_timedelta(day, "D")).strftime("%Y-%m-%d"),
            "outcome": (random.random(size) < odds / (1 + odds)) * 1,
        }
    ).to_sql("data", db, index=False, if_exists="replace")
    db.executescript(
        """DROP TABLE IF EXISTS card;
        CREATE TABLE card AS SELECT * FROM fit_scorecard('data', 'outcome') WHERE keep = '["day"]'
        AND labels = '["code"]' AND special = '{"score": [-9]}'
        AND missing_values = '{"score": [9999], "code": ["?"]}'"""
    )
    for row, (column, value) in enumerate(
        [('a "name"\n-- */', text) for text in (None, "", " \t", "new", " it's ", "NA")]
        + [("flag", text) for text in (1, "0", " yes", "N", "NA", "maybe")]
        + [("code", text) for text in ("?", 7, None)]
        + [("day", None)]
    ):
        db.execute(f"UPDATE data SET {quoted(column)} = ? WHERE rowid = {row + 1}", (value,))


def make_applicants(db):
    """The card's columns, typed, and then a row on each cut. Returns each column's kind."""
    query = "SELECT DISTINCT name, reading ->> 'format' FROM card WHERE bin NOT NULL"
    kinds = {
        name: "number" if "decimal" in form or form == "number"
        else "date" if "first" in form or form == "date"
        else "label"
        for name, form in db.execute(query)
    }  # fmt: skip
    readers = {"number": "to_number({0} || '', '.')", "date": "to_date({0})", "label": "{0}"}
    columns = [f"{readers[kind]} AS {{0}}".format(quoted(name)) for name, kind in kinds.items()]
    db.executescript(
        f"DROP TABLE IF EXISTS applicants; CREATE TABLE applicants AS SELECT {', '.join(columns)} "
        "FROM data; UPDATE card SET reading = json_set(reading, '$.unit', NULL) WHERE bin NOT NULL"
    )
    for name, cut in db.execute("SELECT name, high FROM card WHERE high < 9e999").fetchall():
        is_date = kinds[name] == "date"
        for value in [cut, cut + 1] if is_date else [cut, np.nextafter(cut, np.inf)]:
            db.execute("INSERT INTO applicants SELECT * FROM applicants WHERE rowid = 30")
            db.execute(
                f"UPDATE applicants SET {quoted(name)} = {'date(?)' if is_date else '?'} "
                "WHERE rowid = last_insert_rowid()",
                (value,),
            )
    return kinds


def cases(db):
    """Each leaves the tables `card` and `applicants`."""
    fit_on_odd_rows(db)
    yield "odd rows", make_applicants(db)
    for name in FILES if DATA else []:
        fit_on_file(db, name)
        yield name, make_applicants(db)


def expected_scores(db):
    return db.execute("SELECT score, probability FROM score_rows('card', 'applicants')").fetchall()


def assert_same_scores(found, expected):
    np.testing.assert_array_equal([row[0] for row in found], [row[0] for row in expected])
    np.testing.assert_allclose([row[1] for row in found], [row[1] for row in expected], 1e-12)
