"""Reference implementations that several suites compare with."""

import numpy as np
import pandas as pd
from scipy import stats


def split(value, group):
    return [value[group == label] for label in np.unique(group)]


def kendall(x, y):
    tau, p = stats.kendalltau(x, y)
    return {"tau": tau, "p_value": p}


def information_value(flag, label):
    table = pd.crosstab(label, flag).to_numpy()
    totals = table.sum(axis=0)

    def terms(counts):
        shares = counts / totals
        inside = shares + (counts == 0).any(axis=1, keepdims=True) * 0.5 / totals.min()
        return np.diff(shares).ravel() * np.diff(np.log(inside)).ravel()

    chance = 0
    for size, levels in zip(*np.unique(table.sum(axis=1), return_counts=True), strict=True):
        events = np.arange(max(0, size - totals[0]), min(size, totals[1]) + 1)
        chances = stats.hypergeom.pmf(events, totals.sum(), totals[1], size)
        chance += levels * chances @ terms(np.column_stack([size - events, events]))
    iv = terms(table).sum()
    return {"iv": iv, "levels": len(table), "iv_adjusted": max(0, iv - chance)}
