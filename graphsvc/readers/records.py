"""From what a file says of one article, under whatever names, to an `Article` or the reason why it is none."""

import datetime
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any

from graphsvc.article import Article
from graphsvc.errors import InputError
from graphsvc.names import fold
from graphsvc.readers.dates import DateOrder, parse_date
from graphsvc.readers.limits import MAX_CHARACTERS, MAX_FIELD
from graphsvc.readers.text import normalise, one_line, split_title

# The headings that each field goes by, the most telling first.
HEADINGS = {
    "text": "text|sentences|full text|fulltext|article text|body text|maintext|body|content|article body|article|story",
    "title": "title|headline|article title|heading",
    "id": "id|article id|doc id|document id|uid",
    "outlet": "outlet|publication|publisher|newspaper|media name|source name|source|source domain|site",
    "date": "date|publication date|publish date|date published|date publish|pub date|pubdate|published at|publishedat|"
    "published|datetime",
    "url": "url|article url|web url|link",
}
LONGEST_STUB = 150  # words
_PAYWALL = re.compile(
    r"(?:subscribe|sign in|log in|register|sign up)\b[^.]{0,40}\bto (?:continue|keep|read|unlock)|already a subscriber"
    r"|(?:to continue|keep) reading\b[^.]{0,40}\b(?:subscri|sign in|log in|register)|for subscribers only"
    r"|(?:only|exclusively) (?:available )?(?:to|for) (?:paid )?subscribers|reached your [^.]{0,30}(?:limit|articles)"
    r"|enable (?:javascript|js|cookies)|\[\+\d+ chars\]$",
    re.IGNORECASE,
)
Fields = Mapping[str, Any]


@dataclass(frozen=True)
class Skipped:
    """An input that could not be used. The reason names the file and the line."""

    reason: str


@dataclass(frozen=True)
class Naming:
    """How the user's files name things: the heading of a field, and the order in a date such as 03/04/2021."""

    columns: Mapping[str, str] = field(default_factory=dict)
    date_order: DateOrder | None = None

    def __post_init__(self) -> None:
        if unknown := set(self.columns) - set(HEADINGS):
            raise InputError(f"--column cannot name {min(unknown)!r}. Choose from {', '.join(HEADINGS)}.")

    @cached_property
    def headings(self) -> dict[str, list[str]]:
        """Folded. A heading that the user gave to one field is not taken for another."""
        given = {name: [fold(heading)] for name, heading in self.columns.items()}
        usual = {name: [x for x in text.split("|") if [x] not in given.values()] for name, text in HEADINGS.items()}
        return usual | given


def make_article(
    text: str | None = None,
    *,
    sentences: Sequence[str] | None = None,
    title: str | None = None,
    id: str | None = None,
    outlet: str | None = None,
    date: datetime.date | str | None = None,
    url: str | None = None,
    extra: Mapping[str, str] | None = None,
) -> Article:
    """An article from raw `text`, or from `sentences` that keep their numbering, empty ones included."""
    if sum(len(part) + 1 for part in sentences or [text or ""]) > MAX_CHARACTERS:
        raise InputError(f"the article is over the limit of {MAX_CHARACTERS:,} characters. Split it.")
    title, id, outlet, url = (one_line(value or "") or None for value in (title, id, outlet, url))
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
    if any(len(value or "") > MAX_FIELD for value in (title, id, outlet, *(extra or ()))):
        raise InputError(f"a title, an id, an outlet or a heading may have up to {MAX_FIELD} characters.")
    day = (parse_date(date) if date.strip() else None) if isinstance(date, str) else date
    return Article(body, title, id, outlet, day, url, spans, tuple(sorted((extra or {}).items())))


def article_of(row: Any, naming: Naming) -> Article:
    """Headings that name no field are kept as the article's `extra`."""
    if not isinstance(row, Mapping):
        raise InputError("expected an object with `text` or `sentences`.")
    spelt = {fold(str(heading)): heading for heading in reversed(list(row))}
    if "text" not in naming.columns and row.get(spelt.get("sentences")):
        spelt.pop("text", None)
    found = {name: [spelt[x] for x in headings if x in spelt] for name, headings in naming.headings.items()}
    if missing := [name for name in ("text", *naming.columns) if not found[name]]:
        wanted = naming.columns.get(missing[0], "text")
        raise InputError(f"expected `{wanted}`, found {list(row)[:8]}. Name it with --column {missing[0]}=HEADING.")
    used = {name: headings[0] for name, headings in found.items() if headings}
    body = row[used["text"]]
    if isinstance(body, list) and not all(isinstance(sentence, str) for sentence in body):
        raise InputError(f"`{used['text']}` must be a list of strings.")
    fields: dict[str, Any] = {name: _field(name, row[heading]) for name, heading in used.items() if name != "text"}
    if isinstance(body, list) and fold(used["text"]) == "sentences":
        fields["sentences"] = body
    else:
        fields["text"] = "\n\n".join(body) if isinstance(body, list) else _field("text", body)
    if fields.get("date"):
        fields["date"] = parse_date(fields["date"], naming.date_order)
    others = {one_line(str(k)): _text(v) for k, v in row.items() if k not in used.values() and fold(str(k)) != "text"}
    return whole(make_article(**fields, extra={key: value for key, value in others.items() if key and value}))


def whole(article: Article) -> Article:
    """Refuse what only stands in for an article."""
    text = article.text
    if re.fullmatch(r"(?:https?://|www\.)\S+", text):
        raise InputError("the text is only a URL. Give the URL as an argument to have it fetched.")
    if article.title and fold(text) == fold(article.title):
        raise InputError("the text is only the headline.")
    if len(text.split(None, LONGEST_STUB)) <= LONGEST_STUB and (notice := _PAYWALL.search(text)):
        raise InputError(f"this is a paywall's stub or a cut-off preview ({notice[0]!r}), not the article.")
    return article


def _field(name: str, value: Any) -> str:
    if name == "outlet" and isinstance(value, Mapping):  # as NewsAPI gives it
        value = value.get("name")
    if isinstance(value, Mapping | list):
        raise InputError(f"`{name}` must be a string.")
    return _text(value)


def _text(value: Any) -> str:
    if value is None or value != value:  # NaN is how pandas writes an empty cell
        return ""
    if isinstance(value, float) and value.is_integer():  # as Excel stores whole numbers
        return str(int(value))
    text = json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, Mapping | list) else str(value)
    return text.strip().encode(errors="replace").decode()
