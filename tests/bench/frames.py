"""Times data frames: creation, SQL and table functions, beside the table and DuckDB's own copy."""

import sqlite3
import time
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
from engines import Engine, duckdb_copy, interface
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

FIVE_AGGREGATES = (
    "pearson(x0, x1) + spearman(x0, x1) + r2(x0, x1) + chi2_independence(kind, region) "
    "+ anova_f(x0, kind)"
)
# In each query, {0} is the table or its data frame.
QUERIES = {
    "pearson, 1,000 groups": ("narrow", "SELECT pearson(x0, x1) r FROM {0} GROUP BY g"),
    "five aggregates, 1,000 groups": (
        "narrow",
        f"SELECT {FIVE_AGGREGATES} r FROM {{0}} GROUP BY g",
    ),
    "avg by two labels": ("narrow", "SELECT avg(x0) r FROM {0} GROUP BY kind, region"),
    "pearson, a million groups": ("sparse", "SELECT pearson(x0, x1) r FROM {0} GROUP BY g"),
    "pearson, 1,000 rows": ("small", "SELECT pearson(x0, x1) r FROM {0} GROUP BY kind"),
    "pearson, 500 columns": ("columns500", "SELECT pearson(x0, x499) r FROM {0} GROUP BY target"),
    "pearson, no groups": ("narrow", "SELECT pearson(x0, x1) r FROM {0}"),
    "filter": ("narrow", "SELECT pearson(x0, x1) r FROM {0} WHERE kind = 'label 3' AND x0 > 0"),
    "equality join": (
        "sparse",
        "SELECT count(b.x0) r FROM small a CROSS JOIN {0} b ON b.g = a.g",
    ),
}
PAIRS = " + ".join(f"corr(x{a}, x{b})" for a, b in combinations(range(24), 2))
# For anova_f, chi2_independence and crosstab, DuckDB only sums the cells.
CALLS = {
    "stat_by, pearson": (
        "narrow",
        "sum(value) FROM stat_by('{0}', 'g', 'pearson', 'x0', 'x1')",
        "sum(r) FROM (SELECT corr(x0, x1) r FROM narrow GROUP BY g)",
    ),
    "stat_by, anova_f": (
        "narrow",
        "sum(value) FROM stat_by('{0}', 'g', 'anova_f', 'x0', 'kind')",
        "sum(r) FROM (SELECT count(*) + sum(x0) + sum(x0 * x0) r FROM narrow GROUP BY g, kind)",
    ),
    "stat_by, chi2_independence": (
        "narrow",
        "sum(value) FROM stat_by('{0}', 'g', 'chi2_independence', 'kind', 'region')",
        "sum(r * r) FROM (SELECT count(*) r FROM narrow GROUP BY g, kind, region)",
    ),
    "crosstab": (
        "narrow",
        "sum(residual) FROM crosstab('{0}', 'kind', 'region')",
        "sum(r * r) FROM (SELECT count(*) r FROM narrow GROUP BY kind, region)",
    ),
    "corr_matrix, 24 columns": (
        "wide",
        """sum(r) FROM corr_matrix('{0}', NULL, NULL, '["target"]')""",
        f"{PAIRS} FROM wide",
    ),
    "stat_by, a million groups": (
        "sparse",
        "sum(value) FROM stat_by('{0}', 'g', 'pearson', 'x0', 'x1')",
        "sum(r) FROM (SELECT corr(x0, x1) r FROM sparse GROUP BY g)",
    ),
    "stat_by, 1,000 rows": (
        "small",
        "sum(value) FROM stat_by('{0}', 'kind', 'pearson', 'x0', 'x1')",
        "sum(r) FROM (SELECT corr(x0, x1) r FROM small GROUP BY kind)",
    ),
    "screen": ("wide", "sum(strength) FROM screen('{0}', 'target')", None),
    "corr_matrix, 500 columns": ("columns500", "sum(r) FROM corr_matrix('{0}')", None),
}
TABLES = ["narrow", "imported", "sparse", "small", "wide", "columns500"]
INTERFACES = ["shell", "python", "node"]


