"""Where graphsvc keeps things. The environment is read at each call, so a process may change it."""

import os
from pathlib import Path

import platformdirs

SHIPPED = Path(__file__).parent / "shipped"


def home() -> Path:
    """The user's database and trained models."""
    return _folder("GRAPHSVC_HOME") or platformdirs.user_data_path("graphsvc")


def cache() -> Path:
    """Downloads. Deleting this folder loses nothing."""
    return _folder("GRAPHSVC_CACHE") or platformdirs.user_cache_path("graphsvc")


def data() -> Path | None:
    """A local copy of the public data, read in place of downloading."""
    return _folder("GRAPHSVC_DATA")


def _folder(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().resolve() if value else None
