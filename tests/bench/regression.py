"""Times formulas, robust errors and predictions, beside statsmodels and R with data in memory."""

import sqlite3
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from harness import (
    best_times,
    connect,
    data_file,
    parse_options,
    print_header,
    print_row,
    query,
    write_table,
)
from models import time_in_r

FORMULA = "y ~ a * b + x"
# The formula, covary's condition, and R's covariance of the fit m.
CASES = {
    "two labels and an interaction": (FORMULA, "1", "vcov(m)"),
    "with HC3": (FORMULA, "covariance = 'hc3'", "sandwich::vcovHC(m, 'HC3')"),
    "with 10,000 clusters": (FORMULA, "cluster = 'g'", "sandwich::vcovCL(m, d$g)"),
    "a label of 200 levels": ("y ~ town + x", "1", ""),
}


def fill(db: sqlite3.Connection, row_count: int) -> None:
    random = np.random.default_rng(8)
    levels = {"a": 4, "b": 6, "town": 200}
    table: dict[str, Any] = {
        name: np.char.add(name, random.integers(count, size=row_count).astype(str))
        for name, count in levels.items()
    }
    table["x"], table["y"] = random.normal(size=(2, row_count))
    table["g"] = random.integers(min(10_000, row_count // 10), size=row_count)
    write_table(db, "t", table)


def fit_in_statsmodels(frame: pd.DataFrame, condition: str) -> Any:
    model = smf.ols(FORMULA, frame)
    if "cluster" in condition:
        return model.fit(cov_type="cluster", cov_kwds={"groups": frame.g}).bse
    return model.fit(cov_type="HC3" if "hc3" in condition else "nonrobust").bse


def main() -> None:
    options = parse_options(__doc__, rows=500_000)
    db = connect(data_file(options, "regression", lambda db: fill(db, options.rows)), options)
    frame = pd.read_sql("SELECT a, b, x, y, g FROM t", db)
    floor = query(db, "SELECT count(a), count(b), count(x), count(y) FROM t")
    print_header("Case, ms", "Floor", "covary", "statsmodels", "R")
    for name, (formula, condition, in_r) in CASES.items():
        jobs = [floor, query(db, f"SELECT * FROM ols('t', '{formula}') WHERE {condition}")]
        if in_r:
            jobs.append(partial(fit_in_statsmodels, frame, condition))
        times = [
            *best_times(jobs, options.repeats),
            time_in_r(frame, in_r and f"{{m <- lm({formula}, d); {in_r}}}"),
        ]
        print_row([name, *(f"{time * 1000:.2f}" for time in times if time)])
    db.execute(f"CREATE TEMP TABLE m AS SELECT * FROM ols('t', '{FORMULA}')")
    predict = query(
        db, "SELECT count(key), count(prediction), count(residual) FROM predict_rows('m', 't')"
    )
    print_row(
        [
            "predict_rows",
            *(f"{time * 1000:.2f}" for time in best_times([floor, predict], options.repeats)),
        ]
    )


if __name__ == "__main__":
    main()
