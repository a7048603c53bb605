"""Times group_by against the ungrouped call, and against pandas and ClickHouse on the same file."""

import sqlite3
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from engines import node
from harness import (
    best_times,
    connect,
    data_file,
    parse_options,
    print_header,
    print_row,
    write_table,
)
from tables import numbers

CALLS = ["ols('t', 'x1')", "corr_matrix('t')", "screen('t', 'target')", "logit('t', 'target')"]
NUMBERS = [f"x{i}" for i in range(8)]


def fill(db: sqlite3.Connection, rows: int) -> None:
    random = np.random.default_rng(1)
    groups = {f"g{count}": random.integers(count, size=rows) for count in (100, 10_000)}
    write_table(db, "t", numbers(rows, len(NUMBERS)) | groups)


def least_squares(rows: pd.DataFrame) -> object:
    return np.linalg.lstsq(rows[NUMBERS].assign(x1=1), rows.x1, rcond=None)[0]


def with_pandas(path: Path, call: str, group: str) -> None:
    rows = pd.read_sql(f"SELECT {', '.join(NUMBERS)}, {group} FROM t", sqlite3.connect(path))
    rows.groupby(group).apply(least_squares) if "ols" in call else rows.groupby(group).corr()


def with_clickhouse(path: Path, group: str) -> str:
    """The correlations of all pairs, which are also the bulk of a least-squares fit."""
    pairs = " + ".join(f"corr({a}, {b})" for a, b in combinations(NUMBERS, 2))
    return f"SELECT sum(r) FROM (SELECT {pairs} AS r FROM sqlite('{path}', 't') GROUP BY {group})"


def main() -> None:
    options = parse_options(__doc__, rows=500_000)
    path = data_file(options, "groups", partial(fill, rows=options.rows))
    db = connect(path, options)
    print_header(
        "Call",
        "Threads",
        "Ungrouped, ms",
        "100 groups",
        "10,000",
        "pandas: 100",
        "10,000",
        "ClickHouse: 100",
        "10,000",
    )
    for call in filter(options.selects, CALLS):
        for threads in (0, 2):
            query = (
                f"PRAGMA threads = {threads}; SELECT count(*) FROM {call} "
                f"""WHERE columns = '{str(NUMBERS).replace("'", '"')}' AND group_by IS """
            )
            jobs = [partial(db.executescript, query + g) for g in ("NULL", "'g100'", "'g10000'")]
            times = best_times(jobs, options.repeats)
            if call in CALLS[:2] and threads == 0:
                times += best_times(
                    [partial(with_pandas, path, call, g) for g in ("g100", "g10000")], 1
                )
                peers = [
                    partial(node(options, "chdb"), with_clickhouse(path, g))
                    for g in ("g100", "g10000")
                ]
                float(str(peers[0]()))  # or it is an error message
                times += best_times(peers, options.repeats)
            ratios = (f"{time / times[0]:.2f}" for time in times[1:])
            print_row([call, threads, f"{times[0] * 1000:.0f}", *ratios])


if __name__ == "__main__":
    main()
