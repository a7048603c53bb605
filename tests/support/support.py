"""Shared by the Python tests, which compare with SciPy and its kin and drive the shell."""

import json
import math
import os
import sqlite3
import subprocess
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = os.environ.get("COVARY_LIBRARY", str(ROOT / "build/covary.so"))
SHELL = os.environ.get("SQLITE_SHELL", "sqlite3")
DATA = Path(os.environ["COVARY_DATA"]) if os.environ.get("COVARY_DATA") else None
needs_data = unittest.skipUnless(DATA, "COVARY_DATA is not set")


def connect(path=":memory:"):
    db = sqlite3.connect(path, uri=True)
    db.enable_load_extension(True)
    db.load_extension(LIBRARY)
    return db


def run(command, script="", **options):
    """Standard output and standard error, in the order written."""
    return subprocess.run(
        command,
        input=script,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
        **options,
    )


class Case(unittest.TestCase):
    def setUp(self):
        self.db = connect()
        self.addCleanup(self.db.close)

    def value(self, sql, *parameters):
        return self.db.execute(sql, parameters).fetchone()[0]

    def create(self, table, **columns):
        lists = [getattr(column, "tolist", lambda c=column: c)() for column in columns.values()]
        self.db.execute(f"DROP TABLE IF EXISTS {table}")
        self.db.execute(f"CREATE TABLE {table}({', '.join(columns)})")
        marks = ", ".join("?" * len(columns))
        self.db.executemany(f"INSERT INTO {table} VALUES ({marks})", zip(*lists, strict=True))

    def report(self, function, *columns):
        names = [f"c{index}" for index in range(len(columns))]
        self.create("t", **dict(zip(names, columns, strict=True)))
        return json.loads(self.value(f"SELECT {function}_json({', '.join(names)}) FROM t"))

    def assert_near(self, actual, expected, tolerance=1e-10, absolute=0.0, name=""):
        message = f"{name}: {actual} is not {expected}"
        self.assertIsNotNone(actual, message)
        self.assertTrue(
            math.isclose(actual, expected, rel_tol=tolerance, abs_tol=absolute), message
        )

    def assert_figures(self, report, tolerance=1e-10, absolute=0.0, **expected):
        for key, value in expected.items():
            self.assert_near(report[key], value, tolerance, absolute, key)
