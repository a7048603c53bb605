"""Digits of NIST's certified regression coefficients that covary and R's lm() match.

Both get the same doubles. COVARY_DATA names the folder of reference data.
"""

import json
import math
import os
import re
import subprocess
from pathlib import Path

from harness import connect, parse_options, print_header, print_row

DEGREES = {"Norris": 1, "Pontius": 2, "Longley": 1, "Filip": 10} | {
    f"Wampler{i}": 5 for i in range(1, 6)
}
R_FIT = 'd <- read.table(file("stdin")); cat(sprintf("%.17g", coef(lm(V1 ~ ., d))))'


def digits(estimates: list[float | None], certified: list[float]) -> str:
    """Of the worst coefficient. NIST gives 15."""
    errors = [abs(a / b - 1) for a, b in zip(estimates, certified, strict=True) if a is not None]
    if len(errors) < len(certified):
        return "drops a term"
    return f"{-math.log10(max(*errors, 1e-15)):.1f}"


def main() -> None:
    db = connect(Path(":memory:"), parse_options(__doc__))
    print_header("Set", "covary", "R `lm`")
    for name, degree in DEGREES.items():
        text = (Path(os.environ["COVARY_DATA"]) / f"nist/linreg/{name}.dat").read_text()
        certified = [
            float(value) for value in re.findall(r"^ +B\d+ +([-\d]\S*)", text, re.MULTILINE)
        ]
        lines = text.rsplit("\nData:", 1)[1].splitlines()[1:]
        rows = [[float(word) for word in line.split()] for line in lines if line.strip()]
        for row in rows:
            row += [math.prod([row[1]] * power) for power in range(2, degree + 1)]

        values = ", ".join(["(" + ", ".join("?" * len(rows[0])) + ")"] * len(rows))
        columns = ", ".join(f"column{i + 1}" for i in range(len(rows[0])))
        (report,) = db.execute(
            f"SELECT ols_json({columns}) FROM (VALUES {values})", sum(rows, [])
        ).fetchone()
        table = "".join(" ".join(map(float.hex, row)) + "\n" for row in rows)
        fitted = subprocess.check_output(["Rscript", "-e", R_FIT], input=table, text=True).split()
        theirs = [None if word == "NA" else float(word) for word in fitted]
        print_row(
            [name, digits(json.loads(report)["coefficients"], certified), digits(theirs, certified)]
        )


if __name__ == "__main__":
    main()
