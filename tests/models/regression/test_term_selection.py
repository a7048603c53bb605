"""The columns and rows that fits use by default, on tables with a known truth."""

import itertools
import json
import math
import unittest

import numpy as np
import statsmodels.api as sm
from planted import Planted


def brute_force(blocks, y):
    """By size, the least BIC among subsets in which each column adds to the rest."""

    def design(names):
        return np.column_stack([np.ones(len(y)), *(blocks[name] for name in names)])

    best = {}
    for size in range(1, len(blocks) + 1):
        for names in itertools.combinations(blocks, size):
            rank = np.linalg.matrix_rank(x := design(names))
            others = itertools.combinations(names, size - 1)
            if any(np.linalg.matrix_rank(design(rest)) == rank for rest in others):
                continue
            squares = max(np.sum((y - x @ np.linalg.lstsq(x, y, rcond=1e-10)[0]) ** 2), 1e-20)
            found = (len(y) * math.log(squares) + rank * math.log(len(y)), squares)
            best[size] = min(best.get(size, found), found)
    return [1 - squares / np.sum((y - y.mean()) ** 2) for _, squares in best.values()]


class Fits(Planted):
    def test_subsets_of_rank_deficient_tables_against_brute_force(self):
        for seed in range(60):
            random = np.random.default_rng(seed)
            rows = (4, 6, 40, 40)[seed % 4]
            columns = {f"x{i}": random.integers(-50, 50, rows) for i in range(4)}
            for i in range(3):
                parts = random.choice(list(columns), random.integers(1, 4), replace=False)
                columns[f"sum{i}"] = sum(columns[part] * random.integers(1, 3) for part in parts)
            blocks = dict(columns)
            if seed % 4 == 3:
                fine = random.integers(4, size=rows)
                shared = np.where(fine == 0, 0, random.integers(1, 3, rows))
                for name, codes in {"fine": fine, "coarse": fine // 2, "shared": shared}.items():
                    columns[name] = np.array(list("abcd"))[codes]
                    blocks[name] = np.eye(4)[codes]
            y = random.normal(size=rows) * 20 + columns["sum2"] * (seed % 3)
            order = random.permutation(list(columns))
            self.create("t", y=y, **{name: columns[name] for name in order})
            found = self.frame(f"best_subset('t', 'y', '{json.dumps(list(order))}')")
            np.testing.assert_allclose(found.r2, brute_force(blocks, y), atol=1e-9, err_msg=seed)
            self.assertEqual(set(found.method), {"exact"})

    def test_small_sizes_are_exact_with_far_more_columns_than_rows(self):
        random = np.random.default_rng(1)
        columns = {f"x{i}": random.normal(size=12) for i in range(60)}
        y = random.normal(size=12)
        self.create("t", y=y, **columns)
        found = self.frame("best_subset('t', 'y') WHERE max_size = 2")
        pairs = itertools.combinations(columns.values(), 2)
        best = max(sm.OLS(y, sm.add_constant(np.column_stack(p))).fit().rsquared for p in pairs)
        self.assert_near(found.r2[1], best)
        self.assertEqual(set(found.method), {"exact"})

    def test_the_last_of_two_sets_of_indicators(self):
        self.table(
            "i%3=0 a, i%3=1 b, i%3=2 c, i/3%3=0 p, i/3%3=1 q, i/3%3=2 r, "
            "10*(i%3=2) + 10*(i/3%3=2) + u/25.0 y, u < 10 + 30*(i%3=2) + 30*(i/3%3=2) z"
        )
        for target, other in ("yz", "zy"):
            found = self.frame(f"""best_subset('t', '{target}') WHERE ignored = '["{other}"]'""")
            self.assertEqual(found["columns"][1], '["c","r"]')
            self.assertEqual(len(found), 4)

    def test_only_larger_subsets_separate(self):
        self.table("x, u, i % 7 w, x > u y")
        found, rows = self.frame("best_subset('t', 'y')"), self.frame("t")
        fits = [sm.Logit(rows.y, sm.add_constant(rows[name])).fit(disp=0) for name in "xu"]
        self.assert_near(found.log_likelihood[0], max(fit.llf for fit in fits), 1e-8)
        self.assertEqual(list(found.is_best), [1, 0, 0])
        self.assertTrue(found.r2[1:].isna().all() and found.note[1:].str.contains("separate").all())

    def test_a_level_of_one_outcome_costs_only_its_rows(self):
        for rare, term, estimate in (
            ("i = 99", "rare", -math.inf),
            ("i <> 99", "rare", math.inf),
            ("iif(i = 99, 'c', 'a')", "rare=c", -math.inf),
        ):
            self.table(f"x, {rare} rare, i <> 99 AND u < 5 + x / 2 y, i")
            rows = self.frame("t").query("i != 99")
            expected = sm.Logit(rows.y, sm.add_constant(rows.x)).fit(disp=0)
            found = self.frame("""logit('t', 'y', '["x", "rare"]')""").set_index("term")
            self.assert_near(found.estimate["x"], expected.params["x"], 1e-8)
            self.assert_near(found.std_error["x"], expected.bse["x"], 1e-8)
            self.assertEqual(found.estimate[term], estimate)
            self.assertIn("no events among the 1 row", found.note[term])
            subsets = self.frame("""best_subset('t', 'y', '["x", "rare"]')""")
            self.assert_near(subsets.log_likelihood[1], expected.llf, 1e-6)

    def test_weighted_subsets_pick_noise_about_as_rarely_as_unweighted(self):
        random = np.random.default_rng(2)
        for is_event, weighted_by in itertools.product((0, 1), ("nothing", "x", "y")):
            picks = hits = 0
            for _ in range(150):
                x, noise = random.normal(size=1000), random.normal(size=(10, 1000))
                y = x + random.logistic(size=1000)
                w = {"nothing": x * 0 + 1, "x": np.exp(x), "y": np.where(y > 1, 1, 10)}[weighted_by]
                others = {f"n{i}": values for i, values in enumerate(noise)}
                self.create("t", y=(y > 1) * 1 if is_event else y, x=x, w=w, **others)
                best = self.value(
                    "SELECT columns FROM best_subset('t', 'y') WHERE weight = 'w' AND is_best"
                )
                picks += "n" in best
                hits += "x" in best
            # Unweighted, 1 - (1 - P(chi-square > ln 1000))^10 = 8.3%.
            self.assertLess(picks / 150, 0.16, (is_event, weighted_by))
            self.assertEqual(hits, 150)


if __name__ == "__main__":
    unittest.main()
