"""Each statistic as each tool would compute it, from the columns x and y of a table."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from scipy import stats

TOOLS = ["covary", "Hand-written SQL", "pandas with SciPy", "ClickHouse", "DuckDB"]

# The quickest form of each in plain SQL: one pass of running sums.
PEARSON = """(avg(x * y){w} - avg(x){w} * avg(y){w})
    / sqrt((avg(x * x){w} - avg(x){w} * avg(x){w}) * (avg(y * y){w} - avg(y){w} * avg(y){w}))"""
RANKS = """(SELECT rank() OVER (ORDER BY t.x) + (count() OVER (PARTITION BY t.x) - 1) / 2.0 AS x,
    rank() OVER (ORDER BY t.y) + (count() OVER (PARTITION BY t.y) - 1) / 2.0 AS y FROM {t} AS t)"""
R2 = "SELECT 1 - avg((x - y) * (x - y)) / {variance} FROM {{t}}"
ANOVA = """SELECT (sum(s * s / n) - sum(s) * sum(s) / sum(n)) / (count() - 1)
    / (sum(q - s * s / n) / (sum(n) - count()))
    FROM (SELECT count() AS n, sum(x) * 1.0 AS s, sum(x * x) AS q FROM {t} GROUP BY y)"""
CHI_SQUARE = """SELECT sum(o) * (sum(o * o / r / c) - 1) FROM (
    SELECT o, sum(o) OVER (PARTITION BY x) AS r, sum(o) OVER (PARTITION BY y) AS c
    FROM (SELECT x, y, count() * 1.0 AS o FROM {t} GROUP BY x, y))"""
FRAME = " OVER (ORDER BY g ROWS BETWEEN 2 PRECEDING AND CURRENT ROW)"
LAST = "SELECT {} FROM {{t}} ORDER BY g DESC LIMIT 1"
BY_GROUP = "SELECT sum(r) FROM (SELECT {} AS r FROM {{t}} GROUP BY g)"


def each(ours: str, sql: str, clickhouse: str, duckdb: str = "") -> dict[str, str]:
    """A bare expression is taken over the whole table."""
    forms = {
        "covary": ours,
        "Hand-written SQL": sql,
        "ClickHouse": clickhouse,
        "DuckDB": duckdb or clickhouse,
    }
    return {
        tool: form if form.startswith("SELECT") else f"SELECT {form} FROM {{t}}"
        for tool, form in forms.items()
    }


# By statistic and tool. {t} stands for the table.
QUERIES = {
    "pearson": each("pearson(x, y)", PEARSON.format(w=""), "corr(x, y)"),
    "r2": each(
        "r2(x, y)",
        R2.format(variance="(avg(x * x) - avg(x) * avg(x))"),
        R2.format(variance="var_pop(x)"),
    ),
    "spearman": each(
        "spearman(x, y)",
        f"SELECT {PEARSON.format(w='')} FROM {RANKS}",
        "rankCorr(x, y)",
        f"SELECT corr(x, y) FROM {RANKS}",
    ),
    "anova_f": each("anova_f(x, y)", ANOVA, ANOVA),
    "chi2_statistic": each("chi2_statistic(x, y)", CHI_SQUARE, CHI_SQUARE),
    "pearson by group": each(
        "SELECT sum(value) FROM stat_by('{t}', 'g', 'pearson', 'x', 'y')",
        BY_GROUP.format(PEARSON.format(w="")),
        BY_GROUP.format("corr(x, y)"),
    ),
    "pearson, last frame": each(
        *(
            LAST.format(call)
            for call in ("pearson(x, y)" + FRAME, PEARSON.format(w=FRAME), "corr(x, y)" + FRAME)
        )
    ),
}

PANDAS: dict[str, Callable[[pd.DataFrame], Any]] = {
    "pearson": lambda t: stats.pearsonr(t.x, t.y)[0],
    "r2": lambda t: 1 - ((t.x - t.y) ** 2).mean() / t.x.var(ddof=0),
    "spearman": lambda t: stats.spearmanr(t.x, t.y)[0],
    "anova_f": lambda t: stats.f_oneway(*(x for _, x in t.groupby("y").x))[0],
    "chi2_statistic": lambda t: stats.chi2_contingency(
        t.groupby(["x", "y"]).size().unstack(fill_value=0), correction=False
    )[0],
    "pearson by group": lambda t: t.groupby("g").corr().xs("x", level=1).y.sum(),
    "pearson, last frame": lambda t: t.x.rolling(3).corr(t.y).iloc[-1],
}
