"""Simulates compare_groups' error rates, and times the association matrix beside pandas."""

import itertools
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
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
from scipy import stats

TRIAL_COUNT = 2000
SIZES = ((20, 20), (20, 200), (20, 20_000), (200, 2000), (1000, 20_000), (20_000, 20_000))
random = np.random.default_rng(9)
# Each draws n values of the first or the second arm. The arms have equal means.
DISTRIBUTIONS: dict[str, Callable[[int, bool], Any]] = {
    "0.5% buyers": lambda n, _: random.lognormal(4, 1, n) * (random.random(n) < 0.005),
    "5% buyers": lambda n, _: random.lognormal(4, 1, n) * (random.random(n) < 0.05),
    "lognormal": lambda n, _: random.lognormal(0, 1.5, n),
    "normal": lambda n, _: random.normal(size=n),
    "normal, the small arm 4 times as wide": lambda n, first: random.normal(0, 1 + 3 * first, n),
    "normal, the large arm 4 times as wide": lambda n, first: random.normal(0, 4 - 3 * first, n),
    "exponential, the small arm twice as wide": lambda n, first: (
        (random.exponential(size=n) - 1) * (1 + first)
    ),
    "exponential, the large arm twice as wide": lambda n, first: (
        (random.exponential(size=n) - 1) * (2 - first)
    ),
}


def compare(db: sqlite3.Connection, a: Any, b: Any) -> tuple[Any, ...]:
    """Returns the p-value and the interval. Rounding keeps the table of counts small."""
    db.execute("DELETE FROM arms")
    for arm, values in enumerate((a, b)):
        step = 10.0 ** (np.floor(np.log10(np.maximum(np.abs(values), 1))) - 1)
        distinct, counts = np.unique(np.round(values / step) * step, return_counts=True)
        rows = zip(distinct.tolist(), counts.tolist(), strict=True)
        db.executemany(f"INSERT INTO arms VALUES ({arm}, ?, ?)", rows)
    sql = (
        "SELECT p_value, ci_low, ci_high FROM compare_groups('arms', 'v', 'arm') WHERE count = 'n'"
    )
    return tuple(np.nan if value is None else value for value in db.execute(sql).fetchone())


def simulate(options: Options) -> None:
    db = connect(Path(":memory:"), options)
    db.execute("CREATE TABLE arms(arm, v, n)")
    print_header("False positives, % (Welch's)", *(f"{a:,} : {b:,}" for a, b in SIZES))
    for name, draw in DISTRIBUTIONS.items():
        cells = []
        for size_a, size_b in SIZES:
            rejections = np.zeros(2)
            for _ in range(TRIAL_COUNT):
                a, b = draw(size_a, True), draw(size_b, False)
                moments = [part for x in (a, b) for part in (x.mean(), x.std(ddof=1), len(x))]
                with np.errstate(all="ignore"):
                    welch = stats.ttest_ind_from_stats(*moments, equal_var=False).pvalue
                rejections += np.array([compare(db, a, b)[0], welch]) < 0.05
            cells.append("{:.1f} ({:.1f})".format(*(100 * rejections / TRIAL_COUNT)))
        print_row([name, *cells])
    print_header("1,000 : 20,000 rows, 0.5% buyers in the control", "Power, %", "Coverage, %")
    for rate in (0.002, 0.0075, 0.015):
        results = []
        for _ in range(TRIAL_COUNT // 2):
            a = random.lognormal(4, 1, 1000) * (random.random(1000) < rate)
            p, low, high = compare(db, a, DISTRIBUTIONS["0.5% buyers"](20_000, False))
            results.append((p < 0.05, low <= (rate - 0.005) * np.exp(4.5) <= high))
        print_row([f"{rate:.2%} buyers", *(100 * np.mean(results, axis=0)).round(1)])


def fill(db: sqlite3.Connection, row_count: int) -> None:
    table: dict[str, Any] = {}
    for i in range(15):
        table[f"x{i}"] = np.where(
            random.random(row_count) < 0.02, np.nan, random.normal(size=row_count)
        )
        table[f"k{i}"] = np.char.add(
            "level ", random.integers(2 + 3 * i, size=row_count).astype(str)
        )
    write_table(db, "t", table)


def associate_in_pandas(frame: pd.DataFrame) -> None:
    for a, b in itertools.combinations(sorted(frame), 2):
        pair = frame[[a, b]].dropna()
        if a[0] == "x":
            stats.pearsonr(pair[a], pair[b])
        elif b[0] == "x":
            stats.f_oneway(*(group for _, group in pair.groupby(a)[b]))
        else:
            stats.chi2_contingency(pd.crosstab(pair[a], pair[b]))


def time_matrices(options: Options) -> None:
    db = connect(data_file(options, "associations", lambda db: fill(db, options.rows)), options)
    frame = pd.read_sql("SELECT * FROM t", db)
    jobs = {
        "floor": query(db, f"SELECT {', '.join(f'count({name})' for name in frame)} FROM t"),
        "association": query(db, "SELECT * FROM corr_matrix('t', 'association')"),
        "weighted Pearson, 15 columns": query(
            db,
            "SELECT * FROM corr_matrix(rows_of('SELECT *, 1 + rowid % 5 w FROM t')) "
            "WHERE weight = 'w'",
        ),
    }
    print_header("Call", "ms")
    for name, time in zip(jobs, best_times(list(jobs.values()), options.repeats), strict=True):
        print_row([name, round(1000 * time)])
    print_row(
        ["pandas with SciPy", round(1000 * best_times([lambda: associate_in_pandas(frame)], 1)[0])]
    )


def main() -> None:
    options = parse_options(__doc__, rows=500_000)
    if options.selects("simulation"):
        simulate(options)
    if options.selects("association"):
        time_matrices(options)


if __name__ == "__main__":
    main()
