"""Find the articles in whatever the user names: files, folders, ZIP files, URLs and standard input."""

import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePath

from graphsvc.article import Article
from graphsvc.errors import InputError
from graphsvc.readers import documents, limits, rows, web
from graphsvc.readers.files import open_text, suffix
from graphsvc.readers.records import Fields, Naming, Skipped, article_of

Source = str | Path | Article
Results = Iterator[Article | Skipped]
# A reader yields each record's place in the file, and its fields or what is wrong with it.
Reader = Callable[[Path, Naming], Iterator[tuple[str, Fields | InputError]]]
TABLES: dict[str, Reader] = {
    **dict.fromkeys((".jsonl", ".ndjson"), rows.json_lines),
    **dict.fromkeys((".csv", ".tsv", ".tab"), rows.delimited),
    **dict.fromkeys(rows.WORKBOOKS, rows.workbook),
    ".json": rows.json_file,
    ".parquet": rows.parquet,
}
DOCUMENTS: dict[str, Callable[[Path], Iterator[tuple[str, Fields | InputError]]]] = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), web.page),
    **dict.fromkeys((".md", ".markdown"), documents.markdown),
    ".pdf": documents.pdf,
    ".docx": documents.docx,
}
# These decode as text, and reading their markup as prose would give a wrong result without a word.
NOT_PROSE = (".xml", ".rtf", ".mhtml", ".mht", ".eml", ".css", ".js", ".svg", ".tex", ".yaml", ".tar")
_CLUTTER = re.compile(r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini")


def read_articles(sources: Iterable[Source], naming: Naming | None = None) -> Results:
    """Each article in the sources, where `-` is standard input. A bad record is yielded as `Skipped`."""
    naming = naming or Naming()
    for source in sources:
        if isinstance(source, Article):
            yield source
        elif source == "-":
            yield from _standard_input(naming)
        elif isinstance(source, str) and re.match(r"https?://", source, re.IGNORECASE):
            yield from _url(source, naming)
        elif (path := Path(source)).is_dir():
            files = _visible([file.relative_to(path) for file in path.rglob("*") if file.is_file()])
            yield from read_articles([path / file for file in files], naming)
            if not files:
                yield Skipped(f"{path}: the folder holds no files.")
        else:
            yield from (_archive if suffix(path) == ".zip" else _file)(path, str(path), naming)


def _visible(paths: list[PurePath]) -> list[PurePath]:
    """Without hidden files, and without the folder of images and scripts that a browser saves beside a page."""
    assets = {path.with_name(f"{path.stem}_files") for path in paths if path.suffix.lower() in (".html", ".htm")}
    return sorted(p for p in paths if assets.isdisjoint(p.parents) and not any(map(_CLUTTER.fullmatch, p.parts)))


def _file(path: Path, name: str, naming: Naming, **known: str) -> Results:
    """`name` is what the user calls the file, and `known` holds fields that the file itself need not give."""

    def skipped(place: str, error: InputError) -> Skipped:
        reason = str(error).replace(str(path), name)
        return Skipped(reason if reason.startswith((f"{name}:", f"{name},")) else f"{name}{place}: {reason}")

    try:
        if (kind := suffix(path)) in NOT_PROSE:
            raise InputError(f"{kind} files are not read. Save it as plain text, HTML, DOCX or a table.")
        if kind in TABLES:
            records = TABLES[kind](path, naming)
        else:
            records, naming = DOCUMENTS.get(kind, documents.plain)(path), Naming(date_order=naming.date_order)
        count = 0
        for place, fields in records:
            count += 1
            try:
                if isinstance(fields, InputError):
                    raise fields
                yield article_of({**fields, **known} if known and kind not in TABLES else fields, naming)
            except InputError as error:
                yield skipped(place, error)
        if not count:
            raise InputError("holds no article.")
    except InputError as error:
        yield skipped("", error)


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="graphsvc-") as folder:
        yield Path(folder)


def _archive(path: Path, name: str, naming: Naming) -> Results:
    """Members are unpacked one at a time, under names of our own."""
    try:
        limits.check_archive(path, limits.MAX_ARCHIVE)
    except (InputError, zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        yield Skipped(f"{name}: {getattr(error, 'strerror', None) or error}")
        return
    with zipfile.ZipFile(path) as archive, _scratch() as folder:
        members = sorted((m for m in archive.infolist() if not m.is_dir()), key=lambda m: PurePath(m.filename))
        wanted = set(_visible([PurePath(member.filename.replace("../", "")) for member in members]))
        for member in (m for m in members if PurePath(m.filename.replace("../", "")) in wanted):
            inner, place = PurePath(member.filename), f"{name}/{member.filename}"
            if inner.suffix.lower() == ".zip":
                yield Skipped(f"{place}: a ZIP file inside another is not read. Unpack it.")
                continue
            copy = folder / f"member{''.join(inner.suffixes[-2:])[-20:]}"
            try:
                with archive.open(member) as stream, copy.open("wb") as target:
                    shutil.copyfileobj(stream, target)
            except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError) as error:
                yield Skipped(
                    f"{place}: cannot be unpacked ({'it has a password' if member.flag_bits & 1 else error})."
                )
            else:
                yield from _file(copy, place, naming)
            copy.unlink(missing_ok=True)
        if not wanted:
            yield Skipped(f"{name}: the archive holds no files.")


def _url(url: str, naming: Naming) -> Results:
    with _scratch() as folder:
        try:
            path = web.fetch(url, folder)
        except InputError as error:
            yield Skipped(f"{url}: {error}")
            return
        yield from (_archive if suffix(path) == ".zip" else partial(_file, url=url))(path, url, naming)


def _standard_input(naming: Naming) -> Results:
    with _scratch() as folder:
        with (path := folder / "input.txt").open("wb") as target:
            shutil.copyfileobj(sys.stdin.buffer, target)
        try:
            with open_text(path) as text:
                is_json = text.read(4096).lstrip().startswith("{")
        except InputError:  # reading it again reports the cause
            is_json = False
        yield from _file(path.replace(folder / "input.jsonl") if is_json else path, "standard input", naming)
