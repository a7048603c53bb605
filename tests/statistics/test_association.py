"""The other measures and tests, against SciPy, scikit-learn, statsmodels and their definitions.

Each check takes two columns. It runs on random data with and without ties, and on public files as
imported, with their missing values and also as a table of counts.
"""

import csv
import itertools
import json
import math
import unittest
import warnings

import mpmath as mp
import numpy as np
import pandas as pd
from references import information_value, kendall, split
from scipy import stats
from sklearn import metrics
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.oneway import anova_oneway
from statsmodels.stats.weightstats import CompareMeans, DescrStatsW
from support import DATA, Case, needs_data


def paired_t_test(x, y):
    result = stats.ttest_rel(x, y)
    low, high = result.confidence_interval()
    return {
        "statistic": result[0],
        "p_value": result[1],
        "ci_low": low,
        "ci_high": high,
        "mean_difference": np.mean(x - y),
    }


def cramers_v(a, b):
    table = pd.crosstab(a, b).to_numpy()
    (r, c), n = table.shape, len(a)
    phi2 = stats.chi2_contingency(table, correction=False)[0] / n
    shrunk = min(r - (r - 1) ** 2 / (n - 1), c - (c - 1) ** 2 / (n - 1))
    corrected = math.sqrt(max(0, phi2 - (r - 1) * (c - 1) / (n - 1)) / (shrunk - 1))
    return {"cramers_v": stats.contingency.association(table), "cramers_v_corrected": corrected}


def g_test(a, b):
    g, p, df, _ = stats.chi2_contingency(pd.crosstab(a, b), correction=False, lambda_=0)
    return {
        "statistic": g,
        "p_value": p,
        "df": df,
        "mutual_information": metrics.mutual_info_score(a, b),
    }


def theils_u(a, b):
    return {
        "u": metrics.homogeneity_score(a, b),
        "entropy": stats.entropy(pd.Series(a).value_counts()),
    }


def goodman_kruskal_tau(a, b):
    def gini(labels):
        return 1 - (pd.Series(labels).value_counts(normalize=True) ** 2).sum()

    return {"tau": 1 - sum(len(part) * gini(part) for part in split(a, b)) / len(a) / gini(a)}


def fisher_exact_test(a, b):
    ratio, p = stats.fisher_exact(pd.crosstab(a, b))
    return {"statistic": ratio, "p_value": p}


def odds_ratio(a, b):
    table = Table2x2(pd.crosstab(a, b).to_numpy())
    low, high = table.oddsratio_confint()
    return {"odds_ratio": table.oddsratio, "ci_low": low, "ci_high": high}


def auc(flag, score):
    area = metrics.roc_auc_score(flag, score)
    others, events = split(score, flag)
    wins = (np.sign(events[:, None] - others) + 1) / 2
    error = math.sqrt(sum(stats.sem(wins.mean(axis=axis)) ** 2 for axis in (0, 1)))
    low, high = np.clip(stats.norm.interval(0.95, area, error), 0, 1)
    ks = stats.ks_2samp(events, others, method="asymp")[0]
    return {"auc": area, "gini": 2 * area - 1, "ks": ks, "ci_low": low, "ci_high": high}


def eta_squared(value, group):
    return {
        "eta_squared": metrics.r2_score(value, pd.Series(value).groupby(group).transform("mean"))
    }


def welch_anova_test(value, group):
    result = anova_oneway(split(value, group), use_var="unequal")
    return {"statistic": result.statistic, "p_value": result.pvalue, "df_within": result.df_denom}


def t_test(value, group):
    a, b = split(value, group)
    means = CompareMeans(DescrStatsW(a), DescrStatsW(b))
    t, p, df = means.ttest_ind(usevar="unequal")
    low, high = means.tconfint_diff(usevar="unequal")
    pooled_t, pooled_p = stats.ttest_ind(a, b)
    return {
        "statistic": t,
        "p_value": p,
        "df": df,
        "ci_low": low,
        "ci_high": high,
        "mean_1": a.mean(),
        "pooled_statistic": pooled_t,
        "pooled_p_value": pooled_p,
        "cohens_d": pooled_t * math.sqrt(1 / len(a) + 1 / len(b)),
    }


def mann_whitney_test(value, group):
    u, p = stats.mannwhitneyu(*split(value, group))
    return {"statistic": u, "p_value": p}


def ks_test(value, group):
    d, p = stats.ks_2samp(*split(value, group))
    # SciPy's p ignores ties. test_exact_tests.py covers them.
    return {"statistic": d, "p_value": p} if len(set(value)) == len(value) else {"statistic": d}


def kruskal_test(value, group):
    h, p = stats.kruskal(*split(value, group))
    return {"statistic": h, "p_value": p}


CHECKS = {
    ("x", "y"): [kendall, paired_t_test],
    ("a", "b"): [cramers_v, g_test, theils_u, goodman_kruskal_tau],
    ("flag", "two"): [fisher_exact_test, odds_ratio],
    ("flag", "b"): [information_value],
    ("flag", "x"): [auc],
    ("x", "a"): [eta_squared, welch_anova_test, kruskal_test],
    ("x", "two"): [t_test, mann_whitney_test, ks_test],
}


