"""Scores cards on rows that they were not fitted on, and times the fits.

COVARY_DATA names the folder of public data. With --baseline, another build is run beside this one.
"""

import os
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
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
from sklearn import datasets, metrics
from statsmodels import datasets as teaching
from tables import numbers

PUBLIC = {
    "hmeq": ("BAD", "1"),
    "credit-g": ("'class'", "bad"),
    "heloc": ("RiskPerformance", "Bad"),
    "polish": ("bankruptcy", "1"),
    "gmsc": ("SeriousDlqin2yrs", "1"),
    "lending_early": ("loan_status", "Charged Off"),
}


def public_file(name: str) -> Any:
    """As the shell imports it, with the target as the flag y."""
    target, event = PUBLIC.get(name, PUBLIC["lending_early"])
    path = Path(os.environ["COVARY_DATA"]) / f"credit/{name}.csv"
    rows = pd.read_csv(path, dtype=str, keep_default_na=False)
    return rows.assign(y=(rows[target] == event) * 1).drop(columns=target)


def other_files() -> Iterator[tuple[str, Any]]:
    """Public data that scikit-learn and statsmodels ship."""
    yield (
        "breast cancer",
        datasets.load_breast_cancer(as_frame=True).frame.rename(columns={"target": "y"}),
    )
    digits = datasets.load_digits(as_frame=True).frame
    yield "digits", digits.assign(y=(digits.target > 6) * 1).drop(columns="target")
    for name, target in {"fair": "affairs", "anes96": "vote", "randhie": "mdvis"}.items():
        rows = getattr(teaching, name).load_pandas().data
        yield name, rows.assign(y=(rows[target] > 0) * 1).drop(columns=target)


def held_out(db: sqlite3.Connection, rows: Any, where: str) -> list[float]:
    """Means over the three splits by row number: AUC, log loss and classes."""
    figures = []
    for fold in range(3):
        is_test = (np.arange(len(rows)) + 1) % 3 == fold
        rows[~is_test].to_sql("train", db, if_exists="replace", index=False)
        rows[is_test].to_sql("test", db, if_exists="replace", index=False)
        db.executescript(
            "DROP TABLE IF EXISTS card;"
            f"CREATE TABLE card AS SELECT * FROM fit_scorecard('train', 'y') WHERE {where}"
        )
        scored, y = pd.read_sql("SELECT * FROM score_rows('card', 'test')", db), rows.y[is_test]
        classes = db.execute("SELECT count(bin) FROM card").fetchone()[0]
        area = metrics.roc_auc_score(y, -scored.score)
        figures.append([area, metrics.log_loss(y, scored.probability), classes])
    return list(np.mean(figures, axis=0))


def accuracy(builds: dict[str, tuple[Options, str]], files: dict[str, Any]) -> None:
    print_header("AUC, log loss, classes", *builds)
    found = []
    for name, rows in files.items():
        found.append(
            [
                held_out(connect(Path(":memory:"), own), rows, where)
                for own, where in builds.values()
            ]
        )
        print_row([name, *("{:.4f}, {:.4f}, {:.0f}".format(*each) for each in found[-1])])
    print_row(["mean", *("{:.4f}, {:.4f}, {:.0f}".format(*each) for each in np.mean(found, 0))])


def noise(options: Options) -> None:
    db, random = connect(Path(":memory:"), options), np.random.default_rng(1)
    for columns in (10, 40):
        empty = 0
        for trial in range(100):
            size = (500, 3000)[trial % 2]
            table = {f"x{i}": random.integers(2 + i % 10 * 30, size=size) for i in range(columns)}
            table |= {name: np.char.add("z", table[name].astype(str)) for name in ("x1", "x2")}
            db.execute("DROP TABLE IF EXISTS t")
            write_table(db, "t", {**table, "y": (random.random(size) < 0.15) * 1})
            empty += db.execute("SELECT count(bin) = 0 FROM fit_scorecard('t', 'y')").fetchone()[0]
        print(f"{columns} columns of noise: {empty}% of cards are empty")
    rows = public_file("hmeq")
    noisy = rows.assign(**{f"noise{i}": random.normal(size=len(rows)) for i in range(30)})
    change = held_out(db, noisy, "1")[0] - held_out(db, rows, "1")[0]
    print(f"30 columns of noise change the AUC on hmeq by {change:.4f}")


def speed(builds: list[Options]) -> None:
    def fill(db: sqlite3.Connection) -> None:
        for rows, columns in ((200_000, 30), (1000, 30), (10_000, 100), (10_000, 1000)):
            table = numbers(rows, columns)
            write_table(db, f"[{rows} × {columns}]", {"y": table.pop("target"), **table})
        for name in ("polish", "lending_early", "lending_raw"):
            public_file(name).to_sql(name, db, index=False)

    dbs = [connect(data_file(builds[0], "cards", fill), each) for each in builds]
    print_header("Table", "Floor, ms", *(f"{each.library}, ms" for each in builds))
    for (table,) in dbs[0].execute("SELECT name FROM sqlite_schema").fetchall():
        names = ", ".join(f"[{row[1]}]" for row in dbs[0].execute(f"PRAGMA table_info([{table}])"))
        jobs = [query(db, f"SELECT count(*) FROM fit_scorecard('{table}', 'y')") for db in dbs]
        times = best_times([query(dbs[0], f"SELECT {counts(names)} FROM [{table}]"), *jobs], 3)
        print_row([table, *(f"{time * 1000:.0f}" for time in times)])


def main() -> None:
    options = parse_options(__doc__)
    builds = {"joint": (options, "1"), "woe": (options, "method = 'woe'")}
    if options.baseline:
        builds["baseline"] = (replace(options, library=options.baseline), "1")
    if options.selects("public"):
        accuracy(builds, {name: public_file(name) for name in PUBLIC})
    if options.selects("others"):
        accuracy(builds, dict(other_files()))
    if options.selects("noise"):
        noise(options)
    if options.selects("speed"):
        speed([own for own, where in builds.values() if where == "1"])


if __name__ == "__main__":
    main()
