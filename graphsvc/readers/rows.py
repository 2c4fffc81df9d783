"""Files that hold an article in each row: CSV and TSV, Excel, Parquet, JSON and JSON Lines."""

import io
import json
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from graphsvc.errors import InputError
from graphsvc.names import fold
from graphsvc.readers import limits, tables
from graphsvc.readers.files import open_bytes, open_text, parsing, suffix
from graphsvc.readers.records import Fields, Naming

Records = Iterator[tuple[str, Fields | InputError]]
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
EXCEL_CELL = 32_767  # characters; Excel cuts a longer text without a word


def _no_header(naming: Naming) -> InputError:
    wanted = ", ".join(heading for heading in naming.headings["text"] if heading != "sentences")
    return InputError(f"no header row with a column of text ({wanted}). Name it with --column text=HEADING.")


def _keyed(headings: Sequence[Any], cells: Sequence[Any]) -> Fields | InputError:
    if any(str(cell).strip() for cell in cells[len(headings) :]):
        return InputError(f"{len(cells)} cells under {len(headings)} headings. Put quotation marks around the text.")
    row: dict[str, Any] = {}
    for at, heading in enumerate(headings):
        name = str(heading).strip()
        row[f"{name} {at + 1}" if name in row else name] = cells[at] if at < len(cells) else ""
    return row


def delimited(path: Path, naming: Naming) -> Records:
    with open_text(path) as text:
        preview = list(islice(text, tables.PREVIEW_LINES))
        if (header := tables.find_header(preview, naming.headings, ["text"])) is None:
            raise _no_header(naming)
        lines = tables.rows(chain(preview, text), header.delimiter, path, header.line - 1)
        _, headings = next(lines)
        for number, cells in lines:
            if cells != headings:  # files that were joined end to end repeat their header
                yield f", line {number}", _keyed(headings, cells)


def workbook(path: Path, naming: Naming) -> Records:
    return _sheets(path, naming.headings["text"], _no_header(naming))


def _sheets(path: Path, headings: Sequence[str], no_header: InputError) -> Records:
    """The rows of each sheet that has a header with one of `headings`."""
    from python_calamine import CalamineWorkbook

    with open_bytes(path) as stream:
        content = io.BytesIO(limits.read_whole(stream))
    with parsing("a spreadsheet"):
        if content.getvalue().startswith(b"PK"):
            limits.check_archive(content, limits.MAX_FILE)
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        pages = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
        sheets = [(page.name, page.to_python(skip_empty_area=False)) for page in pages]
    wanted, found = set(headings), False
    for name, table in sheets:
        tops = [at for at, cells in enumerate(table[: tables.PREVIEW_LINES]) if wanted & {fold(str(c)) for c in cells}]
        if not tops:
            continue
        found = True
        for number, cells in enumerate(table[tops[0] + 1 :], tops[0] + 2):
            place = f", sheet {name}, row {number}"
            if any(len(str(cell)) == EXCEL_CELL for cell in cells):
                yield place, InputError(f"Excel has cut a cell at {EXCEL_CELL:,} characters. Use the original file.")
            elif any(str(cell).strip() for cell in cells):
                yield place, _keyed(table[tops[0]], cells)
    if not found:
        raise no_header


def parquet(path: Path, naming: Naming) -> Records:
    from pyarrow.parquet import ParquetFile

    with open_bytes(path) as stream, parsing("a Parquet file"):
        file, numbers = ParquetFile(stream), count(1)
        if not set(naming.headings["text"]) & set(map(fold, file.schema_arrow.names)):
            raise _no_header(naming)
        for batch in file.iter_batches(64):
            yield from ((f", row {next(numbers)}", row) for row in batch.to_pylist())


def json_lines(path: Path, naming: Naming) -> Records:
    with open_text(path) as text:
        for number, line in enumerate(iter(lambda: text.readline(tables.MAX_CELL), ""), 1):
            if len(line) == tables.MAX_CELL:
                raise InputError(f"line {number} is {limits.too_large(tables.MAX_CELL)} The rest was not read.")
            if line.strip():
                yield f", line {number}", _loaded(line)


def json_file(path: Path, naming: Naming) -> Records:
    """One article, a list of them, or an object that holds such a list. Many tools also name JSON Lines `.json`."""
    with open_text(path) as text:
        content = _loaded(limits.read_whole(text))
    if isinstance(content, InputError) and "Extra data" in str(content):
        yield from json_lines(path, naming)
        return
    if isinstance(content, dict) and not set(naming.headings["text"]) & set(map(fold, content)):
        lists = [
            value for value in content.values() if isinstance(value, list) and value and isinstance(value[0], dict)
        ]
        content = lists[0] if len(lists) == 1 else content
    if isinstance(content, list):
        yield from ((f", item {number}", item) for number, item in enumerate(content, 1))
    else:
        yield "", content


def _loaded(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        where = f" in line {line}" if (line := getattr(error, "lineno", 1)) > 1 else ""
        return InputError(f"not valid JSON ({getattr(error, 'msg', error)}{where}).")


def sheet(path: Path, columns: tables.Columns, required: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """The rows of a small CSV or Excel table that is not of articles, each with its place, keyed as `columns` says."""
    if suffix(path) not in WORKBOOKS:
        yield from ((f", line {number}", row) for number, row in tables.records(path, columns, required))
        return
    found = _sheets(path, columns[required[0]], InputError(f"{path}: no header row with {', '.join(required)}."))
    for place, row in found:
        if isinstance(row, InputError):
            raise InputError(f"{path}{place}: {row}")
        cells = {fold(heading): str(value).strip() for heading, value in row.items()}
        if missing := [name for name in required if not cells.keys() & set(columns[name])]:
            raise InputError(f"{path}: no column {missing[0]}.")
        yield place, {name: next((cells[x] for x in known if x in cells), "") for name, known in columns.items()}
