"""Times the execution engine: threads, views, groups and counts, and another build beside it."""

import sqlite3
from functools import partial
from pathlib import Path

import numpy as np
from harness import (
    Job,
    Options,
    best_times,
    data_file,
    parse_options,
    print_header,
    print_row,
    write_table,
)
from tables import numbers

NUMBERS = [f"x{i}" for i in range(8)]
COLUMNS = str(NUMBERS).replace("'", '"')
# In each call, {} is the source.
SCALING = {
    "stat_by": ("narrow", "sum(value) FROM stat_by('{}', 'g1000', 'pearson', 'x0', 'x1')"),
    "crosstab": ("narrow", "sum(residual) FROM crosstab('{}', 'kind', 'region')"),
    "corr_matrix": ("wide", "sum(r) FROM corr_matrix('{}')"),
    "ols": ("wide", "sum(p_value) FROM ols('{}', 'x1')"),
    "screen": ("wide", "sum(strength) FROM screen('{}', 'target')"),
}
OLS = f"ols('grouped', 'x1', '{COLUMNS}')"
MATRIX = f"corr_matrix('grouped', NULL, '{COLUMNS}')"
# count(*) computes every fit and matrix, as in groups.py. A sum also passes the values to SQLite.
GROUPED = {
    "ols": f"count(*) FROM {OLS}",
    "ols, values read": f"sum(estimate), sum(std_error) FROM {OLS}",
    "corr_matrix": f"count(*) FROM {MATRIX}",
    "corr_matrix, values read": f"sum(r) FROM {MATRIX}",
}
COUNTED = [
    "auto_bins('counts', 'y')",
    "best_subset('counts', 'y')",
    "compare_groups('counts', 'y', 'x')",
    "crosstab('counts', 'y', 'x')",
    "fit_scorecard('counts', 'y')",
    "gains_table('counts', 'y', 'x')",
    "logit('counts', 'y')",
    "ols('counts', 'y')",
    "scorecard_html('card', 'counts', 'y')",
    "screen('counts', 'y')",
    "select_features('counts', 'y')",
    "stability_index('counts', 'counts')",
    "validate_card('card', 'counts', 'y')",
    "woe_table('counts', 'y', 'x')",
]


def fill(db: sqlite3.Connection, row_count: int) -> None:
    random = np.random.default_rng(1)
    write_table(db, "wide", numbers(row_count, 24))
    groups = {f"g{count}": random.integers(count, size=row_count) for count in (100, 10_000)}
    write_table(db, "grouped", numbers(row_count, len(NUMBERS)) | groups)
    size = 4 * row_count
    labels = np.array([f"label {i}" for i in range(12)])
    write_table(
        db,
        "narrow",
        numbers(size, 2)
        | {
            "g1000": random.integers(1000, size=size),
            "kind": random.choice(labels, size),
            "region": random.choice(labels[:5], size),
        },
    )
    db.executescript(
        "CREATE VIEW wide_view AS SELECT * FROM wide;"
        "CREATE VIEW narrow_view AS SELECT * FROM narrow;"
        "CREATE TABLE counts(x, y, n);"
        "INSERT INTO counts VALUES (0, 0, 45e7), (0, 1, 5e7), (1, 0, 4e8), (1, 1, 1e8)"
    )


def connect_library(path: Path, library: Path, thread_count: int = 0) -> sqlite3.Connection:
    db = sqlite3.connect(path)
    db.enable_load_extension(True)
    db.load_extension(str(library))
    db.execute(f"PRAGMA threads = {thread_count}")
    return db


def select(db: sqlite3.Connection, clause: str) -> Job:
    return lambda: db.execute(f"SELECT {clause}").fetchall()


def read_table_bytes(path: Path, start: int, end: int) -> None:
    """The serial part of a direct scan: the calling thread's reads, of 64 KB each."""
    buffer = bytearray(1 << 16)
    with path.open("rb", buffering=0) as file:
        file.seek(start)
        for _ in range(start, end, len(buffer)):
            file.readinto(buffer)


def get_extent(db: sqlite3.Connection, table: str) -> tuple[int, int]:
    """Each table was written whole, so its pages lie between its root and the next table's."""
    (page_size,) = db.execute("PRAGMA page_size").fetchone()
    first, end = db.execute(
        "SELECT a.rootpage, min(b.rootpage) FROM sqlite_schema a, sqlite_schema b "
        "WHERE a.name = ? AND b.rootpage > a.rootpage",
        [table],
    ).fetchone()
    return (first - 1) * page_size, (end - 1) * page_size


def time_scaling(path: Path, options: Options) -> None:
    one = connect_library(path, options.library)
    two = connect_library(path, options.library, 2)
    print_header(
        "Call", "One thread, ms", "Speed-up on two", "File reads", "View", "Of the baseline"
    )
    for name in filter(options.selects, SCALING):
        table, clause = SCALING[name]
        jobs = [
            select(one, clause.format(table)),
            select(two, clause.format(table)),
            partial(read_table_bytes, path, *get_extent(one, table)),
            select(one, clause.format(f"{table}_view")),
        ]
        if options.baseline:
            jobs.append(select(connect_library(path, options.baseline), clause.format(table)))
        alone, shared, reads, view, *baseline = best_times(jobs, options.repeats)
        ratios = [f"{alone / shared:.2f}", f"{reads / alone:.0%}", f"{view / alone:.2f}"]
        print_row(
            [name, f"{alone * 1000:.0f}", *ratios, *(f"{alone / each:.2f}" for each in baseline)]
        )


def time_groups(path: Path, options: Options) -> None:
    db = connect_library(path, options.library)
    print_header("Call", "Ungrouped, ms", "100 groups", "10,000 groups")
    for name in filter(options.selects, GROUPED):
        keys = ("NULL", "'g100'", "'g10000'")
        jobs = [select(db, f"{GROUPED[name]} WHERE group_by IS {key}") for key in keys]
        alone, *grouped = best_times(jobs, options.repeats)
        print_row([name, f"{alone * 1000:.0f}", *(f"{each / alone:.2f}" for each in grouped)])


def time_counts(path: Path, options: Options) -> None:
    db = connect_library(path, options.library)
    db.execute(
        "CREATE TEMP TABLE card AS SELECT * FROM fit_scorecard('counts', 'y') WHERE count = 'n'"
    )
    print_header("Four rows that total 1e9", "ms")
    for call in filter(options.selects, COUNTED):
        (seconds,) = best_times([select(db, f"* FROM {call} WHERE count = 'n'")], options.repeats)
        print_row([call.split("(")[0], f"{seconds * 1000:.2f}"])


def main() -> None:
    options = parse_options(__doc__, rows=500_000)
    path = data_file(options, "engine", partial(fill, row_count=options.rows))
    for time_cases in (time_scaling, time_groups, time_counts):
        time_cases(path, options)
        print()


if __name__ == "__main__":
    main()
