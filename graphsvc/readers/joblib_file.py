"""See what a joblib file holds without unpickling it.

The file is a pickle with each array's bytes spliced in after its description. `pickletools` only disassembles it:
nothing that the file names is imported or called, and arrays are skipped, so the file may be larger than memory.
"""

import io
import math
import pickletools
import re
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np

_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False, "EMPTY_TUPLE": ()}
_MARK = object()


@dataclass(frozen=True)
class StoredArray:
    offset: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any]


@dataclass
class _Opaque:
    """Stands for whatever the pickle would have built from `parts`."""

    parts: list[Any]


def outline(stream: BinaryIO) -> Any:
    """The file's dictionaries, tuples, strings, bytes and numbers, with a `StoredArray` for each array."""
    stack: list[Any] = []
    memo: dict[int, Any] = {}
    for opcode, argument, _ in pickletools.genops(stream):
        name, inputs = opcode.name, opcode.stack_before
        if name == "MEMOIZE" or name.endswith("PUT"):
            memo[len(memo) if argument is None else argument] = stack[-1]
            continue
        if pickletools.markobject in inputs:
            mark = next(at for at in reversed(range(len(stack))) if stack[at] is _MARK or not at)
            start = mark - inputs.index(pickletools.markobject)
        else:
            start = len(stack) - len(inputs)
        parts, stack[start:] = [item for item in stack[start:] if item is not _MARK], []
        if name == "STOP":
            break
        if name.endswith("GET"):
            stack.append(memo[argument])  # type: ignore[index]
        elif opcode.stack_after:
            stack.append(_value(name, argument, parts, stream))
    return parts[0]


def _value(name: str, argument: Any, parts: list[Any], stream: BinaryIO) -> Any:
    match name:
        case "MARK":
            return _MARK
        case "EMPTY_DICT":
            return {}
        case "SETITEM" | "SETITEMS" if isinstance(parts[0], dict):
            parts[0].update(
                (key, value) for key, value in zip(parts[1::2], parts[2::2], strict=True) if isinstance(key, str)
            )
            return parts[0]
        case "TUPLE" | "TUPLE1" | "TUPLE2" | "TUPLE3":
            return tuple(parts)
        case "BUILD":
            is_array = isinstance(parts[1], dict) and "allow_mmap" in parts[1]
            return _skip_array(parts[1], stream) if is_array else parts[0]
        case "SHORT_BINSTRING" | "BINSTRING" if len(argument) > 255:  # Python 2's bytes
            return argument.encode("latin-1")
    return _CONSTANTS.get(name, _Opaque(parts) if argument is None else argument)


def _skip_array(about: dict[str, Any], stream: BinaryIO) -> StoredArray:
    code = about["dtype"].parts[1][0]  # from numpy.dtype("f4", ...)
    if not re.fullmatch(r"[fiu][1248]", code) or about["order"] != "C" or min(about["shape"]) < 0:
        raise ValueError("it holds an array that is not of plain numbers")
    if about.get("numpy_array_alignment_bytes"):
        stream.read(stream.read(1)[0])
    array = StoredArray(stream.tell(), about["shape"], np.dtype(f"<{code}"))
    stream.seek(math.prod(array.shape) * array.dtype.itemsize, io.SEEK_CUR)
    return array
