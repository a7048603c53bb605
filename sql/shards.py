"""One statistic over many SQLite files, on the workers of a Dask cluster.

    python3 sql/shards.py SCHEDULER LIBRARY 'SELECT moments_state(x, y) FROM t' pearson_json *.db

Each worker needs the library and the files at the paths given.
"""

import logging
import sqlite3
import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from dask.distributed import Client


def connect(uri: str, library: str) -> sqlite3.Connection:
    db = sqlite3.connect(uri, uri=True)
    db.enable_load_extension(True)
    db.load_extension(library)
    db.enable_load_extension(False)
    return db


def states_of(uri: str, query: str, library: str) -> list[tuple[bytes]]:
    with closing(connect(uri, library)) as db:
        return db.execute(query).fetchall()


def over_shards(
    client: Client, library: str, query: str, statistic: str, files: Iterable[str]
) -> object:
    # Read-only, so a wrong path is an error and not a new file, and a task can safely run twice.
    uris = [Path(file).resolve().as_uri() + "?mode=ro" for file in files]
    tasks = client.map(states_of, uris, query=query, library=library, pure=False)
    with closing(connect(":memory:", library)) as db:
        db.execute("CREATE TABLE states(state)")
        for states in client.gather(tasks):
            db.executemany("INSERT INTO states VALUES (?)", states)
        name = statistic.replace('"', '""')
        return db.execute(f'SELECT "{name}"(state) FROM states').fetchone()[0]


def is_actionable(record: logging.LogRecord) -> bool:
    """False for Dask's 10 ms batching timer, if it expires while the client's event loop stops.

    On a busy machine asyncio then logs a TimeoutError after the result. A timeout of the connection
    or of a task is raised instead, and is not affected.
    """
    return "never retrieved\nfuture: <Future finished exception=Timeout" not in record.getMessage()


if __name__ == "__main__":
    if len(sys.argv) < 6:
        sys.exit(__doc__)
    scheduler, library, query, statistic, *files = sys.argv[1:]
    logging.getLogger("asyncio").addFilter(is_actionable)
    with Client(scheduler) as client:
        print(over_shards(client, library, query, statistic, files))
