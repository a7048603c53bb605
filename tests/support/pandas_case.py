"""Helpers for tests that compare results with pandas and statsmodels."""

import pandas as pd
import statsmodels.api as sm
from statsmodels.stats.outliers_influence import variance_inflation_factor
from support import Case


def vifs(frame):
    design = sm.add_constant(frame).to_numpy()
    return [variance_inflation_factor(design, i + 1) for i in range(frame.shape[1])]


class Tables(Case):
    def frame(self, sql):
        return pd.read_sql(sql, self.db)

    def store(self, frame):
        frame.to_sql("t", self.db, if_exists="replace", index=False)
