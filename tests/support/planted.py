"""Tables with a planted truth. In g, x and u are independent, and each takes 0 to 99."""

import pandas as pd
from cards import Cards


class Planted(Cards):
    def setUp(self):
        super().setUp()
        self.db.execute(
            "CREATE TABLE g AS "
            "WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 10000) "
            "SELECT i, i % 100 x, (i / 100 * 37 + i * 11) % 100 u FROM s"
        )

    def import_file(self, path):
        """Into the table `data`, as the shell would."""
        rows = pd.read_csv(path, dtype=str, keep_default_na=False)
        rows.to_sql("data", self.db, index=False, if_exists="replace")
        return rows

    def table(self, columns, name="t"):
        self.db.executescript(
            f"DROP TABLE IF EXISTS {name}; CREATE TABLE {name} AS SELECT {columns} FROM g"
        )
