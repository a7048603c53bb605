"""Factor analysis, against values from R's factanal and against SciPy's optimisers."""

import csv
import sqlite3
import threading
import time
import unittest

import numpy as np
from scipy import linalg, optimize, stats
from support import DATA, Case, needs_data

PATTERN = np.array(
    [[8, 1, 0], [7, 0, 2], [6, -2, 1], [2, 9, 0], [0, 6, 1], [1, -5, 2], [0, 1, 7], [3, 0, 5]]
)

# R's, from factanal(sample(...), 3, rotation = ...): loadings by factor, uniquenesses and p-value.
R_LOADINGS = {
    (5, "none"): [
        [0.5303, 0.5084, 0.6361, -0.4242, -0.3974, 0.6563, 0.0897, 0.3652],
        [0.6519, 0.5277, 0.2816, 0.7856, 0.503, -0.348, 0.0619, 0.2654],
        [-0.2175, 0.0274, -0.0615, 0.0374, 0.1551, 0.1113, 0.7556, 0.5275],
    ],
    (5, "varimax"): [
        [0.8572, 0.708, 0.6596, 0.1952, 0.0054, 0.2271, -0.0559, 0.326],
        [0.1299, 0.0637, -0.2099, 0.8714, 0.6474, -0.6874, 0.0268, -0.0132],
        [-0.042, 0.1798, 0.0926, 0.0347, 0.1256, 0.2005, 0.7609, 0.6128],
    ],
    (5, "promax"): [
        [0.9193, 0.7036, 0.6627, 0.2343, 0.0018, 0.1595, -0.2489, 0.189],
        [0.1804, 0.1051, -0.1726, 0.8868, 0.6508, -0.6774, 0.0237, 0.0056],
        [-0.178, 0.0805, -0.0132, 0.0329, 0.1533, 0.1562, 0.8216, 0.6013],
    ],
    (0, "varimax"): [
        [0.9904, 0.7726, 0.6773, 0.1962, -0.0181, 0.2131, -0.046, 0.3264],
        [0.1178, 0.0627, -0.2107, 0.8788, 0.6446, -0.6807, 0.0262, -0.0116],
        [0.0137, 0.1623, 0.0774, 0.0302, 0.1359, 0.2008, 0.7767, 0.595],
    ],
}
R_UNIQUENESSES = {
    5: [0.2466, 0.4623, 0.5123, 0.2014, 0.5651, 0.4358, 0.4172, 0.518],
    0: [0.005, 0.3728, 0.4909, 0.1883, 0.5658, 0.4509, 0.3939, 0.5393],
}
R_P_VALUES = {5: 0.6754069, 0: 0.5854231}


def sample(first_noise):
    """Whole numbers from Park and Miller's generator, so that R can be given the same."""
    draws = np.array([pow(48271, i + 1, 2**31 - 1) % 201 - 100 for i in range(200 * 11)])
    draws = draws.reshape(200, 11)
    return draws[:, :3] @ PATTERN.T + draws[:, 3:] * np.array([first_noise, 5, 6, 4, 7, 6, 5, 6])


def planted(seed, columns, factors, rows=500):
    random = np.random.default_rng(seed)
    pattern = random.normal(0, 0.1, (columns, factors))
    pattern[np.arange(columns), np.arange(columns) % factors] += random.uniform(0.6, 1, columns)
    noise = random.normal(0, 0.6, (rows, columns))
    return random.normal(size=(rows, factors)) @ pattern.T + noise


def with_correlations(matrix, rows=200):
    noise = np.random.default_rng(0).normal(size=(rows, len(matrix)))
    return np.linalg.qr(noise - noise.mean(0))[0] @ linalg.cholesky(matrix)


def discrepancy(correlations, loadings, uniquenesses):
    """From the definition of the likelihood, with its gradient."""
    model = loadings.T @ loadings + np.diag(uniquenesses)
    inverse = np.linalg.inv(model)
    ratio = inverse @ correlations
    slope = inverse - ratio @ inverse
    value = np.trace(ratio) - np.linalg.slogdet(ratio)[1] - len(ratio)
    return value, np.append(2 * loadings @ slope, np.diag(slope))


