"""Public files, as they are and as other tools would write them, against pandas and statsmodels."""

import json
import unittest

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from support import DATA, ROOT, Case, needs_data

FILES = {
    "credit/loansData.csv": "Interest.Rate",
    "misc/penguins.csv": "body_mass_g",
    "misc/titanic.csv": "survived",
}


def german(value):
    return f"{value:,}".translate(str.maketrans(",.", ".,"))


# How a number is written, and a blank.
SPELLINGS = {
    "separators": ("{:,}".format, "#N/A"),
    "German": (german, "#NV"),
    "French": (lambda value: german(value).replace(".", "\u202f") + " €", ""),
    "accounts": (" ${:,} ".format, "."),
    "Swiss": (lambda value: f"{value:,}".replace(",", "'"), ""),
    "padded": (" {} ".format, "\\N"),
}


def clean(name):
    frame = pd.read_csv(DATA / name, float_precision="round_trip", keep_default_na=False, dtype=str)
    for column in frame:
        cells = frame[column].str.removesuffix("%").replace({"NA": np.nan, "": np.nan})
        if pd.to_numeric(cells, errors="coerce").count() == cells.count():
            frame[column] = cells.map(float)
    return frame.drop(columns="ticket", errors="ignore")


def respelt(frame):
    for spelling, (write, blank) in SPELLINGS.items():
        file = frame.copy()
        for column in frame.select_dtypes("number"):
            values = [int(x) if x.is_integer() else x for x in frame[column]]
            file[column] = [blank if pd.isna(x) else write(x) for x in values]
        if "ID" in file:  # with a currency sign, it would be an amount
            file["ID"] = file["ID"].str.strip(" $€")
        yield spelling, file


class Files(Case):
    def query(self, sql, *parameters):
        return pd.read_sql(sql, self.db, params=parameters)

    def results(self, frame, target):
        frame.to_sql("t", self.db, if_exists="replace", index=False)
        return [
            self.query("SELECT * FROM describe_columns('t')").drop(columns="format"),
            self.query("SELECT * FROM corr_matrix('t')"),
            self.query("SELECT * FROM corr_matrix('t', 'spearman')"),
            self.query("SELECT * FROM pca('t')"),
            *(
                self.query(f"SELECT * FROM {function}('t', ?)", target)
                for function in ("screen", "select_features")
            ),
            self.query("SELECT * FROM ols('t', ?)", target).drop(columns="model"),
        ]

    @needs_data
    def test_every_spelling_gives_the_clean_result(self):
        for name, target in FILES.items():
            frame = clean(name)
            expected = self.results(frame, target)
            raw = pd.read_csv(DATA / name, dtype=str, keep_default_na=False)[list(frame)]
            for spelling, file in [("raw", raw), *respelt(frame)]:
                with self.subTest(file=name, spelling=spelling):
                    for ours, theirs in zip(self.results(file, target), expected, strict=True):
                        # Only the raw file writes NA among its numbers too.
                        ours = ours.replace(r"; in 'sex', 'NA' is a label.*", "", regex=True)
                        ours = ours.replace(r" Note: 'NA' is a label here.*", "", regex=True)
                        ours = ours.replace(
                            r"^'NA' is a label here.*?missing_values; ", "", regex=True
                        )
                        ours = ours.replace(r"^'NA' is a label here.*", None, regex=True)
                        assert_frame_equal(ours, theirs, check_exact=True)

    def card_results(self, frame):
        frame.to_sql("t", self.db, if_exists="replace", index=False)
        self.db.execute("DROP TABLE IF EXISTS card")
        self.db.execute("CREATE TABLE card AS SELECT * FROM fit_scorecard('t', 'BAD')")
        calls = "score_rows('card', 't')", "validate_card('card', 't')", "stability_index('t', 't')"
        return [self.query(f"SELECT * FROM {call}") for call in calls]

    @needs_data
    def test_a_card_reads_every_spelling_that_it_was_fitted_on(self):
        frame = clean("credit/hmeq.csv")
        # Whole amounts show no decimal mark, so the card can record none.
        frame["MORTDUE"] = frame.MORTDUE.round()
        expected = self.card_results(frame)
        for spelling, file in respelt(frame):
            with self.subTest(spelling=spelling):
                results = self.card_results(file.assign(BAD=frame.BAD))
                for ours, theirs in zip(results, expected, strict=True):
                    assert_frame_equal(ours, theirs, check_exact=True)

    @needs_data
    def test_describe_columns(self):
        for name, target in FILES.items():
            frame = clean(name)
            described = self.results(frame, target)[0].set_index("name")
            numbers = frame.describe().T
            figures = described.loc[numbers.index, "mean":"max"].astype(float)
            assert_allclose(figures, numbers.loc[:, "mean":"max"], rtol=1e-13)
            frame = frame.replace("", np.nan)
            self.assertEqual(list(described.n), [len(frame)] * frame.shape[1])
            self.assertEqual(list(described.missing), list(frame.isna().sum()))
            self.assertEqual(list(described.distinct_values), list(frame.nunique()))
            self.assertEqual(list(described["mode"]), list(frame.mode().iloc[0]))
            self.assertEqual(
                list(described.mode_count), [frame[c].value_counts().max() for c in frame]
            )

    def test_labels_as_indicators(self):
        self.db.executescript((ROOT / "sql/loans.sql").read_text())
        names = ["purpose", "income", "grade", "rate"]
        loans = self.query("SELECT * FROM loans").dropna()
        terms = [f"C({c}, Treatment('{loans[c].mode()[0]}'))" for c in ("purpose", "grade")]
        fit = smf.ols(f"amount ~ {' + '.join(terms)} + income + rate", loans).fit()
        expected = pd.DataFrame({"estimate": fit.params, "std_error": fit.bse})
        expected.index = expected.index.str.replace(r"C\((\w+).*\[T.(\w+)]", r"\1=\2", regex=True)
        table = self.query("SELECT * FROM ols('loans', 'amount', ?)", json.dumps(names))
        table = table.set_index("term").rename({"(intercept)": "Intercept"})
        self.assertEqual(set(table.index), set(expected.index))
        assert_allclose(table.loc[expected.index, list(expected)], expected, rtol=1e-8)

        # Fox and Monette's ratio of determinants, which no choice of reference level changes.
        r = pd.get_dummies(loans[names], drop_first=True).corr()
        ratios = []
        for name in names:
            own = r.index.str.startswith(name)
            parts = np.linalg.det(r.loc[own, own]) * np.linalg.det(r.loc[~own, ~own])
            ratios.append(parts / np.linalg.det(r))
        table = self.query("SELECT * FROM vif('loans', ?)", json.dumps(names))
        self.assertEqual(list(table.name), names)
        assert_allclose(table.vif, ratios, rtol=1e-9)


if __name__ == "__main__":
    unittest.main()
