"""Times other tools on the same SQLite file, against the same floor, and draws the chart.

DuckDB reads a copy in its own storage, for scale.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
from aggregates import counts, narrow_file, open_narrow
from engines import duckdb_copy, interface, node
from harness import ROOT, best_times, parse_options, print_header, print_row
from matplotlib import pyplot
from tools import PANDAS, QUERIES, TOOLS

COLUMNS = {
    "pearson": "x, y",
    "r2": "x, y",
    "spearman": "x, y",
    "anova_f": "x, a AS y",
    "chi2_statistic": "a AS x, b AS y",
    "pearson by group": "x, y, g",
}


def draw(ratios: pd.DataFrame) -> None:
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "covary"})
    colours = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#bbbbbb"]
    labelled = ratios.rename(columns={"DuckDB": "DuckDB, on its own storage"})
    axes = labelled.plot.barh(logx=True, width=0.85, figsize=(8, 6), color=colours)
    for bars in axes.containers:
        axes.bar_label(bars, fmt="%.2g", padding=2, fontsize=8)
    axes.axvline(1, color="black", linewidth=0.8, zorder=0)
    axes.invert_yaxis()
    axes.set_xlabel("Time, as a multiple of count() on the same columns in SQLite (less is better)")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(x=0.1)
    axes.legend(loc="lower center", bbox_to_anchor=(0.45, 1), ncol=3, frameon=False)
    pyplot.savefig(ROOT / "docs/performance.svg", bbox_inches="tight", metadata={"Date": None})


def main() -> None:
    options = parse_options(__doc__)
    path, db = narrow_file(options), open_narrow(options)
    sqlite = interface("python", path, options)
    sqlite("PRAGMA threads = 2")
    engines = {
        "covary": sqlite,
        "Hand-written SQL": sqlite,
        "ClickHouse": node(options, "chdb"),
        "DuckDB": duckdb_copy(options, path, ["t"]),
    }

    def with_pandas(statistic: str) -> Any:
        return PANDAS[statistic](pd.read_sql(f"SELECT {COLUMNS[statistic]} FROM t", db))

    def job(tool: str, statistic: str) -> Callable[[], Any]:
        if tool not in engines:
            return partial(with_pandas, statistic)
        table = f"sqlite('{path}', 't')" if tool == "ClickHouse" else "t"
        if " AS " in COLUMNS[statistic]:
            table = f"(SELECT {COLUMNS[statistic]} FROM {table})"
        return partial(engines[tool], QUERIES[statistic][tool].format(t=table))

    print_header("× floor", *TOOLS)
    ratios = {}
    for statistic in filter(options.selects, COLUMNS):
        jobs = [job(tool, statistic) for tool in TOOLS]
        answers = [run() for run in jobs]
        if not all(
            "rror" not in str(answer)
            and math.isclose(float(answer), float(answers[0]), rel_tol=1e-6)
            for answer in answers
        ):
            raise SystemExit(f"{statistic}: the tools disagree: {answers}")
        read = ", ".join(column.split()[0] for column in COLUMNS[statistic].split(", "))
        floor, *times = best_times(
            [partial(sqlite, f"SELECT {counts(read)} FROM t"), *jobs], options.repeats
        )
        ratios[statistic] = [time / floor for time in times]
        print_row([statistic, *(f"{ratio:#.3g}" for ratio in ratios[statistic])])
    if not options.only:
        draw(pd.DataFrame(ratios, index=TOOLS).T)


if __name__ == "__main__":
    main()