class Factors(Case):
    def load(self, data):
        self.create("t", **{f"c{i}": column for i, column in enumerate(data.T)})

    def fit(self, count=None, rotation=None):
        rows = self.db.execute(
            "SELECT factor, loading, uniqueness, explained, p_value "
            "FROM factor_analysis('t', NULL, NULL, NULL, NULL, NULL, ?, ?)",
            (count, rotation),
        ).fetchall()
        table = np.array(rows, float).reshape(rows[-1][0], -1, 5)
        np.testing.assert_allclose(table[:, 0, 3], np.mean(table[:, :, 1] ** 2, axis=1))
        return table[:, :, 1], table[0, :, 2], rows[0][4]

    def notes(self, condition="1"):
        query = f"SELECT name, note FROM factor_analysis('t') WHERE {condition}"
        return dict(self.db.execute(query))

    def assert_refused(self, message, condition="1"):
        with self.assertRaisesRegex(sqlite3.Error, message):
            self.notes(condition)

    def assert_optimal(self, data, count):
        self.load(data)
        loadings, uniquenesses, p_value = self.fit(count)
        (n, p), correlations = data.shape, np.corrcoef(data.T)
        ours = discrepancy(correlations, loadings, uniquenesses)[0]
        values, vectors = np.linalg.eigh(correlations)
        components = (vectors * np.sqrt(values))[:, -count:].T
        for start in np.append(loadings, uniquenesses), np.append(components, np.full(p, 0.5)):
            theirs = optimize.minimize(
                lambda x: discrepancy(correlations, x[:-p].reshape(count, p), x[-p:]),
                start,
                jac=True,
                bounds=[(None, None)] * (count * p) + [(0.005, 1)] * p,
                options={"ftol": 1e-14, "gtol": 1e-9},
            )
            self.assertLess(ours, theirs.fun + 1e-9)
        if df := ((p - count) ** 2 - p - count) / 2:
            statistic = (n - 1 - (2 * p + 5) / 6 - 2 * count / 3) * ours
            self.assert_near(p_value, stats.chi2.sf(statistic, df), 1e-6, 1e-300)

    def test_agrees_with_r(self):
        for (first_noise, rotation), expected in R_LOADINGS.items():
            with self.subTest(first_noise=first_noise, rotation=rotation):
                self.load(sample(first_noise))
                loadings, uniquenesses, p_value = self.fit(3, rotation)
                signed = [np.multiply(row, np.sign(max(row, key=abs))) for row in expected]
                np.testing.assert_allclose(loadings, signed, rtol=0, atol=1e-3)
                np.testing.assert_allclose(uniquenesses, R_UNIQUENESSES[first_noise], 0, 1e-3)
                self.assert_near(p_value, R_P_VALUES[first_noise], 1e-3)

    def test_notes_a_uniqueness_at_its_bound(self):
        self.load(sample(0))
        noted = {name: note for name, note in self.notes("count = 3").items() if note}
        self.assertEqual(noted, {"c0": "its uniqueness is at the lower bound"})

    def test_scipy_finds_no_better_fit(self):
        for seed in range(20):
            with self.subTest(seed=seed):
                count = 1 + seed % 4
                self.assert_optimal(planted(seed, 3 * count + seed // 2, count), count)

    @needs_data
    def test_scipy_finds_no_better_fit_of_real_loans(self):
        with open(DATA / "credit/hmeq.csv", newline="") as file:
            rows = [row[1:4] + row[6:] for row in list(csv.reader(file))[1:]]
        data = np.array([row for row in rows if all(row)], float)
        for count in range(1, 5):
            with self.subTest(count=count):
                self.assert_optimal(data, count)

    def test_varimax_separates_two_equal_groups(self):
        pattern = np.kron([[0.8, 0.1], [0.1, 0.8]], np.ones(3))
        self.load(with_correlations(pattern.T @ pattern + 0.35 * np.eye(6)))
        loadings = self.fit(2)[0]
        np.testing.assert_allclose(loadings[np.argsort(-loadings[:, 0])], pattern, atol=1e-4)

    def test_parallel_analysis_finds_the_planted_count(self):
        for columns, count in (6, 1), (12, 3), (24, 5), (120, 8):
            self.load(planted(count, columns, count))
            query = "SELECT max(factor) FROM factor_analysis('t')"
            self.assertEqual(self.value(query), count)

    def test_parallel_analysis_cuts_near_the_95th_percentile_of_random_rows(self):
        random = np.random.default_rng(1)
        for rows in 12, 300:
            draws = [np.corrcoef(random.normal(size=(6, rows))) for _ in range(4000)]
            largest = np.linalg.eigvalsh(draws)[:, -1]
            for share, is_noise in (0.85, True), (0.995, False):
                r = (np.quantile(largest, share) - 1) / 5
                self.load(with_correlations(r + (1 - r) * np.eye(6), rows))
                self.assertEqual("suggests no factor" in str(self.notes()["c0"]), is_noise)

    def test_fits_no_more_factors_than_the_columns_allow(self):
        self.load(planted(1, 4, 2))
        self.assertIn("suggests 2 factors, but 4 columns allow only 1", self.notes()["c0"])
        self.assert_refused("count is 2, but 4 columns allow at most 1", "count = 2")

    def test_uncorrelated_columns_fit_perfectly(self):
        self.load(with_correlations(np.eye(6)))
        for rotation in "none", "varimax", "promax":
            loadings, uniquenesses, p_value = self.fit(2, rotation)
            model = loadings.T @ loadings + np.diag(uniquenesses)
            np.testing.assert_allclose(model, np.eye(6), atol=1e-6)
            self.assert_near(p_value, 1)

    def test_constants_blanks_and_labels(self):
        a, b, c = planted(2, 3, 1).T
        self.create(
            "t", a=[None, *a[1:].tolist()], same=[1] * 500, b=b, c=np.where(c > 0, "p", "q")
        )
        query = "SELECT name, loading, n, p_value, note FROM factor_analysis('t', ?)"
        rows = self.db.execute(query, ['["a", "same", "b", "c"]']).fetchall()
        r = np.abs(np.corrcoef([a[1:], b[1:], c[1:] > 0]))
        self.assert_near(rows[0][1], np.sqrt(r[0, 1] * r[0, 2] / r[1, 2]), 1e-6)  # Spearman's triad
        self.assertEqual(rows[1][:4], ("same", None, 499, None))
        self.assertRegex(rows[1][4], "no degrees of freedom.*it is constant; 1 of 500 rows lost")

    def test_refusals(self):
        data = planted(3, 6, 2)
        self.load(data)
        self.assert_refused("not 'varimax', 'promax' or 'none'", "rotation = 'oblimin'")
        for count in "0", "1.5", "'two'":
            self.assert_refused("not a whole number", f"count = {count}")
        self.load(data[:, :2])
        self.assert_refused("needs 3 columns that vary, and has 2")
        self.load(data[:6])
        self.assert_refused("more complete rows than columns, and has 6")
        self.load(np.column_stack([data, data[:, 1] + 9 * data[:, 4]]))
        self.assert_refused("singular: 'c6' is a combination of earlier columns, chiefly 'c4'")
        self.load(planted(3, 501, 2, rows=5))
        self.assert_refused("501 terms, over the limit of 500")

    def test_a_long_fit_can_be_interrupted(self):
        self.load(planted(4, 500, 5, rows=600))
        timer = threading.Timer(0.3, self.db.interrupt)
        start = time.process_time()
        timer.start()
        self.assert_refused("interrupted", "count = 100")
        self.assertLess(time.process_time() - start, 1)
        timer.join()


if __name__ == "__main__":
    unittest.main()
