"""Times the aggregates against their floors, and prints a Markdown table."""

import sqlite3
from dataclasses import dataclass
from pathlib import Path

import numpy as np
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

PURPOSES = ["car", "education", "furniture", "business", "repairs", "debt_consolidation", "other"]
REGIONS = ["north", "south", "east", "west", "central"]


def fill_narrow(db: sqlite3.Connection, rows: int) -> None:
    random = np.random.default_rng(1)
    x = random.normal(size=rows)
    y = 0.5 * x + random.normal(size=rows)
    labels = {"a": random.choice(PURPOSES, rows), "b": random.choice(REGIONS, rows)}
    codes = {"g": random.integers(1000, size=rows), "flag": (y > 1).astype(int)}
    codes["coin"] = random.integers(2, size=rows)
    write_table(db, "t", {"x": x, "y": y, **labels, **codes})
    write_table(db, "imported", {"x": np.char.mod("%.15g", x), "y": np.char.mod("%.15g", y)})
    write_table(db, "tiny", {"id": np.arange(rows) // 10, "x": x, "y": y, **labels})
    write_table(db, "fit", {f"x{i}": x[::2] + random.normal(i, size=rows // 2) for i in range(11)})
    db.execute("CREATE INDEX tiny_id ON tiny(id)")


def narrow_file(options: Options) -> Path:
    return data_file(options, "narrow", lambda db: fill_narrow(db, options.rows))


def open_narrow(options: Options) -> sqlite3.Connection:
    return connect(narrow_file(options), options)


@dataclass
class Case:
    name: str
    sql: str
    floor: str


def counts(columns: str) -> str:
    return ", ".join(f"count({column})" for column in columns.split(", "))


def whole(function: str, columns: str, note: str = "", table: str = "t") -> Case:
    sql = f"SELECT {function}({columns}) FROM {table}"
    return Case(f"`{function}`{note}", sql, f"SELECT {counts(columns)} FROM {table}")


def grouped(function: str, columns: str, note: str, source: str) -> Case:
    """An outer sum takes the results, so that fetching them into Python is not timed."""
    outer = "SELECT sum(v) FROM (SELECT {} AS v FROM " + source + ")"
    floor = counts(columns).replace(", ", " + ")
    return Case(f"`{function}`{note}", outer.format(f"{function}({columns})"), outer.format(floor))


def sliding(function: str) -> Case:
    outer = "SELECT sum(v) FROM (SELECT {} AS v FROM t WINDOW w AS (ROWS 99 PRECEDING))"
    return Case(
        f"`{function}`, 100-row sliding window",
        outer.format(f"{function}(x, y) OVER w"),
        outer.format("sum(x) OVER w + sum(y) OVER w"),
    )


TINY = (", groups of 10 rows", "tiny GROUP BY id")
CASES = [
    whole("pearson", "x, y"),
    whole("r2", "y, x"),
    whole("anova_f", "x, a", ", text groups"),
    whole("anova_f", "x, g", ", 1,000 integer groups"),
    whole("chi2_independence", "a, b"),
    whole("spearman", "x, y"),
    whole("pearson", "x, y", ", 15-digit numbers stored as TEXT", "imported"),
    grouped("pearson", "x, y", ", GROUP BY 1,000 groups", "t GROUP BY g"),
    grouped("pearson", "x, y", *TINY),
    grouped("r2", "y, x", *TINY),
    grouped("spearman", "x, y", *TINY),
    grouped("anova_f", "x, b", *TINY),
    grouped("chi2_independence", "a, b", *TINY),
    sliding("pearson"),
    *(whole(name, "a, b") for name in ("cramers_v", "g_test", "theils_u", "goodman_kruskal_tau")),
    *(whole(name, "flag, coin") for name in ("fisher_exact_test", "odds_ratio")),
    whole("information_value", "flag, a"),
    *(whole(name, "x, a") for name in ("eta_squared", "welch_anova_test")),
    whole("t_test", "x, flag"),
    whole("paired_t_test", "x, y"),
    whole("auc", "flag, x"),
    *(whole(name, "x, flag") for name in ("mann_whitney_test", "ks_test")),
    whole("kruskal_test", "x, a"),
    whole("ols_json", ", ".join(f"x{i}" for i in range(11)), ", 10 predictors, 1M rows", "fit"),
    whole("kendall", "x, y"),
    *(
        Case(
            f"`{state}`{note} (floor: `{statistic}`)",
            *(
                f"SELECT count(v) FROM (SELECT {name}({columns}) AS v FROM {source})"
                for name in (state, statistic)
            ),
        )
        for state, statistic, columns, note, source in (
            ("moments_state", "pearson", "x, y", "", "t"),
            ("contingency_state", "chi2_independence", "a, b", "", "t"),
            ("groups_state", "anova_f", "x, g", "", "t"),
            ("ols_state", "ols_json", "x0, x1, x2, x3", "", "fit"),
            ("moments_state", "pearson", "x, y", *TINY),
            ("contingency_state", "chi2_independence", "a, b", *TINY),
            ("groups_state", "anova_f", "x, b", *TINY),
        )
    ),
    Case(
        "`pearson` of 100,000 states (floor: `count()` of their 2M rows)",
        "SELECT pearson(s) FROM states",
        "SELECT count(x), count(y) FROM t",
    ),
]


def main() -> None:
    options = parse_options(__doc__)
    db = open_narrow(options)
    db.execute(
        "CREATE TEMP TABLE states AS SELECT moments_state(x, y) AS s FROM tiny GROUP BY id / 2"
    )
    print_header("Query", "Floor, ms", "× floor")
    for case in CASES:
        if options.selects(case.name):
            floor, ours = best_times([query(db, case.floor), query(db, case.sql)], options.repeats)
            print_row([case.name, f"{floor * 1000:.0f}", f"{ours / floor:.2f}"])


if __name__ == "__main__":
    main()
