"""A query and its floor for everything that the library registers, on the table of inputs.py."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from aggregates import counts
from harness import Options, connect

SHAPES = ["whole", "tiny", "window"]
EVERY_COLUMN = "*"


@dataclass
class Case:
    name: str
    sql: str
    floor: str

    def floor_on(self, columns: str) -> str:
        return self.floor.replace(counts(EVERY_COLUMN), counts(columns))


def registered(db: sqlite3.Connection, kind: str) -> list[tuple[str, int]]:
    """Names, with the most arguments that each takes."""
    listing = """SELECT name, max(narg) FROM pragma_function_list
        WHERE type = ? AND NOT builtin GROUP BY 1"""
    own = {name for name, _ in sqlite3.connect(":memory:").execute(listing, (kind,))}
    return [row for row in db.execute(listing, (kind,)) if row[0] not in own]


def first_accepted(db: sqlite3.Connection, name: str, choices: Sequence[str]) -> str:
    for arguments in choices:
        try:
            db.execute(f"SELECT {name}({arguments}) FROM t").fetchall()
        except sqlite3.OperationalError:
            continue
        return arguments
    raise SystemExit(f"no arguments suit {name}")


def aggregate_cases(db: sqlite3.Connection, rows: int) -> Iterator[Case]:
    """Each gets the most general columns that it accepts."""
    pairs = [
        "label1, label2",
        "two1, two2",
        "number1, label2",
        "number1, two2",
        "flag1, label2",
        "number1, number2",
        "flag1, number2",
        "flag1, flag2",
        "flag1, 1 + flag2",
    ]
    # Windows are slow even for count(), so they get a twentieth of a large table.
    window = f"t WHERE rowid <= {max(1000, rows // 20)} WINDOW w AS (ROWS 99 PRECEDING)"
    for name, most in registered(db, "w"):
        alone = {"median": ["number1"], "percen": ["number1, 0.9"]}.get(name[:6], ["number1"])
        columns = first_accepted(db, name, alone if most in (1, 2) else pairs)
        for shape, source in zip(SHAPES, ["t", "t GROUP BY id", window], strict=True):
            over = " OVER w" if shape == "window" else ""
            floor = " + ".join(f"count({column}){over}" for column in columns.split(", "))
            yield Case(
                f"{name} {shape}",
                *(
                    f"SELECT count(v) FROM (SELECT {value} AS v FROM {source})"
                    for value in (f"{name}({columns}){over}", floor)
                ),
            )


def scalar_cases(db: sqlite3.Connection) -> Iterator[Case]:
    share = "(rowid % 999 + 1) / 1000.0"
    state, model = (
        f"(SELECT {name}(number1, number2) FROM t WHERE rowid <= 100)"
        for name in ("moments_state", "ols_json")
    )
    floors = {first + dfs: first for first in ("number1", share) for dfs in ("", ", 4", ", 4, 40")}
    floors |= {f"{state}, {state}": state, f"{model}, number2": "number2"}
    floors["date(2459000 + rowid % 999)"] = "date(2459000 + rowid % 999)"
    for name, most in registered(db, "s"):
        if most != 0 and name != "rows_of":
            arguments = first_accepted(db, name, list(floors))
            yield Case(
                f"{name} whole",
                f"SELECT count({name}({arguments})) FROM t",
                f"SELECT count({floors[arguments]}) FROM t",
            )


def table_cases(db: sqlite3.Connection) -> Iterator[Case]:
    samples = {
        "card": "card",
        "source": "t",
        "other": "t",
        "target": "flag1",
        "score": "number1",
        "predictor": "number1",
        "y": "number1",
        "a": "number1",
        "b": "number2",
        "group_by": "label2",
        "statistic": "pearson",
        "value": "number1",
        "label": "label1",
        "formula": "number1 ~ two1 * flag2 + number2",
        "model": "model",
    }
    exceptions = {"crosstab": {"a": "label1", "b": "two2"}, "logit": {"y": "flag1"}}
    plain = sqlite3.connect(":memory:")
    listing = "SELECT name FROM pragma_module_list WHERE name NOT LIKE 'pragma%'"
    for (name,) in sorted(
        set(db.execute(listing)) - set(plain.execute(listing)) - {("dataframe",)}
    ):
        columns = db.execute("SELECT name, hidden FROM pragma_table_xinfo(?)", (name,)).fetchall()
        hidden = [column for column, is_hidden in columns if is_hidden]
        given = samples | exceptions.get(name, {})
        arguments = [given[column] for column in takewhile(given.__contains__, hidden)]
        reads_all = any(
            column.startswith(("columns", "card", "model", "formula")) for column in hidden
        )
        read = EVERY_COLUMN if reads_all else ", ".join(a for a in arguments[1:] if a != "pearson")
        outputs = ", ".join(
            f'"{column}"'
            for column, is_hidden in columns
            if not is_hidden and column not in ("report", "q_value")
        )
        variants = {name: arguments}
        if name == "corr_matrix":
            methods = ("spearman", "kendall", "partial", "association")
            variants |= {f"{name}/{each}": [*arguments, each] for each in methods}
        if "max_size" in hidden:
            variants[f"{name}/event"] = ["t", "flag1"]
        for variant, values in variants.items():
            yield Case(
                f"{variant} table",
                f"SELECT {counts(outputs)} FROM {name}({', '.join(map(repr, values))})",
                f"SELECT {counts(read)} FROM t",
            )


def all_cases(options: Options) -> list[Case]:
    db = connect(Path(":memory:"), options)
    db.execute("CREATE TABLE t(number1, number2, label1, label2, two1, two2, flag1, flag2)")
    db.executemany(
        "INSERT INTO t VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [(i, -i, *[f"c{i}"] * 2, *["ab"[i % 2]] * 2, i % 2, i % 2) for i in range(4)],
    )
    grid = f"FROM t WHERE rowid < {max(1000, options.rows // 200)}"
    heatmap = Case(
        "heatmap_svg whole",
        f"SELECT length(heatmap_svg(rowid / 400, rowid % 400, number1)) {grid}",
        f"SELECT {counts('rowid / 400, rowid % 400, number1')} {grid}",
    )
    return [*aggregate_cases(db, options.rows), *scalar_cases(db), heatmap, *table_cases(db)]
