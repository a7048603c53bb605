"""Times the ways to use a card, and counts validate_card's alarms on a planted truth.

COVARY_DATA names the folder of public data. With --baseline, another build scores beside this one.
"""

import sqlite3
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from aggregates import counts
from harness import (
    Options,
    best_times,
    connect,
    data_file,
    parse_options,
    print_header,
    print_row,
    query,
    write_table,
)
from scipy import special
from scorecards import public_file


def fill(db: sqlite3.Connection, options: Options) -> None:
    """hmeq, with typed columns, over and over. The card is the baseline's, so that both read it."""
    rows = public_file("hmeq")
    numbers = rows.columns.drop(["REASON", "JOB"])
    rows[numbers] = rows[numbers].replace("", np.nan).astype(float)
    rows.to_sql("hmeq", db, index=False)
    db.enable_load_extension(True)
    db.load_extension(str(options.baseline or options.library))
    db.executescript(
        f"""CREATE TABLE card AS SELECT * FROM fit_scorecard('hmeq', 'y');
        CREATE TABLE t(id INTEGER PRIMARY KEY, {", ".join(rows.columns)});
        WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 999)
        INSERT INTO t SELECT NULL, hmeq.* FROM s CROSS JOIN hmeq LIMIT {options.rows};
        CREATE VIEW one AS SELECT * FROM t WHERE id = 77"""
    )


def look_up(db: sqlite3.Connection, sql: str, times: int) -> None:
    for key in range(times):
        db.execute(sql, (1 + key * 7919 % 5000,)).fetchall()


def speed(options: Options) -> None:
    path = data_file(options, "production", partial(fill, options=options))
    db = connect(path, options)
    (sql,) = db.execute("SELECT sql FROM scorecard_sql('card', 't')").fetchone()
    db.execute(f"CREATE TEMP VIEW scored AS {sql}")
    bare = "SELECT * FROM t WHERE id = ?"
    single = {
        "the bare row": partial(look_up, db, bare, 1000),
        "its score, from the exported view": partial(
            look_up, db, "SELECT score FROM scored WHERE id = ?", 1000
        ),
        "all of the view's columns": partial(
            look_up, db, "SELECT * FROM scored WHERE id = ?", 1000
        ),
        "`score_rows` with `rows_of`": partial(
            look_up, db, f"SELECT * FROM score_rows('card', rows_of('{bare}', ?))", 1000
        ),
    }
    names = ", ".join(row[1] for row in db.execute("PRAGMA table_info(t)"))
    scores = (
        "SELECT count(key), sum(score), sum(probability), count(reasons), "
        "count(unseen) FROM score_rows('card', 't')"
    )
    batch = {
        "the floor": query(db, f"SELECT {counts(names)} FROM t"),
        "`score_rows`": query(db, scores),
        "the exported view": query(db, "SELECT sum(score) FROM scored"),
        "`validate_card`": query(db, "SELECT * FROM validate_card('card', 't', 'y')"),
        "`score_rows` in a JOIN": query(
            db, "SELECT sum(score) FROM t JOIN score_rows('card', 't', 'id') ON key = id"
        ),
        "in a LEFT JOIN": query(
            db, "SELECT sum(score) FROM t LEFT JOIN score_rows('card', 't', 'id') ON key = id"
        ),
    }
    if options.baseline:
        old = connect(path, replace(options, library=options.baseline))
        single["the baseline, on a view"] = partial(
            look_up, old, "SELECT * FROM score_rows('card', 'one') WHERE ?", 1000
        )
        batch["the baseline's `score_rows`"] = query(old, scores)
    for title, jobs in (("One applicant, µs", single), ("All rows, ms", batch)):
        print_header("", title, "× the first")
        times = best_times(list(jobs.values()), options.repeats)
        for name, time in zip(jobs, times, strict=True):
            print_row([name, f"{time * 1000:.1f}", f"{time / times[0]:.2f}"])


def verdicts(options: Options) -> None:
    db, random = connect(Path(":memory:"), options), np.random.default_rng(1)

    def draw(name: str, size: int, periods: int, level: float = 0) -> None:
        x = random.normal(size=(5, size * periods))
        risk = special.expit(level - 2.6 + np.array([0.7, 0.6, 0.4, 0.3, 0]) @ x)
        columns = {f"x{i}": values for i, values in enumerate(x)} | {
            "y": (random.random(len(risk)) < risk) * 1
        }
        db.execute(f"DROP TABLE IF EXISTS {name}")
        write_table(db, name, columns | {"period": np.arange(len(risk)) % periods})

    samples = {"100": (100, 500), "1,000": (1000, 100), "10,000": (10_000, 20), "1M": (10**6, 1)}
    samples["2,000, rate doubled"] = (2000, 50, 0.92)
    for name, shape in samples.items():
        draw(f"[{name}]", *shape)
    print_header("Alarms, by rows in development", *samples)
    for size in (1000, 5000, 50_000):
        shares = []
        for _ in range(40):
            draw("development", size, 1)
            db.executescript(
                "DROP TABLE IF EXISTS card; CREATE TABLE card AS SELECT * FROM "
                "fit_scorecard('development', 'y')"
            )
            sql = (
                "SELECT avg(verdict NOT IN ('holds', 'too few rows to tell')) FROM "
                "validate_card('card', ?, 'y') WHERE group_by = 'period'"
            )
            shares.append([db.execute(sql, (name,)).fetchone()[0] for name in samples])
        print_row([size, *(f"{share:.1%}" for share in np.mean(shares, 0))])


def main() -> None:
    options = parse_options(__doc__, rows=200_000)
    for part in (speed, verdicts):
        if options.selects(part.__name__):
            part(options)


if __name__ == "__main__":
    main()
