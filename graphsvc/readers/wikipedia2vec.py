"""Stream the entity vectors of a Wikipedia2Vec file: its three text formats, and its binary one."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from graphsvc.errors import InputError
from graphsvc.names import entity_id
from graphsvc.readers.files import open_bytes, open_text
from graphsvc.readers.joblib_file import StoredArray, outline

PREFIX = "ENTITY/"
Vectors = Iterator[tuple[str, np.ndarray]]


def read_wikipedia2vec(path: Path) -> Vectors:
    """Entity ids with their vectors. Words are passed over. A file that yields nothing is an error."""
    with open_bytes(path) as stream:
        is_pickle = stream.read(1) == b"\x80"
    dim = 0
    for place, title, vector in _binary(path) if is_pickle else _text(path):
        if not len(vector) or len(vector) != (dim := dim or len(vector)) or not np.isfinite(vector).all():
            raise InputError(
                f"{path}, {place}: expected {dim or 'some'} finite numbers after the name. Is it cut short?"
            )
        yield entity_id(title), vector
    if not dim:
        raise InputError(f"{path}: holds no entity. Wikipedia2Vec's lines for entities start with {PREFIX}.")


def _text(path: Path) -> Iterator[tuple[str, str, np.ndarray]]:
    promised = None
    with open_text(path) as lines:
        for number, line in enumerate(lines, 1):
            if line.startswith(PREFIX):
                name, _, numbers = line.partition("\t" if "\t" in line else " ")
                try:
                    yield f"line {number}", name.removeprefix(PREFIX), np.array(numbers.split(), np.float32)
                except ValueError as error:
                    raise InputError(f"{path}, line {number}: expected numbers after the name ({error}).") from error
            elif number == 1 and (header := re.fullmatch(r"(\d+) \d+\s*", line)):
                promised = int(header[1])
    if promised is not None and number - 1 < promised:
        raise InputError(
            f"{path}: its first line promises {promised:,} vectors and it has {number - 1:,}. Is it cut short?"
        )


def _binary(path: Path) -> Iterator[tuple[str, str, np.ndarray]]:
    """Rows of `syn0` are the words, then the entities, each in the order of its trie."""
    from marisa_trie import Trie

    try:
        with open_bytes(path) as stream:
            model = outline(stream)
        matrix: StoredArray = model["syn0"]
        words, entities = (Trie().frombytes(model["dictionary"][key]) for key in ("word_dict", "entity_dict"))
        rows, dim = matrix.shape
        if rows != len(words) + len(entities):
            raise ValueError("its vectors and its dictionary differ in length")
    except (ValueError, LookupError, TypeError, AttributeError, RuntimeError) as error:
        raise InputError(
            f"{path}: not a whole Wikipedia2Vec model ({error}). Use the text file of the same model."
        ) from error
    size = dim * matrix.dtype.itemsize
    with open_bytes(path) as stream:
        stream.seek(matrix.offset + len(words) * size)
        for number in range(len(entities)):
            yield f"entity {number}", entities.restore_key(number), np.frombuffer(stream.read(size), matrix.dtype)
