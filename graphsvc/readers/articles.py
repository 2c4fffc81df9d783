"""Articles from text files, JSON Lines, folders of them and standard input."""

import datetime
import io
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any, TextIO

from graphsvc.article import Article
from graphsvc.errors import InputError
from graphsvc.readers.dates import parse_date
from graphsvc.readers.files import as_text, open_text, suffix
from graphsvc.readers.text import normalise, one_line, split_title

MAX_CHARACTERS = 1_000_000
MAX_FIELD = 1000
JSON_LINES = (".jsonl", ".ndjson")
# These decode as text, and reading their markup as prose would give a wrong result without a word.
NOT_PROSE = (".html", ".htm", ".xml", ".csv", ".tsv", ".json", ".rtf", ".pdf", ".docx", ".xlsx", ".zip")
Source = str | Path | Article


@dataclass(frozen=True)
class Skipped:
    """An input that could not be used. The reason names the file and the line."""

    reason: str


def make_article(
    text: str | None = None,
    *,
    sentences: Sequence[str] | None = None,
    title: str | None = None,
    id: str | None = None,
    outlet: str | None = None,
    date: datetime.date | str | None = None,
    url: str | None = None,
) -> Article:
    """An article from raw `text`, or from `sentences` that keep their numbering, empty ones included."""
    if sum(len(part) + 1 for part in sentences or [text or ""]) > MAX_CHARACTERS:
        raise InputError(f"the article is over the limit of {MAX_CHARACTERS:,} characters. Split it.")
    spans = None
    if sentences:
        parts = [one_line(sentence) for sentence in sentences]
        starts = accumulate((len(part) + 1 for part in parts), initial=0)
        body, spans = " ".join(parts), tuple((at, at + len(part)) for at, part in zip(starts, parts, strict=False))
    elif title:
        body = normalise(text or "")
    else:
        title, body = split_title(text or "")
    if not any(character.isalpha() for character in body):
        raise InputError("the article has no text.")
    title, id, outlet, url = (one_line(value or "") or None for value in (title, id, outlet, url))
    if any(len(value or "") > MAX_FIELD for value in (title, id, outlet)):
        raise InputError(f"a title, an id or an outlet may have up to {MAX_FIELD} characters.")
    day = (parse_date(date) if date.strip() else None) if isinstance(date, str) else date
    return Article(body, title, id, outlet, day, url, spans)


def read_articles(sources: Iterable[Source]) -> Iterator[Article | Skipped]:
    """Each article in the sources, where `-` is standard input. A bad record is yielded as `Skipped`."""
    for source in sources:
        if isinstance(source, Article):
            yield source
            continue
        try:
            if source == "-":
                yield from _standard_input()
            elif Path(source).is_dir():
                yield from read_articles(_files_in(Path(source)))
            else:
                yield from _file(Path(source))
        except InputError as error:
            yield Skipped(str(error))


def _files_in(folder: Path) -> list[Path]:
    visible = (path for path in folder.rglob("*") if not any(p[0] == "." for p in path.relative_to(folder).parts))
    files = sorted(path for path in visible if path.is_file())
    if not files:
        raise InputError(f"{folder}: the folder holds no files.")
    return files


def _file(path: Path) -> Iterator[Article | Skipped]:
    with open_text(path) as text:
        if suffix(path) in NOT_PROSE:
            raise InputError(f"{path}: {suffix(path)} files are not read. Save it as plain text or JSON Lines.")
        yield from _json_lines(text, str(path)) if suffix(path) in JSON_LINES else _text(text, str(path))


def _standard_input() -> Iterator[Article | Skipped]:
    data = sys.stdin.buffer.read()
    with as_text(io.BytesIO(data), data, "standard input") as text:
        is_json = text.read(4096).lstrip().startswith("{")
        text.seek(0)
        yield from (_json_lines if is_json else _text)(text, "standard input")


def _text(text: TextIO, name: str) -> Iterator[Article | Skipped]:
    try:
        yield make_article(text.read(MAX_CHARACTERS + 1))
    except InputError as error:
        yield Skipped(f"{name}: {error}")


def _json_lines(text: TextIO, name: str) -> Iterator[Article | Skipped]:
    for number, line in enumerate(text, 1):
        if not line.strip():
            continue
        try:
            yield _from_row(json.loads(line))
        except (ValueError, RecursionError) as error:
            yield Skipped(f"{name}, line {number}: not valid JSON ({getattr(error, 'msg', error)}).")
        except InputError as error:
            yield Skipped(f"{name}, line {number}: {error}")


def _from_row(row: Any) -> Article:
    if not isinstance(row, dict):
        raise InputError("expected an object with `text` or `sentences`.")
    row = {key.strip().lower(): value for key, value in row.items() if value is not None}
    if "text" not in row and "sentences" not in row:
        raise InputError(f"expected `text` or `sentences`, found {list(row)[:8]}.")
    sentences = row.get("sentences", [])
    if not isinstance(sentences, list) or not all(isinstance(sentence, str) for sentence in sentences):
        raise InputError("`sentences` must be a list of strings.")
    fields = {key: row[key] for key in ("text", "title", "id", "outlet", "date", "url") if key in row}
    for key, value in fields.items():
        if not isinstance(value, str | int | float):
            raise InputError(f"`{key}` must be a string.")
    return make_article(sentences=sentences, **{key: str(value) for key, value in fields.items()})
