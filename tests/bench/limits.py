"""How every function scales, how soon it stops, and how long loading takes.

A case is named "function shape", as in sweep.py.
"""

import sqlite3
import threading
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from cases import all_cases
from harness import best_times, connect, parse_options, print_header, print_row, query
from inputs import input_file


def stop_time(db: sqlite3.Connection, sql: str, delay: float, by_handler: bool) -> float:
    """Seconds from an interrupt, or a progress handler's deadline, until the query returns."""
    timer = threading.Timer(delay, db.interrupt)
    deadline = time.perf_counter() + delay
    if by_handler:
        db.set_progress_handler(lambda: time.perf_counter() > deadline, 100_000)
    else:
        timer.start()
    try:
        db.execute(sql).fetchall()
    except sqlite3.OperationalError as error:
        if str(error) != "interrupted":
            raise
    timer.cancel()
    db.set_progress_handler(None, 0)
    return max(0, time.perf_counter() - deadline)


def main() -> None:
    options = parse_options(__doc__, rows=20_000_000)
    first, later = (
        best_times([lambda: connect(Path(":memory:"), options)], repeats)[0] for repeats in (1, 20)
    )
    print(f"Connecting and loading: {first * 1000:.2f} ms, then {later * 1000:.2f} ms\n")
    tenth = replace(options, rows=options.rows // 10)
    small, large = (connect(input_file(each, "normal"), each) for each in (tenth, options))
    print_header(
        "Case", "Seconds", "× floor", "× the time on a tenth", "Interrupt, ms", "Handler, ms"
    )
    columns = ", ".join(row[1] for row in large.execute("PRAGMA table_info(t)"))
    floor_time = cache(lambda sql: best_times([query(large, sql)], 2)[0])
    for short_case, case in zip(all_cases(tenth), all_cases(options), strict=True):
        if not options.selects(case.name):
            continue
        jobs = [query(small, short_case.sql), query(large, case.sql)]
        short, long = best_times(jobs, min(options.repeats, 2))
        # A final step comes late, so the interrupts do.
        shares = np.linspace(
            0.95, 0.35, options.repeats if case.name.endswith(("whole", "table")) else 1
        )
        stops = [
            max(stop_time(large, case.sql, long * share, by_handler) for share in shares)
            for by_handler in (False, True)
        ]
        figures = long, long / floor_time(case.floor_on(columns)), long / short
        print_row(
            [
                case.name,
                *(f"{each:.1f}" for each in figures),
                *(f"{each * 1000:.0f}" for each in stops),
            ]
        )


if __name__ == "__main__":
    main()
