"""Shared by the benchmarks: seeded data files, connections, and timing against a floor."""

import argparse
import re
import sqlite3
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
Job = Callable[[], object]


@dataclass(frozen=True)
class Options:
    library: Path
    folder: Path
    rows: int
    repeats: int
    only: str
    baseline: Path | None

    def selects(self, name: str) -> bool:
        return re.search(self.only, name) is not None


def parse_options(description: str | None, rows: int = 2_000_000) -> Options:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("only", nargs="?", default="", help="run the cases that match this pattern")
    parser.add_argument("--library", type=Path, default=ROOT / "build/covary")
    parser.add_argument("--baseline", type=Path, help="another build, to run beside it")
    parser.add_argument("--folder", type=Path, default=ROOT / "build/bench", help="for data files")
    parser.add_argument("--rows", type=int, default=rows)
    parser.add_argument("--repeats", type=int, default=7)
    options = Options(**vars(parser.parse_args()))
    options.folder.mkdir(parents=True, exist_ok=True)
    return options


def connect(path: Path, options: Options) -> sqlite3.Connection:
    db = sqlite3.connect(path)
    db.enable_load_extension(True)
    db.load_extension(str(options.library))
    return db


def write_table(db: sqlite3.Connection, name: str, columns: Mapping[str, Any]) -> None:
    """Each NumPy array becomes a column of its own type. NaN is stored as NULL."""
    types = {"f": "REAL", "i": "INTEGER", "U": "TEXT", "O": ""}
    header = ", ".join(f"{column} {types[values.dtype.kind]}" for column, values in columns.items())
    db.execute(f"CREATE TABLE {name}({header})")
    marks = ", ".join("?" * len(columns))
    batch = 1 + 2_000_000 // len(columns)
    for start in range(0, len(next(iter(columns.values()))), batch):
        rows = zip(
            *(values[start : start + batch].tolist() for values in columns.values()), strict=True
        )
        db.executemany(f"INSERT INTO {name} VALUES ({marks})", rows)
    db.commit()


def data_file(options: Options, name: str, fill: Callable[[sqlite3.Connection], None]) -> Path:
    """The file is made once and then kept."""
    path = options.folder / f"{name}-{options.rows}.db"
    if not path.exists():
        partial = path.with_suffix(".partial")
        partial.unlink(missing_ok=True)
        db = sqlite3.connect(partial)
        fill(db)
        db.close()
        partial.rename(path)
    return path


def query(db: sqlite3.Connection, sql: str) -> Job:
    return lambda: db.execute(sql).fetchall()


def best_times(jobs: Sequence[Job], repeats: int) -> list[float]:
    """The jobs take turns, so that a slow spell of the machine falls on all of them."""
    best = [float("inf")] * len(jobs)
    for _ in range(repeats):
        for index, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def print_row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles: str) -> None:
    print_row(titles)
    print("|" + "---|" * len(titles))