def fill(db: sqlite3.Connection, row_count: int) -> None:
    random = np.random.default_rng(1)
    labels = np.array([f"label {i}" for i in range(12)])
    pair = {name: values for name, values in numbers(row_count, 2).items() if name != "target"}
    narrow = pair | {
        "g": random.integers(1000, size=row_count),
        "kind": random.choice(labels, row_count),
        "region": random.choice(labels[:5], row_count),
    }
    write_table(db, "narrow", narrow)
    as_text = {name: np.char.mod("%.6g", narrow[name]) for name in ("x0", "x1", "g")}
    write_table(db, "imported", narrow | as_text)
    write_table(db, "sparse", pair | {"g": random.integers(row_count // 2, size=row_count)})
    write_table(db, "small", {name: values[:1000] for name, values in narrow.items()})
    write_table(db, "wide", numbers(row_count, 24))
    write_table(db, "columns500", numbers(row_count // 100, 500))


def create_job(engine: Engine, sql: str) -> Job:
    """The answer must be a number, not an error message."""
    return lambda: float(engine(sql))


def create_frame(engine: Engine, table: str) -> float:
    """Returns the seconds that it took."""
    engine(f"DROP TABLE IF EXISTS temp.{table}_frame")
    start = time.perf_counter()
    float(engine(f"CREATE VIRTUAL TABLE temp.{table}_frame USING dataframe({table})"))
    return time.perf_counter() - start


def time_creation(engines: dict[str, Engine], options: Options) -> None:
    print_header("Creation, of the floor", *engines, "Two cores")
    for table in filter(lambda name: options.selects(f"create {name}"), TABLES):
        counts = engines["python"](
            f"SELECT group_concat('count(' || name || ')', ', ') FROM pragma_table_info('{table}')"
        )
        ratios = []
        for engine, thread_count in [
            *((each, 0) for each in engines.values()),
            (engines["python"], 2),
        ]:
            engine(f"PRAGMA threads = {thread_count}")
            count_values = partial(engine, f"SELECT {counts} FROM {table}")
            (floor,) = best_times([count_values], options.repeats)
            seconds = min(create_frame(engine, table) for _ in range(options.repeats))
            ratios.append(f"{seconds / floor:.2f}")
        print_row([table, *ratios])


def time_queries(engines: dict[str, Engine], options: Options) -> None:
    print_header("SQL, of the same query on the table", *engines)
    for name in filter(options.selects, QUERIES):
        table, sql = QUERIES[name]
        ratios = []
        for engine in engines.values():
            create_frame(engine, table)
            sources = (table, f"{table}_frame")
            jobs = [
                create_job(engine, f"SELECT sum(r) FROM ({sql.format(each)})") for each in sources
            ]
            on_table, on_frame = best_times(jobs, options.repeats)
            ratios.append(f"{on_frame / on_table:.2f}")
        print_row([name, *ratios])


def time_calls(engines: dict[str, Engine], path: Path, options: Options) -> None:
    duckdb = duckdb_copy(options, path, ["narrow", "sparse", "small", "wide"])
    print_header("Two cores, ms", *engines, "On the table", "DuckDB", "Of DuckDB")
    for name in filter(options.selects, CALLS):
        table, call, peer = CALLS[name]
        jobs = []
        for engine in engines.values():
            engine("PRAGMA threads = 2")
            create_frame(engine, table)
            jobs.append(create_job(engine, f"SELECT {call.format(f'{table}_frame')}"))
        jobs.append(create_job(engines["python"], f"SELECT {call.format(table)}"))
        if peer:
            jobs.append(create_job(duckdb, f"SELECT {peer}"))
        times = best_times(jobs, options.repeats)
        ratio = [f"{max(times[: len(engines)]) / times[-1]:.2f}"] if peer else ["", ""]
        print_row([name, *(f"{each * 1000:.2f}" for each in times), *ratio])


def main() -> None:
    options = parse_options(__doc__)
    path = data_file(options, "frames", partial(fill, row_count=options.rows))
    engines = {name: interface(name, path, options) for name in INTERFACES}
    time_creation(engines, options)
    print()
    time_queries(engines, options)
    print()
    time_calls(engines, path, options)


if __name__ == "__main__":
    main()
