"""One table, of nine columns in all but one of its forms, with a scorecard and a model of it."""

import sqlite3
from pathlib import Path
from typing import Any

import numpy as np
from aggregates import PURPOSES, REGIONS
from harness import Options, data_file, write_table

INPUTS = [
    "normal",
    "sorted",
    "ties",
    "integers",
    "text",
    "half-missing",
    "long-labels",
    "many-labels",
    "600-orders",
    "rare-events",
    "500-columns",
]


def columns_of(kind: str, rows: int) -> dict[str, Any]:
    random = np.random.default_rng(3)
    extra = 491 if kind == "500-columns" else 0
    rows = max(1000, rows // 50) if extra else rows
    x, y = random.lognormal(size=rows), random.normal(50, 10, size=rows)
    a, b = random.choice(PURPOSES, rows), random.choice(REGIONS, rows)
    two, other = random.choice(["control", "treated"], (2, rows))
    threshold = {"rare-events": 8}.get(kind, 1)  # about 1 row in 1,000, or in 3
    flag1 = (np.log(x) + (y - 50) / 10 + random.logistic(size=rows) > threshold).astype(int)
    flag1[:: rows // 10] = 1
    flag2 = random.integers(2, size=rows)
    if kind == "sorted":
        x, y, a, b = np.sort(x), -np.sort(y), np.sort(a), np.sort(b)
    if kind == "ties":
        x, y = x.round(), (y / 10).round()
    if kind == "integers":
        x, y = (
            (x * 1e4).astype(int),
            1_700_000_000_000_000_000 + random.integers(1 << 50, size=rows),
        )
        a, b = random.integers(40, size=(2, rows))
    if kind == "text":
        x, y, flag1, flag2 = (np.char.mod("%.6g", column) for column in (x, y, flag1, flag2))
    if kind == "half-missing":
        x, a, flag1 = (
            np.where(random.random(rows) < 0.5, None, column) for column in (x, a, flag1)
        )
    if kind == "long-labels":
        a, b, two, other = (
            np.char.add("a rather long description of the category called ", c)
            for c in (a, b, two, other)
        )
    if kind == "many-labels":
        a, b = np.char.mod("customer-%07d", random.integers(min(rows, 1_000_000), size=(2, rows)))
    if kind == "600-orders":
        x, y = (column * 10 ** random.uniform(-300, 300, rows) for column in (x, y))
    named = {"number1": x, "number2": y, "label1": a, "label2": b, "two1": two, "two2": other}
    named |= {f"x{i}": y * (i % 5) / 40 + random.normal(size=rows) for i in range(extra)}
    return {"id": np.arange(rows) // 10, **named, "flag1": flag1, "flag2": flag2}


def input_file(options: Options, kind: str) -> Path:
    def fill(db: sqlite3.Connection) -> None:
        write_table(db, "t", columns_of(kind, options.rows))
        db.execute("CREATE INDEX t_id ON t(id)")
        db.enable_load_extension(True)
        db.load_extension(str(options.library))
        db.execute("CREATE TABLE card AS SELECT * FROM fit_scorecard('t', 'flag1')")
        db.execute("CREATE TABLE model AS SELECT * FROM logit('t', 'flag1 ~ two1 * flag2')")

    return data_file(options, f"sweep-{kind}", fill)
