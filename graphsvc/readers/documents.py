"""Files that hold one article as prose: plain text, Markdown, DOCX and PDF. Text and DOCX may be Nexis exports."""

import io
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from graphsvc.errors import InputError
from graphsvc.readers import limits, nexis
from graphsvc.readers.files import open_bytes, open_text, parsing
from graphsvc.readers.rows import Records
from graphsvc.readers.text import one_line, paragraphs

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.{0,20000}?)\n---[ \t]*\n", re.DOTALL)
_MARKUP = re.compile(r"\s*<(?:!doctype html|html|\?xml)|\{\\rtf", re.IGNORECASE)
MARGIN = 0.08  # of a page's height, where its running head and its number stand


def plain(path: Path) -> Records:
    with open_text(path) as stream:
        text = stream.read(limits.MAX_CHARACTERS + 1)
        if _MARKUP.match(text):
            raise InputError("this is markup, not plain text. If it is a web page, name the file .html.")
        if nexis.is_text_export(text):
            yield from nexis.from_text(text + limits.read_whole(stream))
        else:
            yield "", {"text": text}


def markdown(path: Path) -> Records:
    import yaml
    from markdown_it import MarkdownIt

    with open_text(path) as stream:
        text = limits.read_whole(stream, 2 * limits.MAX_CHARACTERS)
    fields: Any = {}
    if front := _FRONT_MATTER.match(text):
        with parsing("Markdown with YAML front matter"):
            fields = yaml.load(front[1], yaml.BaseLoader)  # strings only
        # An alias could make a small file expand without end, so only plain values are kept.
        fields = (
            {key: value for key, value in fields.items() if isinstance(value, str)} if isinstance(fields, dict) else {}
        )
        text = text[front.end() :] if fields else text
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    blocks = [
        "".join(
            t.content if t.type in ("text", "code_inline") else "\n" * t.type.endswith("break") for t in block.children
        )
        for block in tokens
        if block.children
    ]
    if blocks and tokens[0].type == "heading_open" and "title" not in fields:
        fields["title"] = blocks.pop(0)
    yield "", {**fields, "text": paragraphs(blocks)}


def docx(path: Path) -> Records:
    from docx import Document

    with open_bytes(path) as stream:
        content = io.BytesIO(limits.read_whole(stream))
    with parsing("a DOCX file"):
        limits.check_archive(content, limits.MAX_FILE)
        document = Document(content)
        blocks = list(_blocks(document.element.body))
        style = next((p.style.name for p in document.paragraphs if p.text.strip() and p.style), None)
    if nexis.is_word_export(blocks):
        yield from nexis.from_word(blocks)
    elif nexis.is_text_export(text := "\n".join(blocks)):
        yield from nexis.from_text(text)
    else:
        blocks = [block for block in blocks if block.strip()]
        title = blocks.pop(0) if style in ("Title", "Heading 1") else None
        yield "", {"title": title, "text": paragraphs(blocks)}


def _blocks(body: Any) -> Iterator[str]:
    """Every paragraph, in tables too, with tracked insertions and without deletions or text boxes."""
    for paragraph in body.xpath(".//w:p[not(ancestor::w:txbxContent)]"):
        runs = paragraph.xpath(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]")
        yield "".join(run.text for run in runs)


def pdf(path: Path) -> Records:
    from pdfminer.high_level import extract_pages
    from pdfminer.layout import LAParams, LTTextContainer

    logging.getLogger("pdfminer").setLevel(logging.ERROR)  # it warns of every odd font
    with open_bytes(path) as stream:
        content = io.BytesIO(limits.read_whole(stream))
    pages: list[list[tuple[str, bool]]] = []
    length = 0
    with parsing("a PDF file without a password"):
        for page in extract_pages(content, laparams=LAParams(line_margin=0.7)):
            boxes = [box for box in page if isinstance(box, LTTextContainer) and box.get_text().strip()]
            low, high = MARGIN * page.height, (1 - MARGIN) * page.height
            pages.append([(box.get_text(), box.y1 < low or box.y0 > high) for box in boxes])
            if (length := length + sum(len(text) for text, _ in pages[-1])) > limits.MAX_CHARACTERS:
                break
    text = re.sub("[ﬀ-ﬄ]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), _joined(pages))
    if sum(map(str.isalpha, text)) < 20 or "(cid:" in text[:200]:
        raise InputError("the PDF holds no text; it is probably a scan. Run OCR on it first.")
    yield "", {"text": text if length <= limits.MAX_CHARACTERS else text.ljust(length)}


def _joined(pages: Sequence[Sequence[tuple[str, bool]]]) -> str:
    """Without running heads and page numbers, and with paragraphs rejoined where a page or a column broke them."""

    def shape(text: str) -> str:
        return re.sub(r"\d+", "0", one_line(text)).lower()

    repeated = Counter(key for page in pages for key in {shape(text) for text, in_margin in page if in_margin})
    blocks: list[str] = []
    for page in pages:
        opens_page = True
        for text, in_margin in page:
            if in_margin and (
                repeated[shape(text)] > 1 or re.fullmatch(r"(page )?0(( of |/)0)?|https?://.*", shape(text))
            ):
                continue
            unfinished = blocks and not re.search(r"""[.!?]["')\]”’]*\s*$""", blocks[-1][-10:])
            if unfinished and (opens_page or text.lstrip()[0].islower()):
                blocks[-1] += text
            else:
                blocks.append(text)
            opens_page = False
    return paragraphs(blocks)
