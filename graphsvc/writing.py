"""Write users' files whole or not at all, and keep their text text."""

import json
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from graphsvc.errors import InputError


def as_cell(value: Any) -> Any:
    """A value for a CSV file."""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    # A spreadsheet would run such a cell as a formula.
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value


@contextmanager
def new_file(path: str | Path, endings: Collection[str], overwrite: bool) -> Iterator[Path]:
    """A draft with the same name, which takes the file's place once it is written."""
    path = Path(path)
    if path.suffix.lower() not in endings:
        raise InputError(f"{path}: the name must end in {' or '.join(endings)}.")
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path}: give the name of a file in a folder that exists.")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists. Choose another name, or pass --overwrite.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".graphsvc-") as scratch:
        yield (draft := Path(scratch).resolve() / f"draft{path.suffix.lower()}")
        draft.replace(path)
