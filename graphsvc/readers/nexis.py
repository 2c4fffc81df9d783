"""Nexis exports: Nexis Uni's DOCX, and the older text files. Each holds many articles after a cover page."""

import re
from collections.abc import Iterator, Sequence

from graphsvc.errors import InputError
from graphsvc.readers.records import Fields
from graphsvc.readers.rows import Records
from graphsvc.readers.text import one_line, paragraphs

END = "End of Document"
_SEPARATOR = re.compile(r"^[ \t]{0,80}(?:Document )?\d{1,6} of \d{1,6}(?: DOCUMENTS?)[ \t]{0,80}$", re.MULTILINE)
_MONTH = r"(?:January|February|March|April|May|June|July|August|September|October|November|December)"
# The line under the outlet. A magazine's gives only the month, and then the date stays missing.
_DATE_LINE = re.compile(
    rf"(?:\w+day,? )?(?:(?P<day>{_MONTH} \d\d?,? \d{{4}}|\d\d? {_MONTH},? \d{{4}})"
    rf"|(?:{_MONTH}|Spring|Summer|Fall|Winter)(?:[ /-]+{_MONTH})?,? \d{{4}})\b"
)
_HEAD = re.compile(r"(BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|SOURCE|HEADLINE|EDITION|COLUMN): *(.*)", re.IGNORECASE)
_FOOT = re.compile(
    r"(LOAD-DATE|LANGUAGE|PUBLICATION-TYPE|DOCUMENT-TYPE|JOURNAL-CODE|GRAPHIC|SUBJECT|URL|CORRECTION(?:-DATE)?|NOTES"
    r"|ORGANIZATION|COMPANY|PERSON|GEOGRAPHIC|INDUSTRY|TYPE|COUNTRY|STATE|CITY): *(.*)"
)
_WORD_FOOT = re.compile(r"Classification$|Graphic$|Notes$|Load-Date:")
_COVER = re.compile(r"(?:Client/Matter|Search Terms|Search Type|Narrowed by|Job Number|Date and Time):")


def is_text_export(text: str) -> bool:
    return bool(_SEPARATOR.search(text, 0, 100_000))


def is_word_export(blocks: Sequence[str]) -> bool:
    return {END, "Body"} <= {block.strip() for block in blocks}


def from_text(text: str) -> Records:
    for number, part in enumerate(_SEPARATOR.split(text)[1:], 1):
        yield f", document {number}", _from_lines(part)


def _from_lines(part: str) -> Fields | InputError:
    blocks = [block for block in re.split(r"\n[^\S\n]*\n", part) if block.strip()]
    lines = [one_line(block) for block in blocks]
    dated = next((at for at, line in enumerate(lines[:4]) if at and _DATE_LINE.match(line)), 0)
    labelled = [at for at, line in enumerate(lines[: dated + 6]) if _HEAD.match(line) and line.split(":")[0].isupper()]
    if not labelled:
        return InputError("no BYLINE, SECTION or LENGTH line, so its text cannot be told from its heading.")
    start = labelled[0]
    while start < len(lines) and _HEAD.match(lines[start]) and lines[start].split(":")[0].isupper():
        start += 1
    end = _body_end(lines, start)
    fields = _heading(lines[0] if labelled[0] else None, lines[dated] if dated else "", lines[labelled[0] : start])
    url = next((found[2] for line in lines[end:] if (found := _FOOT.match(line)) and found[1] == "URL"), None)
    title = " ".join(lines[dated + 1 : labelled[0]]) or fields.pop("headline", None)
    return {"title": title, "text": paragraphs(blocks[start:end]), "url": url, **fields}


def _body_end(lines: Sequence[str], start: int) -> int:
    """A transcript may say "PERSON: ..." in its body, so the closing fields are counted back from the end."""
    end = next((at for at in range(start, len(lines)) if lines[at].startswith("LOAD-DATE:")), len(lines))
    while end > start and (_FOOT.match(lines[end - 1]) or re.match(r"Copyright \d{4}", lines[end - 1])):
        end -= 1
    return end


def from_word(blocks: Sequence[str]) -> Records:
    for number, lines in enumerate(_word_documents(blocks), 1):
        place = f", document {number}"
        if "Body" not in lines:
            yield place, InputError("the document has no Body.")
            continue
        body = lines.index("Body")
        cover = max((at for at, line in enumerate(lines[:body]) if _COVER.match(line)), default=-1)
        head = lines[cover + 1 : body]
        # A headline may itself start with a date, so the last such line counts.
        dated = max((at for at, line in enumerate(head) if _DATE_LINE.match(line) and at), default=0)
        outlet = dated - 1 if dated else min(1, len(head) - 1)
        end = next((at for at in range(body, len(lines)) if _WORD_FOOT.match(lines[at])), len(lines))
        fields = _heading(head[outlet] if head else None, head[dated] if dated else "", head[outlet + 1 :])
        yield (
            place,
            {"title": head[outlet - 1] if outlet > 0 else None, "text": paragraphs(lines[body + 1 : end]), **fields},
        )


def _word_documents(blocks: Sequence[str]) -> Iterator[list[str]]:
    lines: list[str] = []
    for line in filter(None, map(one_line, blocks)):
        if line == END:
            yield lines
            lines = []
        else:
            lines.append(line)
    if "Body" in lines:  # the export was cut short
        yield lines


def _heading(outlet: str | None, date_line: str, lines: Sequence[str]) -> dict[str, str | None]:
    date = _DATE_LINE.match(date_line)
    extra = {found[1].lower(): found[2] for line in lines if (found := _HEAD.match(line))}
    return {**extra, "outlet": outlet, "date": date["day"] if date else None}
