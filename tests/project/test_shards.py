"""sql/shards.py on a cluster of two worker processes on loopback."""

import logging
import os
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from dask.distributed import Client, LocalCluster, WorkerPlugin
from support import LIBRARY, ROOT, Case, run


class DieOnce(WorkerPlugin):
    """The first worker to start a fourth task dies, with the results that it holds."""

    def __init__(self, marker):
        self.marker = marker
        self.started = 0

    def transition(self, key, start, finish, **_):
        self.started += finish == "executing"
        if self.started == 4 and not self.marker.exists():
            self.marker.touch()
            os._exit(1)


class Shards(Case):
    def test_the_bits_of_one_table_even_if_a_worker_dies(self):
        random = np.random.default_rng(1)
        x = 1e15 + random.normal(size=12_000)
        self.create(
            "t", x=x, y=x * random.lognormal(size=12_000), g=random.integers(5, size=12_000)
        )
        self.db.commit()
        with (
            tempfile.TemporaryDirectory() as folder,
            LocalCluster(
                n_workers=2,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                local_directory=folder,
                silence_logs=logging.CRITICAL,
            ) as cluster,
            Client(cluster) as client,
        ):
            files = [f"{folder}/shard {index}.db" for index in range(12)]
            for index, file in enumerate(files):
                self.db.execute("ATTACH ? AS shard", (file,))
                self.db.executescript(
                    f"CREATE TABLE shard.t AS SELECT * FROM main.t WHERE rowid % 12 = {index};"
                    "DETACH shard"
                )

            def check(state, statistic, columns):
                query = f"SELECT {state}({columns}) FROM t"
                result = run(
                    [
                        sys.executable,
                        ROOT / "sql/shards.py",
                        cluster.scheduler_address,
                        LIBRARY,
                        query,
                        statistic,
                        *files,
                    ]
                )
                self.assertEqual(
                    result.stdout.splitlines()[-1],
                    self.value(f"SELECT {statistic}({columns}) FROM t"),
                    result.stdout,
                )

            check("groups_state", "anova_f_json", "x, g")
            marker = Path(folder) / "died"
            register = getattr(client, "register_plugin", None) or client.register_worker_plugin
            register(DieOnce(marker))
            check("moments_state", "pearson_json", "x, y")
            self.assertTrue(marker.exists())
            client.wait_for_workers(2)  # closing one that is still starting makes Dask complain


if __name__ == "__main__":
    unittest.main()
