"""Open a user's file, compressed or not, and turn the usual failures into one clear line."""

import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

import chardet
import xopen

from graphsvc.errors import InputError

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
COMPRESSED = (".gz", ".bz2", ".xz")
SAMPLE_BYTES = 1 << 22
_FAST_ZLIB = xopen.isal_zlib or zlib  # whichever it uses has errors of its own


def suffix(path: Path) -> str:
    """The ending that names the format: `.ttl` for `facts.TTL.gz`."""
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSED else path).suffix.lower()


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    try:
        with xopen.xopen(path, "rb", threads=0) as stream:
            yield stream
    except FileNotFoundError as error:
        raise InputError(f"{path}: no such file.") from error
    except (OSError, EOFError, zlib.error, _FAST_ZLIB.error, lzma.LZMAError) as error:
        raise InputError(f"{path}: cannot be read ({getattr(error, 'strerror', None) or error}).") from error


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    with open_bytes(path) as stream:
        sample = stream.read(SAMPLE_BYTES)
    if not sample.strip():
        raise InputError(f"{path}: the file is empty.")
    guess = chardet.detect(sample, max_bytes=SAMPLE_BYTES, include_encodings=ENCODINGS)
    if guess["encoding"] is None:
        raise InputError(f"{path}: not a text file (it looks like {guess['mime_type']}). Save it as plain text.")
    with open_bytes(path) as stream:
        try:
            yield io.TextIOWrapper(stream, encoding=guess["encoding"])
        except UnicodeError as error:
            raise InputError(f"{path}: not valid {guess['encoding']} throughout. Save it as UTF-8.") from error


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Around a library's parser, which may raise anything on a damaged file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:100] or type(error).__name__
        raise InputError(f"damaged, or not {kind} ({cause}).") from error
