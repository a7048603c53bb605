"""What each tool answers on small inputs that are hard for floating point."""

import math
import warnings
from pathlib import Path
from typing import Any

import pandas as pd
from engines import node
from harness import connect, parse_options, print_header, print_row
from tools import PANDAS, QUERIES, TOOLS

LARGE = [2**62 + 1, 2**62 + 2, 2**62 + 4]
LEVELS = [2.0] * 10 + [1000.0] * 5 + [100.0] * 6
# The right answers come from rational arithmetic. NaN stands for "undefined".
CASES: list[tuple[str, str, list[Any], list[Any], float]] = [
    ("offset 1e8", "pearson", [1e8, 1e8, 1e8 + 2], [1e8, 1e8, 1e8 + 3], 1),
    ("±1e153", "pearson", [1e153, -1e153], [1e153, -1e153], 1),
    ("integers near 2^62", "pearson", LARGE, [1, 3, 2], 0.3273268353539886),
    ("integers near 2^62", "spearman", LARGE, [1, 3, 2], 0.5),
    ("subnormals", "pearson", [5e-324, 1e-323, 2e-323], [1, 3, 2], 0.3273268353539886),
    ("constant 0.2", "pearson", [0.125, 0.625, 0.5, 0.8125, 0.1875], [0.2] * 5, math.nan),
    (
        "1e12 has left",
        "pearson, last frame",
        [1, 2, 1e12, 1e7, 6, 5, 8, 7],
        [2, 1, 3, -1e12, 4, 7, 6, 9],
        -1 / 7,
    ),
    ("ties", "spearman", [1, 1, 1, 2, 3, 7, 4], [4, 3, 2, 2, 4, 3, 1], -0.1904848294398648),
    (
        "nearly constant actual",
        "r2",
        [-5.1608, -5.1609] + [-5.1608] * 4,
        [-3.9865, -5.4648, -5.0238, -4.3899, -5.6672, -4.7336],
        -302799876.20141155,
    ),
    ("empty cells", "chi2_statistic", [0, 1, 2, 3, 4], [0, 1, 2, 3, 4], 20),
    ("constant groups", "anova_f", LEVELS, LEVELS, math.inf),
]


def verdict(answer: object, right: float) -> str:
    text = str(answer)
    if text.startswith("error"):
        return "an error"
    value = math.nan if text in ("None", "null", "\\N") else float(text)
    if math.isclose(value, right, rel_tol=1e-12) or (math.isnan(value) and math.isnan(right)):
        return "✓"
    return "undefined" if math.isnan(value) else f"{value:.9g}"


def main() -> None:
    warnings.simplefilter("ignore")
    options = parse_options(__doc__)
    db = connect(Path(":memory:"), options)
    engines = {"ClickHouse": node(options, "chdb"), "DuckDB": node(options, "duckdb", ":memory:")}
    print_header("Input", "Statistic", "Right answer", *TOOLS)
    for name, statistic, x, y, right in CASES:
        frame = pd.DataFrame({"g": range(len(x)), "x": x, "y": y})
        frame.to_sql("t", db, if_exists="replace", index=False)
        types = {
            column: "BIGINT" if frame[column].dtype.kind == "i" else "DOUBLE" for column in frame
        }
        rows = [
            ", ".join(f"CAST('{frame[c][i]}' AS {types[c]}) AS {c}" for c in frame)
            for i in frame.index
        ]
        literal = "(SELECT " + " UNION ALL SELECT ".join(rows) + ")"
        answers = []
        for tool in TOOLS:
            if tool in engines:
                answers.append(engines[tool](QUERIES[statistic][tool].format(t=literal)))
            elif tool in QUERIES[statistic]:
                answers.append(db.execute(QUERIES[statistic][tool].format(t="t")).fetchone()[0])
            else:
                answers.append(PANDAS[statistic](frame))
        shown = "undefined" if math.isnan(right) else f"{right:.9g}"
        print_row([name, statistic, shown, *(verdict(answer, right) for answer in answers)])


if __name__ == "__main__":
    main()
