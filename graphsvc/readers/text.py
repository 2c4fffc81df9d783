"""Normalise text once, on reading, so that an article gives the same result however it was saved."""

import re
import unicodedata
from collections.abc import Iterable

LONGEST_WRAPPED_LINE = 135
LONGEST_TITLE = 200

_CHARACTERS = str.maketrans(
    dict.fromkeys("‘’‚‛′", "'")
    | dict.fromkeys("“”„‟″", '"')
    | dict.fromkeys("\ufeff\u200b\u00ad\u2060", "")
    | dict.fromkeys("\x0b\x0c\x85\u2028\u2029\r", "\n")
    | {"…": "..."}
)
# A terminal's colour codes and control characters count as spaces.
_SPACES = re.compile(r"(?:\x1b\[[0-9;]{0,20}m|[^\S\n]|[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff])+")
_SENTENCE_END = re.compile(r"""[.!?]["')\]]*$""")


def _lines(text: str) -> list[str]:
    text = unicodedata.normalize("NFC", text.replace("\r\n", "\n").translate(_CHARACTERS))
    return [line.strip() for line in _SPACES.sub(" ", text).split("\n")]


def one_line(text: str) -> str:
    return " ".join(filter(None, _lines(text)))


def normalise(text: str) -> str:
    """Straight quotes, single spaces, and a blank line between paragraphs that are one line each."""
    lines = _lines(text)
    # A line that is long and yet could have been broken shows that line breaks mean paragraphs.
    wrapped = not any(len(line) > LONGEST_WRAPPED_LINE and " " in line for line in lines)
    paragraphs: list[list[str]] = [[]]
    for line in lines:
        if not line or not (wrapped or line[0].islower()):
            paragraphs.append([])
        if line:
            paragraphs[-1].append(line)
    return "\n\n".join(_unwrapped(paragraph) for paragraph in paragraphs if paragraph)


def paragraphs(blocks: Iterable[str]) -> str:
    """Text from a format that marks its paragraphs itself."""
    return "\n\n".join(filter(None, (_unwrapped([line for line in _lines(block) if line]) for block in blocks)))


def _unwrapped(lines: list[str]) -> str:
    # Editors also wrap after the hyphen of "left-leaning"; no space belongs there.
    return "".join(line if re.search(r"\w-$", line[-2:]) else f"{line} " for line in lines).strip()


def split_title(text: str) -> tuple[str | None, str]:
    """Take a short first paragraph that is not a sentence as the title. Both parts come back normalised."""
    body = normalise(text)
    first, _, rest = body.partition("\n\n")
    is_sentence = _SENTENCE_END.search(first) and not re.search(r"""([?!]|\b[A-Z]\.[A-Z]\.)["']?$""", first)
    if rest and len(first) <= LONGEST_TITLE and not is_sentence and first[-1] not in ",:;":
        return first.lstrip("# ") or None, rest
    return None, body
