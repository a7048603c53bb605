"""Times the table functions against an ungrouped count() of every column that they read.

Where DuckDB and ClickHouse can do the bulk of the same work in one query, they are timed too.
"""

import sqlite3
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from aggregates import PURPOSES, counts, narrow_file
from engines import duckdb_copy, node
from harness import (
    Job,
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


def numbers(rows: int, columns: int, missing: float = 0) -> dict[str, Any]:
    """Columns that share one factor, and a `target` flag that follows it."""
    random = np.random.default_rng(columns)
    factor = random.normal(size=rows)
    table = {}
    for index in range(columns):
        values = index + factor * (index % 4) / 3 + random.normal(size=rows)
        table[f"x{index}"] = np.where(random.random(rows) < missing, np.nan, values)
    return {**table, "target": (factor + random.normal(size=rows) > 1.2).astype(int)}


def fill_wide(db: sqlite3.Connection, rows: int) -> None:
    random = np.random.default_rng(2)
    book = numbers(rows, 24)
    write_table(db, "numbers30", numbers(rows, 30))
    for name, table in {"": book, "_gappy": numbers(rows, 24, 0.05)}.items():
        write_table(db, f"numbers24{name}", {key: table[key] for key in table if key != "target"})
    for index in range(12, 24):
        values = book[f"x{index}"]
        book[f"x{index}"] = (
            values.astype(int)
            if index < 18
            else np.where(values > index + 2, np.nan, values.round(2))
        )
    book |= {f"label{index}": random.choice(PURPOSES, rows) for index in range(6)}
    write_table(db, "book", book)
    cells = ", ".join(f"coalesce(CAST({name} AS TEXT), '') AS {name}" for name in book)
    db.execute(f"CREATE TABLE imported AS SELECT {cells} FROM book")
    write_table(
        db, "groups", {**numbers(4 * rows, 2), "g": random.integers(2 * rows, size=4 * rows)}
    )
    write_table(db, "wide", numbers(rows // 10, 499))


def wide_file(options: Options) -> Path:
    return data_file(options, "wide", lambda db: fill_wide(db, options.rows // 4))


@dataclass
class Case:
    name: str
    table: str
    function: str
    arguments: str = ""
    columns: str = ""  # that it reads, if not all
    peer: str = ""  # {t} stands for the table


def by_group(value: str, groups: str) -> str:
    return f"SELECT count(v) FROM (SELECT {value} AS v FROM {{t}} GROUP BY {groups})"


ALL_PAIRS = ", ".join(f"corr(x{i}, x{j})" for i, j in combinations(range(24), 2))
RANKS = ", ".join(f"rank() OVER (ORDER BY t.x{i}) AS x{i}" for i in range(24))
CASES = [
    Case(
        "`stat_by`, pearson, 1,000 groups",
        "t",
        "stat_by",
        ", 'g', 'pearson', 'x', 'y'",
        "g, x, y",
        by_group("corr(x, y)", "g"),
    ),
    Case(
        "`stat_by`, pearson, whole table",
        "t",
        "stat_by",
        ", NULL, 'pearson', 'x', 'y'",
        "x, y",
        "SELECT corr(x, y) FROM {t}",
    ),
    Case(
        "`stat_by` on labels",
        "book",
        "stat_by",
        ", 'label0', 'cramers_v', 'label1', 'label2'",
        "label0, label1, label2",
        by_group("count(*)", "label0, label1, label2"),
    ),
    Case(
        "`stat_by`, a million groups",
        "groups",
        "stat_by",
        ", 'g', 'pearson', 'x0', 'x1'",
        "g, x0, x1",
        by_group("corr(x0, x1)", "g"),
    ),
    Case(
        "`crosstab`",
        "book",
        "crosstab",
        ", 'label1', 'label2'",
        "label1, label2",
        by_group("count(*)", "label1, label2"),
    ),
    Case(
        "`corr_matrix`, 24 columns",
        "numbers24",
        "corr_matrix",
        peer=f"SELECT {ALL_PAIRS} FROM {{t}}",
    ),
    Case(
        "`corr_matrix`, 5% missing",
        "numbers24_gappy",
        "corr_matrix",
        peer=f"SELECT {ALL_PAIRS} FROM {{t}}",
    ),
    Case("`corr_matrix`, 500 columns", "wide", "corr_matrix"),
    Case(
        "`corr_matrix`, spearman",
        "numbers24",
        "corr_matrix",
        ", 'spearman'",
        peer=f"SELECT {ALL_PAIRS} FROM (SELECT {RANKS} FROM {{t}} AS t)",
    ),
    Case("`corr_matrix`, spearman, 5% missing", "numbers24_gappy", "corr_matrix", ", 'spearman'"),
    Case("`corr_matrix`, partial", "numbers24", "corr_matrix", ", 'partial'"),
    Case("`compare_groups`, means", "book", "compare_groups", ", 'x0', 'label0'", "x0, label0"),
    Case(
        "`compare_groups`, rates",
        "book",
        "compare_groups",
        ", 'target', 'label0'",
        "target, label0",
    ),
    Case("`vif`", "numbers24", "vif"),
    Case("`pca`", "numbers24", "pca"),
    Case("`factor_analysis`", "numbers24", "factor_analysis"),
    Case("`ols`", "numbers24", "ols", ", 'x1'"),
    Case("`describe_columns`, 31 of mixed kinds", "book", "describe_columns"),
    Case("`screen`, mixed kinds", "book", "screen", ", 'target'"),
    Case("`screen`, the same as TEXT", "imported", "screen", ", 'target'"),
    Case("`screen`, continuous predictors", "numbers30", "screen", ", 'target'"),
    Case("`screen`, continuous target", "book", "screen", ", 'x3'"),
    Case("`select_features`, mixed kinds", "book", "select_features", ", 'target'"),
    Case("`fit_scorecard`, mixed kinds", "book", "fit_scorecard", ", 'target'"),
]


def peer_jobs(case: Case, path: Path, options: Options) -> list[Job]:
    if not case.peer:
        return []
    jobs: list[Job] = [
        partial(duckdb_copy(options, path, [case.table]), case.peer.format(t=case.table)),
        partial(node(options, "chdb"), case.peer.format(t=f"sqlite('{path}', '{case.table}')")),
    ]
    for job in jobs:
        float(str(job()))  # or it is an error message
    return jobs


def measure(case: Case, options: Options) -> list[str]:
    path = narrow_file(options) if case.table == "t" else wide_file(options)
    db = connect(path, options)
    columns = case.columns or ", ".join(
        row[1] for row in db.execute(f"PRAGMA table_info({case.table})")
    )
    call = f"{case.function}('{case.table}'{case.arguments})"

    def jobs(own: sqlite3.Connection) -> list[Job]:
        described = own.execute(f"SELECT * FROM {call} LIMIT 0").description
        names = ", ".join(row[0] for row in described if row[0] not in ("report", "q_value"))
        ours = f"SELECT {counts(names)} FROM {call}"
        starts = ["PRAGMA threads = 0", "PRAGMA threads = 2", "PRAGMA threads = 0; BEGIN IMMEDIATE"]
        ends = ["", "", "ROLLBACK"]  # a connection that is writing reads through SQL
        return [
            partial(own.executescript, f"{a}; {ours}; {b}")
            for a, b in zip(starts, ends, strict=True)
        ]

    if options.baseline:
        others = jobs(connect(path, replace(options, library=options.baseline)))
    else:
        others = peer_jobs(case, path, options)
    count = query(db, f"SELECT {counts(columns)} FROM {case.table}")
    floor, *times = best_times([count, *jobs(db), *others], options.repeats)
    return [case.name, f"{floor * 1000:.0f}", *(f"{time / floor:.2f}" for time in times)]


def main() -> None:
    options = parse_options(__doc__)
    ways = ["One thread", "Two cores", "Through SQL"]
    others = [f"Baseline: {way}" for way in ways] if options.baseline else ["DuckDB", "ClickHouse"]
    print_header("Query", "Floor, ms", *ways, *others)
    for case in CASES:
        if options.selects(case.name):
            print_row(measure(case, options))


if __name__ == "__main__":
    main()
