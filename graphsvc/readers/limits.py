"""How large an input may be. Past a limit it is refused before the work begins."""

import zipfile
from pathlib import Path
from typing import IO, AnyStr

from graphsvc.errors import InputError

MAX_CHARACTERS = 1_000_000  # an article
MAX_FIELD = 1000  # a title, an id or an outlet
MAX_PAGE = 30_000_000  # an HTML page
MAX_FILE = 300_000_000  # any other file that is read whole, and what a DOCX or an Excel file expands to
MAX_ARCHIVE, MAX_MEMBERS = 10_000_000_000, 500_000  # what a ZIP file expands to


def too_large(limit: int) -> InputError:
    return InputError(f"over the limit of {limit // 10**6:,} MB. Split it.")


def read_whole(stream: IO[AnyStr], limit: int = MAX_FILE) -> AnyStr:
    content = stream.read(limit + 1)
    if len(content) > limit:
        raise too_large(limit)
    return content


def check_archive(source: Path | IO[bytes], limit: int) -> None:
    """Python's reader stops at the size that a member declares, so the declared sizes can be trusted."""
    with zipfile.ZipFile(source) as archive:
        members = archive.infolist()
    if len(members) > MAX_MEMBERS:
        raise InputError(f"holds more than the limit of {MAX_MEMBERS:,} files. Split it.")
    if sum(member.file_size for member in members) > limit:
        raise InputError(f"expands to {too_large(limit)}")
