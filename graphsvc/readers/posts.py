"""Posts from a table, such as a Reddit export, less their markup and links."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from graphsvc.article import Article
from graphsvc.errors import InputError
from graphsvc.readers import tables
from graphsvc.readers.limits import MAX_CHARACTERS
from graphsvc.readers.records import make_article

COLUMNS = {
    "title": ("title", "headline"),
    "body": ("selftext", "body", "text", "content", "post"),
}
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_NOISE = re.compile(r"https?://\S+|\bwww\.\S+|\[(?:removed|deleted)\]|[*_~^`]+|^[ \t]*[>#]+", re.MULTILINE)


def read_posts(path: Path) -> Iterator[Article]:
    """A post with no words, such as a bare link, is passed over."""
    for line, row in tables.records(path, COLUMNS, ()):
        text = "\n\n".join(row.get(column, "") for column in COLUMNS)
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"{path}, line {line}: the post is over the limit of {MAX_CHARACTERS:,} characters.")
        text = _NOISE.sub(" ", _LINK.sub(r"\1", html.unescape(text)))
        if any(map(str.isalpha, text)):
            yield make_article(text, title=" ")  # a blank title keeps the post's own in the text
