"""Associations between columns of any kind, and with missingness."""

import unittest

import numpy as np
import pandas as pd
from cards import Cards
from numpy.testing import assert_allclose
from scipy import stats


class Associations(Cards):
    def test_each_kind_of_pair(self):
        loans = self.frame("loans")
        matrix = self.frame("corr_matrix('loans', 'association')").set_index(["a", "b"])
        known = loans.dropna()
        test = stats.f_oneway(*(group for _, group in known.groupby("purpose").income))
        table = pd.crosstab(loans.grade, loans.purpose)
        chi2, p_value, df, _ = stats.chi2_contingency(table)
        for pair, expected in (
            (("income", "age"), ("pearson", *stats.pearsonr(known.income, known.age))),
            (
                ("purpose", "income"),
                ("correlation_ratio", (1 + (len(known) - 4) / 3 / test[0]) ** -0.5, test[1]),
            ),
            (
                ("grade", "purpose"),
                ("cramers_v", (max(0, chi2 / 2000 - df / 1999) / (3 - 9 / 1999)) ** 0.5, p_value),
            ),
        ):
            row = matrix.loc[pair]
            self.assertEqual(row.measure, expected[0])
            assert_allclose([row.r, row.p_value], expected[1:], 1e-9)

    def test_strength_that_comes_from_missing_values(self):
        i = np.arange(1, 3001)
        answer = np.where(np.isin(i % 10, (0, 1, 3, 5, 7)), i // 10 % 4, np.nan)
        for y in (i % 2, i % 2 * 50 + i % 7, np.char.add("k", (i % 2 * (1 + i % 3)).astype(str))):
            self.create("t", y=y, q=answer, x=np.where(i % 11, i % 2 * 10 + i % 13, np.nan))
            notes = self.frame("screen('t', 'y')").set_index("name").note.fillna("")
            self.assertEqual(list(notes.str.contains("strength comes")[["q", "x"]]), [True, False])


if __name__ == "__main__":
    unittest.main()
