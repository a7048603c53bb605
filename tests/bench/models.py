"""Times the models against the count() floor, and beside peers that already hold the data."""

import json
import shutil
import sqlite3
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from aggregates import PURPOSES, counts
from harness import (
    Job,
    best_times,
    connect,
    data_file,
    parse_options,
    print_header,
    print_row,
    query,
    write_table,
)
from tables import numbers

R_CARD = (
    "{b <- scorecard::woebin(d, 'y', no_cores = 1); w <- scorecard::woebin_ply(d, b, no_cores = 1);"
    " card <<- scorecard::scorecard(b, glm(y ~ ., binomial, w))}"
)
# The call, the table that it reads, and the same work in R on the data frame d.
CASES = {
    "`logit`": ("logit('events', 'y')", "events", "glm(y ~ ., binomial, d)"),
    "`best_subset`, numbers": (
        "best_subset('amounts', 'y')",
        "amounts",
        "leaps::regsubsets(y ~ ., d, nvmax = 24, really.big = TRUE)",
    ),
    "`best_subset`, event": ("best_subset('events', 'y')", "events", ""),
    "`factor_analysis`": (
        "factor_analysis('amounts') WHERE count = 3",
        "amounts",
        "factanal(d, 3)",
    ),
    "`auto_bins`": ("auto_bins('book', 'y')", "book", "scorecard::woebin(d, 'y', no_cores = 1)"),
    "`fit_scorecard`": ("fit_scorecard('book', 'y')", "book", R_CARD),
    "`score_rows`": (
        "score_rows('card', 'book')",
        "book",
        R_CARD + "; scorecard::scorecard_ply(d, card)",
    ),
    "`stability_index`": ("stability_index('book', 'book')", "book", ""),
    "`scorecard_html`": ("scorecard_html('card', 'book', 'y')", "book", ""),
}


def loan_book(rows: int) -> dict[str, Any]:
    """Amounts, counts, amounts with blanks and labels, of which most tell something."""
    random = np.random.default_rng(4)
    causes = random.normal(size=(30, rows)) + random.normal(size=rows) / 2
    log_odds = np.where(np.arange(30) % 5 == 4, 0, 0.25) * (-1) ** np.arange(30) @ causes - 2
    forms = [
        np.exp,
        lambda x: np.maximum(0, 3 * x + 2).astype(int),
        lambda x: np.where(random.random(rows) < 0.1, np.nan, x.round(2)),
        lambda x: np.array(PURPOSES)[np.clip(x + 2, 0, len(PURPOSES) - 1).astype(int)],
    ]
    book = {f"x{i}": forms[i % 4](cause) for i, cause in enumerate(causes)}
    return {**book, "y": (log_odds + random.logistic(size=rows) > 0).astype(int)}


def fill(db: sqlite3.Connection, rows: int) -> None:
    random = np.random.default_rng(3)
    table = numbers(rows, 24)
    del table["target"]
    signal = sum((table[f"x{i}"] - i) * (-1) ** i / (3 + i) for i in range(16))
    write_table(db, "amounts", {**table, "y": signal + random.normal(size=rows)})
    write_table(db, "events", {**table, "y": (signal + random.logistic(size=rows) > 2).astype(int)})
    write_table(db, "book", loan_book(rows * 2 // 5))


def time_in_r(frame: pd.DataFrame, expression: str) -> float | None:
    """The better of two runs of its last statement, if Rscript is on the PATH."""
    if not expression or not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data.csv"
        frame.to_csv(path, index=False)
        setup, _, timed = expression.rpartition("}; ")
        script = f"d <- read.csv({json.dumps(str(path))}); {setup and setup + '};'} "
        script += f"cat('\\n', min(replicate(2, system.time({timed})[['elapsed']])))"
        output = subprocess.run(["Rscript", "-e", script], check=True, capture_output=True).stdout
    return float(output.split()[-1])


def statsmodels_logit(frame: pd.DataFrame) -> Job:
    y, x = frame.y.to_numpy(), sm.add_constant(frame.drop(columns="y").to_numpy())
    return lambda: sm.Logit(y, x).fit(disp=0).bse


def main() -> None:
    options = parse_options(__doc__, rows=500_000)
    db = connect(data_file(options, "models", lambda db: fill(db, options.rows)), options)
    db.execute("CREATE TEMP TABLE card AS SELECT * FROM fit_scorecard('book', 'y')")
    print_header("Query", "Floor, ms", "× floor", "statsmodels", "R")
    for name, (call, table, in_r) in CASES.items():
        if not options.selects(name):
            continue
        frame = pd.read_sql(f"SELECT * FROM {table}", db)
        outputs = ", ".join(row[0] for row in db.execute(f"SELECT * FROM {call}").description)
        jobs = [
            query(db, f"SELECT {counts(', '.join(frame))} FROM {table}"),
            query(db, f"SELECT {counts(outputs)} FROM {call}"),
        ]
        if name == "`logit`":
            jobs.append(statsmodels_logit(frame))
        floor, ours, *python = best_times(jobs, options.repeats)
        times = [ours, python[0] if python else None, time_in_r(frame, in_r)]
        print_row([name, f"{floor * 1000:.0f}", *(f"{t / floor:.2f}" if t else "" for t in times)])


if __name__ == "__main__":
    main()
