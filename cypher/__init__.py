"""Every Cypher statement, one to a file, under a comment that gives its purpose and parameters."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def statement(name: str) -> str:
    """The text of a statement such as `facts/create`."""
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")


def names_in(folder: str) -> list[str]:
    return sorted(path.stem for path in (FOLDER / folder).glob("*.cypher"))
