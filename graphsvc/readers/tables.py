"""Rows of a CSV or TSV file as people save them: any usual delimiter, a title above the header, empty rows."""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from graphsvc.errors import InputError
from graphsvc.names import fold
from graphsvc.readers.files import open_text

DELIMITERS = "\t,;|"
PREVIEW_LINES = 30
MAX_CELL = 10_000_000
Columns = Mapping[str, Sequence[str]]  # what a column means -> the headings that it goes by


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    positions: dict[str, int]
    width: int


def find_header(lines: Sequence[str], columns: Columns, required: Iterable[str]) -> Header | None:
    """The first line that names all `required` columns, and at least one column."""
    for number, line in enumerate(lines, 1):
        for delimiter in sorted(DELIMITERS, key=lambda candidate: candidate not in line):
            cells = [fold(cell) for cell in line[:10_000].split(delimiter)]
            positions = {
                meaning: cells.index(heading)
                for meaning, headings in columns.items()
                for heading in reversed(headings)
                if heading in cells
            }
            if positions and all(meaning in positions for meaning in required):
                return Header(number, delimiter, positions, len(cells))
    return None


def rows(lines: Iterable[str], delimiter: str, path: Path, skip: int = 0) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds anything, with the line that it starts on."""
    csv.field_size_limit(MAX_CELL)
    reader = csv.reader(islice(lines, skip, None), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = skip + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield number, cells
            number = skip + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {number}: {error}. Is a quotation mark left open? The rest was not read."
        ) from error


def records(path: Path, columns: Columns, required: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row of a table with a header, keyed by what its columns mean."""
    with open_text(path) as text:
        preview = list(islice(text, PREVIEW_LINES))
        header = find_header(preview, columns, required)
        if header is None:
            names = (_spelt(columns[name]) for name in required or columns)
            wanted = (" and " if required else " or ").join(names)
            raise InputError(f"{path}: no header row with the columns {wanted}.")
        for number, cells in rows(chain(preview, text), header.delimiter, path, header.line):
            if any(cell.strip() for cell in cells[header.width :]):
                raise InputError(
                    f"{path}, line {number}: {len(cells)} cells under {header.width} headings. "
                    f"Put quotation marks around text that holds {header.delimiter!r}."
                )
            yield number, {name: cells[at].strip() if at < len(cells) else "" for name, at in header.positions.items()}


def _spelt(headings: Sequence[str]) -> str:
    return f"{headings[0]} (or {', '.join(headings[1:])})" if headings[1:] else headings[0]
