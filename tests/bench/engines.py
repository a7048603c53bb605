"""Other processes that answer a line of SQL with a line: the shell, Node, C++, and the peers."""

import os
import sqlite3
import subprocess
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import pandas as pd
from harness import ROOT, Options, connect

Engine = Callable[[str], str]
NODE_PACKAGES = ["better-sqlite3@13", "chdb@3", "@duckdb/node-api@2.0.1-r.2"]


def start(*command: object, environment: dict[str, str] | None = None) -> Engine:
    process = subprocess.Popen(
        list(map(str, command)),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=environment,
    )

    def ask(sql: str) -> str:
        assert process.stdin and process.stdout
        print(" ".join(sql.split()) + ";", file=process.stdin, flush=True)
        return str(process.stdout.readline().strip())

    return ask


@cache
def node(options: Options, engine: str, *arguments: object) -> Engine:
    folder = options.folder / "node"
    if not (folder / "node_modules/better-sqlite3").exists():
        subprocess.run(
            ["npm", "install", "--silent", "--prefix", folder, *NODE_PACKAGES], check=True
        )
    environment = os.environ | {"NODE_PATH": str(folder / "node_modules")}
    return start(
        "node", ROOT / "tests/bench/runner.js", engine, *arguments, environment=environment
    )


def duckdb_copy(options: Options, path: Path, tables: Iterable[str]) -> Engine:
    """DuckDB, on its own copy of these tables of a SQLite file."""
    duckdb = node(options, "duckdb", path.with_suffix(".duckdb"))
    for table in tables:
        if "rror" in duckdb(f"DESCRIBE {table}"):
            copy = path.with_suffix(".csv")
            pd.read_sql(f"SELECT * FROM {table}", connect(path, options)).to_csv(copy, index=False)
            duckdb(f"CREATE TABLE {table} AS FROM '{copy}'")
            duckdb("CHECKPOINT")
            copy.unlink()
    return duckdb


def interface(name: str, path: Path, options: Options) -> Engine:
    """covary on a file, through one of the ways that users call it."""
    if name == "shell":
        shell = start("sqlite3", "-cmd", f".load '{options.library}'", path)
        # These statements print no line.
        return lambda sql: shell(f"{sql}; SELECT 0" if sql.startswith(("CREATE", "DROP")) else sql)
    if name == "node":
        return node(options, "better-sqlite3", path, options.library)
    if name == "static":
        return start(options.library.parent / "tests/static_runner", path)
    db = connect(path, options)

    def ask(sql: str) -> str:
        try:
            return str((db.execute(sql).fetchone() or [0])[0])
        except sqlite3.OperationalError as error:
            return f"error: {error}"

    return ask


INTERFACES = ["shell", "python", "node", "static"]
