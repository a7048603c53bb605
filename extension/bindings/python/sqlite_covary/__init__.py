"""Finds and loads covary, a SQLite extension for correlation and association statistics."""

import sys
from pathlib import Path
from typing import Protocol

__all__ = ["Connection", "load", "loadable_path"]


class Connection(Protocol):
    """A connection of sqlite3, or of APSW 3.44 or later."""

    def enable_load_extension(self, enable: bool, /) -> None: ...

    def load_extension(self, path: str, /) -> None: ...


def loadable_path() -> str:
    """The path of the library, for tools that load extensions themselves."""
    suffix = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
    return str(Path(__file__).resolve().with_name("covary" + suffix))


def load(connection: Connection) -> None:
    """Loads covary into the connection, and leaves extension loading switched off."""
    if not hasattr(connection, "enable_load_extension"):
        raise RuntimeError(
            f"This {type(connection).__module__}.{type(connection).__name__} cannot load "
            "extensions. Pass a connection of sqlite3, or of APSW 3.44 or later. If it is "
            "sqlite3's, this Python was built without extension loading: use APSW, or a Python "
            "from Debian, Homebrew or conda-forge."
        )
    connection.enable_load_extension(True)
    try:
        connection.load_extension(loadable_path())
    finally:
        connection.enable_load_extension(False)
