"""select_features, against its documented rules."""

import unittest

import numpy as np
import pandas as pd
from pandas_case import Tables, vifs
from scipy import stats
from statsmodels.stats.multitest import multipletests


class Selection(Tables):
    def weights_of_evidence(self, column):
        bins = self.frame(f"SELECT * FROM woe_table('t', 'y', '{column.name}')")
        ends = bins.high[bins.is_missing == 0]
        return bins.woe.to_numpy()[np.searchsorted(ends, column)]  # NaN sorts last

    def test_the_rules_step_by_step(self):
        seen = set()
        for seed in range(16):
            max_vif = (10, 2, 3)[seed % 3]
            random = np.random.default_rng(seed)
            base = random.normal(size=(1500, 6))
            columns = np.column_stack(
                [
                    base,
                    base @ random.normal(size=(6, 3)) ** 2 + 0.1 * random.normal(size=(1500, 3)),
                    base[:, :4] + random.uniform(0.7, 1.2, 4) * random.normal(size=(1500, 4)),
                    random.normal(size=(1500, 2)),
                ]
            )
            columns[random.random(columns.shape) < (0, 0.002, 0.05, 0.3)[seed % 4]] = np.nan
            frame = pd.DataFrame(columns).add_prefix("x")
            y = base.sum(axis=1) + random.normal(size=1500)
            is_event = seed < 8
            y = pd.Series(y > 1 if is_event else y)
            self.store(frame.assign(y=y))

            screened = self.frame("SELECT * FROM screen('t', 'y')")
            trend = [
                stats.spearmanr(frame[name], y, nan_policy="omit")[1] for name in screened.name
            ]
            p = np.minimum(1, 2 * np.minimum(screened.p_value, trend))
            q = multipletests(p, method="fdr_bh")[1]
            if is_event:
                model = frame.apply(self.weights_of_evidence)
                association = model.corr().abs()
            else:
                model = frame.fillna(frame.mean())
                association = frame.corr(method="spearman").abs()
            kept = []
            for name in screened.name[(q <= 0.05) & (screened.strength >= 0.02 * is_event)]:
                is_repeat = (association.loc[name, kept] > 0.7).any()
                if not is_repeat and (not kept or max(vifs(model[[*kept, name]])) <= max_vif):
                    kept.append(name)

            table = self.frame(f"SELECT * FROM select_features('t', 'y') WHERE max_vif = {max_vif}")
            self.assertEqual(list(table.name), list(screened.name))
            self.assertEqual(list(table[table.keep == 1].name), kept)
            seen |= {" ".join(reason.split()[:2]) for reason in table[table.keep == 0].reason}
        self.assertLessEqual({"Its q-value,", "It repeats", "Its VIF,", "With it"}, seen)

    def test_reasons_and_limits(self):
        random = np.random.default_rng(1)
        a, b, c = random.integers(100, size=(3, 4000))
        y = (a + 0.8 * b + 0.6 * c) / 100 + random.normal(size=4000)
        band = np.where(a < 30, "low", "high")
        self.create("t", a=a, b=b, c=c, total=a - b + c, band=band, flat=[1] * 4000, y=y)

        def reasons(where="1"):
            rows = self.db.execute(
                f"SELECT name, reason FROM select_features('t', 'y') WHERE NOT keep AND {where}"
            )
            return dict(rows.fetchall())

        dropped = reasons()
        self.assertEqual(dropped.keys(), {"band", "total", "flat"})
        self.assertRegex(
            dropped["band"],
            r"^It repeats 'a': their corrected Cramér's V, 0\.9\d+, is over 0\.7\.$",
        )
        self.assertRegex(dropped["total"], r"^Its VIF, infinite, is over 10: .* chiefly '[abc]'\.$")
        self.assertEqual(reasons("max_corr = 1 AND max_vif = 9e999").keys(), {"flat"})
        self.assertRegex(
            reasons("min_strength = 0.9")["a"], r"^Its strength, 0\.\d+, is under 0\.9\.$"
        )

    def test_noise_is_kept_at_no_more_than_the_false_discovery_rate(self):
        random = np.random.default_rng(2)
        trials = 300
        for real in (0, 4):
            rates = []
            for trial in range(trials):
                x = random.normal(size=(300, 16))
                y = x[:, :real].sum(axis=1) + random.normal(size=300)
                self.create(
                    "t", y=y if trial % 2 else (y > 0) * 1, **{f"x{i}": x[:, i] for i in range(16)}
                )
                kept = self.db.execute(
                    "SELECT name FROM select_features('t', 'y') WHERE keep"
                ).fetchall()
                rates.append(sum(int(name[1:]) >= real for (name,) in kept) / max(1, len(kept)))
            # The rate is a mean over trials, so it is allowed its own sampling error.
            self.assertLessEqual(np.mean(rates), 0.05 + 2 * np.std(rates) / trials**0.5)
            self.assertGreater(np.mean(rates), 0)


if __name__ == "__main__":
    unittest.main()