class AgainstPeers(Case):
    def check_all(self, cells):
        """`cells` holds the columns x, y, a, b, flag and two, as text or numbers."""
        warnings.simplefilter("ignore")
        self.create("source", **cells)
        frame = pd.DataFrame(cells).replace("", np.nan)
        for name in ("x", "y", "flag", "two"):
            frame[name] = pd.to_numeric(frame[name], errors="coerce")
        for (first, second), checks in CHECKS.items():
            counted = f"(SELECT {first}, {second}, count() AS k FROM source GROUP BY 1, 2)"
            for check in checks:
                used = frame[[first, second]]
                used = (used.fillna({"b": "?"}) if check is information_value else used).dropna()
                expected = check(used[first].to_numpy(), used[second].to_numpy())
                call = f"SELECT {check.__name__}_json({first}, {second}"
                for sql in (f"{call}) FROM source", f"{call}, k) FROM {counted}"):
                    with self.subTest(sql=sql, n=len(frame)):
                        self.assert_figures(
                            json.loads(self.value(sql)), 1e-9, n=len(used), **expected
                        )

    def test_random_data(self):
        random = np.random.default_rng(1)
        for n, decimals in itertools.product((16, 33, 34, 300, 4000), (0, 12)):
            index = np.arange(n)
            x = (2 * random.normal(size=n) + index % 2 * 0.4).round(decimals)
            y = (x + 6 * random.normal(size=n)).round(decimals)
            flag = np.where(index < 4, index // 2, x + random.normal(size=n) > 1).astype(int)
            b = random.choice(list("pqrs"), n)
            self.check_all({"x": x, "y": y, "a": index % 3, "b": b, "flag": flag, "two": index % 2})

    def test_more_labels_than_fit_the_cache(self):
        random = np.random.default_rng(2)
        label, flag = random.integers(60_000, size=150_000), random.integers(2, size=150_000)
        value = random.normal(size=150_000) + label / 1e5
        text = np.char.mod("customer %d", label**3)
        groups = [part.to_numpy() for _, part in pd.Series(value).groupby(label)]
        self.assert_figures(
            self.report("kruskal_test", value, text), statistic=stats.kruskal(*groups)[0]
        )
        self.assert_figures(self.report("eta_squared", value, text), **eta_squared(value, label))
        for check in (information_value, g_test, theils_u, cramers_v):
            expected = check(flag, label)
            self.assert_figures(self.report(check.__name__, flag, text), 1e-9, **expected)
        self.assert_near(
            self.value("SELECT cramers_v FROM screen('t', 'c0')"), expected["cramers_v"]
        )
        observed = self.db.execute("SELECT observed FROM crosstab('t', 'c1', 'c0')").fetchall()
        np.testing.assert_array_equal(
            np.ravel(observed), pd.crosstab(text, flag).to_numpy().ravel()
        )

    @needs_data
    def test_public_files(self):
        def read(name, x, y, a, b, flag, two):
            with open(DATA / name, newline="") as file:
                rows = [
                    {key.strip("'"): cell for key, cell in row.items()}
                    for row in csv.DictReader(file)
                ]
            cells = {
                key: [row[column] for row in rows]
                for key, column in zip("xyab", (x, y, a, b), strict=True)
            }
            for key, (column, event) in {"flag": flag, "two": two}.items():
                cells[key] = [
                    None if row[column] in ("", "NA") else int(row[column] == event) for row in rows
                ]
            return cells

        for cells in (
            read(
                "misc/penguins.csv",
                "bill_length_mm",
                "bill_depth_mm",
                "species",
                "island",
                ("sex", "male"),
                ("year", "2007"),
            ),
            read(
                "misc/titanic.csv",
                "age",
                "fare",
                "pclass",
                "embarked",
                ("survived", "1"),
                ("sex", "male"),
            ),
            read(
                "credit/hmeq.csv",
                "DEBTINC",
                "CLAGE",
                "JOB",
                "DEROG",
                ("BAD", "1"),
                ("REASON", "HomeImp"),
            ),
            read(
                "credit/credit-g.csv",
                "duration",
                "age",
                "housing",
                "purpose",
                ("class", "bad"),
                ("own_telephone", "yes"),
            ),
        ):
            self.check_all(cells)


class Logarithms(Case):
    def test_information_is_accurate_near_independence(self):
        mp.mp.dps = 60
        for base, extra in itertools.product((10, 10**6, 10**14), (1, 7, 10**5)):
            cells = [base + extra, base, 3 * base, 3 * base]
            columns = [0, 0, 1, 1], [0, 1, 0, 1], cells
            a, b, c, d = map(mp.mpf, cells)

            def entropy(*counts):
                return -sum(k / sum(counts) * mp.log(k / sum(counts)) for k in counts)

            information = entropy(a + b, c + d) + entropy(a + c, b + d) - entropy(a, b, c, d)
            iv = (c / (c + d) - a / (a + b)) * mp.log(b * c / (a * d))
            self.assert_figures(
                self.report("g_test", *columns), 1e-13, mutual_information=information
            )
            self.assert_figures(
                self.report("theils_u", *columns), 1e-13, u=information / entropy(a + b, c + d)
            )
            self.assert_figures(self.report("information_value", *columns), 1e-13, iv=iv)


if __name__ == "__main__":
    unittest.main()
